// Package layout finds the borders and the lines of text in a frame, without reading them.
package layout

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// Sizes in pixels at 100% scale.
const (
	glyphHeight  = 8  // the median glyph
	tallestGlyph = 44 // a heading's
	borderWidth  = 22 // the shortest horizontal border
	borderHeight = 14 // the shortest vertical one, which must meet a horizontal one
	wallHeight   = 21 // a vertical border taller than a caret or a selection
	wordGap      = 8
)

// Page is the structure of one frame, with the frame's corner at the origin.
type Page struct {
	Grey *image.Gray
	// Scale is the size of the interface: 1 at 100%.
	Scale float64
	// Across and Down are the horizontal and vertical borders, one pixel thick. A drawn line gives two, one for each side.
	Across, Down []image.Rectangle
	// Pieces are the boxes of runs of words, in reading order. Icons are among them.
	Pieces []image.Rectangle
	// Glyphs are the boxes of the blots that the pieces were joined from, and of stray marks.
	Glyphs []image.Rectangle
}

// Analyse segments a frame.
func Analyse(frame *image.RGBA) *Page {
	p := &Page{Grey: grey(frame)}
	edges := findEdges(p.Grey)
	p.Scale = scaleOf(edges.blobs())
	p.removeBorders(edges)
	p.removeDotted(edges)
	p.Glyphs = p.withoutDashes(p.glyphs(edges.blobs()))
	p.Pieces = p.Join(p.Glyphs)
	return p
}

// Join gathers glyphs into pieces, in reading order.
func (p *Page) Join(glyphs []image.Rectangle) []image.Rectangle {
	pieces := p.joinGlyphs(glyphs)
	SortForReading(pieces, func(box image.Rectangle) image.Rectangle { return box })
	return pieces
}

// px scales a size given at 100%.
func (p *Page) px(size int) int { return int(math.Round(float64(size) * p.Scale)) }

func scaleOf(blobs []image.Rectangle) float64 {
	var heights []int
	for _, b := range blobs {
		if h := b.Dy() - 1; h >= 6 && h <= tallestGlyph && b.Dx() >= 4 && b.Dx() <= 8*h {
			heights = append(heights, h)
		}
	}
	if len(heights) == 0 {
		return 1
	}
	slices.Sort(heights)
	// Rounding keeps the scale, and so the pieces, the same from frame to frame.
	return max(1, math.Floor(4*float64(heights[len(heights)*2/5])/glyphHeight)/4)
}

func (p *Page) removeBorders(edges edgeMap) {
	across, down := edges.straightRuns(p.px(borderWidth), p.px(borderHeight))
	p.Across = across
	for _, run := range down {
		if run.Dy() >= p.px(tallestGlyph) || p.isSide(run) || p.isBar(run) {
			p.Down = append(p.Down, run)
		}
	}
	for _, run := range p.Across {
		edges.clear(run, inkY)
	}
	for _, run := range p.Down {
		edges.clear(run, inkX)
	}
	// What is left of a corner would pass for punctuation, or tie a glyph to the next row.
	reach := p.px(4)
	for _, side := range p.Down {
		for _, run := range p.Across {
			if corner, ok := cornerOf(run, side, reach); ok {
				edges.clear(corner, inkX|inkY)
			}
		}
	}
}

// isSide tells the side of a box from the stem of a large letter: it has a horizontal border at both ends.
func (p *Page) isSide(run image.Rectangle) bool {
	reach := p.px(5)
	meets := func(y int) bool {
		end := image.Rect(run.Min.X, y, run.Max.X, y+1).Inset(-reach)
		return slices.ContainsFunc(p.Across, end.Overlaps)
	}
	return meets(run.Min.Y) && meets(run.Max.Y-1)
}

