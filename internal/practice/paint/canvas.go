// Package paint draws shapes and text on an image. Callers give coordinates at 100%,
// and the canvas applies the display's scale.
package paint

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Color is 0xRRGGBB.
type Color uint32

func (c Color) rgba() color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

func (c Color) mix(other Color, part float64) Color {
	var mixed Color
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(uint8(c>>shift)), float64(uint8(other>>shift))
		mixed |= Color(from+(to-from)*part) << shift
	}
	return mixed
}

// Canvas is an image with a scale and a clipping rectangle.
type Canvas struct {
	Image *image.RGBA
	scale float64
	clip  *image.RGBA
	faces map[faceKey]*face
}

// New makes a canvas of a size in pixels.
func New(size image.Point, scale float64) *Canvas {
	img := image.NewRGBA(image.Rectangle{Max: size})
	return &Canvas{Image: img, clip: img, scale: scale, faces: map[faceKey]*face{}}
}

// Logical converts a point of the image to the caller's coordinates.
func (c *Canvas) Logical(p image.Point) image.Point {
	return image.Pt(int(float64(p.X)/c.scale), int(float64(p.Y)/c.scale))
}

func (c *Canvas) px(v int) int { return int(math.Round(float64(v) * c.scale)) }

// Pixels converts the caller's rectangle to the image's.
func (c *Canvas) Pixels(r image.Rectangle) image.Rectangle {
	return image.Rectangle{image.Pt(c.px(r.Min.X), c.px(r.Min.Y)), image.Pt(c.px(r.Max.X), c.px(r.Max.Y))}
}

// Clip confines drawing to r until the returned function is called.
func (c *Canvas) Clip(r image.Rectangle) (restore func()) {
	outer := c.clip
	c.clip = outer.SubImage(c.Pixels(r)).(*image.RGBA)
	return func() { c.clip = outer }
}

func (c *Canvas) fill(pixels image.Rectangle, with Color) {
	draw.Draw(c.clip, pixels, image.NewUniform(with.rgba()), image.Point{}, draw.Src)
}

// Fill paints a rectangle.
func (c *Canvas) Fill(r image.Rectangle, with Color) { c.fill(c.Pixels(r), with) }

// Shade darkens a rectangle a little, for a window's shadow.
func (c *Canvas) Shade(r image.Rectangle) {
	draw.Draw(c.clip, c.Pixels(r), image.NewUniform(color.RGBA{A: 9}), image.Point{}, draw.Over)
}

// Box paints a rectangle with a one-pixel border.
func (c *Canvas) Box(r image.Rectangle, inside, border Color) {
	c.Fill(r, border)
	c.fill(c.Pixels(r).Inset(1), inside)
}

// Rounded paints a bordered rectangle with round corners, fading from top to bottom.
func (c *Canvas) Rounded(r image.Rectangle, top, bottom, border Color) {
	p := c.Pixels(r)
	for y := p.Min.Y; y < p.Max.Y; y++ {
		fromEdge := min(y-p.Min.Y, p.Max.Y-1-y)
		cut := max(0, 2-fromEdge)
		c.fill(image.Rect(p.Min.X+cut, y, p.Max.X-cut, y+1), border)
		if fromEdge > 0 {
			c.fill(image.Rect(p.Min.X+cut+1, y, p.Max.X-cut-1, y+1), top.mix(bottom, float64(y-p.Min.Y)/float64(p.Dy())))
		}
	}
}

// Frame paints the inner edge of a rectangle.
func (c *Canvas) Frame(r image.Rectangle, width int, with Color) {
	p := c.Pixels(r)
	in := p.Inset(width)
	c.fill(image.Rect(p.Min.X, p.Min.Y, p.Max.X, in.Min.Y), with)
	c.fill(image.Rect(p.Min.X, in.Max.Y, p.Max.X, p.Max.Y), with)
	c.fill(image.Rect(p.Min.X, p.Min.Y, in.Min.X, p.Max.Y), with)
	c.fill(image.Rect(in.Max.X, p.Min.Y, p.Max.X, p.Max.Y), with)
}

// HLine paints a horizontal line one pixel thick.
func (c *Canvas) HLine(x0, x1, y int, with Color) {
	c.fill(image.Rect(c.px(x0), c.px(y), c.px(x1), c.px(y)+1), with)
}

// VLine paints a vertical line one pixel thick.
func (c *Canvas) VLine(x, y0, y1 int, with Color) {
	c.fill(image.Rect(c.px(x), c.px(y0), c.px(x)+1, c.px(y1)), with)
}

// Polygon fills a shape whose corners are x, y pairs relative to origin.
func (c *Canvas) Polygon(origin image.Point, with Color, xy ...float64) {
	reach := 0.0
	for _, v := range xy {
		reach = max(reach, math.Abs(v)*c.scale)
	}
	half := int(reach) + 1
	r := vector.NewRasterizer(2*half, 2*half)
	at := func(i int) (x, y float32) {
		return float32(xy[i]*c.scale) + float32(half), float32(xy[i+1]*c.scale) + float32(half)
	}
	r.MoveTo(at(0))
	for i := 2; i < len(xy); i += 2 {
		r.LineTo(at(i))
	}
	r.ClosePath()
	mask := image.NewAlpha(r.Bounds())
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	where := mask.Rect.Add(image.Pt(c.px(origin.X)-half, c.px(origin.Y)-half))
	draw.DrawMask(c.clip, where, image.NewUniform(with.rgba()), image.Point{}, mask, image.Point{}, draw.Over)
}

// Stroke joins the x, y pairs, relative to origin, with lines.
func (c *Canvas) Stroke(origin image.Point, width float64, with Color, xy ...float64) {
	for i := 2; i < len(xy); i += 2 {
		x0, y0, x1, y1 := xy[i-2], xy[i-1], xy[i], xy[i+1]
		k := width / 2 / math.Hypot(x1-x0, y1-y0)
		dx, dy := (y1-y0)*k, (x0-x1)*k
		c.Polygon(origin, with, x0+dx, y0+dy, x1+dx, y1+dy, x1-dx, y1-dy, x0-dx, y0-dy)
	}
}

// Disc fills a circle.
func (c *Canvas) Disc(centre image.Point, radius float64, with Color) {
	const corners = 48
	var xy []float64
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		xy = append(xy, radius*cos, radius*sin)
	}
	c.Polygon(centre, with, xy...)
}
