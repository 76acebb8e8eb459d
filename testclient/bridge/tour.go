package bridge

import (
	"context"
	"errors"
	"reflect"

	"oko/internal/lang"
	"oko/scenarios"
)

// leg is the part of a batch that serves one call of Run.
type leg struct{ from, to int }

// tour is a batch of one or more legs. Between them its manager waits at barriers. A leg runs only when the
// caller asks for exactly its steps, so every decision is made as it would be with a batch for each.
type tour struct {
	*watch
	// legs have not been asked for yet.
	legs []leg
	// kept are the aliases that the manager has, and that no input can have made stale.
	kept []string
	// attend ends the holding of barriers in the background, and returns the error that ended it earlier.
	attend func() error
}

// runLeg runs the steps from the given one on: by the manager that waits with them, or else by a new one.
// It tells begun of each call that is seen to start.
func (c *Client) runLeg(ctx context.Context, steps []scenarios.Step, from int, begun func(call)) ([]call, []outcome, error) {
	c.arrive(steps[from:])
	if t := c.tour; t != nil {
		calls, next := c.aliases.plan(steps, from, t.kept), t.legs[0]
		if reflect.DeepEqual(wireOf(calls), t.batch.Steps[next.from:next.to]) {
			if outcomes, err := t.run(ctx, calls, begun); !errors.Is(err, errNotRun) {
				return calls, outcomes, err
			}
		}
	}
	calls := c.aliases.plan(steps, from, nil)
	batch, stops, legs := c.layOut(ctx, calls)
	w, err := c.launch(ctx, batch)
	if err != nil {
		return calls, nil, err
	}
	w.barriers = stops
	outcomes, err := (&tour{watch: w, legs: legs, attend: func() error { return nil }}).run(ctx, calls, begun)
	return calls, outcomes, err
}

// errNotRun means that a batch has ended, and is known not to have begun the leg that was asked for.
var errNotRun = lang.Errorf("the batch ended at a barrier")

// run lets the manager through the next leg, and keeps it if another follows.
func (t *tour) run(ctx context.Context, calls []call, begun func(call)) ([]outcome, error) {
	err := t.attend()
	t.client.tour = nil
	t.from, t.to, t.legs = t.legs[0].from, t.legs[0].to, t.legs[1:]
	t.begun = func(index int) {
		if t.from <= index && index < t.to {
			begun(calls[index-t.from])
		}
	}
	if err == nil {
		err = t.follow(ctx, t.stands)
	}
	t.begun = func(int) {}
	if err == nil && !t.last.finished() {
		t.kept = append(t.kept, boundBy(calls)...)
		outcomes := t.passed[t.from:t.to]
		t.wait(ctx)
		return outcomes, nil
	}
	return t.share(t.finish(ctx, err))
}

func (t *tour) stands() bool { return t.held != nil }

// share returns what the end of the batch means for the leg that was last asked for.
func (t *tour) share(all []outcome, err error) ([]outcome, error) {
	own := all[min(t.from, len(all)):min(t.to, len(all))]
	switch {
	case errors.Is(err, ErrBadResult):
	case t.opened < t.from, err == nil && len(own) == 0:
		return nil, errNotRun
	case len(t.legs) > 0 && len(own) == t.to-t.from && own[len(own)-1].passed():
		// What went wrong came after the leg, and the next batch meets it if it lasts.
		return own, nil
	}
	if stall, ok := errors.AsType[*StallError](err); ok {
		stall.Index = min(max(stall.Index, t.from), t.to-1) - t.from
	}
	return own, err
}

// wait holds the manager at its barriers while the caller is away.
func (t *tour) wait(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() { done <- t.follow(ctx, never) }()
	t.client.tour = t
	t.attend = func() error {
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	}
}

// pause returns true once the manager stands at a barrier, with time for some input.
func (t *tour) pause(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, t.client.options.ExitTimeout)
	defer cancel()
	err := t.attend()
	if t.kept, t.hurry = nil, true; err == nil {
		err = t.follow(limited, t.stands)
	}
	if t.hurry = false; err != nil || t.last.finished() {
		t.attend = func() error { return err }
		return false
	}
	t.wait(ctx)
	return true
}

// dismiss ends the batch that is waiting, if there is one. Its manager is refused and leaves by itself, since
// one that is killed may keep its session.
func (c *Client) dismiss(ctx context.Context) error {
	t := c.tour
	if t == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.ExitTimeout)
	defer cancel()
	err := t.attend()
	if c.tour, t.refusing = nil, true; err == nil {
		err = t.follow(ctx, never)
	}
	if _, err = t.finish(ctx, err); errors.Is(err, ErrBadResult) {
		return err
	}
	// No step was under way, so nothing is lost with the manager.
	return nil
}
