package phrase

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// particles always negate what follows. Answers, such as a «Нет» button, may also stand alone.
	particles = keys("не ни без not never non cannot without")
	answers   = keys("нет no")
	// auxiliaries may stand between a negation and its word: «не может быть проведен».
	auxiliaries = keys("был была было были будет будут быть может могут еще удалось be been being yet")

	// garbledNot is «не» with one letter misread. None of these is a Russian word.
	garbledNot = keys("ве пе ие uе ке ме нс нз нэ нв")

	// digitLike is what a digit or a group of zeros turns into when it is misread.
	digitLike  = regexp.MustCompile(`^([ЗзбIl|\]` + Unread + `]|[OОoо0]{3})$`)
	shortGroup = regexp.MustCompile(`^-?[1-9]\d{0,2}( \d{3})*$`)
	fullGroup  = regexp.MustCompile(`^\d{3}(\D|$)`)
)

func keys(words string) []string { return strings.Fields(strings.Map(fold, words)) }

func hasScript(text string, script *unicode.RangeTable) bool {
	return strings.ContainsFunc(text, func(c rune) bool { return unicode.Is(script, c) })
}

// holds reports whether a path that spells the phrase stands whole and unnegated, in every reading that counts.
func (p Phrase) holds(path []cursor) bool {
	first, last := path[0], path[len(path)-1]
	if !p.opens(first) || !p.closes(last) {
		return false
	}
	parts := byRow(path)
	for i, part := range parts {
		if !p.agrees(part, i == 0, i == len(parts)-1) {
			return false
		}
	}
	return true
}

// opens reports whether the phrase may start at c, given what stands before.
func (p Phrase) opens(c cursor) bool {
	before, start := c.tokens()[:c.index], c.token()
	if p.negated(c.row, before) || p.runsOn(reversed(before), start.glued, p.tokens[0]) || continuesNumber(before, start) {
		return false
	}
	return len(before) > 0 || !slices.ContainsFunc(c.row.Before, func(n Neighbour) bool {
		tokens := n.Row.readings[0]
		if !n.Close || len(tokens) == 0 {
			return false
		}
		end := tokens[len(tokens)-1]
		return splitsNumber(end, start) || end.is("-") && (end.glued || start.kind == number)
	})
}

// closes reports whether the phrase may end at c, given what follows.
func (p Phrase) closes(c cursor) bool {
	end, after := c.token(), c.tokens()[c.index+1:]
	if len(after) == 0 {
		return !slices.ContainsFunc(c.row.After, func(n Neighbour) bool {
			tokens := n.Row.readings[0]
			return n.Close && len(tokens) > 0 && splitsNumber(end, tokens[0])
		})
	}
	if p.runsOn(after, after[0].glued, p.tokens[len(p.tokens)-1]) {
		return false
	}
	return !end.numeric() || !numberGoesOn(end, after)
}

// reversed returns tokens from last to first, each glued if it touches the one now before it.
func reversed(tokens []token) []token {
	out := slices.Clone(tokens)
	for i := range len(out) - 1 {
		out[i].glued = out[i+1].glued
	}
	slices.Reverse(out)
	return out
}

// runsOn reports whether the phrase's outermost token is only a part of a name
// such as AI-TEST-2608 or привет.txt.bak. Beyond lists the tokens outwards from it.
func (p Phrase) runsOn(beyond []token, touching bool, edge token) bool {
	if edge.kind == mark || !touching || len(beyond) < 2 || !beyond[1].glued || beyond[1].kind == mark {
		return false
	}
	if beyond[0].is(".,") {
		dotted := slices.ContainsFunc(p.tokens[:len(p.tokens)-1], func(t token) bool { return t.is(".") && t.glued })
		return dotted && beyond[0].is(".") || digitsOf(edge.text) != "" && digitsOf(beyond[1].text) != ""
	}
	return beyond[0].is("-")
}

