package explore

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

var (
	// Latin letters that are read for Cyrillic ones are folded into them, in English words too.
	twins = strings.NewReplacer("a", "а", "c", "с", "e", "е", "ё", "е", "k", "к", "o", "о", "p", "р", "x", "х", "y", "у")
	// A caption's brackets hold a shortcut or a count, and a message's quotes hold data.
	brackets = regexp.MustCompile(`\s*\([^()]*\)?\s*$`)
	quoted   = regexp.MustCompile(`["«“][^"»”]*["»”]`)
)

// fold leaves a text's words, in lower case and with single spaces.
func fold(text string) string {
	return strings.Join(strings.FieldsFunc(twins.Replace(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// alike forgives a misread letter in every six.
func alike(a, b string) bool {
	if a == b {
		return true
	}
	a, b = strings.ReplaceAll(fold(a), " ", ""), strings.ReplaceAll(fold(b), " ", "")
	return a == b || levenshtein.ComputeDistance(a, b) <= min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))/6
}

func letters(text string) int { return utf8.RuneCountInString(strings.ReplaceAll(fold(text), " ", "")) }

// phrases are sought as whole words. One that ends in ~ is the beginning of a word.
type phrases []string

func phrasesOf(list string) (all phrases) {
	for phrase := range strings.SplitSeq(list, ",") {
		ending := " "
		if strings.HasSuffix(phrase, "~") {
			ending = ""
		}
		all = append(all, " "+fold(phrase)+ending)
	}
	return all
}

func (p phrases) in(text string) bool {
	text = " " + fold(text) + " "
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (p phrases) begin(text string) bool {
	text = " " + fold(text) + " "
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.HasPrefix(text, phrase) })
}

func (p phrases) are(text string) bool { return slices.Contains(p, " "+fold(text)+" ") }

// patterns are an include or an exclude list.
type patterns []*regexp.Regexp

func plain(text string) string {
	return strings.Join(strings.Fields(twins.Replace(strings.ToLower(text))), " ")
}

func patternsOf(texts []string) (all patterns) {
	for _, text := range texts {
		all = append(all, regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(plain(text)), `\*`, ".*")))
	}
	return all
}

func (p patterns) match(texts ...string) bool {
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return text != "" && pattern.MatchString(plain(text)) })
	})
}

// What captions commonly mean in 1C and in GTK programs, beyond what the write guard knows.
var (
	quitting = phrasesOf(`выход, выйти, завершить работу, завершение работы, перезапуст~, сменить пользователя, quit, exit, log out, logout, restart`)
	printing = phrasesOf(`печать, печати, напечатать, распечатать, параметры страницы, print~, page setup`)
	leaving  = phrasesOf(`о программе, вызов справки, содержание справки, сайт~, интернет~, итс, поддержк~, техподдержк~, обновление программы, обновление конфигурации,
		конфигуратор, открыть файл, из файла, в файл, выгруз~, экспорт~, позвонить, http, https, www,
		help, about, contents, tutorial, manual, documentation, website, web site, homepage, online, browser, terminal, bug, donate,
		export~, email, e mail, get quotes, new file, new window, open recent, recent`)
	// In a longer caption these commonly name a report.
	helping = phrasesOf(`справка, помощь`)
	// These act at once, with no dialog in which to decline.
	changing = phrasesOf(`очистить, восстановить, исправить, пересчитать, перенумеровать, обмен, заблокировать, установить, сбросить, вырезать, вставить,
		использовать как, сделать, принять, отклонить, аннулировать, объединить, закрыть период,
		cut, paste, undo, redo, revert, repair, scrub, renumber, void, unvoid, duplicate, remove, clear, reset, erase, trash, enter, record,
		reverse, reversing, merge, replace all, install, update, run, since last, move up, move down, set default, make default,
		toolbar, status bar, statusbar, summary bar, tab bar, menubar, fullscreen`)
	// These may rightly leave the screen as it was.
	silent = phrasesOf(`обновить, перечитать, копировать, скопировать в буфер, отменить, найти, выделить, свернуть, развернуть, установить, снять,
		заполнить, рассчитать, переместить, сортировать, упорядочить, refresh, reload, copy, select, deselect, find, expand, collapse, sort, stop, default~`)
	// These promise something to see.
	showing  = phrasesOf(`добавить, создать, открыть, изменить, подбор, подобрать, показать, add, create, new, open, edit, show`)
	creating = phrasesOf(`создать, новый, новая, новое, create, new`)
	copying  = phrasesOf(`скопировать, copy`)
	adding   = phrasesOf(`добавить, add`)
	choosing = phrasesOf(`выбрать, select, choose`)
	creation = phrasesOf(`создание, create, new`)
	homePage = phrasesOf(`начальная страница, home page`)
	// A file chooser shows the user's own folders.
	places = phrasesOf(`other locations, другие места, file system, файловая система, имя файла, file name`)
)

// misread reports whether two long texts differ by no more than two readings of one would.
func misread(a, b string) bool {
	return levenshtein.ComputeDistance(a, b) <= min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))/40
}
