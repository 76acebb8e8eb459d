package x11

import (
	"context"
	"image"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Button is the number of a pointer button.
type Button byte

// The buttons of the core protocol. A wheel notch is a click.
const (
	Left Button = iota + 1
	Middle
	Right
	wheelUp
	wheelDown
	wheelLeft
	wheelRight
)

func (c *Conn) fake(event, detail byte) {
	xtest.FakeInput(c.x, event, detail, xproto.TimeCurrentTime, xproto.WindowNone, 0, 0, 0)
}

// Pointer returns where the pointer is.
func (c *Conn) Pointer() (at image.Point, err error) {
	err = c.do(func() error {
		reply, err := xproto.QueryPointer(c.x, c.root).Reply()
		if err == nil {
			at = image.Pt(int(reply.RootX), int(reply.RootY))
		}
		return err
	})
	return at, err
}

// Move puts the pointer at a point of the screen.
func (c *Conn) Move(to image.Point) error {
	return c.send(func() {
		xtest.FakeInput(c.x, xproto.MotionNotify, 0, xproto.TimeCurrentTime, c.root, int16(to.X), int16(to.Y), 0)
	})
}

// pressGap, in milliseconds, gives each press of a series its own timestamp. The window manager releases a held
// press by its time, and may swallow the next one if that is the same.
const pressGap = 5

// Click presses and releases a button count times, in quick succession.
func (c *Conn) Click(ctx context.Context, b Button, count int) error {
	if err := c.click(b, count); err != nil {
		return err
	}
	return c.awaitPresses(ctx, count)
}

func (c *Conn) click(b Button, count int) error {
	return c.send(func() {
		for i := range count {
			// The server itself waits, so a busy Oko cannot stretch a double click.
			xtest.FakeInput(c.x, xproto.ButtonPress, byte(b), uint32(min(i, 1)*pressGap), xproto.WindowNone, 0, 0, 0)
			c.fake(xproto.ButtonRelease, byte(b))
		}
	})
}

// Down presses a button. The caller must call Up, even after an error.
func (c *Conn) Down(ctx context.Context, b Button) error {
	if err := c.send(func() { c.fake(xproto.ButtonPress, byte(b)) }); err != nil {
		return err
	}
	return c.awaitPresses(ctx, 1)
}

// Up releases a button.
func (c *Conn) Up(b Button) error {
	return c.send(func() { c.fake(xproto.ButtonRelease, byte(b)) })
}

// awaitPresses keeps later keys and pings from overtaking a click. To focus on click, the window manager holds back
// each press until it has seen it.
func (c *Conn) awaitPresses(ctx context.Context, count int) error {
	for range count {
		if err := c.SyncManager(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Scroll turns the wheel by notches; positive is right and down.
func (c *Conn) Scroll(ctx context.Context, dx, dy int) error {
	for _, turn := range []struct {
		button  Button
		notches int
	}{{wheelUp, -dy}, {wheelDown, dy}, {wheelLeft, -dx}, {wheelRight, dx}} {
		for range turn.notches {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := c.click(turn.button, 1); err != nil {
				return err
			}
		}
	}
	return nil
}
