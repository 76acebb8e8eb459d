package shape

import (
	"image"
	"slices"
)

// edgeContrast is the least step in shade that makes an edge; the rules of a table can be very pale.
const edgeContrast = 7

// tracer follows one row or column of steps, and keeps the long runs. Short gaps, where other lines cross, are bridged.
type tracer struct {
	from, to int // the current run of steps one way
	way      int
	start    int // the bridged run before it
	end      int
}

// findEdges fills Across and Down.
func (p *Picture) findEdges() {
	grey, shortest, gap := p.Page.Grey, p.Px(7), p.Px(2)+1
	// step feeds a tracer. It returns a finished run, which may be empty.
	step := func(t *tracer, at, way int) (from, to int) {
		if way != t.way || at != t.to {
			if t.to-t.from >= shortest {
				if t.from-t.end > gap || t.end == 0 {
					from, to, t.start = t.start, t.end, t.from
				}
				t.end = t.to
			}
			t.from, t.way = at, way
		}
		t.to = at + 1
		return from, to
	}
	flush := func(t *tracer, keep func(from, to int)) {
		keep(step(t, -1, 0))
		keep(t.start, t.end)
	}
	across := func(y, from, to int) {
		if to-from >= p.Px(16) {
			p.Across = append(p.Across, image.Rect(from, y, to, y+1))
		}
	}
	down := func(x, from, to int) {
		if to-from >= p.Px(12) {
			p.Down = append(p.Down, image.Rect(x, from, x+1, to))
		}
	}
	columns := make([]tracer, p.Bounds.Dx())
	for y := range p.Bounds.Dy() {
		line, above := grey.Pix[y*grey.Stride:][:len(columns)], grey.Pix[max(y-1, 0)*grey.Stride:][:len(columns)]
		var row tracer
		left := line[0]
		for x, shade := range line {
			if d := int(shade) - int(above[x]); abs(d) >= edgeContrast {
				from, to := step(&row, x, d>>8|1)
				across(y, from, to)
			}
			if d := int(shade) - int(left); abs(d) >= edgeContrast {
				from, to := step(&columns[x], y, d>>8|1)
				down(x, from, to)
			}
			left = shade
		}
		flush(&row, func(from, to int) { across(y, from, to) })
	}
	for x := range columns {
		flush(&columns[x], func(from, to int) { down(x, from, to) })
	}
	p.Across, p.Down = slices.DeleteFunc(p.Across, p.inGlyphs), slices.DeleteFunc(p.Down, p.inGlyphs)
	slices.SortStableFunc(p.Down, func(a, b image.Rectangle) int { return a.Min.X - b.Min.X })
}

func (p *Picture) inGlyphs(edge image.Rectangle) bool {
	holds := func(box image.Rectangle) bool { return edge.In(box.Inset(-2)) }
	return slices.ContainsFunc(p.Page.Pieces, holds) || slices.ContainsFunc(p.Checks, func(c Check) bool { return holds(c.Box) })
}

// AcrossNear returns the horizontal edges within slack of a height.
func (p *Picture) AcrossNear(y, slack int) []image.Rectangle {
	return between(p.Across, y-slack, y+slack, func(r image.Rectangle) int { return r.Min.Y })
}

// DownBetween returns the vertical edges from x0 to x1, from left to right.
func (p *Picture) DownBetween(x0, x1 int) []image.Rectangle {
	return between(p.Down, x0, x1, func(r image.Rectangle) int { return r.Min.X })
}

func between(sorted []image.Rectangle, low, high int, key func(image.Rectangle) int) []image.Rectangle {
	compare := func(r image.Rectangle, at int) int { return key(r) - at }
	from, _ := slices.BinarySearchFunc(sorted, low, compare)
	to, _ := slices.BinarySearchFunc(sorted, high+1, compare)
	return sorted[from:max(from, to)]
}

// Ruled reports whether one horizontal edge within slack of y runs all the way from x0 to x1.
func (p *Picture) Ruled(y, slack, x0, x1 int) bool {
	return slices.ContainsFunc(p.AcrossNear(y, slack), func(r image.Rectangle) bool { return r.Min.X <= x0 && r.Max.X >= x1 })
}

// findFrames starts from each top edge that turns down at both ends. The rest may be hidden or off the screen.
func (p *Picture) findFrames() {
	round := p.Px(7)
	for _, top := range p.Across {
		if top.Dx() < p.Px(60) {
			continue
		}
		left, right := p.turnDown(top.Min.X-round, top.Min.X+2, top.Min.Y), p.turnDown(top.Max.X-2, top.Max.X+round, top.Min.Y)
		// One side may carry on that of the field from which a list drops.
		if left.Empty() && !right.Empty() {
			left = p.passing(top.Min.X, top.Min.Y)
		} else if right.Empty() && !left.Empty() {
			right = p.passing(top.Max.X, top.Min.Y)
		}
		if left.Empty() || right.Empty() {
			continue
		}
		for _, bottom := range []int{min(left.Max.Y, right.Max.Y), max(left.Max.Y, right.Max.Y)} {
			frame := image.Rect(left.Min.X, top.Min.Y, right.Min.X, bottom)
			if frame.Dy() < p.Px(30) || !p.closedBelow(frame) {
				continue
			}
			if !slices.ContainsFunc(p.Frames, func(f image.Rectangle) bool { return Alike(f, frame, p.Px(4)) }) {
				p.Frames = append(p.Frames, frame)
			}
			break
		}
	}
}

// turnDown returns the longest vertical edge between x0 and x1 that starts at y.
func (p *Picture) turnDown(x0, x1, y int) (longest image.Rectangle) {
	for _, edge := range p.DownBetween(x0, x1) {
		if edge.Min.Y >= y-p.Px(2) && edge.Min.Y <= y+p.Px(7) && edge.Dy() > longest.Dy() {
			longest = edge
		}
	}
	return longest
}

// passing returns a vertical edge that starts a field's height above a point.
func (p *Picture) passing(x, y int) image.Rectangle {
	for _, edge := range p.DownBetween(x-p.Px(2), x+p.Px(2)) {
		if edge.Min.Y < y && edge.Min.Y >= y-p.Px(36) && edge.Max.Y > y {
			return edge
		}
	}
	return image.Rectangle{}
}

func (p *Picture) closedBelow(frame image.Rectangle) bool {
	round, third := p.Px(8), frame.Dx()/3
	return frame.Max.Y >= p.Bounds.Max.Y-1 ||
		p.Ruled(frame.Max.Y+p.Px(2), p.Px(4), frame.Min.X+round, frame.Max.X-third) ||
		p.Ruled(frame.Max.Y+p.Px(2), p.Px(4), frame.Min.X+third, frame.Max.X-round)
}

// Interrupts reports whether a frame hides the middle of a line, as a menu with no shadow does.
func (p *Picture) Interrupts(frame image.Rectangle) bool {
	slack := p.Px(2)
	for _, left := range p.Across {
		y := left.Min.Y
		if y < frame.Min.Y+2*slack || y > frame.Max.Y-2*slack || abs(left.Max.X-frame.Min.X) > slack {
			continue
		}
		if slices.ContainsFunc(p.AcrossNear(y, 0), func(right image.Rectangle) bool { return abs(right.Min.X-frame.Max.X) <= slack }) {
			return true
		}
	}
	return false
}
