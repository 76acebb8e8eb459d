package perception

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/perception/internal/layout"
	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
)

// textRow is a run of pieces with only spaces between them. Monospace text makes a piece of every word.
type textRow struct {
	*phrase.Row
	pieces   []piece
	words    []inkedWord
	box      image.Rectangle
	baseline int
	xHeight  float64
	legible  bool
}

// rowsOf arranges the pieces of a view and their first readings into rows.
func rowsOf(v *view, readings [][]tesseract.Word) []*textRow {
	var rows []*textRow
	taken := make([]bool, len(v.pieces))
	for start := range v.pieces {
		row := &textRow{Row: &phrase.Row{}}
		var words [][]tesseract.Word
		for i := start; i >= 0 && !taken[i]; i = nextInRow(v, readings, i) {
			taken[i] = true
			row.add(v.pieces[i], readings[i])
			words = append(words, readings[i])
		}
		if len(words) > 0 {
			row.addReading(words, firstPass)
			rows = append(rows, row)
		}
	}
	return rows
}

func (r *textRow) add(p piece, words []tesseract.Word) {
	if body := layout.Body(p.cutting); len(r.pieces) == 0 || 2*body.Dx() > r.box.Dx() {
		r.baseline, r.xHeight = body.Max.Y, float64(body.Dy())
		if text := textOf(words); 2*countFunc(text, unicode.IsLower) < countFunc(text, unicode.IsUpper)+countFunc(text, unicode.IsDigit) {
			r.xHeight *= 0.75 // the body is that of capitals
		}
	}
	r.pieces, r.words = append(r.pieces, p), append(r.words, inkedWordsOf(p, words)...)
	r.box = r.box.Union(p.cutting.Rect.Inset(1))
	r.legible = r.legible || isText(words)
}

func countFunc(text string, is func(rune) bool) int {
	n := 0
	for _, c := range text {
		if is(c) {
			n++
		}
	}
	return n
}

// addReading takes the words of each of the row's pieces.
func (r *textRow) addReading(readings [][]tesseract.Word, how pass) {
	var words []phrase.Word
	for i, p := range r.pieces {
		if len(readings[i]) == 0 {
			words = append(words, phrase.Word{Text: phrase.Unread, Box: p.cutting.Rect})
		}
		for _, w := range readings[i] {
			w.Box = w.Box.Add(p.cutting.Rect.Min)
			words = append(words, phrase.Word(w))
		}
	}
	r.AddReading(words, how.body)
}

// nextInRow returns the piece that follows piece i after one space, or -1.
func nextInRow(v *view, readings [][]tesseract.Word, i int) int {
	a := v.pieces[i].cutting.Rect.Inset(1)
	next, b := -1, image.Rectangle{}
	for j, p := range v.pieces {
		if box := p.cutting.Rect.Inset(1); isRightOf(box, a) && (next < 0 || box.Min.X < b.Min.X) {
			next, b = j, box
		}
	}
	if next < 0 || v.page.Walled(a, b) {
		return -1
	}
	gap, height := b.Min.X-a.Max.X, max(a.Dy(), b.Dy())
	if 3*gap <= 2*min(a.Dy(), b.Dy()) || 5*gap <= 9*height &&
		layout.OneSpaceApart(v.pieces[i].cutting, v.pieces[next].cutting, textOf(readings[i]), textOf(readings[next])) {
		return next
	}
	return -1
}

func isRightOf(b, a image.Rectangle) bool { return b.Min.X >= a.Max.X && layout.SameRow(a, b) }

// linkRight finds the next text on the same line, which is this row's value if this row is a label.
func (r *textRow) linkRight(page *layout.Page, rows []*textRow) {
	var value *textRow
	for _, other := range rows {
		gap := float64(other.box.Min.X - r.box.Max.X)
		if other == r || !isRightOf(other.box, r.box) {
			continue
		}
		if gap <= 6*r.xHeight {
			link(r, other, gap <= 2.2*r.xHeight && !page.Walled(r.box, other.box))
		}
		if other.legible && gap <= 50*r.xHeight && (value == nil || other.box.Min.X < value.box.Min.X) {
			value = other
		}
	}
	if value != nil {
		r.Value = value.Row
	}
}

// linkDown finds the row's continuation on the next line. The lines of a
// paragraph lie closer together than the rows of a list, and have no rule between them.
func (r *textRow) linkDown(page *layout.Page, rows []*textRow) {
	for _, below := range rows {
		pitch := float64(below.baseline-r.baseline) / max(r.xHeight, below.xHeight)
		if pitch < 1.2 || pitch > 3.6 || below.box.Min.X >= r.box.Max.X || below.box.Max.X <= r.box.Min.X ||
			page.Ruled(r.box, below.box) {
			continue
		}
		tight := pitch <= 2.65
		link(r, below, tight)
		if tight && r.Wrap == nil && r.wrapsInto(below) {
			r.Wrap = below.Row
		}
	}
}

// wrapsInto reports whether the rows are aligned, and the first word below had no room on this one.
func (r *textRow) wrapsInto(below *textRow) bool {
	left, right := below.box.Min.X-r.box.Min.X, below.box.Max.X-r.box.Max.X
	aligned := slices.ContainsFunc([]int{left, right, (left + right) / 2}, func(by int) bool {
		return float64(max(by, -by)) <= r.xHeight
	})
	text := below.Text()
	first, _, _ := strings.Cut(text, " ")
	firstWidth := below.box.Dx() * (utf8.RuneCountInString(first) + 3) / max(utf8.RuneCountInString(text), 1)
	return aligned && r.box.Dx()+firstWidth >= below.box.Dx()
}

func link(first, second *textRow, tight bool) {
	first.After = append(first.After, phrase.Neighbour{Row: second.Row, Close: tight})
	second.Before = append(second.Before, phrase.Neighbour{Row: first.Row, Close: tight})
}
