package desktop

import (
	"context"
	"errors"
	"image"
	"os"
	"sync"

	"oko/internal/supervise"
	"oko/internal/x11"
)

// xDesktop is an Xvfb server with Openbox.
type xDesktop struct {
	options  Options
	display  display
	folder   string
	env      []string
	server   *supervise.Tree // Xvfb and Openbox
	conn     *x11.Conn
	keyboard *x11.Keyboard

	mu       sync.Mutex
	programs map[*supervise.Tree]struct{}
}

func (x *xDesktop) gone() <-chan struct{}    { return x.conn.Gone() }
func (x *xDesktop) stopped() <-chan struct{} { return nil }
func (x *xDesktop) size() image.Point        { return x.options.Size }
func (x *xDesktop) tempDir() string          { return x.folder }

// close also undoes a start that failed half-way.
func (x *xDesktop) close() error {
	if x.conn != nil {
		x.conn.Close()
	}
	err := x.stopPrograms()
	if x.server != nil {
		err = errors.Join(err, x.server.Close())
	}
	// The supervisor has removed the folder, unless it failed to or was killed.
	return errors.Join(err, os.RemoveAll(x.folder))
}

func (x *xDesktop) capture(into *image.RGBA) error { return x.conn.Capture(into) }
func (x *xDesktop) closeWindows() error            { return x.conn.CloseWindows() }
func (x *xDesktop) sync(ctx context.Context) error { return x.conn.Sync(ctx) }

func (x *xDesktop) windows() ([]Window, error) {
	found, err := x.conn.Windows()
	if err != nil {
		return nil, err
	}
	var windows []Window
	for _, w := range found {
		windows = append(windows, Window(w))
	}
	return windows, nil
}

var xButtons = [...]x11.Button{Left: x11.Left, Middle: x11.Middle, Right: x11.Right}

func (x *xDesktop) pointer() (image.Point, error)  { return x.conn.Pointer() }
func (x *xDesktop) move(to image.Point) error      { return x.conn.Move(to) }
func (x *xDesktop) down(ctx context.Context) error { return x.conn.Down(ctx, x11.Left) }
func (x *xDesktop) up() error                      { return x.conn.Up(x11.Left) }

func (x *xDesktop) click(ctx context.Context, b Button, count int) error {
	return x.conn.Click(ctx, xButtons[b], count)
}

func (x *xDesktop) scroll(ctx context.Context, dx, dy int) error { return x.conn.Scroll(ctx, dx, dy) }

func (x *xDesktop) typeText(ctx context.Context, text []rune) error {
	return x.keyboard.Type(ctx, text, x.options.KeyPause)
}

func (x *xDesktop) press(_ context.Context, keys []string) error { return x.keyboard.Press(keys) }
