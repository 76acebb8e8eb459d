// Package desktop runs programs on a hidden desktop, shows what they draw and sends them input.
// The user's own screen, pointer and keyboard are not involved, unless the mode Current asks for them.
//
// A Desktop is safe for concurrent use; calls that send input take turns. Whatever it started is gone after Close,
// and also after the calling process dies. On Linux the calling binary is started again to see to that, and the
// initialisation of this package takes over that copy before main runs.
package desktop

import (
	"context"
	"image"
	"sync"
	"time"

	"oko/internal/lang"
)

// Options describe a desktop.
type Options struct {
	// Mode says which desktop to use. Zero means Hidden.
	Mode Mode
	// Size is the screen's size in pixels, each side from 100 to 8192. Zero means 1280 by 800.
	// Windows cannot give a desktop a size: there the screen is the primary monitor, and Desktop.Size tells how large.
	Size image.Point
	// KeyPause is the time between typed characters. Zero means full speed.
	KeyPause time.Duration
}

const minSide, maxSide = 100, 8192

// backend is a desktop of one operating system. Its arguments are valid, and its input calls never overlap.
type backend interface {
	screen
	mouse
	keyboard
	launch(ctx context.Context, c Command) (program, error)
	// gone is closed before a call fails because the desktop has died or was closed.
	gone() <-chan struct{}
	// stopped is closed at the stop key, and is nil where there is none.
	stopped() <-chan struct{}
	size() image.Point
	tempDir() string
	close() error
}

// Desktop is a hidden screen with its own pointer, keyboard and programs.
type Desktop struct {
	backend   backend
	close     func() error
	inputTurn chan struct{} // holds a token while input is being sent
	lastClick click         // guarded by inputTurn
}

// Start creates an empty desktop, ready for Launch. The context bounds only the start.
// A missing dependency gives a *MissingError, and a system with no hidden desktop an error that wraps
// errors.ErrUnsupported. The mode Current gives a *SessionError where there is no real screen.
func Start(ctx context.Context, o Options) (*Desktop, error) {
	if err := o.Mode.Check(); err != nil {
		return nil, err
	}
	if o.Size == (image.Point{}) {
		o.Size = image.Pt(1280, 800)
	}
	if min(o.Size.X, o.Size.Y) < minSide || max(o.Size.X, o.Size.Y) > maxSide {
		return nil, lang.Errorf("a screen of %dx%d is not possible: each side must be from %d to %d", o.Size.X, o.Size.Y, minSide, maxSide)
	}
	if o.KeyPause < 0 {
		return nil, lang.Errorf("the pause between keys is negative: %v", o.KeyPause)
	}
	b, err := start(ctx, o)
	if err != nil {
		return nil, lang.Errorf("%s: %w", map[Mode]string{Hidden: lang.Text("start a hidden desktop"), Current: lang.Text("use the current desktop")}[o.Mode], err)
	}
	return &Desktop{backend: b, close: sync.OnceValue(b.close), inputTurn: make(chan struct{}, 1)}, nil
}

// Requirement is a program that a desktop needs.
type Requirement struct {
	Program string
	Package string // the Debian and Ubuntu package that holds it
}

// Requirements lists what Start needs on this operating system.
func Requirements() []Requirement { return requirements() }

// Size returns the screen's size in pixels.
func (d *Desktop) Size() image.Point { return d.backend.size() }

// TempDir is where to make temporary files for the desktop's programs. On Linux it is private, and goes with the desktop
// even if the caller is killed. On Windows it is the user's, and the caller removes what it made.
func (d *Desktop) TempDir() string { return d.backend.tempDir() }

// Stopped is closed when the user presses StopKey. From then on Capture and all input fail with ErrStopped.
// On a hidden desktop it is never closed.
func (d *Desktop) Stopped() <-chan struct{} { return d.backend.stopped() }

// Close ends the desktop's programs, removes its private files and returns when all that is gone.
// It keeps a short deadline of its own, and may be called again.
func (d *Desktop) Close() error { return d.close() }

// failed says what was being done, and puts ErrGone in place of whatever the loss of the desktop caused.
func (d *Desktop) failed(doing lang.Message, err error) error {
	if err == nil {
		return nil
	}
	select {
	case <-d.backend.gone():
		err = ErrGone
	default:
	}
	return lang.Errorf("%s: %w", doing, err)
}
