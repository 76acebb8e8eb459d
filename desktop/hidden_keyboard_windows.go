package desktop

import (
	"cmp"
	"context"
	"time"

	"oko/internal/win32"
	"oko/internal/win32/vkey"
)

// takePatience bounds the wait after a posted message. The program answered just before it, so one that is silent
// for this long has taken the message and is working on it.
const takePatience = 2 * time.Second

// awaitTaken does not fail for a busy program: that is for Sync to tell.
func awaitTaken(ctx context.Context, window win32.Window) (responds bool) {
	ctx, cancel := context.WithTimeout(ctx, takePatience)
	defer cancel()
	return awaitQueue(ctx, window) == nil
}

// focus returns the window that gets the keys, once it responds, or zero if there is none.
func (h *hiddenDesktop) focus(ctx context.Context) (win32.Window, error) {
	if err := patiently(ctx, h.awaitFront); err != nil {
		return 0, err
	}
	for asked := win32.Window(0); ; {
		stack, err := h.stack()
		active := activeIn(stack)
		if err != nil || active == 0 {
			return 0, err
		}
		if active == asked {
			if active.Active() != active {
				// No user has brought it to the front, so none of its controls has the focus yet.
				_ = active.Activate()
			}
			return cmp.Or(active.Focus(), active), nil
		}
		// While the program was busy, another window may have opened.
		if err := awaitReady(ctx, active); err != nil {
			return 0, err
		}
		asked = active
	}
}

var controlKeys = map[rune]vkey.Chord{'\n': {vkey.Enter}, '\t': {vkey.Tab}}

func (h *hiddenDesktop) typeText(ctx context.Context, text []rune) error {
	return h.do(ctx, func(ctx context.Context) error {
		for i, r := range text {
			window, err := h.focus(ctx)
			if err != nil || window == 0 {
				return err
			}
			if chord, isKey := controlKeys[r]; isKey {
				err = h.postChord(ctx, window, chord)
			} else if err = window.PostCharacter(r); i == len(text)-1 || controlKeys[text[i+1]] != nil {
				awaitTaken(ctx, window) // a character may move the focus, or open a list that the next key is for
			}
			if err == nil && i < len(text)-1 {
				err = pause(ctx, h.keyPause)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (h *hiddenDesktop) press(ctx context.Context, keys []string) error {
	chord, err := vkey.Parse(keys)
	if err != nil {
		return err
	}
	return h.do(ctx, func(ctx context.Context) error {
		window, err := h.focus(ctx)
		if err != nil || window == 0 {
			return err
		}
		if r, wrong := window.Mistypes(chord); wrong {
			defer awaitTaken(ctx, window)
			return window.PostCharacter(r)
		}
		return h.postChord(ctx, window, chord)
	})
}

// postChord waits after each stroke, for two reasons. The key state must stay until the program has read the message.
// And the character that a key makes joins the end of the queue, behind whatever was posted meanwhile.
func (h *hiddenDesktop) postChord(ctx context.Context, window win32.Window, chord vkey.Chord) error {
	detach, err := window.ShareInput()
	if err != nil {
		return err
	}
	defer detach()
	responds := true
	for _, stroke := range chord.Strokes() {
		if !stroke.Up && !responds {
			// A key that is read after the state has been dropped would be another key.
			if err := awaitReady(ctx, window); err != nil {
				return err
			}
		}
		// A release goes to the window that took the press: in one that the press opened, it could push a button.
		if err := window.PostStroke(stroke); err != nil {
			return err
		}
		if responds || !stroke.Up {
			responds = awaitTaken(ctx, window)
		}
	}
	return ctx.Err()
}
