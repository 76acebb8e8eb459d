package shape

import (
	"image"
	"slices"
)

// MarksIn returns the box around the glyphs in an area, however small they are.
func (p *Picture) MarksIn(area image.Rectangle) (box image.Rectangle) {
	for _, g := range p.Page.Glyphs {
		if g.In(area) {
			box = box.Union(g)
		}
	}
	return box
}

// Underlined reports whether a solid or dotted line runs under some text, and no further.
func (p *Picture) Underlined(text image.Rectangle, baseline int) bool {
	paper := p.Shade(Centre(text).X, text.Min.Y-2)
	inked := func(x, y int) bool { return abs(p.Shade(x, y)-paper) >= 30 }
	for y := baseline; y <= baseline+p.Px(3); y++ {
		gap, widest := 0, 0
		for x := text.Min.X + 1; x < text.Max.X-1; x++ {
			if gap++; inked(x, y) {
				gap = 0
			}
			widest = max(widest, gap)
		}
		beyond := text.Max.X + p.Px(7)
		if widest <= p.Px(1) && text.Dx() >= p.Px(16) && !inked(beyond, y) && !inked(beyond+1, y) && !inked(Centre(text).X, y+p.Px(3)) {
			return true
		}
	}
	return false
}

// OnlyDotsAndCaret reports whether an area holds no more than a caret, a dotted underline or the points of an empty date.
func (p *Picture) OnlyDotsAndCaret(area image.Rectangle) bool {
	return !slices.ContainsFunc(p.Page.Glyphs, func(g image.Rectangle) bool {
		return g.In(area) && (g.Dy() > p.Px(4) && g.Dx() > p.Px(2) || g.Dy() > p.Px(4) && g.Dy() < p.Px(12))
	})
}

// Discs counts the discs of a text that is a hidden password. It is 0 for any other.
func (p *Picture) Discs(text image.Rectangle) int {
	// Most texts fail at once: their first letter is no disc.
	if start := image.Rect(text.Min.X, text.Min.Y, text.Min.X+2*text.Dy(), text.Max.Y); start.Dx() < text.Dx()-text.Dy() {
		if m := p.maskOf(start, p.Paper(text)); !slices.ContainsFunc(m.blots(), m.isDisc) {
			return 0
		}
	}
	m := p.maskOf(text, p.Paper(text))
	blots := m.blots()
	discs := 0
	for _, b := range blots {
		if m.isDisc(b) {
			discs++
		}
	}
	if discs < len(blots)-1 { // one may be the caret
		return 0
	}
	return discs
}

func (m mask) isDisc(b image.Rectangle) bool {
	if abs(b.Dx()-b.Dy()) > 1+b.Dx()/5 || b.Dx() < 3 {
		return false
	}
	middle := Centre(b)
	for i := 1; i < min(b.Dx(), b.Dy())-1; i++ {
		if m.at(b.Min.X+i, middle.Y) < 0.7 || m.at(middle.X, b.Min.Y+i) < 0.7 {
			return false
		}
	}
	return max(m.at(b.Min.X, b.Min.Y), m.at(b.Max.X-1, b.Max.Y-1), m.at(b.Min.X, b.Max.Y-1)) < 0.9
}

// blots returns the boxes of the stretches of ink that blank columns set apart.
func (m mask) blots() (blots []image.Rectangle) {
	for x, inside := 0, false; x < m.w; x++ {
		var column image.Rectangle
		for y := range m.h {
			if m.at(x, y) >= 0.6 {
				column = column.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if !column.Empty() && !inside {
			blots = append(blots, column)
		}
		if inside = !column.Empty(); inside {
			blots[len(blots)-1] = blots[len(blots)-1].Union(column)
		}
	}
	return blots
}
