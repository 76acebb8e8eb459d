package explore

import (
	"context"
	"errors"
	"slices"
	"time"

	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

const (
	// A program has started when it has been still for startQuiet, with fewestControls on the screen.
	startQuiet     = 2 * time.Second
	fewestControls = 2
	// closing is how long a window gets to go.
	closing = 1500 * time.Millisecond
	// mostBacks bounds the ways out that are tried in a row.
	mostBacks = 2*maxDepth + 4
)

// arrive waits out the start of the application, and closes what it greets its user with.
func (w *walker) arrive(ctx context.Context, launched time.Time) error {
	if err := w.look(ctx); err != nil {
		return err
	}
	for deadline := time.Now().Add(w.hands.Waits().Busy); !w.oneC && time.Now().Before(deadline); {
		frame, changed, err := w.hands.Await(ctx, w.now.frame, startQuiet, nil)
		if err == nil {
			err = w.see(ctx, frame)
		}
		if err != nil {
			return err
		}
		if !changed && len(where(w.now.front, isControl)) >= fewestControls {
			break
		}
	}
	took := time.Since(launched)
	w.Prelude, w.StartSeconds = nil, took.Round(time.Second).Seconds()
	for range 3 {
		way, found := w.wayOut()
		if w.now.Layer == window || !found {
			break
		}
		if _, err := w.inspect(ctx, nil); err != nil {
			return err
		}
		step := scenarios.Step{Action: scenarios.HandleDialog, Timing: scenarios.Timing{Timeout: w.patience()}}
		step.DialogButton, step.DialogTitle, step.Optional = &scenarios.Selector{Title: way.Caption}, w.now.dialog.Title, true
		w.Prelude = append(w.Prelude, step)
		if err := w.back(ctx, 1); err != nil && !isMiss(err) {
			return err
		}
	}
	w.trail = nil
	if len(w.Screens) == 0 {
		return w.chart(ctx, nil, nil)
	}
	// This is the first screen whatever it looks like, as it may since an earlier walk.
	w.here = w.Screens[0]
	w.here.shape = w.now.shape
	return nil
}

// patience is how many seconds a scenario's first step waits for a program that is still starting.
func (a *atlas) patience() float64 { return 2*a.StartSeconds + 2 }

var discarding = phrasesOf(`нет, no, не сохранять, не записывать, don t save, close without saving, отменить ввод`)

// wayOut returns the button that closes the dialog in front and agrees to nothing.
func (w *walker) wayOut() (perception.Element, bool) {
	if e, found := w.now.button(discarding.are); found {
		return e, true
	}
	if e, found := w.now.button(meaning.Declines); found {
		return e, true
	}
	if d := w.now.dialog; w.now.Layer == message && len(d.Buttons) == 1 && meaning.Agrees(d.Buttons[0].Caption) {
		return d.Buttons[0], true
	}
	return perception.Element{}, false
}

// back closes what is in front. Stalls counts the tries before it that changed nothing, and varies the way.
func (w *walker) back(ctx context.Context, stalls int) error {
	before := w.now
	way, hasWay := w.wayOut()
	var err error
	switch {
	case hasWay && (before.Layer == message && stalls != 2 || before.Layer == dialog && stalls%2 == 1):
		err = w.point(ctx, scenarios.Click, way)
	case !w.oneC && (before.Layer == window && stalls%2 == 0 || before.Layer == dialog && stalls > 0):
		// Esc closes neither a page nor an ordinary window of a GTK program.
		err = w.key(ctx, "ctrl+w")
	default:
		err = w.key(ctx, "esc")
	}
	if err != nil {
		return err
	}
	went, err := w.until(ctx, closing, func() bool { return !perception.Diff(before.frame, w.now.frame).None() })
	if err == nil && !went && before.Layer == menu {
		// What Esc leaves in place is no menu.
		w.beneath = nil
		return w.see(ctx, w.now.frame)
	}
	return err
}

// locateSelf finds the current view on the map, however roughly.
func (w *walker) locateSelf(expected *screen) {
	if w.here = w.recognise(w.now.shape, roughly, expected); w.here == nil && w.now.Layer == window && alike(w.now.Name, w.Screens[0].Name) {
		w.here = w.Screens[0]
	}
	if w.here == w.Screens[0] {
		w.trail = nil
	}
}

// goTo backs out to a screen on the way to the target, and goes on from there. It fails with errMissed if the
// way no longer leads there.
func (w *walker) goTo(ctx context.Context, target *screen) error {
	chain := w.chain(target)
	backs, stalls, astray := 0, 0, 0
	for w.here != target {
		var err error
		if i := slices.Index(chain, w.here); i >= 0 {
			if err = w.advance(ctx, chain[i+1]); w.here != chain[i+1] {
				astray++
			}
		} else {
			before := w.now
			err = w.back(ctx, stalls)
			if backs, stalls = backs+1, stalls+1; differs(before, w.now) {
				stalls = 0
			}
			w.locateSelf(w.parentOf(w.here))
		}
		switch {
		case err != nil && !isMiss(err):
			return err
		case astray > 1:
			return errMissed
		case backs > mostBacks || stalls > 3:
			return errStuck
		}
	}
	return nil
}

func (w *walker) parentOf(s *screen) *screen {
	if s == nil {
		return nil
	}
	return w.Screens[s.Parent]
}

// advance repeats the move that leads from the current screen to its child.
func (w *walker) advance(ctx context.Context, to *screen) error {
	from := w.here
	if err := w.repeat(ctx, w.via(to).Steps); err != nil {
		if errors.Is(err, errMissed) && from.ID != 0 {
			// The form is not as it was when it opened.
			w.here = nil
		}
		return err
	}
	_, err := w.until(ctx, w.hands.Waits().Reaction, func() bool {
		w.here = w.recognise(w.now.shape, roughly, to)
		return w.here == to || w.now.Layer == message
	})
	if err == nil && w.here != to && w.now.dialog.IsNotice() {
		err = w.back(ctx, 0)
		w.locateSelf(to)
	}
	if w.here != to && to.likeness(w.now.shape) >= roughly && w.here != from {
		w.here = to
	}
	return err
}
