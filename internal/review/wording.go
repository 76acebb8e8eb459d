package review

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"oko/internal/findings"
	"oko/internal/lang"
	"oko/perception"
)

var (
	missingObject = phrases("объект не найден, object not found")
	// The platform puts the words in angle brackets and adds the table's number and the identifier.
	missingMarks = regexp.MustCompile(`[<‹«]\s*\S+ \S+ \S+\s*[>›»]|[>›»] ?\(\d+:|^\s*<`)

	humped       = regexp.MustCompile(`^([А-ЯЁ][а-яё]{2,})([А-ЯЁ]+[а-яё]+)+\d*$|^[А-ЯЁа-яё]{2,}(_[А-ЯЁа-яё\d]+)+$`)
	designerName = regexp.MustCompile(`^(Реквизит|Команда|Кнопка|Группа|Страница|Надпись|Декорация|Поле|Колонка|Флажок|Форма|Справочник|Документ|ТабличнаяЧасть)\d{1,2}$`)
	typeName     = regexp.MustCompile(`^(Справочник|Документ|Перечисление|Обработка|Отчет|Регистр\pL+|Catalog|Document|Enum)(Ссылка|Объект|Ref|Object)?\.\p{Lu}\pL{2,}(\.\pL+)*$`)
	guid         = regexp.MustCompile(`^[\pL\d]{8}(-[\pL\d]{4}){3}-[\pL\d]{12}$`)
	unfilled     = regexp.MustCompile(`\[object Object\]|(^|[\s"«])%[1-9]([\s"».,]|$)|\{\{\pL+\}\}`)

	questionMarks = regexp.MustCompile(`(^|\s)\?{4,}|\?{3,} \?{2,}`)
	// KOI8-R taken for Windows-1251, or the other way, turns the case over.
	turnedCase = regexp.MustCompile(`^[а-я][А-Я]{5,}$`)
)

// suspect is a line whose first reading looks wrong. It is reported only if a second one does too.
type suspect struct {
	line    perception.Line
	kind    findings.Kind
	holds   func(text string) bool
	message string
}

func (s *screen) checkWording(ctx context.Context) error {
	var suspects []suspect
	var inks []ink
	for _, line := range s.lines {
		if !s.inFront(line.Box) {
			continue
		}
		if place(missingObject, line.Text) >= 0 && missingMarks.MatchString(line.Text) {
			s.add(MissingObject, findings.Error, line.Box, "", s.Sprintf("A reference leads to an object that does not exist: %s", quote(line.Text)))
		} else if one, found := s.suspect(line); found {
			suspects, inks = append(suspects, one), append(inks, inkOf(s.frame, line.Box.Inset(-1)))
		}
	}
	readings, err := s.reread(ctx, inks, 1.15, 1.3)
	for i, again := range readings {
		if one := suspects[i]; slices.ContainsFunc(again, one.holds) {
			s.add(one.kind, findings.Warning, one.line.Box, one.line.Text, one.message)
		}
	}
	return err
}

func (s *screen) suspect(line perception.Line) (suspect, bool) {
	isRaw := isRawValue
	if s.isCaption(line) {
		isRaw = isRawCaption
	} else if _, inField := s.within(line.Box, perception.Field); inField {
		isRaw = func(string) bool { return false } // it is what somebody typed
	}
	mixed := mixedWord(line.Text)
	all := []suspect{
		{line, Encoding, isGarbled, s.Sprintf("The text looks like a broken encoding; it reads as %s", quote(line.Text))},
		{line, Identifier, isRaw, s.Sprintf("A raw identifier is shown: %s", quote(line.Text))},
		{line, MixedAlphabet, func(text string) bool { return mixed != "" && mixedWord(text) == mixed }, mixedMessage(s.Language, mixed)},
	}
	i := slices.IndexFunc(all, func(one suspect) bool { return one.holds(line.Text) })
	return all[max(i, 0)], i >= 0
}

