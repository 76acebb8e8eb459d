package phrase

import (
	"slices"
	"strings"
)

// strokes folds what a caption's pixels cannot tell apart.
var strokes = strings.NewReplacer(",", ".", "l", "i", "u", "и")

// CaptionKey is equal for two spellings of one caption. A trailing colon or ellipsis does not count.
func CaptionKey(text string) string {
	key := Key(text)
	if trimmed := strings.TrimRight(key, ":;.,"); trimmed != "" {
		key = trimmed
	}
	return strokes.Replace(key)
}

// Fills reports whether the phrase is all that a row says, but for a trailing colon or ellipsis.
func (p Phrase) Fills(row *Row) bool {
	trailing := func(tokens []token) bool {
		return !slices.ContainsFunc(tokens, func(t token) bool { return !t.is(":;.,") })
	}
	for path := range p.matches([]*Row{row}) {
		last := path[len(path)-1]
		from, to := covered(row.readings[0], path)
		// A later reading must not lose a word that the first one saw.
		lost := slices.ContainsFunc(slices.Concat(row.readings[0][:from], row.readings[0][to:]), func(t token) bool { return t.kind != mark })
		if path[0].index == 0 && trailing(last.tokens()[last.index+1:]) && !lost && p.confirmed(path) {
			return true
		}
	}
	return false
}

// Distance is the number of edits between two captions, where letters that Tesseract confuses count as equal.
func Distance(a, b string) int {
	got, want := []rune(confusable.Replace(CaptionKey(a))), []rune(confusable.Replace(CaptionKey(b)))
	costs := make([]int, len(want)+1)
	for i := range costs {
		costs[i] = i
	}
	for i, c := range got {
		diagonal := costs[0]
		costs[0] = i + 1
		for j, w := range want {
			if !lookAlike(c, w) {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(want)]
}

// DistanceWithin is the Distance from part to the most similar stretch of whole.
func DistanceWithin(part, whole string) int {
	return editsWithin([]rune(confusable.Replace(CaptionKey(part))), []rune(confusable.Replace(CaptionKey(whole))))
}
