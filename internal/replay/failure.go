package replay

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
)

// Failure is the error of a step that failed, with the facts that tell why. The facts are not masked.
type Failure struct {
	// Index counts the scenario's steps from zero.
	Index    int
	Evidence executor.Evidence
	// Acted is the last step before it that was not a check, if there is one.
	Acted *executor.Evidence
	// Ignored is the last command before it, if the screen never answered that.
	Ignored *scenarios.Step
	// Dialog is the message or the error in front, if any. Expected is set if the step, or a check just
	// before it, is about what is in front.
	Dialog   *meaning.Dialog
	Expected bool
	// Late is set if what the step looked for came just after it had given up.
	Late bool
	// PressedDefault is set if an earlier step pressed a default button that is not known only to read.
	PressedDefault bool
	// Reason is the verdict, in masked words.
	Reason *verdict.Error
}

func (f *Failure) Error() string { return f.Reason.Message }

// In implements lang.Translatable.
func (f *Failure) In(l lang.Language) string { return f.Reason.In(l) }

func (f *Failure) Unwrap() error { return f.Reason }

// examine gathers the facts while the application still runs. What cannot be read is left out: the step has
// failed either way.
func (p *player) examine(ctx context.Context, index int, e executor.Evidence, reason *verdict.Error) error {
	f := &Failure{Index: index, Evidence: e, Acted: p.acted, Ignored: p.ignored, PressedDefault: p.pressedDefault, Reason: reason}
	failed, ok := errors.AsType[*executor.FailedError](e.Failure)
	if !ok || e.After == nil {
		return f
	}
	if a := p.acted; a != nil && a.Route == scenarios.ViaTestClient && a.Step.Button != nil && perception.Diff(a.Before, e.After).None() {
		f.Ignored = &a.Step
	}
	if a := p.acted; a != nil && a.Target != nil && a.Target.Popup && p.earlier != nil {
		// A menu closes whether its command works or not.
		if reacted, err := p.differs(ctx, p.earlier.Before, e.After); err == nil && !reacted {
			f.Ignored = &a.Step
		}
	}
	if scene, err := p.Reader.Scan(ctx, e.After); err == nil {
		dialog, open := meaning.Front(scene)
		if !open {
			dialog = wholeScreen(scene, e.After.Bounds())
		}
		if f.Expected = p.expects(ctx, e, dialog); open && (dialog.Message || dialog.IsFault()) || dialog.Message && dialog.Objects() {
			f.Dialog = &dialog
		}
	}
	if (f.Dialog == nil || !f.Dialog.Objects()) && (failed.Lacks != "" || e.Step.Action == scenarios.AssertText) && !p.shows(ctx, e.After, e.Step) {
		f.Late = p.comesLate(ctx, e.After, e.Step)
	}
	return f
}

func (p *player) comesLate(ctx context.Context, frame *image.RGBA, step scenarios.Step) bool {
	for deadline := time.Now().Add(p.Executor.Waits().Reaction / 3); time.Now().Before(deadline); {
		next, _, err := p.Executor.Await(ctx, frame, time.Until(deadline), nil)
		if frame = next; err != nil || p.shows(ctx, frame, step) {
			return err == nil
		}
	}
	return false
}

// wholeScreen reads a program that may consist of one message, with no window behind it.
func wholeScreen(scene perception.Scene, bounds image.Rectangle) meaning.Dialog {
	const mostButtons, mostLines = 3, 8
	var lines []string
	scene.Dialogs = []perception.Dialog{{Box: bounds}}
	dialog, _ := meaning.Front(scene)
	for _, e := range scene.Elements {
		if e.Role != perception.Button {
			lines = append(lines, e.Caption)
		}
	}
	dialog.Text = strings.Join(lines, " ")
	dialog.Message = dialog.Message && len(dialog.Buttons) > 0 && len(dialog.Buttons) <= mostButtons && len(lines) <= mostLines
	return dialog
}

func (p *player) expects(ctx context.Context, e executor.Evidence, dialog meaning.Dialog) bool {
	if e.Step.Action == scenarios.HandleDialog && strings.TrimSpace(e.Step.Text) != "" {
		match, err := p.Reader.Find(ctx, e.After.SubImage(dialog.Box).(*image.RGBA), e.Step.Text)
		return err == nil && match.Found
	}
	return slices.ContainsFunc(p.checks, func(check executor.Evidence) bool {
		step := check.Step
		return step.Action == scenarios.AssertText && (step.Exists == nil || *step.Exists) && check.Box.In(dialog.Box)
	})
}

// shows reports whether a frame has the text or the target that a step waits for.
func (p *player) shows(ctx context.Context, frame *image.RGBA, step scenarios.Step) bool {
	if step.Action == scenarios.AssertText {
		text, fillErr := p.Vault.Fill(step.Text)
		match, err := p.Reader.Find(ctx, frame, text)
		return fillErr == nil && err == nil && match.Found
	}
	if step.Field != nil && step.Table == nil {
		step = scenarios.Step{Action: scenarios.Click, Target: scenarios.Target{Field: step.Field}}
	}
	q, named := executor.QueryOf(step)
	if !named {
		return false
	}
	_, err := p.Reader.Locate(ctx, frame, q)
	return err == nil
}