// isBar finds a divider: unlike a stem, it is taller than wallHeight and no thicker than a hairline.
func (p *Page) isBar(run image.Rectangle) bool {
	if run.Dy() < p.px(wallHeight) {
		return false
	}
	x, y := run.Min.X, (run.Min.Y+run.Max.Y)/2
	same := func(a, b int) bool {
		return abs(int(p.Grey.GrayAt(a, y).Y)-int(p.Grey.GrayAt(b, y).Y)) < borderContrast
	}
	return same(x-1, x+1) || same(x-2, x)
}

// cornerOf returns the area between the ends of two borders that meet in a corner, round or square.
func cornerOf(across, down image.Rectangle, reach int) (image.Rectangle, bool) {
	if !across.Inset(-reach).Overlaps(down.Inset(-reach)) {
		return image.Rectangle{}, false
	}
	x := min(max(down.Min.X, across.Min.X), across.Max.X-1)
	y := min(max(across.Min.Y, down.Min.Y), down.Max.Y-1)
	return image.Rect(x, y, down.Min.X, across.Min.Y).Inset(-1).Union(image.Rect(x, y, x+2, y+2)), true
}

// glyphs keeps the blobs that are small enough for text, as boxes of their ink.
func (p *Page) glyphs(blobs []image.Rectangle) []image.Rectangle {
	var out []image.Rectangle
	for _, b := range blobs {
		// An edge is marked on the pixel after it, so a blob ends one pixel past its ink.
		if b.Dx() < 2 || b.Dy() < 2 || b.Dy() > p.px(tallestGlyph) {
			continue
		}
		if b.Max.X < p.Grey.Rect.Max.X {
			b.Max.X--
		}
		if b.Max.Y < p.Grey.Rect.Max.Y {
			b.Max.Y--
		}
		out = append(out, b)
	}
	return out
}

// Walled reports whether a vertical border stands between a and b, its neighbour on the right.
// A caret or the rim of a selection is no wall: it is short and touches the text.
func (p *Page) Walled(a, b image.Rectangle) bool {
	y := (max(a.Min.Y, b.Min.Y) + min(a.Max.Y, b.Max.Y)) / 2
	for _, wall := range p.Down {
		x := wall.Min.X
		if x < a.Max.X || x > b.Min.X || y < wall.Min.Y || y >= wall.Max.Y {
			continue
		}
		if wall.Dy() >= p.px(wallHeight) || min(x-a.Max.X, b.Min.X-x) > p.px(2) {
			return true
		}
	}
	return false
}

// Ruled reports whether a horizontal border runs between a and b, which lies below it.
func (p *Page) Ruled(a, b image.Rectangle) bool {
	both := a.Union(b)
	return slices.ContainsFunc(p.Across, func(rule image.Rectangle) bool {
		return rule.Min.Y > a.Max.Y && rule.Min.Y < b.Min.Y && rule.Min.X <= both.Min.X && rule.Max.X >= min(a.Max.X, b.Max.X)
	})
}

// SameRow reports whether two boxes share at least half the height of the lower one.
func SameRow(a, b image.Rectangle) bool {
	return 2*(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y)) >= min(a.Dy(), b.Dy())
}

// SortForReading orders things by their boxes: row by row, from left to right.
func SortForReading[T any](things []T, box func(T) image.Rectangle) {
	middle := func(t T) int { return (box(t).Min.Y + box(t).Max.Y) / 2 }
	byLeft := func(a, b T) int { return leftToRight(box(a), box(b)) }
	slices.SortStableFunc(things, func(a, b T) int { return cmp.Or(middle(a)-middle(b), byLeft(a, b)) })
	for rest := things; len(rest) > 0; {
		n := 1
		for n < len(rest) && SameRow(box(rest[0]), box(rest[n])) {
			n++
		}
		slices.SortStableFunc(rest[:n], byLeft)
		rest = rest[n:]
	}
}

func leftToRight(a, b image.Rectangle) int { return cmp.Or(a.Min.X-b.Min.X, a.Min.Y-b.Min.Y) }

func abs(n int) int { return max(n, -n) }
