package agent

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Guided is the loop without its model: the caller decides the steps, and they are performed, observed and
// weighed as a model's are. It needs no Options.Model.
type Guided struct{ a *agent }

// Outcome is what came of some steps.
type Outcome struct {
	// Held says that every step ran and none failed.
	Held bool
	// Observation is what a model would be told, with secrets masked.
	Observation string
}

// ErrUnseen means that something came up after the caller's last look, so there is no verdict yet.
var ErrUnseen = lang.Errorf("the screen has changed since you last saw it; look again")

// Guide takes the first look at an application. Options.Record must be set.
func Guide(ctx context.Context, o Options) (*Guided, error) {
	g := &Guided{&agent{Options: o}}
	frame, err := g.Look(ctx)
	g.a.proof.start(frame)
	return g, err
}

// Look returns the settled screen, against which the next step's target is verified.
func (g *Guided) Look(ctx context.Context) (*image.RGBA, error) {
	frame, err := g.a.Executor.Look(ctx)
	if err == nil {
		g.a.frame = frame
	}
	return frame, g.closing(err)
}

// closing tells an application that the last input closed from one that went by itself.
func (g *Guided) closing(err error) error {
	a := g.a
	switch {
	case a.closed || !errors.Is(err, executor.ErrClosed):
	case a.ClosedAt().Sub(a.lastInput) > a.Executor.Waits().Reaction:
		return verdict.Errorf(verdict.Failed, "ApplicationExit", "the application closed by itself")
	default:
		a.closed = true
		a.proof.closedByLastInput()
	}
	return err
}

// Act performs steps up to the first that does not hold. Once the application has closed, the error is
// executor.ErrClosed; any other ends the run.
func (g *Guided) Act(ctx context.Context, steps []scenarios.Step) (Outcome, error) {
	a, t := g.a, &turn{seen: g.a.frame}
	if a.closed {
		return Outcome{}, executor.ErrClosed
	}
	t.Steps = slices.Clone(steps)
	held, err := true, error(nil)
	for held && err == nil && len(t.Steps) > 0 {
		held, err = a.next(ctx, t)
	}
	switch err = g.closing(err); {
	case errors.Is(err, executor.ErrClosed):
		held, err = held && len(t.Steps) == 0, nil
		a.proof.skipped(t.Steps)
		t.notef("The application has closed normally.")
	case err == nil:
		_, err = a.observe(ctx, t, slices.ContainsFunc(steps, sendsInput))
	}
	if len(t.Steps) > 0 {
		t.notef("Steps left unexecuted: %d.", len(t.Steps))
	}
	// The caller has each step's record, which these facts would repeat.
	observation := a.Vault.Mask(strings.Join(slices.DeleteFunc(t.facts, func(fact string) bool {
		return slices.ContainsFunc(steps, func(s scenarios.Step) bool { return strings.Contains(fact, s.String()) })
	}), " "))
	if t.recorded {
		a.Journal.Observe(observation)
	}
	return Outcome{Held: held, Observation: observation}, err
}

// Proof says in a sentence whether the checks so far would make a pass.
func (g *Guided) Proof() string {
	return g.a.Vault.MaskReading(strings.TrimPrefix(g.a.proof.status(), "Proof: "))
}

// Verdict is nil if the run would pass were it to end now. The error may be ErrUnseen.
func (g *Guided) Verdict(ctx context.Context) error {
	if !g.a.closed {
		now, err := g.a.Executor.Look(ctx)
		switch err = g.closing(err); {
		case errors.Is(err, executor.ErrClosed):
		case err != nil:
			return err
		case executor.Covered(g.a.frame, now):
			return ErrUnseen
		}
	}
	err := g.a.judge(ctx)
	switch reason := verdict.Of(err); {
	case reason == nil || reason.Type != "CheckFailed" && reason.Status != verdict.Unverified:
		return err
	case reason.Status == verdict.Unverified:
		return verdict.Errorf(reason.Status, reason.Type, "no check that passed after the last edit shows anything that was not so at the start")
	default:
		return verdict.Errorf(reason.Status, reason.Type, "a check was left failing: %s", lang.Filtered(g.a.Vault.MaskReading, listed(g.a.proof.failing)))
	}
}
