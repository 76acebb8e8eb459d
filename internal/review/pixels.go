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
	// flatSlack is how far a flat colour may move unnoticed. On an edge a share of the edge's height is added, and
	// a smaller one near an edge, where JPEG rings and sub-pixel smoothing leaves colour.
	flatSlack = 8
	edgeShare = 0.3
	nearShare = 0.12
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
	sure, doubtful, all := clone(old), clone(old), clone(old)
	for _, region := range perception.Diff(old, now).Regions {
		for y := region.Min.Y; y < region.Max.Y; y++ {
			for x := region.Min.X; x < region.Max.X; x++ {
				was, is := old.RGBAAt(x, y), now.RGBAAt(x, y)
				switch p := image.Pt(x, y); {
				case was == is || slices.ContainsFunc(masks, p.In):
					continue
				case isNew(old, now, p):
					sure.SetRGBA(x, y, is)
					doubtful.SetRGBA(x, y, is)
				case math.Abs(luma(was)-luma(is)) > smoothingShift:
					doubtful.SetRGBA(x, y, is)
				}
				all.SetRGBA(x, y, is)
			}
		}
	}
	d := difference{perception.Diff(old, sure).Regions, perception.Diff(old, doubtful).Regions}
	// Another smoothing touches whole words, all over the picture. Without that sign a moved stroke is another character.
	smoothed := slices.DeleteFunc(perception.Diff(old, all).Regions, func(r image.Rectangle) bool {
		return r.Dx() < 3*r.Dy() && r.Dx() < 4*usualTextHeight || slices.ContainsFunc(d.sure, r.Overlaps)
	})
	if len(smoothed) == 0 {
		return difference{sure: d.doubtful}
	}
	return d
}

// patch sums up the pixels around a point.
type patch struct {
	darkest, lightest float64
	// red and blue are the mean tints.
	red, blue float64
}

func patchOf(img *image.RGBA, p image.Point, radius int) patch {
	around := image.Rectangle{p, p.Add(image.Pt(1, 1))}.Inset(-radius).Intersect(img.Rect)
	sum, share := patch{darkest: math.MaxUint8}, 1/float64(area(around))
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			c := img.RGBAAt(x, y)
			l := luma(c)
			sum = patch{min(sum.darkest, l), max(sum.lightest, l), sum.red + share*(float64(c.R)-l), sum.blue + share*(float64(c.B)-l)}
		}
	}
	return sum
}

func height(a, b patch) float64 { return max(a.lightest-a.darkest, b.lightest-b.darkest) }

// isNew reports whether either picture has a brightness at a point that is no blend of the other's around it, or another tint.
func isNew(a, b *image.RGBA, p image.Point) bool {
	inA, inB, ownA, ownB := patchOf(a, p, 1), patchOf(b, p, 1), luma(a.RGBAAt(p.X, p.Y)), luma(b.RGBAAt(p.X, p.Y))
	excess := max(inB.darkest-ownA, ownA-inB.lightest, inA.darkest-ownB, ownB-inA.lightest) - edgeShare*height(inA, inB) - flatSlack
	switch {
	case excess > nearShare*math.MaxUint8:
		return true
	case excess <= 0 && max(math.Abs(inA.red-inB.red), math.Abs(inA.blue-inB.blue)) <= flatSlack:
		return false
	}
	inA, inB = patchOf(a, p, 2), patchOf(b, p, 2)
	excess = max(excess, math.Abs(inA.red-inB.red)-flatSlack, math.Abs(inA.blue-inB.blue)-flatSlack)
	return excess > 0 && excess > nearShare*height(patchOf(a, p, 6), patchOf(b, p, 6))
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
