package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sureEnough is the confidence at which a word of the first reading stands against any other in its own script.
const sureEnough = 85

// agrees checks the part of a match that lies in one row against that row's other
// readings. Each further reading is another chance of a lucky misreading, so it
// may mend letters that the first one garbled and nothing else.
func (p Phrase) agrees(part []cursor, opening, closing bool) bool {
	row := part[0].row
	matched := tokensOf(part)
	for _, tokens := range row.readings {
		from, to := covered(tokens, part)
		if opening && p.negated(row, tokens[:from]) || countNegations(tokens[from:to]) > countNegations(matched) {
			return false
		}
	}
	if !slices.ContainsFunc(part, func(c cursor) bool { return c.reading != 0 }) {
		return true
	}
	first := row.readings[0]
	from, to := covered(first, part)
	if from == to {
		return true
	}
	if opening && !p.opens(cursor{row, 0, from}) || closing && !p.closes(cursor{row, 0, to - 1}) {
		return false
	}
	if unspaced(first[from:to]) == unspaced(matched) {
		return true // they differ only in where they saw spaces
	}
	return !slices.ContainsFunc(first[from:to], func(seen token) bool { return !mends(matched, seen) })
}

// covered returns the range of tokens that lie where part does.
func covered(tokens []token, part []cursor) (from, to int) {
	head, tail := part[0].token(), part[len(part)-1].token()
	for from < len(tokens) && tokens[from].middle() < head.box.Min.X && tokens[from].box.Max.X <= head.middle() {
		from++
	}
	to = from
	for to < len(tokens) && (tokens[to].middle() < tail.box.Max.X || tokens[to].box.Min.X <= tail.middle()) {
		to++
	}
	return from, to
}

func unspaced(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(Key(t.text))
	}
	return text.String()
}

func countNegations(tokens []token) int {
	n := 0
	for _, t := range tokens {
		if isNegation(t) {
			n++
		}
	}
	return n
}

// mends reports whether the matched tokens are a fair correction of seen, a token of the first reading.
func mends(matched []token, seen token) bool {
	distance := func(t token) int { return max(t.middle()-seen.middle(), seen.middle()-t.middle()) }
	if slices.ContainsFunc(matched, func(t token) bool { return seen.spells(t) && distance(t) <= seen.box.Dy() }) {
		return true
	}
	if seen.kind == mark {
		// A garbled word sheds marks, but a comma, point or dash read with certainty is there.
		return seen.confidence < sureEnough || !seen.is(",.-")
	}
	candidates := slices.DeleteFunc(slices.Clone(matched), func(t token) bool { return t.kind == mark && t.text != "№" })
	if len(candidates) == 0 {
		return false
	}
	return mendsWord(slices.MinFunc(candidates, func(a, b token) int { return distance(a) - distance(b) }), seen)
}

func mendsWord(better, seen token) bool {
	switch {
	case seen.numeric() || seen.text[0] == '-':
		return false
	case strings.Contains(seen.key, better.key):
		return false // letters were dropped, perhaps a prefix
	case strings.HasPrefix(seen.key, "не") && !strings.HasPrefix(better.key, "не"):
		return false
	case digitsOf(seen.text) != "" && !keepsDigits(better, seen):
		return false
	}
	for _, script := range []*unicode.RangeTable{unicode.Cyrillic, unicode.Latin} {
		if hasScript(seen.text, script) && !hasScript(better.text, script) {
			return true // the first reading chose the wrong alphabet
		}
	}
	return seen.confidence < min(sureEnough, better.confidence)
}

// keepsDigits reports whether better has every digit of seen, or a letter in the
// place of one that a doubtful reading put inside a word, as in "1хЕ" for "txt".
func keepsDigits(better, seen token) bool {
	digits, size := digitsOf(seen.text), utf8.RuneCountInString(seen.text)
	if kept := digitsOf(better.text); kept != "" {
		return kept == digits || better.numeric() && len(kept) == size && strings.Contains(kept, digits)
	}
	return seen.confidence < sureEnough && 2*len(digits) <= size+1 && utf8.RuneCountInString(better.text) >= size
}
