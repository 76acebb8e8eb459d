package window

import (
	"bytes"
	"image"

	"github.com/jezek/xgb/xproto"
)

// maxRequest is the most that the core protocol carries at once, less the request's header.
const maxRequest = 1<<18 - 64

// Show sends the part of the frame that changed.
func (w *x11) Show(frame *image.RGBA) {
	area := frame.Rect
	if exposed := w.exposed.Swap(false); w.shown == nil || w.shown.Rect != frame.Rect {
		w.shown = image.NewRGBA(frame.Rect)
	} else if !exposed {
		area = changed(w.shown, frame)
	}
	copy(w.shown.Pix, frame.Pix)
	for y := area.Min.Y; y < area.Max.Y; {
		rows := min(area.Max.Y-y, maxRequest/(4*area.Dx()))
		pixels := make([]byte, 0, rows*area.Dx()*4)
		for row := y; row < y+rows; row++ {
			pixels = append(pixels, frame.Pix[frame.PixOffset(area.Min.X, row):][:4*area.Dx()]...)
		}
		for i := 0; i < len(pixels); i += 4 {
			pixels[i], pixels[i+2] = pixels[i+2], pixels[i]
		}
		xproto.PutImage(w.conn, xproto.ImageFormatZPixmap, xproto.Drawable(w.buffer(frame.Rect.Max)), w.gc,
			uint16(area.Dx()), uint16(rows), int16(area.Min.X), int16(y), 0, w.screen.RootDepth, pixels)
		y += rows
	}
	if !area.Empty() {
		x, y := int16(area.Min.X), int16(area.Min.Y)
		xproto.CopyArea(w.conn, xproto.Drawable(w.pixmap), xproto.Drawable(w.id), w.gc, x, y, x, y, uint16(area.Dx()), uint16(area.Dy()))
		w.conn.Sync() // a frame is on the screen before anyone is told so
	}
}

// buffer is a pixmap of the window's size. Frames pass through it so that a capture never sees half of one.
func (w *x11) buffer(size image.Point) xproto.Pixmap {
	if size != w.pixmapSize {
		if w.pixmapSize != (image.Point{}) {
			xproto.FreePixmap(w.conn, w.pixmap)
		}
		w.pixmapSize = size
		xproto.CreatePixmap(w.conn, w.screen.RootDepth, w.pixmap, xproto.Drawable(w.id), uint16(size.X), uint16(size.Y))
	}
	return w.pixmap
}

// changed finds the rectangle in which two frames of one size differ, so that a
// blinking caret redraws no more than itself.
func changed(old, frame *image.RGBA) image.Rectangle {
	var area image.Rectangle
	for y := range frame.Rect.Dy() {
		a, b := old.Pix[y*old.Stride:][:old.Stride], frame.Pix[y*frame.Stride:][:frame.Stride]
		if bytes.Equal(a, b) {
			continue
		}
		first, last := 0, len(a)-1
		for a[first] == b[first] {
			first++
		}
		for a[last] == b[last] {
			last--
		}
		area = area.Union(image.Rect(first/4, y, last/4+1, y+1))
	}
	return area
}
