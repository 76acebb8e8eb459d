package perception

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/go-fonts/liberation/liberationmonoregular"
	"github.com/go-fonts/liberation/liberationsansbold"
	"github.com/go-fonts/liberation/liberationsansregular"
	"github.com/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	white = color.RGBA{255, 255, 255, 255}
	black = color.RGBA{0, 0, 0, 255}
	ink   = color.RGBA{0x33, 0x33, 0x33, 255}
	night = color.RGBA{0x2d, 0x2d, 0x2d, 255}
	blue  = color.RGBA{0x53, 0x6a, 0xc2, 255}
	rule  = color.RGBA{0xb2, 0xb2, 0xb2, 255}

	fonts = map[string][]byte{
		"sans": liberationsansregular.TTF, "bold": liberationsansbold.TTF,
		"mono": liberationmonoregular.TTF, "serif": liberationserifregular.TTF,
	}
)

type style struct {
	font       string
	size       int
	ink, paper color.RGBA
}

var plainStyle = style{"sans", 13, ink, white}

// canvas draws text in one style.
type canvas struct {
	*image.RGBA
	style
	face font.Face
}

func newCanvas(t testing.TB, s style, w, h int) *canvas {
	t.Helper()
	parsed, err := opentype.Parse(fonts[s.font])
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(s.size), DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		t.Fatal(err)
	}
	return &canvas{filled(w, h, s.paper), s, kerned{face, s.size}}
}

// kerned corrects package opentype, which kerns these fonts as if they were 32 px whatever their size.
type kerned struct {
	font.Face
	size int
}

func (k kerned) Kern(a, b rune) fixed.Int26_6 {
	return fixed.I((k.Face.Kern(a, b) * fixed.Int26_6(k.size) / 32).Round())
}

func filled(w, h int, c color.RGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	return paint(img, img.Rect, c)
}

func paint(img *image.RGBA, r image.Rectangle, c color.RGBA) *image.RGBA {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
	return img
}

// text writes on the baseline y and returns the box of the line, as a selection would cover it.
func (c *canvas) text(x, y int, text string) image.Rectangle {
	d := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(c.ink), Face: c.face, Dot: fixed.P(x, y)}
	d.DrawString(text)
	return image.Rect(x, y-c.size, d.Dot.X.Round(), y+c.size/3)
}

// subpixel smooths a picture drawn three times too large as an LCD screen does, giving each colour its own third of a pixel.
func subpixel(large *image.RGBA) *image.RGBA {
	out := filled(large.Rect.Dx()/3, large.Rect.Dy()/3, white)
	for y := range out.Rect.Dy() {
		for third := range 3 * out.Rect.Dx() {
			sum := 0
			for i, weight := range []int{1, 2, 3, 2, 1} {
				x := min(max(third+i-2, 0), large.Rect.Dx()-1)
				for dy := range 3 {
					sum += weight * int(row(large, 3*y+dy)[4*x+third%3])
				}
			}
			row(out, y)[4*(third/3)+third%3] = byte(sum / 27)
		}
	}
	return out
}

func (c *canvas) outline(r image.Rectangle) {
	for _, side := range []image.Rectangle{
		image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y),
		image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y),
	} {
		paint(c.RGBA, side, rule)
	}
}

func (c *canvas) caretAfter(line image.Rectangle) {
	paint(c.RGBA, image.Rect(line.Max.X, line.Min.Y, line.Max.X+1, line.Max.Y), c.ink)
}
