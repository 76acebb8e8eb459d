package desktop

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"oko/internal/lang"
	"oko/internal/win32"
	"oko/internal/win32/scene"
)

const (
	// printPatience bounds one window's picture, and the wait for a blank window to paint.
	printPatience = 5 * time.Second
	// busyAfter is how long a capture waits for a program before it makes do with its last picture.
	busyAfter = 200 * time.Millisecond
)

// hiddenDesktop is a desktop that is never switched to. Real input does not reach it, and it has no picture of its own.
type hiddenDesktop struct {
	*winDesktop
	paint    win32.Painter
	patience time.Duration
	dragging bool // only input touches it

	capturing sync.Mutex
	pictures  map[uintptr]*image.RGBA
}

func startHidden(ctx context.Context, o Options) (backend, error) {
	w, err := newWinDesktop(ctx, o, win32.CreateDesk)
	if err != nil {
		return nil, err
	}
	return &hiddenDesktop{winDesktop: w, paint: win32.Print, patience: printPatience}, nil
}

func (h *hiddenDesktop) stopped() <-chan struct{}   { return nil }
func (h *hiddenDesktop) windows() ([]Window, error) { return h.listWindows(activeIn) }

// activeIn stands in for the foreground window, which only the desktop with the real input has.
func activeIn(stack scene.Stack) win32.Window {
	front, _ := stack.Front()
	active := win32.Window(front.Handle).Active()
	if window, shown := stack.Find(uintptr(active)); shown && !window.Disabled {
		return active
	}
	return win32.Window(front.Handle)
}

func (h *hiddenDesktop) capture(into *image.RGBA) error {
	h.capturing.Lock()
	defer h.capturing.Unlock()
	for deadline := time.Now().Add(h.patience); ; time.Sleep(retryPause) {
		late := time.Now().After(deadline)
		stack, err := h.arrange(late)
		if err == nil {
			err = h.refresh(stack, late)
		}
		if err == nil {
			stack.Compose(into, h.pictures)
		}
		blank, isCapture := errors.AsType[*CaptureError](err)
		if passing := errors.Is(err, errMoving) || isCapture && !blank.Stuck; late || !passing {
			return err
		}
	}
}

var errMoving = lang.Errorf("a window is being put in its place")

// arrange lists the windows once none is maximised: 1C is reported to stop answering after a print of such a window.
// With asIs it changes nothing more.
func (h *hiddenDesktop) arrange(asIs bool) (scene.Stack, error) {
	ctx, cancel := context.WithTimeout(context.Background(), h.patience)
	defer cancel()
	stack, err := onDesk(ctx, h.winDesktop, func(context.Context) (scene.Stack, error) {
		stack, moving, err := h.stackOnScreen()
		for _, s := range stack.Own() {
			if window := win32.Window(s.Handle); s.Maximised && !asIs && !window.Busy(busyAfter) {
				window.Unmaximise()
				moving = true
			}
		}
		if err == nil && moving && !asIs {
			err = errMoving
		}
		return stack, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errMoving // the program took up long work in the middle of it
	}
	return stack, err
}

// refresh takes a new picture of each window. A busy program keeps its last one, as it would on a real screen.
func (h *hiddenDesktop) refresh(stack scene.Stack, asIs bool) error {
	pictures := map[uintptr]*image.RGBA{}
	for _, window := range stack {
		if !window.Shown.Overlaps(image.Rectangle{Max: h.screen}) || window.Shaped && window.ClickThrough {
			continue // a shadow or an overlay would be printed opaque
		}
		if window.Maximised && !window.Foreign && !asIs {
			pictures[window.Handle] = h.pictures[window.Handle] // it was too busy to be arranged
			continue
		}
		picture, err := h.picture(window)
		switch {
		case err != nil:
			return err
		case picture == nil:
			pictures[window.Handle] = h.pictures[window.Handle]
		case !window.Blank(picture):
			pictures[window.Handle] = picture
		case !window.MayBeBlank():
			return &CaptureError{Class: window.Class}
		}
	}
	h.pictures = pictures
	return nil
}

// picture returns nil for a window that is busy or gone. A print that does not return is left behind with its thread,
// which the end of the program frees.
func (h *hiddenDesktop) picture(s scene.Window) (*image.RGBA, error) {
	window := win32.Window(s.Handle)
	ctx, cancel := context.WithTimeout(context.Background(), h.patience)
	defer cancel()
	picture, err := onDesk(ctx, h.winDesktop, func(context.Context) (*image.RGBA, error) {
		if window.Busy(busyAfter) {
			return nil, nil
		}
		return window.Picture(h.paint)
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		return picture, err
	}
	return onDesk(context.Background(), h.winDesktop, func(context.Context) (*image.RGBA, error) {
		if window.Busy(busyAfter) {
			return nil, nil
		}
		return nil, &CaptureError{Class: s.Class, Stuck: true}
	})
}
