package heal

import (
	"context"
	"errors"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// watch guards the model's inputs during one repair. What could never be accepted is not sent either, so a
// wrong command has not written by the time that it is refused.
type watch struct {
	loss
	reader  executor.Reader
	refused func(error)
	// wrote is set once the failed step's own write has been admitted.
	wrote bool
}

// Admit implements executor.Guard.
func (w *watch) Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	if step.Action.IsCheck() {
		return nil
	}
	scene, err := w.reader.Scan(ctx, frame)
	if err == nil {
		err = w.admitKind(step, scene)
	}
	if err == nil {
		err = w.admitRisk(ctx, step, frame, scene)
	}
	if why, ok := errors.AsType[*reason](err); ok {
		w.refused(why)
		return executor.Refusef("%v", why)
	}
	return err
}

var (
	pointing = []scenarios.Action{scenarios.Click, scenarios.DoubleClick, scenarios.TripleClick, scenarios.RightClick, scenarios.Move, scenarios.Scroll}
	entering = []scenarios.Action{scenarios.TypeText, scenarios.InputText, scenarios.InputTableCell, scenarios.SelectReference}
)

func (w *watch) admitKind(step scenarios.Step, scene perception.Scene) error {
	if dialog, open := meaning.Front(scene); open && (dialog.Message || dialog.IsFault()) && (w.failure.Dialog == nil || step.At == nil) {
		return refuse(hidesDialog, "healing may not close the dialog «%s»", dialog.Words())
	}
	switch {
	case slices.Contains(pointing, step.Action), step.Key == "esc", w.ofField() && (step.Key == "ctrl+a" || step.Key == "tab"):
		return nil
	case slices.Contains(entering, step.Action) && w.step().Value != nil:
		// A guard is not told the text. It is judged afterwards.
		return nil
	}
	return refuse(otherWay, "a lost target is not replaced by another way to the same end: %s", step)
}

// admitRisk lets one write through: the failed step's own, under a caption that may replace it.
func (w *watch) admitRisk(ctx context.Context, step scenarios.Step, frame *image.RGBA, scene perception.Scene) error {
	var e perception.Element
	if step.At != nil && step.Action != scenarios.Move && step.Action != scenarios.Scroll && step.Action != scenarios.TypeText {
		e, _ = scene.At(image.Pt(step.At.X, step.At.Y))
	}
	// The write guard knows 1C's ways. Of another program, only the captions tell.
	within := func(risk meaning.Risk) error {
		if w.oneC {
			return guard.New(w.reader, risk).Admit(ctx, step, frame)
		}
		if e.Role != perception.Field && meaning.Of(e.Caption) > risk {
			return &executor.RefusedError{}
		}
		return nil
	}
	if err := within(meaning.Harmless); !errors.As(err, new(*executor.RefusedError)) {
		return err
	}
	if !w.ofField() && !w.wrote && e.Caption != "" {
		if err := w.judgeCommand(e, e.Caption, scene); err != nil {
			return err
		}
		if err := within(w.risk()); !errors.As(err, new(*executor.RefusedError)) {
			w.wrote = true
			return err
		}
	}
	return refuse(addsWrite, "this may write, and healing adds no write: %s", describe(step, e))
}

func describe(step scenarios.Step, e perception.Element) any {
	if e.Caption != "" {
		return "«" + e.Caption + "»"
	}
	return step
}
