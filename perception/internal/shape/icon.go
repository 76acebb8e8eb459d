package shape

import (
	"image"
	"math"
	"slices"

	"oko/perception/internal/layout"
)

// Sign is what an icon shows, as far as its shape tells.
type Sign int

// The signs.
const (
	Other   Sign = iota
	Arrow        // a triangle or a chevron that points down
	Pointer      // one that points right or up
	Cross
)

// Icon is a small picture.
type Icon struct {
	Box  image.Rectangle
	Sign Sign
}

// findPieces fills Icons and Pieces.
func (p *Picture) findPieces() {
	var glyphs []image.Rectangle
	for _, g := range p.Page.Glyphs {
		if slices.ContainsFunc(p.Checks, func(c Check) bool { return g.In(c.Box.Inset(-p.Px(4))) && g.Overlaps(c.Box) }) {
			continue
		}
		if sign := p.signOf(g); sign != Other {
			p.Icons = append(p.Icons, Icon{g, sign})
		} else if !p.isSeparator(g) {
			glyphs = append(glyphs, g)
		}
	}
	// A label that stands close to its check box can make one blot with it.
	for i, g := range glyphs {
		for _, c := range p.Checks {
			if g.Overlaps(c.Box) && abs(g.Min.X-c.Box.Min.X) <= 1 {
				glyphs[i].Min.X = c.Box.Max.X + 1
			}
		}
	}
	for _, piece := range p.Page.Join(glyphs) {
		own := slices.DeleteFunc(slices.Clone(glyphs), func(g image.Rectangle) bool { return !g.In(piece) })
		slices.SortFunc(own, func(a, b image.Rectangle) int { return a.Min.X - b.Min.X })
		if rest := p.peelIcons(own); len(rest) < len(own) {
			piece = around(rest)
		}
		p.addPiece(piece)
	}
}

func around(boxes []image.Rectangle) (all image.Rectangle) {
	for _, box := range boxes {
		all = all.Union(box)
	}
	return all
}

// isSeparator finds the hairline between the groups of a tool bar, which is taller than text and touches none.
func (p *Picture) isSeparator(g image.Rectangle) bool {
	return g.Dx() <= p.Px(2) && g.Dy() >= p.Px(15) && g.Dy() <= p.Px(24) && p.InkIn(g).Contrast < 110 && !p.hasNeighbour(g, p.Px(2))
}

// addPiece takes a small piece for an icon if it is too solid for letters.
func (p *Picture) addPiece(box image.Rectangle) {
	if box.Dx() <= p.Px(24) && p.maskOf(box, p.Paper(box)).meanRun() >= max(float64(p.Px(10))/2, 0.45*float64(box.Dy())) &&
		box.Dx() <= 5*box.Dy()/2 && p.Discs(box) == 0 {
		p.Icons = append(p.Icons, Icon{Box: box})
	} else {
		p.Pieces = append(p.Pieces, box)
	}
}

// peelIcons cuts off the first blots while they differ from the text in colour or in shape, and returns the rest.
// Losing a letter or a «не» would be far worse than keeping an icon, so most become pieces that are still read.
func (p *Picture) peelIcons(glyphs []image.Rectangle) []image.Rectangle {
	var icon image.Rectangle
	n := 0
	for ; n < len(glyphs) && (n == 0 || glyphs[n].Min.X-icon.Max.X <= p.Px(3) && icon.Dy() < p.Px(14)); n++ {
		icon = icon.Union(glyphs[n])
	}
	if n == len(glyphs) || icon.Dx() < p.Px(8) || icon.Dx() > p.Px(26) || glyphs[n].Min.X < icon.Max.X {
		return glyphs
	}
	end := around(glyphs[n:])
	end.Min.X = max(end.Min.X, end.Max.X-p.Px(40)) // past any further icon
	cutting := p.Page.Cut(end)
	if end.Dx() < p.Px(8) || cutting.Rect.Empty() || abs(p.Paper(icon)-p.Paper(end)) > 40 { // or it is selected text
		return glyphs
	}
	hue := p.InkIn(icon).Colour.HueDistance(p.InkIn(end).Colour)
	spaced, body := glyphs[n].Min.X-icon.Max.X > p.Px(3), layout.Body(cutting).Dy()
	large := icon.Dy() >= 2*body && 4*icon.Dx() >= 3*icon.Dy() && 2*icon.Dx() <= 3*icon.Dy()
	switch {
	case large && hue > 70:
		p.Icons = append(p.Icons, Icon{Box: icon})
	case large && n == 1 && glyphs[n].Min.X-icon.Max.X > p.Px(2),
		spaced && (hue > 45 || 2*icon.Dx() <= 3*icon.Dy() && 2*icon.Dy() >= 3*body):
		p.addPiece(icon)
	default:
		return glyphs
	}
	return p.peelIcons(glyphs[n:])
}

