package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

// enter puts a step's value into the field or the cell that was found for it, and reads it back. Opening is
// the click that gives it the caret.
func (e *Executor) enter(ctx context.Context, evidence *Evidence, step scenarios.Step, opening scenarios.Action) error {
	text, err := e.typable(evidence.Step.Value)
	if err != nil {
		return err
	}
	replace := step.Replace == nil || *step.Replace
	if err := e.placeCaret(ctx, evidence, opening, replace); err != nil {
		return err
	}
	prepared := evidence.After
	typing := scenarios.Step{Action: scenarios.TypeText, Input: scenarios.Input{Value: evidence.Step.Value}}
	if text == "" && replace {
		typing = keyStep("backspace")
	}
	// The text is read back during the rest of the quiet time.
	if err := e.sendAndWait(ctx, evidence, typing, e.o.Waits.Quiet/3); err != nil {
		return partly(err)
	}
	if err := e.readBack(ctx, evidence, prepared, text, replace); err != nil {
		return err
	}
	// A key or a batch that follows waits for nothing, and the application may yet refuse the text.
	frame, err := e.glance(ctx, e.o.Waits.Quiet)
	if err == nil && frame != evidence.After {
		evidence.After = frame
		err = e.readBack(ctx, evidence, prepared, text, replace)
	}
	if err != nil {
		return err
	}
	if step.Action == scenarios.InputTableCell && (step.FinishRow == nil || *step.FinishRow) {
		return partly(e.send(ctx, evidence, keyStep("enter")))
	}
	return nil
}

// placeCaret readies the target for text: all that it holds is selected, or the caret is at its end.
func (e *Executor) placeCaret(ctx context.Context, evidence *Evidence, opening scenarios.Action, selectAll bool) error {
	target := *evidence.Target
	if err := e.input(ctx, scenarios.Step{Action: opening, Pointer: scenarios.Pointer{At: pointOf(target)}}, evidence.After); err != nil {
		return err
	}
	// A field takes keys as soon as it has handled the click, and a cell must first open its editor.
	quiet := e.o.Waits.Quiet / 10
	if opening == scenarios.DoubleClick {
		quiet = 2 * e.o.Waits.Quiet
	}
	if err := e.settle(ctx, evidence, quiet); err != nil {
		return err
	}
	// Neither key can answer a dialog.
	key := keyStep("end")
	if selectAll {
		key = keyStep("ctrl+a")
	}
	if err := e.input(ctx, key, evidence.After); err != nil {
		return partly(err)
	}
	if err := e.settle(ctx, evidence, e.o.Waits.Quiet/3); err != nil {
		return err
	}
	checked := evidence.After
	err := e.mustBeReachable(ctx, checked, target)
	if err != nil {
		return err
	}
	frame, err := e.glance(ctx, e.o.Waits.Quiet*2/3)
	if err != nil || frame == checked {
		return err
	}
	evidence.After = frame
	return e.mustBeReachable(ctx, frame, target)
}

// mustBeReachable keeps text from going to a dialog that the click brought up, by leaving another field.
func (e *Executor) mustBeReachable(ctx context.Context, frame *image.RGBA, target perception.Element) error {
	scene, err := e.o.Reader.Scan(ctx, frame)
	if n := len(scene.Dialogs); err == nil && n > 0 {
		front := scene.Dialogs[n-1]
		if here, found := scene.At(target.Point); !target.Point.In(front.Box) || target.Dialog == "" && (!found || here.Role != target.Role) {
			return Failf("the dialog «%s» came up before the text was typed", cmp.Or(front.Text, front.Title))
		}
	}
	return err
}

// readBack fails if the box surely shows something else than the text, or did not react to it at all.
func (e *Executor) readBack(ctx context.Context, evidence *Evidence, prepared *image.RGBA, text string, whole bool) error {
	target := *evidence.Target
	return e.until(ctx, evidence, func(frame *image.RGBA) error {
		agreement, shown, err := e.o.Reader.Shows(ctx, frame, target, text)
		evidence.Seen = shown
		switch {
		case err != nil, agreement == perception.Agrees:
			return err
		case agreement == perception.Differs && whole:
			return Failf("after typing, the box shows «%s»", shown)
		case text != "" && perception.Diff(prepared.SubImage(target.Box).(*image.RGBA), frame.SubImage(target.Box).(*image.RGBA)).None():
			return Failf("the typed text did not appear in the box")
		}
		evidence.SetNote(lang.Deferf("the text could not be read back in full"))
		return nil
	})
}

func (e *Executor) setCheckbox(ctx context.Context, evidence *Evidence, step scenarios.Step) error {
	wanted := step.Checked == nil || *step.Checked
	if evidence.Target.Checked == wanted {
		evidence.SetNote(lang.Deferf("it was so already"))
		return nil
	}
	if err := e.send(ctx, evidence, scenarios.Step{Action: scenarios.Click, Pointer: scenarios.Pointer{At: pointOf(*evidence.Target)}}); err != nil {
		return err
	}
	q, _ := QueryOf(step)
	return e.until(ctx, evidence, func(frame *image.RGBA) error {
		box, err := e.o.Reader.Locate(ctx, frame, q)
		switch {
		case errors.As(err, new(*perception.NotFoundError)), errors.As(err, new(*perception.AmbiguousError)):
			return Failf("after the click, %v", err)
		case err == nil && box.Checked != wanted:
			return Failf("the click did not change the check box")
		}
		return err
	})
}

// until gives a slow application time to make a *FailedError of the check go away.
func (e *Executor) until(ctx context.Context, evidence *Evidence, check func(frame *image.RGBA) error) error {
	deadline := time.Now().Add(e.o.Waits.Reaction)
	for {
		failure := check(evidence.After)
		if !errors.As(failure, new(*FailedError)) || time.Now().After(deadline) {
			return failure
		}
		frame, changed, err := e.Await(ctx, evidence.After, time.Until(deadline), nil)
		if err != nil {
			return lang.Errorf("%s: %w", lang.Deferf("%v", failure), err)
		}
		if evidence.After = frame; !changed {
			return failure
		}
	}
}
