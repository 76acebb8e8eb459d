package desktop

import (
	"context"
	"errors"
	"image"
	"os"
	"sync"
	"time"

	"oko/internal/lang"
	"oko/internal/supervise"
	"oko/internal/win32"
	"oko/internal/win32/scene"
)

func requirements() []Requirement { return nil }

func start(ctx context.Context, o Options) (backend, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if o.Mode == Current {
		return startCurrent(ctx, o)
	}
	return startHidden(ctx, o)
}

// winDesktop is what the two modes share: the programs, their windows and the place of Oko's pointer.
type winDesktop struct {
	desk     *win32.Desk
	screen   image.Point
	keyPause time.Duration
	life     context.Context
	end      context.CancelFunc

	mu   sync.Mutex
	jobs map[*supervise.Job]struct{}
	at   image.Point
}

func newWinDesktop(ctx context.Context, o Options, open func() (*win32.Desk, error)) (*winDesktop, error) {
	desk, err := open()
	if err != nil {
		return nil, err
	}
	size, err := win32.On(ctx, desk, func() (image.Point, error) { return win32.ScreenSize(), nil })
	if err == nil && min(size.X, size.Y) < minSide {
		err = lang.Errorf("this session has no screen")
	}
	if err != nil {
		return nil, errors.Join(err, desk.Close())
	}
	w := &winDesktop{desk: desk, screen: size, keyPause: o.KeyPause, jobs: map[*supervise.Job]struct{}{}, at: size.Sub(image.Pt(1, 1))}
	w.life, w.end = context.WithCancel(context.Background())
	return w, nil
}

func (w *winDesktop) gone() <-chan struct{} { return w.life.Done() }
func (w *winDesktop) size() image.Point     { return w.screen }
func (w *winDesktop) tempDir() string       { return os.TempDir() }

func (w *winDesktop) close() error {
	w.end()
	return errors.Join(w.stopPrograms(), w.desk.Close())
}

// onDesk runs work on a thread of the desktop, with a context that also ends at close.
func onDesk[T any](ctx context.Context, w *winDesktop, work func(context.Context) (T, error)) (T, error) {
	if err := w.life.Err(); err != nil {
		return *new(T), ErrGone
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.life, cancel)()
	return win32.On(ctx, w.desk, func() (T, error) { return work(ctx) })
}

func (w *winDesktop) do(ctx context.Context, work func(context.Context) error) error {
	_, err := onDesk(ctx, w, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) })
	return err
}

func (w *winDesktop) pointer() (image.Point, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.at, w.life.Err()
}

func (w *winDesktop) setPointer(to image.Point) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.at = to
}

// stack, like all that follows it here, needs the desktop's thread.
func (w *winDesktop) stack() (scene.Stack, error) { return w.desk.Stack(w.owns) }

// stackOnScreen makes sure that no window of the programs is out of the frame's reach.
func (w *winDesktop) stackOnScreen() (stack scene.Stack, moving bool, err error) {
	if now := win32.ScreenSize(); now != w.screen {
		return nil, false, lang.Errorf("the screen has changed its size from %dx%d to %dx%d", w.screen.X, w.screen.Y, now.X, now.Y)
	}
	stack, err = w.stack()
	for _, window := range stack.Own() {
		moving = !window.Popup && !window.MayBeBlank() && win32.Window(window.Handle).Fetch() || moving
	}
	return stack, moving, err
}

// listWindows takes the function that tells the active one.
func (w *winDesktop) listWindows(active func(scene.Stack) win32.Window) ([]Window, error) {
	return onDesk(context.Background(), w, func(context.Context) (windows []Window, err error) {
		stack, err := w.stack()
		activeHandle := uintptr(active(stack))
		for _, s := range stack.Own() {
			if !s.Popup && !s.ClickThrough {
				windows = append(windows, Window{Title: s.Title, Class: s.Class, Bounds: s.Client, Active: s.Handle == activeHandle})
			}
		}
		return windows, err
	})
}

func (w *winDesktop) closeWindows() error {
	return w.do(context.Background(), func(context.Context) error {
		_, err := w.askToClose(w.owns)
		return err
	})
}

// askToClose passes over a window under a modal dialog, whose close button would not work either.
func (w *winDesktop) askToClose(own func(process uint32) bool) (asked bool, err error) {
	stack, err := w.desk.Stack(own)
	for _, window := range stack.Own() {
		if !window.Popup && !window.Disabled && !window.ClickThrough {
			asked, err = true, errors.Join(err, win32.Window(window.Handle).AskToClose())
		}
	}
	return asked, err
}
