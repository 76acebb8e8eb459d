package heal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"oko/perception"
	"oko/scenarios"
)

// commands lists the words of standard commands, one meaning a line. Such a command was on the form before the
// change as well, so it is never the new name of another.
var commands = map[string]string{
	"create":  "создать создание новый новая новое create new",
	"add":     "добавить add",
	"copy":    "скопировать копировать копированием копию основании copy duplicate",
	"group":   "группу папку group folder",
	"edit":    "изменить редактировать edit change",
	"open":    "открыть open",
	"save":    "записать сохранить записывать сохранять save write",
	"post":    "провести проведение проведения post posting",
	"send":    "отправить послать send submit",
	"delete":  "удалить удаление удаления delete remove deletion",
	"close":   "закрыть отмена отменить close cancel",
	"quit":    "выход выйти exit quit",
	"no":      "нет не без no not don without",
	"agree":   "да ок ok okay продолжить далее дальше готово принять подтвердить yes continue next finish done accept confirm proceed",
	"apply":   "применить apply",
	"back":    "назад back",
	"choose":  "выбрать select choose",
	"find":    "найти поиск искать find search",
	"refresh": "обновить перечитать refresh reload",
	"fill":    "заполнить fill",
	"pick":    "подобрать подбор pick",
	"clear":   "очистить сбросить clear reset",
	"print":   "печать напечатать распечатать print",
	"report":  "сформировать generate",
	"help":    "справка help",
}

// near lists the meanings into which a caption may drift without being another command, though not surely:
// one form may have both.
var near = map[string][]string{
	"create": {"add"}, "add": {"create"}, "agree": {"save", "send", "apply"}, "apply": {"agree"},
	"close": {"quit"}, "quit": {"close"}, "fill": {"pick"}, "pick": {"fill"},
}

const (
	// fillers add nothing to a caption's meaning, and things only say what goes without saying.
	fillers = "форма поле введите укажите ваш ваше ваша и form field enter your the a and"
	things  = "список документ элемент объект файл изменения данные list document item object file changes data"
	// standardFields are on most forms of their kind, whatever else has been renamed.
	standardFields = "комментарий примечание описание номер дата от код наименование поиск автор ответственный организация подразделение " +
		"контрагент договор склад валюта родитель группа n номенклатура количество цена сумма всего итого " +
		"comment comments note notes description number date code search author company warehouse currency quantity price amount total"
	menus = "еще more"
)

var humpStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// captionOf returns a selector's title, or else its name in the configuration as words.
func captionOf(s *scenarios.Selector) string {
	if s == nil {
		return ""
	}
	return cmp.Or(s.Title, humpStart.ReplaceAllString(s.ObjectName, "$1 $2"))
}

func wordsOf(caption string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(caption), "ё", "е"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func listed(list, word string) bool { return holds(strings.Fields(list), word) }

func holds(texts []string, text string) bool {
	return slices.ContainsFunc(texts, func(other string) bool { return perception.SameText(other, text) })
}

// sense is what a caption says: the standard commands in it, the things that it names, and its other words.
type sense struct{ commands, things, rest []string }

func senseOf(caption string) sense {
	var s sense
	for _, word := range wordsOf(caption) {
		known := listed(fillers, word)
		if listed(things, word) {
			s.things, known = append(s.things, word), true
		}
		for command, words := range commands {
			if listed(words, word) {
				s.commands, known = append(s.commands, command), true
			}
		}
		if !known {
			s.rest = append(s.rest, word)
		}
	}
	slices.Sort(s.commands)
	slices.Sort(s.rest)
	s.commands = slices.Compact(s.commands)
	return s
}

// kinship is what words alone can tell of two captions.
type kinship int

const (
	// different captions name different things.
	different kinship = iota
	unknown
	same
)

func kinshipOf(old, now string) kinship {
	a, b := senseOf(old), senseOf(now)
	switch {
	case old != "" && perception.SameText(old, now):
		return same
	case digitsOf(old) != digitsOf(now), siblings(a.rest, b.rest),
		len(a.commands) > 0 && len(a.things) > 0 && len(b.things) > 0 && !slices.EqualFunc(a.things, b.things, perception.SameText):
		return different
	case slices.Equal(a.commands, b.commands):
		if len(a.commands)+len(a.rest) > 0 && slices.EqualFunc(a.rest, b.rest, perception.SameText) {
			return same
		}
		return unknown
	case len(b.commands) == 0, len(a.commands) == 0 && slices.Equal(b.commands, []string{"agree"}),
		len(a.commands) == 1 && len(b.commands) == 1 && slices.Contains(near[a.commands[0]], b.commands[0]):
		return unknown
	}
	return different
}

// siblings reports whether two captions are like «Дата начала» and «Дата окончания»: made to be told apart.
func siblings(a, b []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !holds(b, word) }))
	return shared > 0 && shared < len(a) && shared < len(b)
}

func digitsOf(caption string) string {
	return strings.Join(strings.FieldsFunc(caption, func(r rune) bool { return !unicode.IsDigit(r) }), " ")
}

func onlyOf(list, caption string) bool {
	words := wordsOf(caption)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !listed(list, word) })
}
