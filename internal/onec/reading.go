package onec

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// reading is text as OCR gives it: alphabets mixed, spaces and line breaks anywhere, a letter wrong.
type reading struct {
	lines []string
	words []word
}

type word struct {
	// shape is the same for spellings that look the same.
	shape string
	line  int
	// opens says that a sentence may start here. «Если не найдена лицензия» is no message.
	opens bool
}

var (
	wordPattern = regexp.MustCompile(`[\pL\d]+`)
	sameShapes  = strings.NewReplacer(
		"a", "а", "b", "в", "ь", "в", "c", "с", "e", "е", "ё", "е", "h", "н", "k", "к", "m", "м", "n", "п", "o", "о", "0", "о",
		"p", "р", "r", "г", "t", "т", "u", "и", "й", "и", "x", "х", "y", "у", "3", "з", "6", "б", "щ", "ш", "l", "i", "1", "i",
	)
)

func shapeOf(text string) string {
	return sameShapes.Replace(strings.ToLower(strings.Join(wordPattern.FindAllString(text, -1), "")))
}

func newReading(lines []string) reading {
	r := reading{lines: lines}
	for number, line := range lines {
		from := 0
		for _, span := range wordPattern.FindAllStringIndex(line, -1) {
			first, _ := utf8.DecodeRuneInString(line[span[0]:])
			opens := from == 0 || unicode.IsUpper(first) || strings.ContainsAny(line[from:span[0]], ".:!")
			r.words = append(r.words, word{shapeOf(line[span[0]:span[1]]), number, opens})
			from = span[1]
		}
	}
	return r
}

// find returns the lines that hold one of the phrases.
func (r reading) find(phrases []string) (string, bool) {
	for _, phrase := range phrases {
		shape := shapeOf(phrase)
		for first := range r.words {
			if last, ok := r.spells(first, shape); ok {
				return r.quote(r.words[first].line, r.words[last].line), true
			}
		}
	}
	return "", false
}

// endsALine reports whether a caption is the last thing on some line, but for an arrow read as a letter.
func (r reading) endsALine(caption string) bool {
	shape := shapeOf(caption)
	for first := range r.words {
		last, ok := r.spells(first, shape)
		if !ok {
			continue
		}
		rest := r.words[last+1:]
		if len(rest) == 0 || rest[0].line != r.words[last].line || utf8.RuneCountInString(rest[0].shape) == 1 {
			return true
		}
	}
	return false
}

// spells reports whether whole words, from the first on, spell a shape. The length may be off by only one
// letter, so that a missing «не» is never put down to misreading.
func (r reading) spells(first int, shape string) (last int, ok bool) {
	if !r.words[first].opens {
		return 0, false
	}
	length := utf8.RuneCountInString(shape)
	joined := ""
	for last = first; last < len(r.words); last++ {
		joined += r.words[last].shape
		gap := utf8.RuneCountInString(joined) - length
		if gap > 1 {
			break
		}
		if gap >= -1 && levenshtein.ComputeDistance(joined, shape) <= misreadLetters(length) {
			return last, !slices.ContainsFunc(lookalikes, func(caption string) bool { return shapeOf(caption) == joined })
		}
	}
	return 0, false
}

func misreadLetters(length int) int {
	switch {
	case length < 5:
		return 0
	case length < 24:
		return 1
	default:
		return 2
	}
}

func (r reading) quote(firstLine, lastLine int) string {
	return strings.Join(strings.Fields(strings.Join(r.lines[firstLine:lastLine+1], " ")), " ")
}
