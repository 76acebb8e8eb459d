package perception

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"

	"oko/perception/internal/widget"
)

const (
	thumbSide = 12 // coarse enough to hide how an icon was drawn at its scale
	// likeEnough is the least correlation of two pictures of one icon; one within asLike of the best is a rival.
	likeEnough = 0.86
	asLike     = 0.04
)

// pictureOf cuts out a widget's icon with a little of its paper.
func (l lookup) pictureOf(w *widget.Widget) image.Image {
	area := w.Icon.Inset(-2).Add(l.frame.Rect.Min).Intersect(l.frame.Rect)
	picture := image.NewRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(picture, picture.Rect, l.frame, area.Min, draw.Src)
	return picture
}

// likePicture keeps the widgets whose icon is most like a picture.
func (l lookup) likePicture(widgets []*widget.Widget, picture image.Image) []*widget.Widget {
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, picture, opaque.Rect.Min, draw.Over)
	// A picture that a person cut may include the frame of the button.
	wanted := []thumb{thumbOf(opaque), thumbOf(opaque.SubImage(opaque.Rect.Inset(opaque.Rect.Dy() / 6)).(*image.RGBA))}
	likeness, best := map[*widget.Widget]float64{}, 0.0
	for _, w := range widgets {
		if !w.Icon.Empty() {
			seen := thumbOf(l.pictureOf(w).(*image.RGBA))
			likeness[w] = max(seen.likeness(wanted[0]), seen.likeness(wanted[1])-asLike)
			best = max(best, likeness[w])
		}
	}
	enough := max(likeEnough, best-asLike)
	if l.wary {
		enough = likeEnough - 2*asLike
	}
	return keep(widgets, func(w *widget.Widget) bool { return likeness[w] >= enough })
}

// thumb is an icon's ink at a fixed size.
type thumb struct {
	ink    [thumbSide * thumbSide]float64
	aspect float64
	hue    [3]float64 // the mean colour of the ink, less its brightness
}

func thumbOf(img *image.RGBA) (t thumb) {
	if img.Rect.Empty() {
		return t
	}
	ink, strongest := image.NewGray(img.Rect), uint8(0)
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		paper := img.RGBAAt(img.Rect.Min.X, y) // row by row, for the sake of gradients
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			c := img.RGBAAt(x, y)
			d := max(apart(c.R, paper.R), apart(c.G, paper.G), apart(c.B, paper.B))
			ink.SetGray(x, y, color.Gray{Y: d})
			strongest = max(strongest, d)
		}
	}
	var box image.Rectangle
	inked := 0.0
	for i, d := range ink.Pix {
		if at := img.Rect.Min.Add(image.Pt(i%ink.Stride, i/ink.Stride)); d > max(strongest/3, 16) {
			box, inked = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))}), inked+1
			c := img.RGBAAt(at.X, at.Y)
			for j, channel := range []uint8{c.R, c.G, c.B} {
				t.hue[j] += float64(channel) - (float64(c.R)+float64(c.G)+float64(c.B))/3
			}
		}
	}
	if box.Empty() {
		return t
	}
	for j := range t.hue {
		t.hue[j] /= inked
	}
	// The ink goes in the middle of a square with a margin, so that a solid shape has an outline to compare.
	side := max(box.Dx(), box.Dy())
	square := image.NewGray(image.Rect(0, 0, 12*side, 12*side))
	size := box.Size().Mul(10)
	corner := square.Rect.Max.Sub(size).Div(2)
	draw.NearestNeighbor.Scale(square, image.Rectangle{corner, corner.Add(size)}, ink, box, draw.Src, nil)
	small := image.NewGray(image.Rect(0, 0, thumbSide, thumbSide))
	draw.BiLinear.Scale(small, small.Rect, square, square.Rect, draw.Src, nil)
	for i, d := range small.Pix {
		t.ink[i] = float64(d)
	}
	t.aspect = float64(box.Dx()+1) / float64(box.Dy()+1)
	return t
}

func apart(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// likeness is the correlation of two thumbs, or 0 if they differ in proportions or in colour.
func (t thumb) likeness(u thumb) float64 {
	if t.aspect == 0 || u.aspect == 0 || max(t.aspect/u.aspect, u.aspect/t.aspect) > 1.45 {
		return 0
	}
	for j := range t.hue {
		if math.Abs(t.hue[j]-u.hue[j]) > 45 {
			return 0
		}
	}
	var sumT, sumU, tt, uu, tu float64
	for i, a := range t.ink {
		b := u.ink[i]
		sumT, sumU, tt, uu, tu = sumT+a, sumU+b, tt+a*a, uu+b*b, tu+a*b
	}
	const n = thumbSide * thumbSide
	return (n*tu - sumT*sumU) / math.Sqrt((n*tt-sumT*sumT)*(n*uu-sumU*sumU))
}
