package shape

import (
	"image"
	"math"
	"slices"
)

// Check is the square of a check box, or the circle of a radio button.
type Check struct {
	Box     image.Rectangle
	Checked bool
}

// findChecks tries each blot and each surface of the right size. A blot misses a pale outline, and a tick splits a surface.
func (p *Picture) findChecks() {
	candidates := slices.Clone(p.Page.Glyphs)
	for _, g := range p.Page.Glyphs {
		if p.Px(2) > 2 { // an enlarged outline has a soft rim
			candidates = append(candidates, g.Inset(1))
		}
	}
	for _, s := range p.Surfaces {
		candidates = append(candidates, s.Box.Inset(-p.Px(1)), s.Box)
	}
	for _, box := range candidates {
		// A tick may stick out at the top and on the right, so the square is sought from the opposite corner.
		size := min(box.Dx(), box.Dy())
		if size < max(12, p.Px(10)) || size > p.Px(22) || max(box.Dx(), box.Dy()) > size+p.Px(4) ||
			slices.ContainsFunc(p.Checks, func(c Check) bool { return c.Box.Overlaps(box) }) {
			continue
		}
		for i := range 2 * (p.Px(3) + 1) { // scaling can leave a square one pixel wider than high
			side := size - i/2
			square := image.Rect(box.Min.X, box.Max.Y-side, min(box.Min.X+side+i%2, box.Max.X), box.Max.Y)
			if checked, ok := p.checkIn(square, Alike(square, box, p.Px(1))); ok && side >= max(12, p.Px(10)) {
				p.Checks = append(p.Checks, Check{square, checked})
				break
			}
		}
	}
}

// checkIn judges a square. Only a tick excuses a blot that does not fit it.
func (p *Picture) checkIn(square image.Rectangle, fits bool) (checked, ok bool) {
	paper := p.Paper(square.Inset(-p.Px(1)))
	boxed := p.isBoxed(square, paper)
	if !boxed && (!fits || !p.isRing(square, paper)) {
		return false, false
	}
	inside := square.Inset(max(p.Px(2), square.Dx()/6))
	if !boxed {
		inside = square.Inset(square.Dx() / 4)
	}
	face := p.Shade(inside.Max.X-1, inside.Max.Y-1)
	if !boxed {
		face = p.Shade(Centre(square).X, square.Min.Y+square.Dy()/6)
	}
	m := p.maskOf(inside, face)
	switch {
	case m.contrast < 24:
		// The letters О and П are drawn as strongly as text, and an outline is paler. A blank of another shade is an icon.
		return false, fits && abs(face-paper) < 40 && (boxed && !p.hasNeighbour(square, p.Px(2)) || p.maskOf(square, paper).contrast < 130)
	case boxed:
		return m.isTick(), m.isTick() || fits && m.isDot() && abs(face-paper) < 40
	}
	return true, m.isDot()
}

// isBoxed reports whether a square has an even outline that stands clear of its surroundings.
func (p *Picture) isBoxed(square image.Rectangle, paper int) bool {
	for i, s := range sidesOf(square) {
		need := 0.9
		if i == 0 || i == 2 { // the top and the right, which a tick may cross
			need = 0.5
		}
		middle := s.start.Add(s.along.Mul(s.length / 4))
		if i == 2 {
			middle = s.start.Add(s.along.Mul(3 * s.length / 4))
		}
		line := p.Shade(middle.X, middle.Y)
		if abs(line-paper) < 12 || p.share(s, func(shade func(int) int) bool {
			return 3*abs(shade(0)-line) <= abs(line-paper) && 2*abs(shade(p.Px(1)+1)-paper) < abs(line-paper)
		}) < need {
			return false
		}
	}
	return true
}

func (p *Picture) isRing(square image.Rectangle, paper int) bool {
	radius := float64(square.Dx()) / 2
	x, y := float64(square.Min.X)+radius, float64(square.Min.Y)+radius
	differs := func(angle, r float64) int {
		return abs(p.Shade(int(x+r*math.Cos(angle)), int(y+r*math.Sin(angle))) - paper)
	}
	for i := range 16 {
		angle := float64(i) * math.Pi / 8
		if max(differs(angle, radius-0.5), differs(angle, radius-1.2)) < 12 || differs(angle, radius+float64(p.Px(2))) >= 12 ||
			abs(differs(angle, 0.66*radius)-differs(0, 0.66*radius)) > 50 {
			return false
		}
	}
	return true
}

// isTick looks for one stroke that falls a short way and then rises further.
func (m mask) isTick() bool {
	var heights []float64
	for x := range m.w {
		var sum, weight float64
		strokes := 0
		for y := range m.h {
			if ink := m.at(x, y); ink >= 0.4 {
				sum, weight = sum+ink*float64(y), weight+ink
				if m.at(x, y-1) < 0.4 {
					strokes++
				}
			}
		}
		if strokes > 1 {
			return false
		}
		if strokes == 1 {
			heights = append(heights, sum/weight)
		}
	}
	if 3*len(heights) < 2*m.w {
		return false
	}
	lowest := slices.Max(heights)
	turn := slices.Index(heights, lowest)
	return turn > 0 && 5*turn <= 3*len(heights) && lowest-heights[len(heights)-1] >= float64(m.h)/3
}

// isDot looks for a solid blot in the middle: a chosen radio button, or a check box that is neither on nor off.
func (m mask) isDot() bool {
	dot := m.solid()
	off := dot.Min.Add(dot.Max).Sub(image.Pt(m.w, m.h))
	filled := 0
	for _, d := range m.differences {
		if 5*d >= 2*m.contrast {
			filled++
		}
	}
	return abs(dot.Dx()-dot.Dy()) <= 1 && 3*dot.Dx() >= m.w && max(abs(off.X), abs(off.Y)) <= 2 && 10*filled >= 7*Area(dot)
}
