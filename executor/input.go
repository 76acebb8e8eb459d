package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"oko/desktop"
	"oko/scenarios"
)

const (
	defaultNotches   = 5
	defaultLongPress = time.Second
)

// input sends one step. At is the step's point, or the pointer's.
type input func(ctx context.Context, e *Executor, step scenarios.Step, at image.Point) error

var inputs = map[scenarios.Action]input{
	scenarios.Click:       click(desktop.Left, 1),
	scenarios.DoubleClick: click(desktop.Left, 2),
	scenarios.TripleClick: click(desktop.Left, 3),
	scenarios.RightClick:  click(desktop.Right, 1),
	scenarios.MiddleClick: click(desktop.Middle, 1),
	scenarios.Move:        move,
	scenarios.LongPress:   longPress,
	scenarios.Drag:        drag,
	scenarios.Scroll:      scroll,
	scenarios.PressKey:    pressKey,
	scenarios.Wait:        wait,
}

// send sends the input of a step that names no target, and moves the evidence on to the settled screen.
func (e *Executor) send(ctx context.Context, evidence *Evidence, step scenarios.Step) error {
	return e.sendAndWait(ctx, evidence, step, e.o.Waits.Quiet)
}

// sendAndWait is send with a quiet time of its own.
func (e *Executor) sendAndWait(ctx context.Context, evidence *Evidence, step scenarios.Step, quiet time.Duration) error {
	before := evidence.After
	var err error
	if step.Action == scenarios.TypeText {
		err = e.typeText(ctx, evidence, step)
	} else {
		err = e.input(ctx, step, evidence.After)
	}
	if err == nil {
		err = e.settle(ctx, evidence, quiet)
	}
	if err == nil && mayOpen(step) && Covered(before, evidence.After) {
		// One window often gives way to the next after a pause, as a menu does to its dialog.
		err = e.settle(ctx, evidence, e.o.Waits.Quiet)
	}
	if errors.Is(err, ErrClosed) {
		// Closing the application may be just what the step was for; the next one will find it gone.
		return nil
	}
	return err
}

// input guards and sends one step. Frame is the screen that it will meet.
func (e *Executor) input(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	at, err := e.aim(step, frame.Bounds())
	if err != nil {
		return err
	}
	if step.Action == scenarios.Click {
		if at, err = e.besideLastClick(ctx, at, frame); err != nil {
			return err
		}
		defer func() { e.clicked = press{at, time.Now()} }()
	}
	if step.Action != scenarios.PressKey && step.Action != scenarios.Wait {
		step.At = &scenarios.Point{X: at.X, Y: at.Y}
	}
	if err := e.admit(ctx, step, frame); err != nil {
		return err
	}
	e.still = nil
	return e.whileOpen(ctx, func(ctx context.Context) error { return inputs[step.Action](ctx, e, step, at) })
}

func (e *Executor) admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	if e.o.Guard == nil || step.Action == scenarios.Wait {
		return nil
	}
	return e.o.Guard.Admit(ctx, step, frame)
}

func (e *Executor) settle(ctx context.Context, evidence *Evidence, quiet time.Duration) error {
	frame, err := e.look(ctx, quiet)
	if err == nil {
		evidence.After = frame
	}
	return err
}

func (e *Executor) aim(step scenarios.Step, screen image.Rectangle) (image.Point, error) {
	for _, p := range []*scenarios.Point{step.At, step.To} {
		if p != nil && !point(p).In(screen) {
			return image.Point{}, Refusef("the point (%d, %d) is off the %dx%d screen", p.X, p.Y, screen.Dx(), screen.Dy())
		}
	}
	switch {
	case step.At != nil:
		e.aimed = true
		return point(step.At), nil
	case e.aimed:
		return e.o.Desktop.Pointer()
	default:
		// The pointer starts in a corner, where the wheel would turn nothing.
		return screen.Size().Div(2), nil
	}
}

// mayOpen reports whether input commonly opens something.
func mayOpen(step scenarios.Step) bool {
	return (step.Action != scenarios.TypeText || step.Submit) &&
		step.Action != scenarios.Move && step.Action != scenarios.Scroll && step.Action != scenarios.Wait
}

func click(button desktop.Button, count int) input {
	return func(ctx context.Context, e *Executor, _ scenarios.Step, at image.Point) error {
		return e.o.Desktop.Click(ctx, at, button, count)
	}
}

func move(ctx context.Context, e *Executor, _ scenarios.Step, at image.Point) error {
	return e.o.Desktop.Move(ctx, at)
}

func longPress(ctx context.Context, e *Executor, step scenarios.Step, at image.Point) error {
	return e.o.Desktop.Hold(ctx, at, cmp.Or(seconds(step.Seconds), defaultLongPress))
}

func drag(ctx context.Context, e *Executor, step scenarios.Step, at image.Point) error {
	if step.To == nil {
		return Refusef("a drag needs its end point")
	}
	return e.o.Desktop.Drag(ctx, at, point(step.To))
}

var wheel = map[scenarios.Direction]image.Point{
	scenarios.Up: {Y: -1}, scenarios.Down: {Y: 1}, scenarios.Left: {X: -1}, scenarios.Right: {X: 1},
}

func scroll(ctx context.Context, e *Executor, step scenarios.Step, at image.Point) error {
	way, ok := wheel[step.Direction]
	if !ok {
		return Refusef("cannot scroll in the direction %q", step.Direction)
	}
	if err := e.o.Desktop.Move(ctx, at); err != nil {
		return err
	}
	turn := way.Mul(cmp.Or(step.Notches, defaultNotches))
	return e.o.Desktop.Scroll(ctx, turn.X, turn.Y)
}

func pressKey(ctx context.Context, e *Executor, step scenarios.Step, _ image.Point) error {
	keys, err := scenarios.ParseChord(step.Key)
	if err != nil {
		return Refusef("%v", err)
	}
	return e.o.Desktop.Press(ctx, keys)
}

// wait lasts its seconds, or without them until the screen changes.
func wait(ctx context.Context, e *Executor, step scenarios.Step, _ image.Point) error {
	if step.Seconds > 0 {
		select {
		case <-time.After(seconds(step.Seconds)):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	now, err := e.o.Desktop.Capture(nil)
	if err == nil {
		_, _, err = e.Await(ctx, now, e.o.Waits.Reaction, nil)
	}
	return err
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
