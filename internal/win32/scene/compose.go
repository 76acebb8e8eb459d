package scene

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"
)

// Background is the colour of the screen where there is no own window.
var Background = color.RGBA{R: 0x6b, G: 0x7c, B: 0x8c, A: 0xff}

func erase(frame *image.RGBA, area image.Rectangle) {
	draw.Draw(frame, area, image.NewUniform(Background), image.Point{}, draw.Src)
}

// Compose draws the windows from bottom to top. Each picture is of a window's Frame, at any scale.
// A window that has none is left out.
func (s Stack) Compose(frame *image.RGBA, pictures map[uintptr]*image.RGBA) {
	erase(frame, frame.Rect)
	for _, w := range s {
		picture := pictures[w.Handle]
		if picture == nil {
			continue
		}
		if picture.Rect.Size() != w.Frame.Size() {
			stretched := image.NewRGBA(image.Rectangle{Max: w.Frame.Size()})
			draw.ApproxBiLinear.Scale(stretched, stretched.Rect, picture, picture.Rect, draw.Src, nil)
			picture = stretched
		}
		from := picture.Rect.Min.Add(w.Shown.Min.Sub(w.Frame.Min))
		if w.Transparency == 0 {
			draw.Draw(frame, w.Shown, picture, from, draw.Src)
		} else {
			draw.DrawMask(frame, w.Shown, picture, from, image.NewUniform(color.Alpha{A: ^w.Transparency}), image.Point{}, draw.Over)
		}
	}
}

// Mask copies from a picture of the whole screen only what the own windows show. The rest may be private,
// and a terminal there shows the very text that a check looks for.
func (s Stack) Mask(frame, screen *image.RGBA) {
	erase(frame, frame.Rect)
	for _, w := range s {
		switch {
		case w.Foreign && w.solid():
			erase(frame, w.Shown)
		case !w.Foreign && w.solid() && w.Transparency == 0: // any other shows what lies under it
			draw.Draw(frame, w.Shown, screen, w.Shown.Min, draw.Src)
		}
	}
}

// MayBeBlank reports whether nothing is missed if the window cannot be captured.
func (w Window) MayBeBlank() bool {
	return w.Foreign || !w.solid() || w.Transparency > 0 || !legible(w.Client)
}

// Blank reports whether a picture of the window is what a failed capture leaves: one colour all over,
// or a frame around black.
func (w Window) Blank(picture *image.RGBA) bool {
	// The margin keeps a rounded edge from bringing the border in.
	inner := w.Client.Inset(2)
	client := image.Rectangle{Min: Rescale(inner.Min, w.Frame, picture.Rect), Max: Rescale(inner.Max, w.Frame, picture.Rect)}
	client = client.Intersect(picture.Rect)
	return OneColour(picture, picture.Rect) ||
		!client.Empty() && picture.RGBAAt(client.Min.X, client.Min.Y) == color.RGBA{A: 0xff} && OneColour(picture, client)
}

// OneColour reports whether all pixels of an area are alike.
func OneColour(picture *image.RGBA, area image.Rectangle) bool {
	first := picture.RGBAAt(area.Min.X, area.Min.Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.RGBAAt(x, y) != first {
				return false
			}
		}
	}
	return true
}

// SwapRedAndBlue copies pixels from Go's order to GDI's or back, and makes them opaque.
func SwapRedAndBlue(to, from []byte) {
	for i := 0; i+4 <= len(from); i += 4 {
		source, target := from[i:i+4:i+4], to[i:i+4:i+4]
		target[0], target[1], target[2], target[3] = source[2], source[1], source[0], 0xff
	}
}
