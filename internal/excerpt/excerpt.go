// Package excerpt shortens texts for messages, counting characters and marking the cut.
package excerpt

import (
	"strings"
	"unicode"
)

// Head keeps the first characters of a text.
func Head(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

// Tail keeps the last characters of a text.
func Tail(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return "…" + string(runes[len(runes)-limit:])
	}
	return text
}

// Line is Head on one line, with no control character that a terminal would obey.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return Head(strings.Join(words, " "), limit)
}
