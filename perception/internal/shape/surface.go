package shape

import (
	"image"
	"slices"
)

// Neighbouring pixels of one surface differ by no more than this. Gradients run from top to bottom.
const (
	evenAcross = 3
	evenDown   = 5
)

// Surface is a connected area of even shade, such as the face of a button. Text makes holes in it.
type Surface struct {
	Box    image.Rectangle
	Pixels int
}

// findSurfaces returns the surfaces that are at least minWidth wide and two pixels high.
func findSurfaces(grey *image.Gray, minWidth int) []Surface {
	type run struct{ from, to, y, parent int32 }
	var runs []run
	root := func(i int32) int32 {
		for runs[i].parent != i {
			runs[i].parent = runs[runs[i].parent].parent
			i = runs[i].parent
		}
		return i
	}
	width, above := int32(grey.Rect.Dx()), int32(0)
	for y := range int32(grey.Rect.Dy()) {
		line, first := grey.Pix[int(y)*grey.Stride:][:width], int32(len(runs))
		for from, to := int32(0), int32(1); from < width; from, to = to, to+1 {
			for to < width && line[to]-line[to-1]+evenAcross <= 2*evenAcross {
				to++
			}
			if to-from < 2 {
				continue
			}
			id := int32(len(runs))
			runs = append(runs, run{from, to, y, id})
			for above < first && runs[above].to <= from {
				above++
			}
			for j := above; j < first && runs[j].from < to; j++ {
				left, right := max(from, runs[j].from), min(to, runs[j].to)
				x := int(left+right) / 2
				if right-left >= 2 && abs(int(line[x])-int(grey.Pix[int(y-1)*grey.Stride+x])) <= evenDown {
					a, b := root(j), root(id)
					runs[max(a, b)].parent = min(a, b)
				}
			}
		}
		above = first
	}
	var surfaces []Surface
	place := make([]int, len(runs))
	for i, r := range runs {
		first := root(int32(i))
		if int(first) == i {
			place[i], surfaces = len(surfaces), append(surfaces, Surface{})
		}
		s := &surfaces[place[first]]
		s.Box, s.Pixels = s.Box.Union(image.Rect(int(r.from), int(r.y), int(r.to), int(r.y)+1)), s.Pixels+int(r.to-r.from)
	}
	return slices.DeleteFunc(surfaces, func(s Surface) bool { return s.Box.Dx() < minWidth || s.Box.Dy() < 2 })
}

// side is one side of a box: its first pixel inside, the way along it and the way out.
type side struct {
	start, along, out image.Point
	length            int
}

// sidesOf lists the top, the left, the right and the bottom.
func sidesOf(r image.Rectangle) [4]side {
	return [4]side{
		{r.Min, image.Pt(1, 0), image.Pt(0, -1), r.Dx()},
		{r.Min, image.Pt(0, 1), image.Pt(-1, 0), r.Dy()},
		{image.Pt(r.Max.X-1, r.Min.Y), image.Pt(0, 1), image.Pt(1, 0), r.Dy()},
		{image.Pt(r.Min.X, r.Max.Y-1), image.Pt(1, 0), image.Pt(0, 1), r.Dx()},
	}
}

// share is the part of a side, corners left out, at which holds is true of the shades on the way out.
func (p *Picture) share(s side, holds func(shade func(out int) int) bool) float64 {
	const samples = 10
	n, corner := 0, min(s.length/5, p.Px(8))
	for i := range samples {
		at := s.start.Add(s.along.Mul(corner + (s.length-1-2*corner)*i/(samples-1)))
		if holds(func(out int) int { return p.Shade(at.X+out*s.out.X, at.Y+out*s.out.Y) }) {
			n++
		}
	}
	return float64(n) / samples
}

// Outline counts the sides of a surface's box that are straight edges, and those that are drawn lines.
// A side at the end of the frame counts as straight.
func (p *Picture) Outline(box image.Rectangle) (straight, lined int) {
	for _, s := range sidesOf(box) {
		if !s.start.Add(s.out).In(p.Bounds) || p.share(s, func(shade func(int) int) bool {
			return max(abs(shade(1)-shade(0)), abs(shade(2)-shade(0)), abs(shade(p.Px(2))-shade(0))) > evenDown
		}) >= 0.8 {
			straight++
		}
		if p.share(s, p.crossesLine) >= 0.7 {
			lined++
		}
	}
	return straight, lined
}

// crossesLine reports whether the way out passes a line that is darker, or lighter, than both its sides.
func (p *Picture) crossesLine(shade func(out int) int) bool {
	const contrast = 8
	for at := 1; at <= p.Px(2)+1; at++ {
		rise := shade(at) - shade(0)
		for beyond := at + 1; abs(rise) >= contrast && beyond <= at+p.Px(2)+1; beyond++ {
			if fall := shade(at) - shade(beyond); abs(fall) >= contrast && fall*rise > 0 {
				return true
			}
		}
	}
	return false
}

// Shaded reports whether a surface changes its shade from top to bottom, as the face of a button does.
func (p *Picture) Shaded(box image.Rectangle) bool {
	var slopes []int
	for _, x := range []int{box.Min.X + p.Px(3), box.Max.X - 1 - p.Px(3), Centre(box).X} {
		top, bottom := box.Min.Y+p.Px(2), box.Max.Y-1-p.Px(2)
		if slope := abs(p.Shade(x, top) - p.Shade(x, bottom)); slope < 60 {
			slopes = append(slopes, slope)
		}
	}
	return len(slopes) > 1 && slices.Min(slopes) >= 3
}

// Shadowed reports whether a frame casts a shadow, as a window or a menu does.
func (p *Picture) Shadowed(frame image.Rectangle) bool {
	fades := func(shade func(int) int) bool {
		// The frame may have been found along the shadow, so the way starts inside it.
		rising, falling := 0, 0
		for out := -p.Px(2); out < p.Px(8); out++ {
			if step := shade(out+1) - shade(out); step > 0 && step <= 16 {
				rising++
			} else if step < 0 && step >= -16 {
				falling++
			}
		}
		return abs(rising-falling) >= p.Px(1)+2
	}
	sides := sidesOf(frame)
	return len(slices.DeleteFunc(sides[1:], func(s side) bool { return p.share(s, fades) < 0.6 })) >= 2
}
