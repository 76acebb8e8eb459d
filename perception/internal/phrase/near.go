package phrase

import (
	"cmp"
	"slices"
	"strings"
)

// confusable maps folded characters to those that Tesseract takes them for. It only ranks misses and decides no match.
var confusable = strings.NewReplacer(
	"u", "и", "й", "и", "w", "ш", "щ", "ш", "3", "з", "6", "б", "0", "о", "д", "а", "л", "п",
	"l", "1", "i", "1", "|", "1", "]", "1", Unread, "1",
)

func outline(tokens []token) []rune {
	return []rune(confusable.Replace(unspaced(tokens)))
}

// Near returns the rows whose first reading resembles the phrase, or a part of it that could be all they hold, closest first.
func (p Phrase) Near(rows []*Row) []*Row {
	want := outline(p.tokens)
	type miss struct {
		row          *Row
		edits, extra int
	}
	var misses []miss
	for _, row := range rows {
		got := outline(row.readings[0])
		edits := editsWithin(want, got)
		isPart := len(got) >= 3 && len(got) < len(want) && 3*editsWithin(got, want) <= len(got)
		if 2*edits <= len(want) || isPart || len(want) <= 3 && len(got) <= 3 {
			misses = append(misses, miss{row, edits, max(len(got)-len(want), len(want)-len(got))})
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Or(a.edits-b.edits, a.extra-b.extra) })
	near := make([]*Row, len(misses))
	for i, m := range misses {
		near[i] = m.row
	}
	return near
}

// editsWithin is the least number of edits that turns part into some stretch of whole.
func editsWithin(part, whole []rune) int {
	costs := make([]int, len(whole)+1)
	for i, a := range part {
		diagonal := costs[0]
		costs[0] = i + 1
		for j, b := range whole {
			if a != b {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return slices.Min(costs)
}
