package review

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"oko/perception"
)

const (
	// flatSlack is how far a flat colour may move unnoticed. At an edge a share of the edge's height is added.
	flatSlack = 10
	edgeShare = 0.35
	// smoothingShift is the most by which another smoothing of the same letter moves a pixel's brightness.
	smoothingShift = 48
)

// difference is where two pictures of one size differ, apart from masks and carets.
type difference struct {
	// sure holds what no smoothing explains.
	sure []image.Rectangle
	// doubtful holds strokes that moved by a pixel. That is another smoothing, or a 3 that became an 8.
	doubtful []image.Rectangle
}

func differenceOf(old, now *image.RGBA, masks []image.Rectangle) difference {
	// Each copy of the baseline takes only the pixels of its class, so that a caret stands alone there.
	sure, doubtful := clone(old), clone(old)
	for _, region := range perception.Diff(old, now).Regions {
		for y := region.Min.Y; y < region.Max.Y; y++ {
			for x := region.Min.X; x < region.Max.X; x++ {
				was, is := old.RGBAAt(x, y), now.RGBAAt(x, y)
				switch p := image.Pt(x, y); {
				case was == is || slices.ContainsFunc(masks, p.In):
				case isNew(old, now, p):
					sure.SetRGBA(x, y, is)
					doubtful.SetRGBA(x, y, is)
				case math.Abs(luma(was)-luma(is)) > smoothingShift:
					doubtful.SetRGBA(x, y, is)
				}
			}
		}
	}
	return difference{perception.Diff(old, sure).Regions, perception.Diff(old, doubtful).Regions}
}

// isNew reports whether either picture has a colour at a point that is no blend of the other's colours around it.
func isNew(a, b *image.RGBA, p image.Point) bool {
	around := image.Rectangle{p, p.Add(image.Pt(1, 1))}.Inset(-1).Intersect(a.Rect)
	for channel := range 3 {
		low, high, own := [2]int{255, 255}, [2]int{}, [2]int{}
		for i, img := range [2]*image.RGBA{a, b} {
			own[i] = int(img.Pix[img.PixOffset(p.X, p.Y)+channel])
			for y := around.Min.Y; y < around.Max.Y; y++ {
				for x := around.Min.X; x < around.Max.X; x++ {
					v := int(img.Pix[img.PixOffset(x, y)+channel])
					low[i], high[i] = min(low[i], v), max(high[i], v)
				}
			}
		}
		slack := flatSlack + int(edgeShare*float64(max(high[0]-low[0], high[1]-low[1])))
		if max(low[1]-own[0], own[0]-high[1], low[0]-own[1], own[1]-high[0]) > slack {
			return true
		}
	}
	return false
}

func clone(img *image.RGBA) *image.RGBA {
	out := image.NewRGBA(img.Rect)
	draw.Draw(out, out.Rect, img, img.Rect.Min, draw.Src)
	return out
}

// SideBySide draws the baseline on the left and the frame on the right, with the changes boxed and the masks greyed.
func (c Comparison) SideBySide() *image.RGBA {
	const gap = 12
	offset := image.Pt(c.baseline.Rect.Dx()+gap, 0)
	out := image.NewRGBA(c.baseline.Rect.Union(c.frame.Rect.Add(offset)))
	fill := func(r image.Rectangle, with color.Color) {
		draw.Draw(out, r, image.NewUniform(with), image.Point{}, draw.Over)
	}
	fill(out.Rect, color.Gray{0x66})
	for side, img := range []*image.RGBA{c.baseline, c.frame} {
		place := img.Rect.Add(offset.Mul(side))
		draw.Draw(out, place, img, img.Rect.Min, draw.Src)
		for _, mask := range c.masks {
			fill(mask.Add(offset.Mul(side)).Intersect(place), color.NRGBA{0x66, 0x66, 0x66, 0xA0})
		}
		for _, box := range c.boxes[side] {
			r, pink := box.Add(offset.Mul(side)).Inset(-4).Intersect(place), color.RGBA{0xE5, 0x00, 0x7D, 0xFF}
			inner := r.Inset(2)
			fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X, inner.Min.Y), pink)
			fill(image.Rect(r.Min.X, inner.Max.Y, r.Max.X, r.Max.Y), pink)
			fill(image.Rect(r.Min.X, r.Min.Y, inner.Min.X, r.Max.Y), pink)
			fill(image.Rect(inner.Max.X, r.Min.Y, r.Max.X, r.Max.Y), pink)
		}
	}
	return out
}
