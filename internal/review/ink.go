package review

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// Levels of ink: below faint a pixel is background or noise, and from solid on it is part of a stroke.
const (
	faint = 0.15
	half  = 0.3
	solid = 0.5
)

// ink is a line of text without its colours: 0 is the background, and 1 the strongest stroke.
type ink struct {
	box        image.Rectangle
	columns    [][]float64
	paper, pen color.RGBA
}

func luma(c color.RGBA) float64 { return 0.299*float64(c.R) + 0.587*float64(c.G) + 0.114*float64(c.B) }

// commonest returns the colour that most pixels of a box have, and their share.
func commonest(frame *image.RGBA, box image.Rectangle) (most color.RGBA, share float64) {
	counts, stride, total := map[color.RGBA]int{}, max(1, box.Dx()*box.Dy()/20_000), 0
	for i := 0; i < box.Dx()*box.Dy(); i += stride {
		c := frame.RGBAAt(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx())
		if counts[c]++; counts[c] > counts[most] {
			most = c
		}
		total++
	}
	return most, float64(counts[most]) / float64(max(total, 1))
}

// paperOf is the middle shade of a box's rim, which also suits a button that fades from top to bottom.
func paperOf(frame *image.RGBA, box image.Rectangle) color.RGBA {
	box = box.Inset(-1).Intersect(frame.Rect)
	rim := []color.RGBA{frame.RGBAAt(box.Min.X, box.Min.Y)}
	for x := box.Min.X; x < box.Max.X; x++ {
		rim = append(rim, frame.RGBAAt(x, box.Min.Y), frame.RGBAAt(x, centre(box).Y), frame.RGBAAt(x, box.Max.Y-1))
	}
	slices.SortFunc(rim, func(a, b color.RGBA) int { return cmp.Compare(luma(a), luma(b)) })
	return rim[len(rim)/2]
}

func inkOf(frame *image.RGBA, box image.Rectangle) ink {
	k := ink{box: box.Intersect(frame.Rect)}
	k.paper = paperOf(frame, k.box)
	k.pen = k.paper
	depth := func(c color.RGBA) float64 { return luma(c) - luma(k.paper) }
	for x := k.box.Min.X; x < k.box.Max.X; x++ {
		column := make([]float64, k.box.Dy())
		for y := range column {
			c := frame.RGBAAt(x, k.box.Min.Y+y)
			if column[y] = depth(c); math.Abs(column[y]) > math.Abs(depth(k.pen)) {
				k.pen = c
			}
		}
		k.columns = append(k.columns, column)
	}
	if full := depth(k.pen); full != 0 {
		for _, column := range k.columns {
			for y := range column {
				column[y] = max(column[y]/full, 0)
			}
		}
	}
	return k
}

func (k ink) at(x, y int) float64 {
	if x < 0 || x >= len(k.columns) || y < 0 || y >= k.box.Dy() {
		return 0
	}
	return k.columns[x][y]
}

// peak is the strongest ink of a column.
func (k ink) peak(x int) float64 {
	if x < 0 || x >= len(k.columns) {
		return 0
	}
	return slices.Max(k.columns[x])
}

// wordAround widens some columns to the spaces on either side, and returns that place in the frame.
func (k ink) wordAround(left, right, space int) image.Rectangle {
	reach := func(x, step int) int {
		for blank := 0; blank < space; x += step {
			if blank++; k.peak(x) >= half {
				blank = 0
			}
		}
		return x - step*(space-1)
	}
	return image.Rect(reach(left, -1), 0, reach(right, 1)+1, k.box.Dy()).Add(k.box.Min).Intersect(k.box)
}

// blob is a set of touching pixels: a letter, a part of one, or several that touch. Its box is within the ink.
type blob struct {
	box    image.Rectangle
	pixels int
}

// blobs returns the blobs of a level, ordered by their right ends.
func (k ink) blobs(level float64) (blobs []blob) {
	height := k.box.Dy()
	taken := make([]bool, len(k.columns)*height)
	take := func(p image.Point) bool {
		if k.at(p.X, p.Y) < level || taken[p.X*height+p.Y] {
			return false
		}
		taken[p.X*height+p.Y] = true
		return true
	}
	for i := range taken {
		start := image.Pt(i/height, i%height)
		if !take(start) {
			continue
		}
		var b blob
		for open := []image.Point{start}; len(open) > 0; open = open[1:] {
			b.box, b.pixels = b.box.Union(image.Rectangle{open[0], open[0].Add(image.Pt(1, 1))}), b.pixels+1
			for n := range 9 {
				if next := open[0].Add(image.Pt(n%3-1, n/3-1)); take(next) {
					open = append(open, next)
				}
			}
		}
		blobs = append(blobs, b)
	}
	slices.SortStableFunc(blobs, func(a, b blob) int { return a.box.Max.X - b.box.Max.X })
	return blobs
}

// picture draws the ink black on white.
func (k ink) picture() *image.Gray {
	out := image.NewGray(image.Rectangle{Max: k.box.Size()})
	for x, column := range k.columns {
		for y, level := range column {
			out.SetGray(x, y, color.Gray{uint8(math.MaxUint8 * (1 - level))})
		}
	}
	return out
}

// contrast is the ratio of WCAG: 1 for equal colours, 21 for black on white.
func (k ink) contrast() float64 {
	light := func(c color.RGBA) float64 {
		linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	return max(light(k.pen), light(k.paper)) / min(light(k.pen), light(k.paper))
}
