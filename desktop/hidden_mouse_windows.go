package desktop

import (
	"context"
	"image"

	"oko/internal/win32"
	"oko/internal/win32/scene"
)

var winButtons = [...]win32.Button{Left: win32.Left, Middle: win32.Middle, Right: win32.Right}

// target is where mouse messages for the pointer's place go. With no window there, they go nowhere.
type target struct {
	win32.Spot
	// top is the window to activate at a press, or zero.
	top win32.Window
}

func (h *hiddenDesktop) aim(stack scene.Stack) target {
	at, _ := h.pointer()
	active := activeIn(stack)
	under, found := stack.At(at)
	window := win32.Window(under.Handle)
	for _, holder := range []win32.Window{active, window} {
		if spot, grabbed := holder.Grab(at); grabbed {
			return target{Spot: spot}
		}
	}
	switch {
	case !found || under.Disabled:
		return target{}
	case under.Popup || window == active && window.Active() == window:
		return target{Spot: window.SpotAt(at)}
	}
	return target{window.SpotAt(at), window}
}

// atPointer aims anew for each message, since a press may open a menu or start a drag.
func (h *hiddenDesktop) atPointer(send func(target) error) (win32.Window, error) {
	stack, err := h.stack()
	if err != nil {
		return 0, err
	}
	t := h.aim(stack)
	if t.Window == 0 {
		return 0, nil
	}
	return t.Window, send(t)
}

func (h *hiddenDesktop) move(to image.Point) error {
	h.setPointer(to)
	dragging := h.dragging
	return h.do(context.Background(), func(context.Context) error {
		_, err := h.atPointer(func(t target) error { return t.Move(dragging) })
		return err
	})
}

func (h *hiddenDesktop) postDown(ctx context.Context, b win32.Button, second bool) error {
	window, err := h.atPointer(func(t target) error {
		if t.top != 0 && t.Activates(b) {
			_ = t.top.Activate() // the press counts for more than the activation
		}
		return t.Down(b, second)
	})
	awaitTaken(ctx, window)
	return err
}

func (h *hiddenDesktop) postUp(ctx context.Context, b win32.Button) error {
	window, err := h.atPointer(func(t target) error { return t.Up(b) })
	awaitTaken(ctx, window)
	return err
}

func (h *hiddenDesktop) click(ctx context.Context, b Button, count int) error {
	return h.do(ctx, func(ctx context.Context) error {
		err := h.awaitActive(ctx)
		for n := 1; n <= count && err == nil; n++ {
			if err = h.postDown(ctx, winButtons[b], n == 2); err == nil {
				err = h.postUp(ctx, winButtons[b])
			}
		}
		return err
	})
}

func (h *hiddenDesktop) down(ctx context.Context) error {
	h.dragging = true
	return h.do(ctx, func(ctx context.Context) error {
		if err := h.awaitActive(ctx); err != nil {
			return err
		}
		return h.postDown(ctx, win32.Left, false)
	})
}

func (h *hiddenDesktop) up() error {
	h.dragging = false
	return h.do(context.Background(), func(ctx context.Context) error { return h.postUp(ctx, win32.Left) })
}

func (h *hiddenDesktop) scroll(ctx context.Context, dx, dy int) error {
	return h.do(ctx, func(ctx context.Context) error {
		for notch := range win32.Notches(dx, dy) {
			if err := h.awaitActive(ctx); err != nil {
				return err
			}
			if _, err := h.atPointer(func(t target) error { return t.Wheel(notch) }); err != nil {
				return err
			}
		}
		return nil
	})
}
