package desktop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"oko/internal/win32"
	"oko/internal/win32/scene"
)

const (
	// askInterval is the longest that a wait for a program goes without a look at its context.
	askInterval = 250 * time.Millisecond
	// queuePause, twice, is the time that a responding program gets to take a posted message.
	queuePause = 25 * time.Millisecond
	retryPause = 50 * time.Millisecond
	// busyPatience is how long input waits for a program that does not respond.
	busyPatience = 30 * time.Second
)

func pause(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// awaitAnswer returns when the window's program is reading its queue.
func awaitAnswer(ctx context.Context, window win32.Window) error {
	for window != 0 && window.Busy(askInterval) {
		if err := pause(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// patiently bounds a wait before input, which must not last for ever.
func patiently(ctx context.Context, wait func(context.Context) error) error {
	patient, cancel := context.WithTimeout(ctx, busyPatience)
	defer cancel()
	err := wait(patient)
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrUnresponsive
	}
	return cmp.Or(ctx.Err(), err)
}

// awaitReady is awaitAnswer before input.
func awaitReady(ctx context.Context, window win32.Window) error {
	return patiently(ctx, func(ctx context.Context) error { return awaitAnswer(ctx, window) })
}

// awaitFront waits while a program is busy and has no window that can be the active one. A dialog disables its owner
// before it shows itself, and Windows puts a ghost in the place of a window that has been silent for some seconds.
func (w *winDesktop) awaitFront(ctx context.Context) error {
	for {
		stack, err := w.stack()
		if _, found := stack.Front(); found || err != nil {
			return err
		}
		if own := stack.Own(); len(own) > 0 {
			return awaitQueue(ctx, win32.Window(own[len(own)-1].Handle))
		}
		if !slices.ContainsFunc(stack, scene.Window.Ghost) {
			return nil
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

// awaitActive keeps input from being aimed at windows that a busy program is about to change.
func (w *winDesktop) awaitActive(ctx context.Context) error {
	if err := patiently(ctx, w.awaitFront); err != nil {
		return err
	}
	stack, err := w.stack()
	if err != nil {
		return err
	}
	return awaitReady(ctx, activeIn(stack))
}

func (w *winDesktop) sync(ctx context.Context) error {
	return w.do(ctx, func(ctx context.Context) error {
		if err := w.awaitFront(ctx); err != nil {
			return err
		}
		stack, err := w.stack()
		return errors.Join(err, awaitQueue(ctx, activeIn(stack)))
	})
}

// awaitQueue gives the program time to take what it was sent. Windows has no exact way to know, because the question
// overtakes what waits in the queue; so it is asked again after pauses in which the program was free to read.
func awaitQueue(ctx context.Context, window win32.Window) error {
	if window == 0 {
		return nil
	}
	for range 2 {
		if err := awaitAnswer(ctx, window); err != nil {
			return err
		}
		time.Sleep(queuePause)
	}
	return awaitAnswer(ctx, window)
}
