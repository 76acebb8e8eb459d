// Package replay runs a scenario's steps on a running application, with no model.
package replay

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Options are the parts that a scenario runs on.
type Options struct {
	Executor *executor.Executor
	Reader   executor.Reader
	Journal  *journal.Journal
	Vault    *secret.Vault
	// Review returns what a review of a frame finds of one kind, and where. It is empty if nothing.
	Review func(ctx context.Context, frame *image.RGBA, kind string) (string, image.Rectangle, error)
	// Screenshot makes an assertScreenshot, and puts its last frame and its outcome into the evidence.
	Screenshot func(ctx context.Context, e *executor.Evidence) error
	// From is the index of the first step to run. Those before it are taken as done.
	From int
	// Barriers tells TestClient of the coming steps, so that one batch can wait through those by the screen.
	Barriers bool
}

type player struct {
	Options
	scenario *scenarios.Scenario
	// frame is the latest settled screen, and nil once the application has closed.
	frame *image.RGBA
	// acted is the last step that sent input, and checks are those that have held since.
	acted  *executor.Evidence
	checks []executor.Evidence
	// earlier is the input before acted, and actedAt is when acted began.
	earlier *executor.Evidence
	actedAt time.Time
	// dismissed holds the words of the pop-ups that were closed on the way.
	dismissed []string
	// ignored is the last command, if the screen never answered it.
	ignored *scenarios.Step
	// pressedDefault is set once a form's default button has been pressed.
	pressedDefault bool
}

// Routed returns a scenario's steps with their routes settled. A file of the bridge runs as it would there:
// every step goes to TestClient, keys included.
func Routed(scenario *scenarios.Scenario) []scenarios.Step {
	steps := slices.Clone(scenario.Steps)
	for i := range steps {
		if scenario.Oko == 0 {
			steps[i].Via = scenarios.ViaTestClient
		}
	}
	return steps
}

// Run runs a scenario up to its first failure. It returns nil if the scenario passed.
func Run(ctx context.Context, scenario *scenarios.Scenario, o Options) (err error) {
	p := &player{Options: o, scenario: scenario}
	defer func() { err = cmp.Or(err, p.foresee(ctx, nil)) }()
	if p.frame, err = p.Executor.Look(ctx); err != nil && !errors.Is(err, executor.ErrClosed) {
		return err
	}
	steps := Routed(scenario)
	for done := o.From; done < len(steps); {
		passed, err := p.next(ctx, steps[done:])
		done += passed
		failed, isFailure := errors.AsType[*stepError](err)
		switch {
		case isFailure:
			return p.examine(ctx, done, failed.evidence,
				verdict.Errorf(failed.status(), "ScenarioFailure", "step %d, %s: %s", done+1, steps[done], lang.Filtered(p.Vault.MaskReading, failed.error)))
		case errors.Is(err, executor.ErrClosed) && done < len(steps):
			return verdict.Errorf(verdict.Failed, "ApplicationExit", "the application closed before step %d, %s", done+1, steps[done])
		case errors.Is(err, executor.ErrClosed):
			return nil
		case err != nil:
			return err
		}
	}
	return p.unexpectedFault(ctx)
}

// stepError is the failure of a step.
type stepError struct {
	error
	evidence executor.Evidence
}

func (e *stepError) status() verdict.Status {
	if errors.As(e.error, new(*executor.RefusedError)) {
		return verdict.Broken
	}
	return verdict.Failed
}

// next runs the first step or batch, and returns how many steps have passed.
func (p *player) next(ctx context.Context, steps []scenarios.Step) (passed int, err error) {
	if steps[0].Action == scenarios.AssertReaction || steps[0].Action == scenarios.AssertReview || steps[0].Action == scenarios.AssertScreenshot {
		return p.judge(ctx, steps[0])
	}
	if err := p.foresee(ctx, steps); err != nil {
		return 0, err
	}
	if steps[0].Action != scenarios.AssertText {
		// A check of text comes first: it may be about the pop-up.
		if _, err := p.dismissPopUp(ctx, steps); err != nil {
			return 0, err
		}
	}
	if closesBlindly(steps[0]) {
		if err := p.faultInFront(ctx, lang.Deferf("the step would close")); err != nil {
			return 0, err
		}
	}
	p.Journal.Begin(steps[0], 0)
	evidence, err := p.Executor.Perform(ctx, p.untilBlind(steps), nil)
	for _, e := range evidence {
		if p.frame = e.After; e.Failure != nil {
			return passed, p.failed(ctx, e, steps[passed:])
		}
		p.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser})
		if passed++; e.Step.Action.IsCheck() {
			p.checks = append(p.checks, e)
		} else if !sentNothing(e) {
			p.earlier, p.acted, p.actedAt, p.checks = p.acted, &e, time.Now().Add(-e.Duration), nil
			p.pressedDefault = p.pressedDefault || e.Target != nil && e.Target.Default && !meaning.OnlyReads(e.Target.Caption)
		}
	}
	if err != nil || p.scenario.Oko == 0 || passed < len(steps) && steps[passed].Action == scenarios.AssertReaction {
		return passed, err
	}
	return passed, p.awaitReaction(ctx, evidence[len(evidence)-1], steps[passed:])
}

// foresee names the steps that are left, cut as next will cut them. With none, it lets a waiting manager go.
func (p *player) foresee(ctx context.Context, steps []scenarios.Step) error {
	if !p.Barriers {
		return nil
	}
	began := time.Now()
	err := p.Executor.Foresee(ctx, steps, p.untilBlind)
	if err == nil && len(steps) > 0 && time.Since(began) > p.Executor.Waits().Quiet {
		// The manager may take seconds, and the step must not close an error that has come meanwhile.
		p.frame, err = p.Executor.Look(ctx)
	}
	return err
}

func sentNothing(e executor.Evidence) bool {
	return e.Step.Action == scenarios.Wait || e.Step.Action == scenarios.Pause || e.Step.Optional && e.Route == scenarios.ViaScreen && e.Target == nil
}

// failed records a failure, unless a pop-up was in the step's way and it can safely be tried again.
func (p *player) failed(ctx context.Context, e executor.Evidence, steps []scenarios.Step) error {
	if repeatable(e) {
		if dismissed, err := p.dismissPopUp(ctx, steps); dismissed || err != nil {
			return err
		}
	}
	p.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser})
	return &stepError{e.Failure, e}
}

// repeatable reports whether a failed step did nothing, or does the same however often it is done. A check
// that found what must be absent has found it for good.
func repeatable(e executor.Evidence) bool {
	failed, ok := errors.AsType[*executor.FailedError](e.Failure)
	step := e.Step
	switch {
	case !ok, step.Exists != nil && !*step.Exists:
		return false
	case failed.Untouched, step.Action.IsCheck():
		return true
	}
	return (step.Replace == nil || *step.Replace) && slices.Contains([]scenarios.Action{
		scenarios.InputText, scenarios.InputTableCell, scenarios.SetCheckbox, scenarios.SelectReference, scenarios.SelectFromDropdown,
	}, step.Action)
}
