package desktop

import (
	"context"
	"image"
	"slices"

	"oko/internal/lang"
	"oko/internal/win32"
	"oko/internal/win32/scene"
	"oko/internal/win32/vkey"
)

var errKeyHeld = lang.Errorf("someone is holding Shift, Ctrl, Alt or the Windows key")

// inFront sends input once the programs have the front and respond. It is the only way to real input, except for
// letting go of the button. With no window of theirs at all, the input is dropped, as on an empty hidden desktop.
func (c *currentDesktop) inFront(ctx context.Context, send func(stack scene.Stack) error) error {
	// Keys that a busy program has not read would go to whichever window is in front later.
	if err := c.awaitActive(ctx); err != nil {
		return err
	}
	return c.whenClear(ctx, func(bool) error {
		stack, err := c.stack()
		if err != nil || len(stack.Own()) == 0 {
			return err
		}
		c.raise(stack)
		if win32.RealModifierHeld() {
			return errKeyHeld
		}
		if process := win32.RealForeground().Process(); !c.owns(process) {
			return inTheWay(process)
		}
		return send(stack)
	})
}

func (c *currentDesktop) typeText(ctx context.Context, text []rune) error {
	return c.do(ctx, func(ctx context.Context) error {
		for i, r := range text {
			err := c.inFront(ctx, func(stack scene.Stack) error {
				if chord, isKey := controlKeys[r]; isKey {
					defer awaitTaken(ctx, activeIn(stack)) // the key may close the window, and hand the front to another program
					return win32.RealChord(chord)
				}
				return win32.RealCharacter(r)
			})
			if err == nil && i < len(text)-1 {
				err = pause(ctx, c.keyPause)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *currentDesktop) press(ctx context.Context, keys []string) error {
	chord, err := vkey.Parse(keys)
	if err != nil {
		return err
	}
	if slices.Contains(chord, vkey.Meta) {
		return lang.Errorf("on the current desktop that key goes to Windows, and not to the application")
	}
	return c.do(ctx, func(ctx context.Context) error {
		return c.inFront(ctx, func(stack scene.Stack) error {
			defer awaitTaken(ctx, activeIn(stack))
			if r, wrong := win32.RealForeground().Mistypes(chord); wrong {
				return win32.RealCharacter(r)
			}
			return win32.RealChord(chord)
		})
	})
}

// mouse sends events at Oko's pointer. Where the frame shows no window, it sends nothing: what is really there
// belongs to the user. Nor does a window under a modal dialog get anything.
func (c *currentDesktop) mouse(ctx context.Context, events ...win32.MouseEvent) (sent bool, err error) {
	at, _ := c.winDesktop.pointer()
	err = c.inFront(ctx, func(stack scene.Stack) error {
		if window, shown := stack.Own().At(at); !shown || window.Disabled {
			return nil
		}
		if process := win32.RealWindowAt(at).Process(); !c.owns(process) {
			return inTheWay(process)
		}
		sent = true
		return win32.RealMouse(at, events...)
	})
	return sent, err
}

func (c *currentDesktop) move(to image.Point) error {
	c.setPointer(to)
	return c.do(context.Background(), func(ctx context.Context) error {
		_, err := c.mouse(ctx)
		return err
	})
}

func (c *currentDesktop) click(ctx context.Context, b Button, count int) error {
	return c.do(ctx, func(ctx context.Context) error {
		// All at once, or a slow program would not see a double click.
		_, err := c.mouse(ctx, slices.Repeat([]win32.MouseEvent{winButtons[b].Press(), winButtons[b].Release()}, count)...)
		return err
	})
}

func (c *currentDesktop) down(ctx context.Context) (err error) {
	c.pressed, err = onDesk(ctx, c.winDesktop, func(ctx context.Context) (bool, error) { return c.mouse(ctx, win32.Left.Press()) })
	return err
}

// up lets go whatever has happened, even after close: a button that stayed down would be the user's to deal with.
func (c *currentDesktop) up() error {
	if !c.pressed {
		return nil
	}
	c.pressed = false
	return win32.RealRelease(win32.Left)
}

func (c *currentDesktop) scroll(ctx context.Context, dx, dy int) error {
	return c.do(ctx, func(ctx context.Context) error {
		for notch := range win32.Notches(dx, dy) {
			if _, err := c.mouse(ctx, notch.Turn()); err != nil {
				return err
			}
		}
		return nil
	})
}
