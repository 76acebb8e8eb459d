package desktop

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"github.com/kbinani/screenshot"

	"oko/internal/lang"
	"oko/internal/win32"
	"oko/internal/win32/scene"
)

// frontPatience is how long another program's window may be in the way. A notification is gone by then.
const frontPatience = 10 * time.Second

// currentDesktop is the user's own desktop. Only the launched programs are seen, and only they get input.
type currentDesktop struct {
	*winDesktop
	patience    time.Duration
	stop        chan struct{}
	keyReleased <-chan struct{}
	pressed     bool // the left button is down; only input touches it
	// raised holds the windows that have been in front. Oko does not take the front back from a user.
	raised sync.Map
}

func startCurrent(ctx context.Context, o Options) (backend, error) {
	w, err := newWinDesktop(ctx, o, win32.OwnDesk)
	if err != nil {
		return nil, err
	}
	c := &currentDesktop{winDesktop: w, patience: frontPatience, stop: make(chan struct{})}
	if err := c.do(ctx, func(context.Context) error { return c.checkSession() }); err != nil {
		return nil, errors.Join(err, w.close())
	}
	c.keyReleased, err = win32.WatchStopKey(w.life, StopKey[len(StopKey)-1], sync.OnceFunc(func() { close(c.stop) }))
	if err != nil {
		return nil, errors.Join(lang.Errorf("the stop key %s is taken by another run or another program: %w", StopKey, err), w.close())
	}
	return c, nil
}

func (c *currentDesktop) stopped() <-chan struct{} { return c.stop }

func (c *currentDesktop) close() error {
	err := c.winDesktop.close()
	<-c.keyReleased
	return err
}

func (c *currentDesktop) checkSession() error {
	if cause := c.desk.Obstacle(); cause != "" {
		return &SessionError{Cause: cause}
	}
	return nil
}

func (c *currentDesktop) checkUsable() error {
	select {
	case <-c.stop:
		return ErrStopped
	default:
		return c.checkSession()
	}
}

func (c *currentDesktop) pointer() (image.Point, error) {
	at, _ := c.winDesktop.pointer()
	return at, c.do(context.Background(), func(context.Context) error { return c.checkSession() })
}

func (c *currentDesktop) windows() ([]Window, error) {
	return c.listWindows(func(scene.Stack) win32.Window { return win32.RealForeground() })
}

// raise brings each new window of the programs to the front, once.
func (c *currentDesktop) raise(stack scene.Stack) {
	front, found := stack.Front()
	if _, before := c.raised.Load(front.Handle); !found || before {
		return
	}
	if c.owns(win32.RealForeground().Process()) || win32.RealRaise(win32.Window(front.Handle)) {
		c.raised.Store(front.Handle, true)
	}
}

// whenClear repeats an attempt for as long as it may succeed later, but not beyond the patience.
func (c *currentDesktop) whenClear(ctx context.Context, attempt func(late bool) error) error {
	for deadline := time.Now().Add(c.patience); ; {
		if err := c.checkUsable(); err != nil {
			return err
		}
		late := time.Now().After(deadline)
		err := attempt(late)
		if passing := errors.As(err, new(*NotInFrontError)) || errors.Is(err, errMoving) || errors.Is(err, errKeyHeld); late || !passing {
			return err
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

func inTheWay(process uint32) error { return &NotInFrontError{Program: win32.ProgramName(process)} }

func (c *currentDesktop) capture(into *image.RGBA) error {
	// The frame is drawn here and not on the desktop's thread, which may be left behind.
	type shot struct {
		screen        *image.RGBA
		before, after scene.Stack
	}
	s, err := onDesk(context.Background(), c.winDesktop, func(ctx context.Context) (s shot, err error) {
		err = c.whenClear(ctx, func(late bool) error {
			if s.before, err = c.uncovered(late); err != nil {
				return err
			}
			if s.screen, err = screenshot.CaptureRect(image.Rectangle{Max: c.screen}); err != nil {
				return &SessionError{Cause: lang.Sprintf("the screen cannot be read (%v)", err)}
			}
			s.after, err = c.uncovered(late)
			return err
		})
		return s, err
	})
	switch {
	case err != nil:
		return err
	case scene.OneColour(s.screen, s.screen.Rect):
		copy(into.Pix, s.screen.Pix) // a display that is asleep must look blank, and not like empty windows
	default:
		// A window may have moved during the shot, so a pixel counts only if it was the programs' before and after.
		s.before.Mask(into, s.screen)
		copy(s.screen.Pix, into.Pix)
		s.after.Mask(into, s.screen)
	}
	return nil
}

func (c *currentDesktop) uncovered(asIs bool) (scene.Stack, error) {
	stack, moving, err := c.stackOnScreen()
	if err != nil {
		return nil, err
	}
	c.raise(stack)
	if cover, covered := stack.Cover(); covered {
		return nil, inTheWay(cover.Process)
	}
	if moving && !asIs {
		return nil, errMoving
	}
	return stack, nil
}
