package agent

import (
	"context"
	"image"
	"slices"
	"strings"

	"oko/internal/meaning"
	"oko/internal/verdict"
)

// unexpectedFault fails a task that ends on an error dialog which no check is about, or that got past an error of
// the program itself.
func (a *agent) unexpectedFault(ctx context.Context) error {
	if err := a.faultOnTheWay(); err != nil || a.closed {
		return err
	}
	dialog, open, err := a.uncheckedDialog(ctx, a.frame)
	if open && dialog.IsFault() {
		return verdict.Errorf(verdict.Failed, "UnexpectedError", "the task ends on an error that no check expects: «%s»", a.Vault.MaskReading(dialog.Words()))
	}
	return err
}

// faultOnTheWay is the error of the program that the model went past, which no later check can see.
func (a *agent) faultOnTheWay() error {
	if a.passedFault == "" {
		return nil
	}
	return verdict.Errorf(verdict.Failed, "UnexpectedError", "the application failed on the way, and the model went on: «%s»", a.passedFault)
}

// noteFault remembers a program's error that input is sent past. A refusal, such as a wrong file name, may be the
// model's own mistake and is forgiven, and so is what was there before the task began.
func (a *agent) noteFault(ctx context.Context, before *image.RGBA) error {
	if a.passedFault != "" || a.proof.untouched == nil {
		return nil
	}
	// The lines have been read already, and nearly always spare a search for dialogs.
	lines, err := a.Reader.Read(ctx, before)
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + " ")
	}
	if err != nil || !meaning.TellsOfProgramFault(text.String()) {
		return err
	}
	if len(a.task.Expect) > 0 || a.task.Check != nil || a.task.JudgedLater {
		// Where the caller's checks decide, the model's own excuse nothing.
		a.proof.read = nil
	}
	dialog, open, err := a.uncheckedDialog(ctx, before)
	if open && dialog.Message && meaning.TellsOfProgramFault(dialog.Title+" "+dialog.Text) {
		a.passedFault = a.Vault.MaskReading(dialog.Words())
	}
	return err
}

// uncheckedDialog returns the dialog in front, unless a check has found its text since the last input.
func (a *agent) uncheckedDialog(ctx context.Context, frame *image.RGBA) (meaning.Dialog, bool, error) {
	scene, err := a.Reader.Scan(ctx, frame)
	dialog, open := meaning.Front(scene)
	return dialog, open && !slices.ContainsFunc(a.proof.read, dialog.Box.Overlaps), err
}
