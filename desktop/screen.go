package desktop

import (
	"context"
	"errors"
	"image"

	"oko/internal/lang"
)

type screen interface {
	capture(into *image.RGBA) error
	windows() ([]Window, error)
	closeWindows() error
	sync(ctx context.Context) error
}

// Capture returns the whole screen, without the pointer. It overwrites and returns reuse if that has the
// screen's bounds, as an earlier capture has. Otherwise, and for nil, it allocates.
//
// On Windows, if a window is blank or covered, it waits a little and then fails with a *CaptureError or,
// in the mode Current, a *NotInFrontError or a *SessionError.
func (d *Desktop) Capture(reuse *image.RGBA) (*image.RGBA, error) {
	bounds := image.Rectangle{Max: d.Size()}
	if reuse == nil || reuse.Rect != bounds || reuse.Stride != 4*bounds.Dx() {
		reuse = image.NewRGBA(bounds)
	}
	if err := d.backend.capture(reuse); err != nil {
		return nil, d.failed(lang.Deferf("capture the screen"), err)
	}
	return reuse, nil
}

// Window is a top-level window.
type Window struct {
	Title  string
	Class  string          // the Win32 window class, or the class in X11's WM_CLASS
	Bounds image.Rectangle // on the screen, without the title bar and border that the desktop adds
	Active bool            // it gets the keys
}

// Windows lists the top-level windows on the screen from bottom to top. Menus and tooltips are not among them.
func (d *Desktop) Windows() ([]Window, error) {
	windows, err := d.backend.windows()
	return windows, d.failed(lang.Deferf("list the windows"), err)
}

// CloseWindows asks each window to close, as its close button would. It does not wait, and a program may refuse.
func (d *Desktop) CloseWindows() error {
	return d.failed(lang.Deferf("close the windows"), d.backend.closeWindows())
}

// Sync returns when the active window has handled the input sent so far. It returns nil at once if there is no
// active window, if the window cannot be asked, or if it goes away meanwhile. If the context ends first,
// the error wraps ErrUnresponsive and the context's error.
func (d *Desktop) Sync(ctx context.Context) error {
	err := d.backend.sync(ctx)
	if err != nil && errors.Is(err, ctx.Err()) {
		err = lang.Errorf("%w: %w", ErrUnresponsive, err)
	}
	return d.failed(lang.Deferf("wait for the active window"), err)
}
