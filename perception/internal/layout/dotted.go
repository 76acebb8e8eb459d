package layout

import (
	"image"
	"slices"
)

// dashesInLine is how many evenly spaced dashes make a line; no text stacks as many.
const dashesInLine = 6

// removeDotted clears lines of alternating pixels, such as a focus frame, whose edges would enclose the caption.
func (p *Page) removeDotted(m edgeMap) {
	var lines []image.Rectangle
	for i := m.next(0); i < len(m.flags); i = m.next(i + 1) {
		x, y := i%m.w, i/m.w
		if n := m.alternation(i, 1, x, m.w, riseX, fallX); n >= p.px(borderWidth) {
			lines = append(lines, image.Rect(x, y, x+n, y+2))
		}
		if n := m.alternation(i, m.w, y, m.h, riseY, fallY); n >= p.px(borderHeight) {
			lines = append(lines, image.Rect(x, y, x+2, y+n))
		}
	}
	for _, line := range lines {
		m.clear(line, inkX|inkY)
	}
}

// alternation is the length of the run of rises and falls by turns that starts
// at index i, which is at position at of size along the run's axis.
func (m edgeMap) alternation(i, stride, at, size int, rise, fall byte) int {
	turns := func(j int) bool { return (m.flags[j]^m.flags[j+stride])&(rise|fall) == rise|fall }
	if m.flags[i]&(rise|fall) == 0 || at > 0 && turns(i-stride) {
		return 0
	}
	n := 1
	for at+n < size && turns(i+(n-1)*stride) {
		n++
	}
	return n
}

// withoutDashes drops the dashes of vertical dashed lines, which would tie rows together.
func (p *Page) withoutDashes(glyphs []image.Rectangle) []image.Rectangle {
	columns := map[int][]image.Rectangle{}
	for _, g := range glyphs { // from top to bottom
		if g.Dx() <= p.px(1) && g.Dy() <= p.px(markHeight) {
			columns[g.Min.X] = append(columns[g.Min.X], g)
		}
	}
	dashes := map[image.Rectangle]bool{}
	for _, column := range columns {
		for len(column) > 0 {
			n := 1
			for n < len(column) && column[n].Min.Y-column[n-1].Max.Y <= p.px(4) {
				n++
			}
			for _, dash := range column[:n] {
				dashes[dash] = n >= dashesInLine
			}
			column = column[n:]
		}
	}
	return slices.DeleteFunc(glyphs, func(g image.Rectangle) bool { return dashes[g] })
}