// isCaption is true for what a developer wrote on the form. Rows of a list may be a company's or a module's name.
func (s *screen) isCaption(line perception.Line) bool {
	e, found := s.within(line.Box, perception.Button, perception.Tab, perception.Cell, perception.Checkbox)
	return found && (e.Header || e.Role != perception.Cell && e.Row == 0) || !s.isData(line.Box) && strings.HasSuffix(line.Text, ":")
}

func isRawCaption(text string) bool {
	text = strings.TrimRight(text, ": ")
	return humped.MatchString(text) || designerName.MatchString(text) || isRawValue(text)
}

func isRawValue(text string) bool {
	return typeName.MatchString(text) || guid.MatchString(text) || unfilled.MatchString(text)
}

// isGarbled knows what Russian looks like through the wrong code page, as Tesseract reads it.
func isGarbled(text string) bool {
	among := func(text, set string) int {
		return count(text, func(c rune) bool { return strings.ContainsRune(set, c) })
	}
	if questionMarks.MatchString(text) {
		return true
	}
	// In UTF-8 every other byte is D0 or D1: Р and С in Windows-1251, Ð and Ñ in Western pages. Signs stand among them.
	joined := strings.Join(strings.Fields(text), "")
	length, leads := len([]rune(joined)), max(among(joined, "РСPC"), among(joined, "DNÐÑ"))
	first := max(among(joined, "РP"), among(joined, "DÐ"))
	signs := among(joined, "°»«®µ€‚ЂЃѓџћњљ±") > 0 || 8*count(joined, unicode.IsLower) >= length && 5*leads >= 2*length
	if length >= 10 && 4*count(joined, unicode.IsDigit) < length && (first >= 6 && 3*first >= length || first >= 4 && 3*leads >= length && signs) {
		return true
	}
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		// Windows-1251 in a Western page is nearly all vowels with accents.
		length := len([]rune(word))
		return length >= 7 && 5*among(strings.ToLower(word), "aeiouéàáâãäåèêëìíîïðòóô") >= 4*length || turnedCase.MatchString(word)
	})
}

// mixedWord returns a word of the text in which both alphabets have a letter that the other has nothing like.
func mixedWord(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) }) {
		if strings.ContainsAny(word, "DFGJLNQRSVWZdfgjqstvwz") && strings.ContainsAny(word, "БГДЖИЙЛПФЦЧШЩЫЭЮЯбджзйлфцчшщыэюя") && !hasLatinPart.MatchString(word) {
			return word
		}
	}
	return ""
}

// A Latin abbreviation in a Russian name, as in ЧтениеXML, is meant.
var hasLatinPart = regexp.MustCompile(`[A-Z][A-Za-z]{2}|[A-Z]{2}`)

func mixedMessage(language lang.Language, word string) string {
	return language.Sprintf("The word %s mixes Latin and Cyrillic letters", quote(word))
}

// checkText checks a text that is known letter for letter, such as one from TestClient. There a Latin «e» in a
// Russian word shows, which pixels cannot tell. The findings have no Image and no Box.
func checkText(text string, language lang.Language) (found []findings.Finding) {
	add := func(kind findings.Kind, severity findings.Severity, about, message string) {
		found = append(found, findings.Finding{Kind: kind, Severity: severity, Message: message, Key: keyOf(kind, about)})
	}
	if strings.HasPrefix(text, "<") && place(missingObject, text) == 0 {
		add(MissingObject, findings.Error, "", language.Sprintf("A reference leads to an object that does not exist: %s", quote(text)))
	} else if strings.ContainsRune(text, unicode.ReplacementChar) || isGarbled(text) {
		add(Encoding, findings.Warning, text, language.Sprintf("The text %s looks like a broken encoding", quote(text)))
	}
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) }) {
		latin := count(word, func(c rune) bool { return unicode.Is(unicode.Latin, c) })
		if found == nil && latin > 0 && latin < letters(word) && letters(word) > 2 && !hasLatinPart.MatchString(word) {
			add(MixedAlphabet, findings.Warning, word, mixedMessage(language, word))
		}
	}
	return found
}