// negated reports whether a negation leads up to the phrase, in the tokens before it or in a neighbouring row.
func (p Phrase) negated(row *Row, before []token) bool {
	if n := len(before); n > 0 && hasScript(p.tokens[0].text, unicode.Cyrillic) && slices.Contains(garbledNot, before[n-1].key) {
		return true
	}
	before = withoutAuxiliaries(before)
	if len(before) > 0 {
		return p.endsInNegation(before)
	}
	return slices.ContainsFunc(row.Before, func(n Neighbour) bool {
		return slices.ContainsFunc(n.Row.readings, func(tokens []token) bool {
			tokens = withoutAuxiliaries(tokens)
			alone := len(tokens) == 1 && slices.Contains(answers, tokens[0].key)
			return len(tokens) > 0 && (n.Close || !alone) && p.endsInNegation(tokens)
		})
	})
}

// withoutAuxiliaries drops from the end what a negation reaches across.
func withoutAuxiliaries(tokens []token) []token {
	for len(tokens) > 0 {
		t := tokens[len(tokens)-1]
		if !t.is(`"(|`+Unread) && (!t.is("-") || !t.glued) && !slices.Contains(auxiliaries, t.key) {
			break
		}
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

func (p Phrase) endsInNegation(tokens []token) bool {
	n := len(tokens)
	last := tokens[n-1]
	if n >= 3 && last.key == Key("t") && last.glued && tokens[n-2].is(`"`) { // isn't
		return true
	}
	if last.key == Key("no") {
		// Before a Russian word this is a misread «по», and before a digit a misread «№».
		first := p.tokens[0].text
		return !hasScript(first, unicode.Cyrillic) && digitsOf(first) == "" && hasScript(last.text, unicode.Latin)
	}
	return isNegation(last)
}

// IsNegation reports whether a word is a negation, in either alphabet's look-alikes.
func IsNegation(text string) bool {
	return slices.ContainsFunc(tokenize([]Word{{Text: text}}), func(t token) bool { return isNegation(t) || t.key == Key("no") })
}

func isNegation(t token) bool {
	return slices.Contains(particles, t.key) || slices.Contains(answers, t.key) && t.key != Key("no")
}

// splitsNumber reports whether two tokens of different rows would be one number on one row.
func splitsNumber(left, right token) bool {
	return (shortGroup.MatchString(left.text) || digitLike.MatchString(left.text)) && fullGroup.MatchString(right.text)
}

// continuesNumber reports whether start may be the tail of a number whose head is
// in before. Spaces prove little here: Tesseract sees one after a narrow 1 or a comma.
func continuesNumber(before []token, start token) bool {
	n := len(before)
	if n == 0 || !unicode.IsDigit([]rune(start.text)[0]) {
		return false
	}
	last := before[n-1]
	switch {
	case last.is("-~"):
		return !isSpacedDash(before, start)
	case start.kind == compound:
		return last.kind == number && len(last.text) == 1
	case last.is(`.,"` + Unread):
		return n > 1 && before[n-2].kind == number || last.is(".,") && start.glued && !last.glued || splitsNumber(last, start)
	case last.kind == number:
		return !strings.ContainsAny(last.text, ".,") || !strings.ContainsAny(start.text, ".,")
	}
	return splitsNumber(last, start)
}

// isSpacedDash tells the dash of «Итого — 1500» from a minus: it stands midway between its neighbours.
func isSpacedDash(before []token, start token) bool {
	n := len(before)
	if n < 2 || start.glued || before[n-1].glued {
		return false
	}
	left, right := before[n-1].box.Min.X-before[n-2].box.Max.X, start.box.Min.X-before[n-1].box.Max.X
	return 5*right >= start.box.Dy() && 3*right >= 2*left
}

// numberGoesOn reports whether after may hold more digits of end, or shows that some were cut off.
func numberGoesOn(end token, after []token) bool {
	next := after[0]
	if next.is(`.,"` + Unread) {
		return len(after) > 1 && (after[1].is(".") || end.kind == number && after[1].kind == number)
	}
	if end.kind == compound {
		return false
	}
	if next.kind == number && next.text[0] != '-' {
		return !strings.ContainsAny(end.text, ".,") || len(next.text) == 1
	}
	return next.kind == word && (fullGroup.MatchString(next.text) || len(next.text) > 2 && digitLike.MatchString(next.text))
}

func digitsOf(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) {
			return c
		}
		return -1
	}, text)
}
