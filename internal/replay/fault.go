package replay

import (
	"context"
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// closesBlindly reports whether a step would take away whatever dialog is in front.
func closesBlindly(step scenarios.Step) bool {
	return step.Action == scenarios.CloseForm && step.Target == (scenarios.Target{}) ||
		step.Action == scenarios.PressKey || step.Action == scenarios.TypeText || step.At != nil
}

// untilBlind ends a batch before such a step, so that the screen is seen first.
func (p *player) untilBlind(steps []scenarios.Step) []scenarios.Step {
	if i := slices.IndexFunc(steps[1:], func(s scenarios.Step) bool { return s.Via == "" && closesBlindly(s) }); i >= 0 {
		return steps[:i+1]
	}
	return steps
}

// unexpectedFault fails a scenario that ends on an error dialog, unless its last checks were about that dialog.
func (p *player) unexpectedFault(ctx context.Context) error {
	if p.scenario.Oko == 0 {
		return nil
	}
	var err error
	if p.frame, err = p.Executor.Look(ctx); errors.Is(err, executor.ErrClosed) {
		return nil
	} else if err != nil {
		return err
	}
	return p.faultInFront(ctx, lang.Deferf("the scenario ends on"))
}

func (p *player) faultInFront(ctx context.Context, moment lang.Message) error {
	dialog, open, err := p.frontDialog(ctx)
	if !open || !dialog.IsFault() || slices.ContainsFunc(p.checks, func(e executor.Evidence) bool {
		return looksAtForms(e.Step) || e.Step.Action == scenarios.AssertText && (e.Step.Exists == nil || *e.Step.Exists) && e.Box.Overlaps(dialog.Box)
	}) {
		return err
	}
	return verdict.Errorf(verdict.Failed, "UnexpectedError", "%s an error that no step expects: «%s»", moment, p.Vault.MaskReading(dialog.Words()))
}
