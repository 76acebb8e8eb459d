package explore

import (
	"context"
	"errors"
	"image"
	"time"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

var (
	// errSpent ends a walk whose time or steps have run out.
	errSpent = lang.Errorf("the budget is spent")
	// errMissed means that the screen does not show what a step is for. The walk goes on.
	errMissed = lang.Errorf("the target is not on the screen")
	// errStuck asks for a fresh start of the application.
	errStuck = lang.Errorf("there is no way back from this screen")
)

// isMiss reports whether an error concerns one step only.
func isMiss(err error) bool {
	return errors.Is(err, errMissed) || errors.As(err, new(*executor.FailedError)) || errors.As(err, new(*executor.RefusedError)) ||
		errors.As(err, new(*executor.StaleError))
}

// see makes a frame the current one.
func (w *walker) see(ctx context.Context, frame *image.RGBA) error {
	w.seenAt = time.Now()
	scene, err := w.work.Reader.Scan(ctx, frame)
	var windows []desktop.Window
	if err == nil && !w.oneC {
		windows, err = w.work.Session.Desktop.Windows()
	}
	if err != nil {
		return err
	}
	if top := len(windows) - 1; top >= 0 {
		under, bounds := w.beneath, windows[top].Bounds
		if under != nil && under.title != windows[top].Title {
			under = nil
		}
		inBar := w.pressed.In(bounds) && w.pressed.Y < bounds.Min.Y+barHeight/2
		scene = withMenus(scene, frame, under, bounds, top == 0 && under != nil && (inBar || w.now.Layer == menu))
	}
	if w.now = viewOf(frame, scene, windows); w.now.Layer != menu {
		w.beneath = w.now
	}
	return nil
}

func (w *walker) look(ctx context.Context) error {
	frame, err := w.hands.Look(ctx)
	if err != nil {
		return err
	}
	return w.see(ctx, frame)
}

// until gives the application some time to show what is wanted, and reports whether it did.
func (w *walker) until(ctx context.Context, limit time.Duration, shown func() bool) (bool, error) {
	for deadline := time.Now().Add(limit); !shown(); {
		if time.Now().After(deadline) {
			return false, nil
		}
		frame, _, err := w.hands.Await(ctx, w.now.frame, time.Until(deadline), nil)
		if err == nil {
			err = w.see(ctx, frame)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// send performs a step. Named is the same step as a scenario has it.
func (w *walker) send(ctx context.Context, step, named scenarios.Step) error {
	if w.spent() && !w.finishing {
		return errSpent
	}
	w.steps++
	w.trail = append(w.trail, named)
	evidence, err := w.hands.Perform(ctx, []scenarios.Step{step}, w.now.frame)
	if err != nil {
		return err
	}
	e := evidence[0]
	w.work.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByOko, Description: w.work.Vault.MaskReading(named.In(lang.Current()))})
	select {
	case <-w.work.Session.Closed():
		return executor.ErrClosed
	default:
	}
	if e.Failure != nil && !errors.As(e.Failure, new(*executor.FailedError)) {
		w.trail = w.trail[:len(w.trail)-1]
	}
	if err := w.see(ctx, e.After); err != nil {
		return err
	}
	return e.Failure
}

func keyStep(chord string) scenarios.Step {
	return scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: chord}}
}

func (w *walker) key(ctx context.Context, chord string) error {
	return w.send(ctx, keyStep(chord), keyStep(chord))
}

func stepAt(action scenarios.Action, at image.Point) scenarios.Step {
	return scenarios.Step{Action: action, Pointer: scenarios.Pointer{At: &scenarios.Point{X: at.X, Y: at.Y}}}
}

// point uses the mouse on an element of the current view.
func (w *walker) point(ctx context.Context, action scenarios.Action, e perception.Element) error {
	return w.send(ctx, stepAt(action, e.Point), w.name(ctx, action, e.Point, w.now.frame))
}

// name returns a step that finds by its caption what is at a point. Failing that, it keeps the point.
func (w *walker) name(ctx context.Context, action scenarios.Action, at image.Point, frame *image.RGBA) scenarios.Step {
	q, e, err := w.work.Reader.Identify(ctx, frame, at)
	if e.Role == perception.Cell && e.Row > 0 && e.Column != "" && action == scenarios.DoubleClick {
		// Any row will do, and the data may be others next time.
		q, err = perception.Query{Column: e.Column, RowNumber: e.Row}, nil
	}
	if err != nil || q.Picture != nil {
		return stepAt(action, at)
	}
	for _, role := range []perception.Role{"", e.Role} {
		step, selector := scenarios.Step{Action: action}, &scenarios.Selector{Title: q.Caption, Look: scenarios.Look{
			Role: string(role), Dialog: q.Dialog, Group: q.Group, Near: q.Near, Column: q.Column, Row: q.Row, RowNumber: q.RowNumber,
		}}
		switch {
		case action != scenarios.Click, e.Role == perception.Cell:
			step.Element = selector
		case e.Role == perception.Field, e.Role == perception.Checkbox:
			step.Field = selector
		default:
			step.Button = selector
		}
		if found, err := w.locate(ctx, step, frame); err == nil && found.Box == e.Box {
			return step
		}
	}
	return stepAt(action, at)
}

func (w *walker) locate(ctx context.Context, step scenarios.Step, frame *image.RGBA) (perception.Element, error) {
	q, _ := executor.QueryOf(step)
	e, err := w.work.Reader.Locate(ctx, frame, q)
	if e.Covered || errors.As(err, new(*perception.NotFoundError)) || errors.As(err, new(*perception.AmbiguousError)) {
		return e, errMissed
	}
	return e, err
}

// repeat performs steps as a scenario has them. Unlike a replay, it does not wait, scroll or ask TestClient for
// a target that is not there: the walk would rather find its way again.
func (w *walker) repeat(ctx context.Context, steps []scenarios.Step) error {
	for _, named := range steps {
		step := named
		if _, byCaption := executor.QueryOf(named); byCaption && (named.Action == scenarios.Click || named.Element != nil) && executor.RouteOf(named) == scenarios.ViaScreen {
			e, err := w.locate(ctx, named, w.now.frame)
			if err != nil {
				return err
			}
			step = stepAt(named.Action, e.Point)
		}
		if err := w.send(ctx, step, named); err != nil {
			return err
		}
	}
	return nil
}
