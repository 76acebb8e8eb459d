package phrase

import "slices"

// confirmed reports whether every number of a match was seen at two more sizes than it was not.
// Readings at one size share their mistakes, so they have one vote.
func (p Phrase) confirmed(path []cursor) bool {
	for _, c := range path {
		if !slices.ContainsFunc(p.tokens, func(want token) bool { return digitsOf(want.text) != "" && c.token().spells(want) }) {
			continue
		}
		votes := map[int]bool{}
		for reading, size := range c.row.sizes {
			votes[size] = votes[size] || c.seenIn(c.row.readings[reading])
		}
		lead := 0
		for _, agrees := range votes {
			if agrees {
				lead++
			} else {
				lead--
			}
		}
		if lead < 2 {
			return false
		}
	}
	return true
}

// seenIn reports whether a reading has the digits at c in the same place, with no more of a number around them.
func (c cursor) seenIn(tokens []token) bool {
	own := c.token()
	from, to := covered(tokens, []cursor{c})
	if from == to {
		return false
	}
	head, tail := runsOver(tokens, from, to)
	if ownHead, ownTail := runsOver(c.tokens(), c.index, c.index+1); head && !ownHead || tail && !ownTail {
		return false
	}
	there := tokens[from:to]
	if own.kind == word {
		return digitsOf(unspaced(there)) == digitsOf(own.text)
	}
	numbers := slices.DeleteFunc(slices.Clone(there), func(t token) bool { return digitsOf(t.text) == "" })
	return unspaced(there) == Key(own.text) || len(numbers) == 1 && numbers[0].key == own.key
}

// runsOver reports whether a number among tokens[from:to] may begin earlier, or end later, than its token.
func runsOver(tokens []token, from, to int) (head, tail bool) {
	for from < to-1 && digitsOf(tokens[from].text) == "" {
		from++
	}
	for to > from+1 && digitsOf(tokens[to-1].text) == "" {
		to--
	}
	last := tokens[to-1]
	return continuesNumber(tokens[:from], tokens[from]), to < len(tokens) && last.numeric() && numberGoesOn(last, tokens[to:])
}
