package win32

import (
	"image"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/lang"
	"oko/internal/win32/scene"
)

// Painter draws a whole window of a size into a device context. What it fails to draw stays black.
type Painter func(w Window, dc win.HDC, size image.Point)

// Print has the window draw itself. It waits for the program without a limit. Its result is ignored,
// since it also reports success when it has drawn nothing.
func Print(w Window, dc win.HDC, _ image.Point) {
	const renderFullContent = 2
	_ = printWindow(w.sys(), windows.Handle(dc), renderFullContent)
}

// bitmapHeader describes rows of blue, green, red and a spare byte, from the top down.
func bitmapHeader(size image.Point) win.BITMAPINFOHEADER {
	return win.BITMAPINFOHEADER{
		BiSize:  uint32(unsafe.Sizeof(win.BITMAPINFOHEADER{})),
		BiWidth: int32(size.X), BiHeight: -int32(size.Y), BiPlanes: 1, BiBitCount: 32, BiCompression: win.BI_RGB,
	}
}

// Picture returns the window with its frame, at the window's own scale, or nil if it has gone.
func (w Window) Picture(paint Painter) (*image.RGBA, error) {
	defer w.adoptScale()()
	size := w.frame().Size()
	if size.X == 0 || size.Y == 0 {
		return nil, nil
	}
	var picture *image.RGBA
	err := WithBitmap(size, func(dc win.HDC, pixels []byte) {
		paint(w, dc, size)
		win.GdiFlush()
		picture = image.NewRGBA(image.Rectangle{Max: size})
		scene.SwapRedAndBlue(picture.Pix, pixels)
	})
	return picture, err
}

// WithBitmap lends a device context and the memory behind it, which starts black. It needs a locked thread, but no On.
func WithBitmap(size image.Point, use func(dc win.HDC, pixels []byte)) error {
	dc := win.CreateCompatibleDC(0)
	if dc == 0 {
		return lang.Errorf("CreateCompatibleDC failed")
	}
	defer win.DeleteDC(dc)
	header := win.BITMAPINFO{BmiHeader: bitmapHeader(size)}
	var pixels unsafe.Pointer
	bitmap := win.HGDIOBJ(win.CreateDIBSection(dc, &header.BmiHeader, win.DIB_RGB_COLORS, &pixels, 0, 0))
	if bitmap == 0 {
		return lang.Errorf("CreateDIBSection failed: there is no memory for a picture of the window")
	}
	defer win.DeleteObject(bitmap)
	defer win.SelectObject(dc, win.SelectObject(dc, bitmap)) // a selected bitmap cannot be deleted
	use(dc, unsafe.Slice((*byte)(pixels), 4*size.X*size.Y))
	return nil
}
