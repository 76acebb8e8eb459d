package review

import (
	"image"
	"slices"
)

// The colour steps between neighbouring pixels at which strips are looked for.
const (
	plainStep = 48
	paleStep  = 8
)

// run is the changing part of a row. Runs that touch belong to one strip.
type run struct {
	box    image.Rectangle
	parent int
}

// strips finds whatever is shaped like a line of text, legible or not: perception leaves out what it cannot read.
// Only steps along a row count, so horizontal rules vanish; steps that go on down a column are borders.
func strips(frame *image.RGBA, step, textHeight int) []image.Rectangle {
	width, edges := frame.Rect.Dx(), edgesOf(frame, step, textHeight*8/5)
	var runs []run
	root := func(i int) int {
		for runs[i].parent != i {
			runs[i].parent = runs[runs[i].parent].parent
			i = runs[i].parent
		}
		return i
	}
	above := 0
	for y := range frame.Rect.Dy() {
		first := len(runs)
		for x, edge := range edges[y*width:][:width] {
			if last := len(runs) - 1; edge && last >= first && x-runs[last].box.Max.X <= textHeight*2/3 {
				runs[last].box.Max.X = x + 1
			} else if edge {
				runs = append(runs, run{image.Rect(x, y, x+1, y+1), len(runs)})
			}
		}
		for i := first; i < len(runs); i++ {
			for above < first && runs[above].box.Max.X < runs[i].box.Min.X {
				above++
			}
			for j := above; j < first && runs[j].box.Min.X <= runs[i].box.Max.X; j++ {
				runs[root(i)].parent = root(j)
			}
		}
		above = first
	}
	boxes := make([]image.Rectangle, len(runs))
	for i, r := range runs {
		boxes[root(i)] = boxes[root(i)].Union(r.box.Add(frame.Rect.Min))
	}
	return slices.DeleteFunc(boxes, func(b image.Rectangle) bool {
		return b.Dy() < textHeight/3 || b.Dy() > 3*textHeight || 2*b.Dx() < 3*b.Dy()
	})
}

func edgesOf(frame *image.RGBA, step, tallest int) []bool {
	width, height := frame.Rect.Dx(), frame.Rect.Dy()
	edges, lengths := make([]bool, width*(height+1)), make([]int, width)
	for y := range height + 1 {
		for x := 1; x < width; x++ {
			if at := y*frame.Stride + 4*x; y < height && shift(frame.Pix[at-4:], frame.Pix[at:]) >= step {
				edges[y*width+x] = true
				lengths[x]++
				continue
			}
			for back := 1; lengths[x] > tallest && back <= lengths[x]; back++ {
				edges[(y-back)*width+x] = false
			}
			lengths[x] = 0
		}
	}
	return edges
}

// shift is how far apart two pixels are, in the channel that differs most.
func shift(a, b []byte) int {
	return int(max(max(a[0], b[0])-min(a[0], b[0]), max(a[1], b[1])-min(a[1], b[1]), max(a[2], b[2])-min(a[2], b[2])))
}
