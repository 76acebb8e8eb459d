package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/secret"
	"oko/perception"
	"oko/scenarios"
)

// optionalWait is how long a dialog that may not come is waited for.
const optionalWait = time.Second

// actOnTarget performs a step that finds its target on the screen.
func (e *Executor) actOnTarget(ctx context.Context, evidence *Evidence) error {
	step, err := secret.FillIn(evidence.Step, e.o.Fill)
	if err != nil {
		return Refusef("%v", err)
	}
	limit := cmp.Or(seconds(targetOf(step).Timeout), seconds(step.Timeout))
	if step.Optional {
		limit = cmp.Or(limit, optionalWait)
	}
	element, err := e.await(ctx, evidence, e.finderOf(step), cmp.Or(limit, e.o.Waits.Reaction))
	if step.Optional && errors.As(err, new(*missedError)) {
		evidence.SetNote(lang.Deferf("no such dialog came"))
		return nil
	}
	if err != nil {
		return err
	}
	switch step.Action {
	case scenarios.InputText:
		return e.enter(ctx, evidence, step, scenarios.Click)
	case scenarios.InputTableCell:
		return e.enter(ctx, evidence, step, scenarios.DoubleClick)
	case scenarios.SetCheckbox:
		return e.setCheckbox(ctx, evidence, step)
	case scenarios.HandleDialog:
		step.Action = scenarios.Click
	case scenarios.SelectTableRow:
		if step.Action = scenarios.DoubleClick; step.Select != nil && !*step.Select {
			step.Action = scenarios.Click
		}
	}
	step.At = pointOf(element)
	return e.send(ctx, evidence, step)
}

func pointOf(e perception.Element) *scenarios.Point {
	return &scenarios.Point{X: e.Point.X, Y: e.Point.Y}
}

func (e *Executor) finderOf(step scenarios.Step) finder {
	q, _ := QueryOf(step)
	return func(ctx context.Context, frame *image.RGBA) (perception.Element, error) {
		switch step.Action {
		case scenarios.HandleDialog:
			return e.findAnswer(ctx, frame, step, q)
		case scenarios.SelectTableRow, scenarios.InputTableCell:
			return e.findCell(ctx, frame, step, q)
		}
		return e.locate(ctx, frame, q)
	}
}

// findAnswer finds the button of the dialog in front, if that is the dialog which the step describes.
func (e *Executor) findAnswer(ctx context.Context, frame *image.RGBA, step scenarios.Step, q perception.Query) (none perception.Element, err error) {
	scene, err := e.o.Reader.Scan(ctx, frame)
	if err != nil {
		return none, err
	}
	dialog, open := meaning.Front(scene)
	if !open {
		// A program may consist of one dialog. A form's own button answers none.
		if e.o.TestClient != nil || step.Optional && step.Text == "" && step.DialogTitle == "" {
			return none, &missedError{lang.Errorf("no dialog is open")}
		}
		dialog.Box = frame.Bounds()
	}
	for _, part := range []struct{ wanted, read string }{{step.DialogTitle, dialog.Title}, {step.Text, dialog.Text}} {
		if part.wanted == "" || perception.SameText(part.wanted, part.read) {
			continue
		}
		match, err := e.o.Reader.Find(ctx, frame.SubImage(dialog.Box).(*image.RGBA), part.wanted)
		if err != nil {
			return none, err
		}
		if !match.Found {
			return none, &missedError{lang.Errorf("no dialog says %q; the one in front says «%s»", part.wanted, dialog.Words())}
		}
	}
	button, err := e.locate(ctx, frame, q)
	if errors.As(err, new(*coveredError)) || err == nil && !button.Point.In(dialog.Box) {
		return none, &missedError{lang.Errorf("the dialog «%s» has no button «%s»", dialog.Words(), q.Caption)}
	}
	return button, err
}

// findCell finds the one row that has all the step's cells, and in it the step's column or else the first of them.
func (e *Executor) findCell(ctx context.Context, frame *image.RGBA, step scenarios.Step, q perception.Query) (none perception.Element, err error) {
	if step.Table != nil && step.Table.Title != "" {
		if match, err := e.o.Reader.Find(ctx, frame, step.Table.Title); err != nil || !match.Found {
			return none, cmp.Or[error](err, &missedError{lang.Errorf("the screen shows no table «%s»", step.Table.Title)})
		}
	}
	first, err := e.locate(ctx, frame, q)
	candidates := []perception.Element{first}
	if missed, ok := errors.AsType[*missedError](err); ok && len(step.Row) > 1 {
		if several, ok := errors.AsType[*perception.AmbiguousError](missed.error); ok {
			candidates, err = several.Candidates, nil
		}
	}
	if err != nil {
		return none, err
	}
	scene, err := e.o.Reader.Scan(ctx, frame)
	if err != nil {
		return none, err
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(cell perception.Element) bool {
		for column, text := range step.Row {
			if other, found := cellBeside(scene, cell, column); column != q.Column && (!found || !perception.SameText(other.Caption, text)) {
				return true
			}
		}
		return cell.Covered
	})
	if len(candidates) != 1 {
		return none, &missedError{lang.Errorf("the screen shows %d rows with those cells, not one", len(candidates))}
	}
	if step.Action == scenarios.SelectTableRow {
		return candidates[0], nil
	}
	cell, found := cellBeside(scene, candidates[0], step.Field.Title)
	if !found {
		return none, &missedError{lang.Errorf("the row shows no column «%s»", step.Field.Title)}
	}
	return cell, nil
}

func cellBeside(scene perception.Scene, cell perception.Element, column string) (perception.Element, bool) {
	for _, e := range scene.Elements {
		if e.Role == perception.Cell && !e.Covered && e.Row == cell.Row && e.Box.Min.Y <= cell.Point.Y && cell.Point.Y < e.Box.Max.Y &&
			perception.SameText(e.Column, strings.TrimSuffix(column, ":")) {
			return e, true
		}
	}
	return perception.Element{}, false
}
