package recorder

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"image"
	"image/png"
	"strings"

	"oko/executor"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// identify returns the selector of the element at a point, with its role, or nil.
func (r *Recorder) identify(ctx context.Context, frame *image.RGBA, at image.Point) (*scenarios.Selector, perception.Element, error) {
	q, element, err := r.reader.Identify(ctx, frame, at)
	if errors.As(err, new(*perception.NotFoundError)) || errors.As(err, new(*perception.AmbiguousError)) {
		return nil, element, nil
	}
	if err != nil || element.Covered {
		return nil, element, err
	}
	selector := &scenarios.Selector{Title: q.Caption, Look: scenarios.Look{
		Role: string(element.Role), Dialog: q.Dialog, Group: q.Group, Near: q.Near, Column: q.Column, Row: q.Row, RowNumber: q.RowNumber,
	}}
	if q.Picture != nil {
		var data bytes.Buffer
		err = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&data, q.Picture)
		selector.Picture = base64.StdEncoding.EncodeToString(data.Bytes())
	}
	return selector, element, err
}

// adopt makes a step the move's, if the executor would find the same element by it. The selector, which is
// the step's, keeps its role only where that is needed.
func (r *Recorder) adopt(ctx context.Context, m *move, step scenarios.Step, selector *scenarios.Selector, frame *image.RGBA, element perception.Element) error {
	for _, role := range []string{"", selector.Role} {
		selector.Role = role
		q, named := executor.QueryOf(step)
		if !named {
			break
		}
		found, err := r.reader.Locate(ctx, frame, q)
		if err == nil && found.Box == element.Box {
			m.Step = step
			break
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// nameTarget replaces the point of a step of the mouse with what is there.
func (r *Recorder) nameTarget(ctx context.Context, m *move, e executor.Evidence, at image.Point) error {
	selector, element, err := r.identify(ctx, e.Before, at)
	if selector == nil || err != nil {
		if m.Element == nil {
			m.At = r.pointer
		}
		return err
	}
	m.role = element.Role
	step := scenarios.Step{Action: m.Action, Timing: m.Timing}
	switch {
	case m.Action != scenarios.Click, element.Role == perception.Cell:
		step.Element = selector
	case element.Role == perception.Field:
		step.Field = selector
	case element.Role == perception.Checkbox:
		step.Action, step.Field = scenarios.SetCheckbox, selector
		if element.Checked {
			step.Checked = new(false)
		}
	default:
		step.Button = selector
		answer, err := r.asAnswer(ctx, e.Before, selector, element)
		if answer != nil {
			m.Step = *answer
		}
		if answer != nil || err != nil {
			return err
		}
	}
	return r.adopt(ctx, m, step, selector, e.Before, element)
}

// asAnswer returns a click on a message's button as the answer to it, or nil. A pop-up may not come again,
// so its step is optional: that is a notice, or a question that was declined and is not about the user's data.
func (r *Recorder) asAnswer(ctx context.Context, frame *image.RGBA, button *scenarios.Selector, element perception.Element) (*scenarios.Step, error) {
	scene, err := r.reader.Scan(ctx, frame)
	dialog, open := meaning.Front(scene)
	if err != nil || !open || !dialog.Message || element.Role != perception.Button || button.Title == "" || !element.Point.In(dialog.Box) {
		return nil, err
	}
	step := &scenarios.Step{Action: scenarios.HandleDialog}
	step.DialogButton = &scenarios.Selector{Title: button.Title}
	sentence, _, _ := strings.Cut(dialog.Text, ". ")
	if sentence = strings.TrimRight(sentence, ". "); sentence != "" {
		match, err := r.reader.Find(ctx, frame.SubImage(dialog.Box).(*image.RGBA), sentence)
		if err != nil {
			return nil, err
		}
		if match.Found {
			step.Text = sentence
		}
	}
	declined := meaning.Declines(button.Title) && meaning.Of(dialog.Text) == meaning.Harmless && !dialog.Objects()
	// What was checked, or came of a write, is part of the test.
	belongs := len(r.moves) > 0 && (r.last().Action == scenarios.AssertText || r.last().mayWrite)
	step.Optional = step.Text != "" && !belongs && (dialog.IsNotice() || declined)
	return step, nil
}

// nameField turns typing into inputText, if the text went into one named field and is all that it holds.
func (r *Recorder) nameField(ctx context.Context, m *move, e executor.Evidence) error {
	scene, err := r.reader.Scan(ctx, e.Before)
	if err != nil || m.Submit || strings.ContainsAny(*m.Value, "\t\r\n") {
		return err
	}
	field, found := typedInto(scene, e)
	if !found || field.Role != perception.Field {
		return nil
	}
	selector, element, err := r.identify(ctx, e.Before, field.Point)
	if selector == nil || err != nil {
		return err
	}
	whole := field.Value == "" || r.selectedAll()
	if !whole {
		// Tab selects a field's text, and so may a click.
		agreement, shown, err := r.reader.Shows(ctx, e.After, element, *m.Value)
		if err != nil {
			return err
		}
		whole = agreement == perception.Agrees && !strings.Contains(shown, field.Value) || perception.SameText(shown, *m.Value)
	}
	step := scenarios.Step{Action: scenarios.InputText}
	step.Field, step.Value = selector, m.Value
	if !whole {
		if len(r.moves) == 0 || r.last().Action != scenarios.InputText || r.last().Field.Title != selector.Title {
			return nil
		}
		step.Value = new(*r.last().Value + *m.Value)
	}
	return r.adopt(ctx, m, step, selector, e.Before, element)
}

// typedInto returns the highest field or cell that changed. Those under it may have changed with it, as a
// total does, or have been covered by its list.
func typedInto(scene perception.Scene, e executor.Evidence) (perception.Element, bool) {
	for _, box := range scene.Elements {
		if (box.Role == perception.Field || box.Role == perception.Cell) && !box.Covered &&
			perception.Diff(e.Before.SubImage(box.Box).(*image.RGBA), e.After.SubImage(box.Box).(*image.RGBA)).Strong > 0 {
			return box, true
		}
	}
	return perception.Element{}, false
}
