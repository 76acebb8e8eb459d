package phrase

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// misread lists groups of folded characters that Tesseract takes for each other.
	misread = strings.Fields("uийц wшщ даg лп мт ьвъы 0оqd 1li|]!" + Unread + " 2z 3зэ 4ч 5s 6б 8в 9g")
	// negatingPrefixes turn a word into its opposite.
	negatingPrefixes = keys("не un")
	// telling is what an outline keeps: a point only inside a number, and a dash only before one.
	telling = regexp.MustCompile(`-?\d+(\.\d+)*|[\pL|!\]` + Unread + `]`)
)

// Resembles returns the first place where any reading could be the phrase misread: with about one
// wrong letter in six, or an icon's letter stuck to it. Other digits and a negation are no misreading.
func (p Phrase) Resembles(rows []*Row) (Place, bool) {
	s := suspicion{Phrase: p, want: outlinesOf(p.tokens)}
	s.affirmed = outlinesOf(slices.DeleteFunc(slices.Clone(p.tokens), isNegation))
	s.allowed = (len(slices.DeleteFunc(slices.Clone(s.want.shown), inNumber)) + 2) / 6
	for c := range everyToken(rows) {
		if path := s.extend(nil, c); path != nil {
			return placeOf(path), true
		}
	}
	return Place{}, false
}

// suspicion is a search for misreadings of a phrase.
type suspicion struct {
	Phrase
	want, affirmed outlines // the phrase, and the phrase without its negations
	allowed        int      // edits
}

// outlines are the letters and numbers of a text: as shown, and with each amount in its one standard form.
type outlines struct{ shown, standard []rune }

func outlinesOf(tokens []token) outlines {
	var shown, standard strings.Builder
	for _, t := range tokens {
		if t.is("-") && !t.glued { // a dash between words
			continue
		}
		shown.WriteString(Key(t.text))
		standard.WriteString(t.key)
	}
	keep := func(text string) []rune {
		return []rune(strings.Join(telling.FindAllString(strings.ReplaceAll(text, ",", "."), -1), ""))
	}
	return outlines{keep(shown.String()), keep(standard.String())}
}

// extend adds c to path, and goes on until the path resembles the phrase or is too long to.
func (s suspicion) extend(path []cursor, c cursor) []cursor {
	path = append(slices.Clip(path), c)
	got := outlinesOf(tokensOf(path))
	if len(got.standard) == 0 || len(got.standard) > len(s.want.shown)+s.allowed+1 {
		return nil
	}
	if edits := got.editsTo(s.want); edits <= s.allowed && edits <= got.editsTo(s.affirmed) && !s.contradicted(path) {
		return path
	}
	for _, next := range onwards(c) {
		if slices.Contains(path, next) {
			continue
		}
		if whole := s.extend(path, next); whole != nil {
			return whole
		}
	}
	return nil
}

// onwards is successors, and also a value whose label's colon was lost.
func onwards(c cursor) []cursor {
	next := successors(c)
	if value := c.row.Value; value != nil && c.index+1 == len(c.tokens()) && len(next) == 0 {
		for reading, tokens := range value.readings {
			if len(tokens) > 0 {
				next = append(next, cursor{value, reading, 0})
			}
		}
	}
	return next
}

// contradicted reports whether the first reading shows a negation, in the path or before it, that the phrase lacks.
func (s suspicion) contradicted(path []cursor) bool {
	var seen []token
	for i, part := range byRow(path) {
		row := part[0].row
		from, to := covered(row.readings[0], part)
		seen = append(seen, row.readings[0][from:to]...)
		if i > 0 {
			continue
		}
		before := row.readings[0][:from]
		if j := slices.IndexFunc(row.Before, func(n Neighbour) bool { return n.Row.Wrap == row }); j >= 0 {
			before = slices.Concat(row.Before[j].Row.readings[0], before)
		}
		if before = withoutAuxiliaries(before); len(before) > 0 && s.endsInNegation(before) {
			return true
		}
	}
	return countNegations(seen)+countOpposites(seen, s.tokens) > countNegations(s.tokens)
}

// countOpposites counts the seen words that are a wanted one with a negating prefix.
func countOpposites(seen, wanted []token) int {
	n := 0
	for _, t := range seen {
		if slices.ContainsFunc(wanted, func(want token) bool {
			prefix, ok := strings.CutSuffix(t.key, want.key)
			return ok && slices.Contains(negatingPrefixes, prefix)
		}) {
			n++
		}
	}
	return n
}

func (o outlines) editsTo(want outlines) int {
	return min(editsBesideIcon(o.shown, want.shown), editsBesideIcon(o.standard, want.standard))
}

// editsBesideIcon is misreadings, with one character free at the start, or at the end of an otherwise perfect reading.
func editsBesideIcon(got, want []rune) int {
	edits := misreadings(got, want)
	if len(got) < 2 || len(want) == 0 {
		return edits
	}
	if !inNumber(got[0]) || !inNumber(want[0]) {
		edits = min(edits, misreadings(got[1:], want))
	}
	if last := len(got) - 1; (!inNumber(got[last]) || !inNumber(want[len(want)-1])) && misreadings(got[:last], want) == 0 {
		return 0
	}
	return edits
}

// misreadings is the edit distance at which look-alikes are free and no wanted number may change.
func misreadings(got, want []rune) int {
	const never = 1 << 16
	cost := func(changesNumber bool) int {
		if changesNumber {
			return never
		}
		return 1
	}
	numberAt := func(i int) bool { return i >= 0 && i < len(want) && inNumber(want[i]) }
	costs := make([]int, len(want)+1)
	for i := range want {
		costs[i+1] = costs[i] + cost(numberAt(i))
	}
	for _, c := range got {
		diagonal := costs[0]
		costs[0] += cost(inNumber(c) && numberAt(0))
		for i, w := range want {
			if !lookAlike(c, w) {
				diagonal += cost(numberAt(i))
			}
			extra := cost(inNumber(c) && (numberAt(i) || numberAt(i+1)))
			diagonal, costs[i+1] = costs[i+1], min(diagonal, costs[i]+cost(numberAt(i)), costs[i+1]+extra)
		}
	}
	return costs[len(want)]
}

func inNumber(c rune) bool { return unicode.IsDigit(c) || c == '.' || c == '-' }

func lookAlike(a, b rune) bool {
	return a == b || slices.ContainsFunc(misread, func(group string) bool {
		return strings.ContainsRune(group, a) && strings.ContainsRune(group, b)
	})
}
