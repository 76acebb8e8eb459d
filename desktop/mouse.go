package desktop

import (
	"context"
	"errors"
	"image"
	"time"

	"oko/internal/lang"
)

// Button is a mouse button.
type Button int

// The mouse buttons.
const (
	Left Button = iota
	Middle
	Right
)

type mouse interface {
	pointer() (image.Point, error)
	move(to image.Point) error
	click(ctx context.Context, b Button, count int) error
	// down presses the left button, and up follows it whatever it returns.
	down(ctx context.Context) error
	up() error
	scroll(ctx context.Context, dx, dy int) error
}

// Toolkits join presses that are this close into a double click, and allow twice the time for a triple click.
const (
	doubleClickTime  = 520 * time.Millisecond
	doubleClickReach = 10 // pixels
)

const (
	dragSteps     = 12
	dragStepPause = 8 * time.Millisecond
	dragPatience  = time.Second // for the program to catch up with the motion
)

// click is a press that a later one could be joined with.
type click struct {
	at     image.Point
	button Button
	until  time.Time
}

// Pointer returns where the pointer is. It starts in the bottom right corner.
func (d *Desktop) Pointer() (image.Point, error) {
	at, err := d.backend.pointer()
	return at, d.failed(lang.Deferf("find the pointer"), err)
}

// Move puts the pointer at a point. Here and in the other mouse calls, a point off the screen is an error.
func (d *Desktop) Move(ctx context.Context, to image.Point) error {
	return d.input(ctx, lang.Deferf("doing|move the pointer"), func() error { return d.moveTo(to) })
}

// Click makes a single, double or triple click. If an earlier click at that place is so recent that the program
// would join the two, it waits first.
func (d *Desktop) Click(ctx context.Context, at image.Point, b Button, count int) error {
	if b < Left || b > Right {
		return lang.Errorf("click: there is no button %d", b)
	}
	if count < 1 || count > 3 {
		return lang.Errorf("click: the count must be 1, 2 or 3, not %d", count)
	}
	return d.input(ctx, lang.Deferf("doing|click"), func() error {
		return d.pressAt(ctx, at, b, count, func() error { return d.backend.click(ctx, b, count) })
	})
}

// Hold keeps the left button down at a point for the given time. The button is released even if the context ends.
func (d *Desktop) Hold(ctx context.Context, at image.Point, length time.Duration) error {
	if length < 0 {
		return lang.Errorf("hold the button: the time is negative: %v", length)
	}
	return d.input(ctx, lang.Deferf("doing|hold the button"), func() error {
		return d.whileDown(ctx, at, func() error { return d.sleep(ctx, length) })
	})
}

// Drag presses the left button at one point, moves to the other in steps and releases it there.
// The button is released even if the context ends.
func (d *Desktop) Drag(ctx context.Context, from, to image.Point) error {
	return d.input(ctx, lang.Deferf("doing|drag"), func() error {
		if err := d.onScreen(to); err != nil {
			return err
		}
		return d.whileDown(ctx, from, func() error { return d.glide(ctx, from, to) })
	})
}

// Scroll turns the wheel at the pointer by whole notches. Positive is right and down.
func (d *Desktop) Scroll(ctx context.Context, dx, dy int) error {
	return d.input(ctx, lang.Deferf("doing|scroll"), func() error { return d.backend.scroll(ctx, dx, dy) })
}

func (d *Desktop) onScreen(p image.Point) error {
	if size := d.Size(); !p.In(image.Rectangle{Max: size}) {
		return lang.Errorf("the point %v is outside the screen of %dx%d", p, size.X, size.Y)
	}
	return nil
}

func (d *Desktop) moveTo(p image.Point) error {
	if err := d.onScreen(p); err != nil {
		return err
	}
	return d.backend.move(p)
}

// pressAt moves to a point and calls press, keeping it apart from the presses before and after it.
func (d *Desktop) pressAt(ctx context.Context, at image.Point, b Button, count int, press func() error) error {
	if err := d.moveTo(at); err != nil {
		return err
	}
	last := d.lastClick
	if last.button == b && at.Sub(last.at).In(image.Rect(0, 0, 1, 1).Inset(-doubleClickReach)) {
		if err := d.sleep(ctx, time.Until(last.until)); err != nil {
			return err
		}
	}
	err := press()
	d.lastClick = click{at, b, time.Now().Add(time.Duration(min(count, 2)) * doubleClickTime)}
	return err
}

func (d *Desktop) whileDown(ctx context.Context, at image.Point, meanwhile func() error) error {
	return d.pressAt(ctx, at, Left, 1, func() error {
		err := d.backend.down(ctx)
		if err == nil {
			err = meanwhile()
		}
		return errors.Join(err, d.backend.up())
	})
}

// glide lets the program follow each step, because drag and drop finds its target by talking to other windows.
func (d *Desktop) glide(ctx context.Context, from, to image.Point) error {
	patient, cancel := context.WithTimeout(ctx, dragPatience)
	defer cancel()
	for step := 1; step <= dragSteps; step++ {
		if err := d.backend.move(from.Add(to.Sub(from).Mul(step).Div(dragSteps))); err != nil {
			return err
		}
		_ = d.backend.sync(patient) // a busy program gets the motion later; sleep reports the other failures
		if err := d.sleep(ctx, dragStepPause); err != nil {
			return err
		}
	}
	return nil
}
