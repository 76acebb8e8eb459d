package executor

import (
	"bytes"
	"context"
	"errors"
	"image"
	"time"

	"oko/perception"
)

// Look returns the screen once the application has handled its input and stopped drawing.
// It fails with desktop.ErrUnresponsive, a *perception.BlankError or ErrClosed.
func (e *Executor) Look(ctx context.Context) (*image.RGBA, error) {
	return e.look(ctx, e.o.Waits.Quiet)
}

func (e *Executor) look(ctx context.Context, quiet time.Duration) (frame *image.RGBA, err error) {
	err = e.whileOpen(ctx, func(ctx context.Context) error {
		if err := e.sync(ctx); err != nil {
			return err
		}
		frame, _, err = perception.Settle(ctx, e.o.Desktop, perception.Settling{Quiet: quiet, BlankTimeout: e.o.Waits.Busy})
		if err != nil {
			return err
		}
		// A program that began long work during the quiet period draws nothing, but it does not answer either.
		asked := time.Now()
		if err := e.sync(ctx); err != nil || time.Since(asked) < quiet/2 {
			return err
		}
		frame, _, err = perception.Settle(ctx, e.o.Desktop, perception.Settling{Quiet: quiet, BlankTimeout: e.o.Waits.Busy})
		return err
	})
	e.still, e.stillSince = frame, time.Now().Add(-quiet)
	return frame, err
}

// glance is look, but the time since the screen last settled counts towards the wait. So reading a frame costs none.
func (e *Executor) glance(ctx context.Context, quiet time.Duration) (*image.RGBA, error) {
	if e.still == nil {
		return e.look(ctx, quiet)
	}
	var moved bool
	err := e.whileOpen(ctx, func(ctx context.Context) (err error) {
		if err = e.sync(ctx); err == nil {
			moved, err = perception.AwaitChange(ctx, e.o.Desktop, e.still, quiet-time.Since(e.stillSince), nil)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case moved:
		return e.look(ctx, quiet)
	}
	return e.still, nil
}

// capture returns the screen as it is now. Frames are large, so an unchanged one is shared.
func (e *Executor) capture() (*image.RGBA, error) {
	frame, err := e.o.Desktop.Capture(nil)
	if err == nil && e.still != nil && frame.Rect == e.still.Rect && bytes.Equal(frame.Pix, e.still.Pix) {
		return e.still, nil
	}
	return frame, err
}

func (e *Executor) sync(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, e.o.Waits.Busy)
	defer cancel()
	return e.o.Desktop.Sync(ctx)
}

// Await waits until the screen differs from a frame in a way that matters, or until the timeout, and
// returns the settled screen. A nil matters accepts any change but a caret.
func (e *Executor) Await(ctx context.Context, from *image.RGBA, timeout time.Duration, matters func(perception.Change) bool) (frame *image.RGBA, changed bool, err error) {
	err = e.whileOpen(ctx, func(ctx context.Context) error {
		changed, err = perception.AwaitChange(ctx, e.o.Desktop, from, timeout, matters)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	frame, err = e.Look(ctx)
	return frame, changed, err
}

func (e *Executor) closed() bool {
	select {
	case <-e.o.Closed:
		return true
	default:
		return false
	}
}

// whileOpen runs a wait that ends with ErrClosed when the application does.
func (e *Executor) whileOpen(ctx context.Context, wait func(context.Context) error) error {
	open, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-e.o.Closed:
			cancel(ErrClosed)
		case <-open.Done():
		}
	}()
	err := wait(open)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(context.Cause(open), ErrClosed):
		return ErrClosed
	}
	return err
}
