// Package shape finds the drawn parts of an interface: surfaces, rules, frames, check boxes and icons. It reads no text.
package shape

import (
	"image"
	"math"
	"slices"

	"oko/perception/internal/layout"
)

// Picture is the shapes of one frame, with the frame's corner at the origin.
type Picture struct {
	Bounds image.Rectangle
	// Across and Down are straight edges outside text, one pixel thick. A drawn line gives one for each of its sides.
	Across, Down []image.Rectangle
	// Surfaces are the areas of even or smoothly changing shade.
	Surfaces []Surface
	// Frames are the rectangles that edges enclose, large enough for a list.
	Frames []image.Rectangle
	Checks []Check
	// Icons are those known by their shape or colour. Others are among the pieces.
	Icons []Icon
	// Pieces are the runs of words, with check boxes and icons cut off.
	Pieces []image.Rectangle

	// Page is the frame's layout at a finer scale, with every divider that was found here as a wall between words.
	Page *layout.Page

	colour *image.RGBA
}

// Survey finds the shapes of a frame, given its layout.
func Survey(frame *image.RGBA, page *layout.Page) *Picture {
	atOrigin := *frame
	atOrigin.Rect = page.Grey.Rect
	walled := *page
	walled.Scale = scaleOf(page)
	p := &Picture{Bounds: page.Grey.Rect, Page: &walled, colour: &atOrigin}
	p.Surfaces = findSurfaces(page.Grey, p.Px(8))
	p.findChecks()
	p.findEdges()
	p.findFrames()
	walled.Down = slices.Clone(page.Down)
	for _, edge := range p.Down {
		if edge.Dy() >= p.Px(19) {
			walled.Down = append(walled.Down, edge)
		}
	}
	p.findPieces()
	return p
}

// scaleOf measures capitals, which are about 9.5 pixels high at 100%. The layout's own scale is rougher.
func scaleOf(page *layout.Page) float64 {
	var heights []int
	for i := 0; i < len(page.Pieces); i += 1 + len(page.Pieces)/60 {
		if cutting := page.Cut(page.Pieces[i]); cutting.Rect.Dx() > 2*cutting.Rect.Dy() && cutting.Rect.Dy() > 8 {
			heights = append(heights, layout.Body(cutting).Max.Y-cutting.Rect.Min.Y-1)
		}
	}
	if len(heights) == 0 {
		return page.Scale
	}
	slices.Sort(heights)
	return max(1, math.Round(4*float64(heights[len(heights)/2])/9.5)/4)
}

// Px scales a size given at 100%.
func (p *Picture) Px(size int) int { return int(math.Round(float64(size) * p.Page.Scale)) }

// Shade is the brightness of a pixel, or of the nearest one in the frame.
func (p *Picture) Shade(x, y int) int {
	x, y = min(max(x, 0), p.Bounds.Max.X-1), min(max(y, 0), p.Bounds.Max.Y-1)
	return int(p.Page.Grey.Pix[y*p.Page.Grey.Stride+x])
}

// Colour is red, green and blue from 0 to 255.
type Colour [3]int

// ColourAt is the colour of a pixel, or of the nearest one in the frame.
func (p *Picture) ColourAt(x, y int) Colour {
	c := p.colour.RGBAAt(min(max(x, 0), p.Bounds.Max.X-1), min(max(y, 0), p.Bounds.Max.Y-1))
	return Colour{int(c.R), int(c.G), int(c.B)}
}

// Distance is the largest difference in any channel.
func (c Colour) Distance(d Colour) int { return max(abs(c[0]-d[0]), abs(c[1]-d[1]), abs(c[2]-d[2])) }

// Tint is how far a colour is from grey.
func (c Colour) Tint() int { return slices.Max(c[:]) - slices.Min(c[:]) }

// HueDistance is how much two colours differ apart from their brightness.
func (c Colour) HueDistance(d Colour) int {
	return Colour{c[0] - d[0], c[1] - d[1], c[2] - d[2]}.Tint()
}

// Paper is the usual shade just around a box.
func (p *Picture) Paper(box image.Rectangle) int {
	var rim []int
	for x := box.Min.X - 1; x <= box.Max.X; x += 1 + box.Dx()/16 {
		rim = append(rim, p.Shade(x, box.Min.Y-1), p.Shade(x, box.Max.Y))
	}
	for y := box.Min.Y; y < box.Max.Y; y += 1 + box.Dy()/8 {
		rim = append(rim, p.Shade(box.Min.X-1, y), p.Shade(box.Max.X, y))
	}
	slices.Sort(rim)
	return rim[len(rim)/2]
}

// Ink describes what is drawn in a box.
type Ink struct {
	// Colour is the mean of the stronger pixels, in which the fringes of smoothed text cancel out.
	Colour Colour
	// Contrast is the largest difference from the paper.
	Contrast int
	// Stroke is the mean width of the upright strokes, in pixels.
	Stroke float64
}

// InkIn measures the ink of a box.
func (p *Picture) InkIn(box image.Rectangle) Ink {
	m := p.maskOf(box, p.Paper(box))
	ink := Ink{Contrast: m.contrast}
	var strong, strokes int
	var mass float64
	for y := range m.h {
		for x := range m.w {
			if mass += m.at(x, y); m.at(x, y) < 0.4 {
				continue
			}
			if m.at(x-1, y) < 0.4 {
				strokes++
			}
			strong++
			for i, channel := range p.ColourAt(box.Min.X+x, box.Min.Y+y) {
				ink.Colour[i] += channel
			}
		}
	}
	for i := range ink.Colour {
		ink.Colour[i] /= max(strong, 1)
	}
	ink.Stroke = mass / float64(max(strokes, 1))
	return ink
}

// mask is the strength of ink in a box, from 0 for paper to 1.
type mask struct {
	w, h, contrast int
	differences    []int
}

func (p *Picture) maskOf(box image.Rectangle, paper int) mask {
	m := mask{w: box.Dx(), h: box.Dy(), contrast: 1, differences: make([]int, 0, Area(box))}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			d := abs(p.Shade(x, y) - paper)
			m.differences, m.contrast = append(m.differences, d), max(m.contrast, d)
		}
	}
	return m
}

func (m mask) at(x, y int) float64 {
	if x < 0 || y < 0 || x >= m.w || y >= m.h {
		return 0
	}
	return float64(m.differences[y*m.w+x]) / float64(m.contrast)
}

// meanRun is the mean length of the horizontal runs of anything but paper.
func (m mask) meanRun() float64 {
	inked, runs := 0, 0
	for i, d := range m.differences {
		if 4*d >= m.contrast {
			if inked++; i%m.w == 0 || 4*m.differences[i-1] < m.contrast {
				runs++
			}
		}
	}
	return float64(inked) / float64(max(runs, 1))
}

// solid returns the box of the pixels that are more ink than paper.
func (m mask) solid() image.Rectangle {
	var box image.Rectangle
	for i, d := range m.differences {
		if 5*d >= 2*m.contrast {
			box = box.Union(image.Rect(i%m.w, i/m.w, i%m.w+1, i/m.w+1))
		}
	}
	return box
}

// Centre is the middle of a box.
func Centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// Area is the number of pixels in a box.
func Area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// Alike reports whether each side of a is within slack of the same side of b.
func Alike(a, b image.Rectangle, slack int) bool {
	return max(abs(a.Min.X-b.Min.X), abs(a.Min.Y-b.Min.Y), abs(a.Max.X-b.Max.X), abs(a.Max.Y-b.Max.Y)) <= slack
}

func abs(n int) int { return max(n, -n) }
