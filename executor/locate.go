package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"maps"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

// The roles that each kind of selector stands for, best first. An entry of a menu is plain text.
var (
	buttonRoles  = []perception.Role{perception.Button, perception.Link, perception.Tab, perception.Text}
	fieldRoles   = []perception.Role{perception.Field, perception.Checkbox}
	elementRoles = []perception.Role{
		perception.Button, perception.Link, perception.Tab, perception.Field, perception.Checkbox, perception.Cell, perception.Text,
	}
)

// QueryOf returns what a step by the screen looks for. It is false for a step that names no target.
func QueryOf(step scenarios.Step) (perception.Query, bool) {
	target := targetOf(step)
	if target == nil {
		return perception.Query{}, false
	}
	q := perception.Query{
		Roles: elementRoles, Caption: target.Title, Dialog: target.Dialog, Group: target.Group, Near: target.Near,
		Column: target.Column, Row: target.Row, RowNumber: target.RowNumber,
	}
	// A picture that does not decode finds nothing. A file's has been checked.
	q.Picture, _ = target.Image()
	switch {
	case target.Role != "":
		q.Roles = []perception.Role{perception.Role(target.Role)}
	case step.Action == scenarios.SelectTableRow, step.Action == scenarios.InputTableCell:
		column := slices.Sorted(maps.Keys(step.Row))[0]
		q = perception.Query{Roles: []perception.Role{perception.Cell}, Column: column, Caption: step.Row[column]}
	case step.Action == scenarios.InputText:
		q.Roles = fieldRoles[:1]
	case step.Action == scenarios.SetCheckbox:
		q.Roles = fieldRoles[1:]
	case target == step.Field:
		q.Roles = fieldRoles
	case target != step.Element:
		q.Roles = buttonRoles
	}
	return q, true
}

// finder looks for a step's target in a frame. It fails with a *missedError or a *coveredError while the
// target is not there to act on.
type finder func(ctx context.Context, frame *image.RGBA) (perception.Element, error)

// coveredError means that the target is behind a modal dialog. TestClient could reach it there, and must not.
type coveredError struct{ error }

func (e *coveredError) In(l lang.Language) string { return l.Sprintf("%v", e.error) }

func (e *Executor) locate(ctx context.Context, frame *image.RGBA, q perception.Query) (perception.Element, error) {
	element, err := e.o.Reader.Locate(ctx, frame, q)
	if errors.As(err, new(*perception.NotFoundError)) || errors.As(err, new(*perception.AmbiguousError)) {
		return element, &missedError{err}
	}
	if err != nil || !element.Covered {
		return element, err
	}
	scene, err := e.o.Reader.Scan(ctx, frame)
	if err != nil {
		return element, err
	}
	var dialog perception.Dialog
	if n := len(scene.Dialogs); n > 0 {
		dialog = scene.Dialogs[n-1]
	}
	return element, &coveredError{lang.Errorf("%s is behind the dialog «%s»", q, cmp.Or(dialog.Text, dialog.Title))}
}

// await waits for a step's target, scrolls to it if need be, and sees that it is still there just before the
// caller acts. The evidence moves on to that screen.
func (e *Executor) await(ctx context.Context, evidence *Evidence, find finder, limit time.Duration) (perception.Element, error) {
	deadline := time.Now().Add(limit)
	// TestClient reaches what is scrolled away, and takes over only while no input has been sent.
	mayScroll := !e.fallsBack(evidence.Step) && evidence.Step.Action != scenarios.HandleDialog
	frame, err := e.glance(ctx, e.o.Waits.Quiet)
	for err == nil {
		evidence.Before, evidence.After = frame, frame
		element, miss := find(ctx, frame)
		missed, isMissed := errors.AsType[*missedError](miss)
		ambiguous := isMissed && errors.As(missed.error, new(*perception.AmbiguousError))
		switch left := time.Until(deadline); {
		case miss == nil:
			if frame, err = e.o.Desktop.Capture(nil); err == nil && (left < -limit || !changedAt(element.Point, evidence.After, frame)) {
				// Something that never stops changing long after the deadline is animated, not gone.
				evidence.Target, evidence.Box = &element, element.Box
				return element, nil
			}
			if err == nil {
				frame, err = e.Look(ctx)
			}
		case !isMissed && !errors.As(miss, new(*coveredError)):
			return element, miss
		case isMissed && !ambiguous && mayScroll && left < limit*3/4:
			mayScroll = false
			frame, err = e.scrollTo(ctx, frame, find, evidence.Step)
		case left <= 0 && !isMissed:
			return element, (&FailedError{Untouched: true, Covered: true}).because(lang.Deferf("%v", miss))
		case left <= 0, ambiguous && e.fallsBack(evidence.Step):
			return element, miss
		default:
			frame, _, err = e.Await(ctx, frame, min(left, limit/4), nil)
		}
	}
	return perception.Element{}, err
}