func (p *Picture) signOf(glyph image.Rectangle) Sign {
	long, short := max(glyph.Dx(), glyph.Dy()), min(glyph.Dx(), glyph.Dy())
	if long < 5 || long > p.Px(18) || short < 3 || long > 3*short {
		return Other
	}
	paper := p.Paper(glyph)
	m := p.maskOf(p.maskOf(glyph, paper).solid().Add(glyph.Min), paper)
	switch {
	case m.w < 3 || m.h < 3:
		return Other
	case tapers(m.w, m.h, m.at):
		return Arrow
	case tapers(m.w, m.h, func(x, y int) float64 { return m.at(x, m.h-1-y) }),
		m.h >= p.Px(7) && tapers(m.h, m.w, func(y, x int) float64 { return m.at(x, y) }):
		return Pointer
	case points(m.w, m.h, m.at) && !p.hasNeighbour(glyph, p.Px(3)):
		return Arrow
	case points(m.h, m.w, func(y, x int) float64 { return m.at(x, y) }) && !p.hasNeighbour(glyph, p.Px(3)):
		return Pointer
	case m.isCross() && !p.hasNeighbour(glyph, p.Px(6)):
		return Cross
	}
	return Other
}

// tapers reports whether ink fills a triangle that has its base at y = 0.
func tapers(base, height int, at func(x, y int) float64) bool {
	if 10*base < 13*height || base > 3*height {
		return false
	}
	// The tip is sharp or a little blunt.
	return slices.ContainsFunc([]float64{0.3, 0.2 * float64(height)}, func(tip float64) bool {
		var wrong float64
		for y := range height {
			half := float64(base) / 2 * (1 - (float64(y)+0.3)/(float64(height)+tip))
			for x := range base {
				want := min(max(half-math.Abs(float64(x)+0.5-float64(base)/2)+0.5, 0), 1)
				wrong += max(math.Abs(want-at(x, y))-0.25, 0)
			}
		}
		return wrong < 0.06*float64(base*height)
	})
}

// points reports whether ink makes a chevron that opens towards y = 0. It is flatter than a letter v.
func points(base, height int, at func(x, y int) float64) bool {
	if 2*base < 3*height || base > 5*height/2 {
		return false
	}
	near := func(x, y int) float64 { return max(at(x, y), at(x-1, y), at(x+1, y)) }
	for x := range base {
		y := height * (base - abs(2*x+1-base)) / (base + 1)
		if max(near(x, y), near(x, y-1)) < 0.5 {
			return false
		}
	}
	return max(at(base/2, 0), at(0, height-1), at(base-1, height-1)) < 0.3
}

func (m mask) isCross() bool {
	if abs(m.w-m.h) > m.w/8 || m.w < 5 {
		return false
	}
	var diagonals float64
	for x := range m.w {
		y := x * m.h / m.w
		diagonals += m.at(x, y) + m.at(x, m.h-1-y)
	}
	return diagonals >= 1.2*float64(m.w) && max(m.at(m.w/2, 0), m.at(m.w/2, m.h-1), m.at(0, m.h/2), m.at(m.w-1, m.h/2)) < 0.4
}

// hasNeighbour reports whether another glyph lies within reach on the same line, as it does for a letter.
func (p *Picture) hasNeighbour(box image.Rectangle, reach int) bool {
	around := image.Rect(box.Min.X-reach, box.Min.Y, box.Max.X+reach, box.Max.Y)
	return slices.ContainsFunc(p.Page.Glyphs, func(g image.Rectangle) bool {
		return g.Overlaps(around) && !g.Overlaps(box) && g.Dy() <= 3*box.Dy()
	})
}
