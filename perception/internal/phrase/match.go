package phrase

import (
	"image"
	"iter"
	"slices"
	"strings"

	"oko/internal/lang"
)

// Row is a run of words on one line with nothing but spaces between them.
type Row struct {
	// Wrap is the next line of the same paragraph, and Value the next text to the right. Either may be nil.
	Wrap, Value *Row
	// Before and After are the rows that may continue this one, whether or not a phrase may cross into them.
	Before, After []Neighbour

	texts    []string
	readings [][]token
	sizes    []int // that each reading was enlarged to
}

// Neighbour is a row beside another, or on the line before or after it.
type Neighbour struct {
	Row *Row
	// Close says that a number could run on into it.
	Close bool
}

// Unread is the text of a word whose ink could not be read. It may be a digit.
const Unread = "\uFFFD"

// AddReading adds one way of reading the row, enlarged to the given size. Later ones are trusted less than the first.
func (r *Row) AddReading(words []Word, size int) {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	r.texts = append(r.texts, strings.TrimSpace(strings.ReplaceAll(strings.Join(texts, " "), Unread, "")))
	r.readings, r.sizes = append(r.readings, tokenize(words)), append(r.sizes, size)
}

// Text is the row's first reading.
func (r *Row) Text() string { return r.texts[0] }

// Phrase is a text to look for.
type Phrase struct{ tokens []token }

// Parse prepares a phrase. One that shows nothing is an error.
func Parse(text string) (Phrase, error) {
	tokens := tokenize([]Word{{Text: strings.Join(strings.Fields(text), " ")}})
	if len(tokens) == 0 {
		return Phrase{}, lang.Errorf("the phrase to find is empty")
	}
	return Phrase{tokens}, nil
}

// Place is where a phrase was found.
type Place struct {
	Text string // of the rows that hold it
	Box  image.Rectangle
}

// cursor points at a token of one reading of a row.
type cursor struct {
	row            *Row
	reading, index int
}

func (c cursor) tokens() []token { return c.row.readings[c.reading] }
func (c cursor) token() token    { return c.tokens()[c.index] }

func tokensOf(path []cursor) []token {
	tokens := make([]token, len(path))
	for i, c := range path {
		tokens[i] = c.token()
	}
	return tokens
}

// Find returns the first place that holds the phrase, with its digits confirmed by a reading at another size.
func (p Phrase) Find(rows []*Row) (Place, bool) {
	for path := range p.matches(rows) {
		if p.confirmed(path) {
			return placeOf(path), true
		}
	}
	return Place{}, false
}

// Candidates returns the rows that hold the phrase, confirmed or not.
func (p Phrase) Candidates(rows []*Row) []*Row {
	var holding []*Row
	for path := range p.matches(rows) {
		for _, c := range path {
			if !slices.Contains(holding, c.row) {
				holding = append(holding, c.row)
			}
		}
	}
	return holding
}

func (p Phrase) matches(rows []*Row) iter.Seq[[]cursor] {
	return func(yield func([]cursor) bool) {
		for c := range everyToken(rows) {
			if path := p.follow(nil, c); path != nil && !yield(path) {
				return
			}
		}
	}
}

func everyToken(rows []*Row) iter.Seq[cursor] {
	return func(yield func(cursor) bool) {
		for _, row := range rows {
			for reading, tokens := range row.readings {
				for index := range tokens {
					if !yield(cursor{row, reading, index}) {
						return
					}
				}
			}
		}
	}
}

// follow extends path, the tokens matched so far, by the one at c and on to the end of the phrase.
func (p Phrase) follow(path []cursor, c cursor) []cursor {
	got, want := c.token(), p.tokens[len(path)]
	switch {
	case got.spells(want):
		if path = append(slices.Clip(path), c); len(path) == len(p.tokens) {
			if !p.holds(path) {
				return nil
			}
			return path
		}
	case len(path) == 0 || !got.is(":"): // a label's colon may be left out of the phrase
		return nil
	}
	for _, next := range successors(c) {
		if whole := p.follow(path, next); whole != nil {
			return whole
		}
	}
	return nil
}

// successors lists the tokens that may come after c, one for each distinct text.
func successors(c cursor) []cursor {
	var next []cursor
	add := func(n cursor) {
		// Readings that agree to the end of the row would only repeat the search.
		if n.index < len(n.tokens()) && !slices.ContainsFunc(next, n.repeats) {
			next = append(next, n)
		}
	}
	if c.index+1 == len(c.tokens()) {
		rows := []*Row{c.row.Wrap}
		if c.token().is(":") {
			rows = append(rows, c.row.Value)
		}
		for _, row := range slices.DeleteFunc(rows, func(r *Row) bool { return r == nil }) {
			for reading := range row.readings {
				add(cursor{row, reading, 0})
			}
		}
		return next
	}
	own := cursor{c.row, c.reading, c.index + 1}
	add(own)
	for reading, tokens := range c.row.readings {
		for index := 1; index < len(tokens) && reading != c.reading; index++ {
			if other := (cursor{c.row, reading, index}); other.token().key != own.token().key && sameSeam(own, other) {
				add(other)
			}
		}
	}
	return next
}

func (c cursor) repeats(other cursor) bool {
	return c.row == other.row && slices.EqualFunc(c.tokens()[c.index:], other.tokens()[other.index:],
		func(a, b token) bool { return a.key == b.key })
}

// sameSeam reports whether two readings start a token at the same place, after a
// space or at the same mark. There a match may pass from one to the other, as
// «привет.txt» must, with one half read in each language.
func sameSeam(a, b cursor) bool {
	x, y := a.token(), b.token()
	apart := max(x.box.Min.X-y.box.Min.X, y.box.Min.X-x.box.Min.X)
	if !x.glued && !y.glued {
		return apart <= x.box.Dy()/2
	}
	// Inside a word, places are only estimates.
	before := a.tokens()[a.index-1]
	return before.kind == mark && before.key == b.tokens()[b.index-1].key && apart <= x.box.Dy()
}

func placeOf(path []cursor) Place {
	var place Place
	var texts []string
	for _, part := range byRow(path) {
		texts = append(texts, textAround(part))
		for _, c := range part {
			place.Box = place.Box.Union(c.token().box)
		}
	}
	place.Text = strings.Join(texts, " ")
	return place
}

// textAround is the text of a row, with the matched part as the match read it.
func textAround(part []cursor) string {
	if !slices.ContainsFunc(part, func(c cursor) bool { return c.reading != 0 }) {
		return part[0].row.Text()
	}
	first := part[0].row.readings[0]
	from, to := covered(first, part)
	var text strings.Builder
	for _, t := range slices.Concat(first[:from], tokensOf(part), first[to:]) {
		if !t.glued {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), Unread, ""))
}

// byRow splits a path where it passes to another row.
func byRow(path []cursor) [][]cursor {
	var parts [][]cursor
	for len(path) > 0 {
		n := 1
		for n < len(path) && path[n].row == path[0].row {
			n++
		}
		parts, path = append(parts, path[:n]), path[n:]
	}
	return parts
}
