package replay

import (
	"cmp"
	"context"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/scenarios"
)

// judge makes a check that needs more than the executor has: the step before it, or a review.
func (p *player) judge(ctx context.Context, step scenarios.Step) (passed int, err error) {
	p.Journal.Begin(step, 0)
	began := time.Now()
	e := executor.Evidence{Step: step, Route: scenarios.ViaScreen, Before: p.frame}
	var complaint string
	switch {
	case p.frame == nil:
		return 0, executor.ErrClosed
	case step.Action == scenarios.AssertReaction && p.acted == nil:
		e.Failure = executor.Refusef("no step before it sent any input")
	case step.Action == scenarios.AssertReaction:
		err = p.reaction(ctx, &e, time.Duration(step.Timeout*float64(time.Second)))
	case step.Action == scenarios.AssertScreenshot && p.Screenshot != nil:
		err = p.Screenshot(ctx, &e)
		p.frame = cmp.Or(e.After, p.frame)
	case p.Review == nil || step.Action != scenarios.AssertReview:
		e.Failure = executor.Refusef("no review is made in this kind of run")
	default:
		if p.frame, err = p.Executor.Look(ctx); err == nil {
			complaint, e.Box, err = p.Review(ctx, p.frame, step.Finding)
		}
	}
	if err != nil {
		return 0, err
	}
	if e.After, e.Duration = p.frame, time.Since(began); complaint != "" {
		e.Failure = &executor.FailedError{Reason: complaint}
	}
	p.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser})
	if e.Failure != nil {
		return 0, &stepError{e.Failure, e}
	}
	return 1, nil
}

// reaction fails the evidence unless the screen answered the last input in time.
func (p *player) reaction(ctx context.Context, e *executor.Evidence, limit time.Duration) error {
	before := p.acted.Before
	if target := p.acted.Target; target != nil && target.Popup && p.earlier != nil {
		// A menu closes whether its command works or not.
		before = p.earlier.Before
	}
	wait := cmp.Or(limit, p.Executor.Waits().Reaction)
	for {
		took := time.Since(p.actedAt)
		reacted, err := p.differs(ctx, before, p.frame)
		switch {
		case err != nil:
			return err
		case reacted && limit > 0 && took > limit:
			e.Failure = executor.Failf("the screen changed only after %.1f s", took.Seconds())
			return nil
		case reacted:
			return nil
		case took > wait:
			p.ignored = &p.acted.Step
			e.Failure = executor.Failf("nothing changed on the screen in %s", wait)
			return nil
		}
		if p.frame, _, err = p.Executor.Await(ctx, p.frame, wait-time.Since(p.actedAt), nil); err != nil {
			return err
		}
	}
}
