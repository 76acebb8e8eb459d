// Package meaning knows what the captions and messages of business applications stand for: which commands
// write or delete, which answers decline, and which dialogs report an error.
package meaning

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Risk is the most that an action can do to stored data.
type Risk int

// The risks, in rising order.
const (
	Harmless Risk = iota
	Writes
	Deletes
)

var (
	writing = phrases(`записать, сохранить, провести, перепровести, отмена проведения, отменить проведение, переместить в группу,
		закрытие месяца, групповое изменение, загрузить, отправить, подписать, синхронизировать, применить, выполнить, оформить,
		утвердить, подтвердить, снять пометку,
		save, write, post, repost, unpost, clear posting, move to folder, apply, send, sign, import, synchronize, execute, submit`)
	deleting = phrases(`удалить, на удаление, удаление помеченных, пометку удаления, delete, for deletion, deletion mark`)

	agreeing  = phrases(`да, ок, ok, продолжить, готово, yes, continue, finish`)
	declining = phrases(`нет, отмена, отменить ввод, закрыть, позже, не сохранять, не записывать, напомнить позже,
		no, cancel, close, later, don t save, close without saving`)
	// What a default button does, when it is not there to write.
	reading = phrases(`выбрать, сформировать, найти, создать, открыть, назад, далее, войти, продолжить ввод,
		select, choose, generate, find, create, open, back, next`)

	// Latin letters that are taken for Cyrillic ones are folded into them, in English words too.
	twins     = strings.NewReplacer("a", "а", "c", "с", "e", "е", "ё", "е", "k", "к", "o", "о", "p", "р", "x", "х", "y", "у", "0", "о", "3", "з")
	humpStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(twins.Replace(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) })
}

func phrases(list string) [][]string {
	var all [][]string
	for phrase := range strings.SplitSeq(list, ",") {
		all = append(all, wordsOf(phrase))
	}
	return all
}

func isOneOf(list [][]string, caption string) bool {
	words := wordsOf(caption)
	return slices.ContainsFunc(list, func(phrase []string) bool { return slices.Equal(phrase, words) })
}

// holdsOneOf forgives a misread letter in every five, and spaces that were lost.
func holdsOneOf(list [][]string, text string) bool {
	words := wordsOf(text)
	return slices.ContainsFunc(list, func(phrase []string) bool {
		whole := strings.Join(phrase, "")
		length := utf8.RuneCountInString(whole)
		for i := 0; i+len(phrase) <= len(words); i++ {
			if levenshtein.ComputeDistance(strings.Join(words[i:i+len(phrase)], ""), whole) <= length/5 {
				return true
			}
		}
		return length > 6 && strings.Contains(strings.Join(words, ""), whole)
	})
}

// Of returns what a command or a question with these words may do. It leans to the higher risk.
func Of(text string) Risk {
	switch {
	case Declines(text):
		return Harmless
	case holdsOneOf(deleting, text):
		return Deletes
	case holdsOneOf(writing, text):
		return Writes
	}
	return Harmless
}

// OfName is Of for a name in a configuration, such as ФормаПровестиИЗакрыть.
func OfName(name string) Risk { return Of(humpStart.ReplaceAllString(name, "$1 $2")) }

// Agrees reports whether a caption says yes, to whatever was asked.
func Agrees(caption string) bool { return isOneOf(agreeing, caption) }

// Declines reports whether a caption refuses, or closes without saving.
func Declines(caption string) bool { return isOneOf(declining, caption) }

// OnlyReads reports whether a caption is that of a command which is known not to write.
func OnlyReads(caption string) bool { return isOneOf(reading, caption) || Declines(caption) }
