package bridge

import (
	"context"
	"slices"
	"time"

	"oko/scenarios"
	"oko/testclient"
)

const (
	// barrierTime is how much of the caller's work one barrier covers.
	barrierTime = 6 * time.Second
	// longestGap bounds the barriers in a row, since each that is not needed costs about two seconds.
	longestGap = time.Minute
	// mostSteps bounds what is added to a batch, since every progress record repeats all its results.
	mostSteps = 150
)

// Foresee implements testclient.Foreseeing. If a manager is waiting, it returns when that stands at a barrier,
// so that input can be sent; or with no legs, when it has left.
func (c *Client) Foresee(ctx context.Context, legs []testclient.Leg) error {
	ctx, leave := c.enter(ctx)
	defer leave()
	if c.foreseen = legs; c.tour == nil {
		return nil
	}
	if len(legs) > 0 && c.tour.pause(ctx) {
		return nil
	}
	return c.dismiss(ctx)
}

// arrive takes from the forecast what a call of Run has made out of date.
func (c *Client) arrive(steps []scenarios.Step) {
	alike := func(a, b scenarios.Step) bool { return a.Action == b.Action }
	if len(c.foreseen) > 0 && slices.EqualFunc(c.foreseen[0].Steps, steps, alike) {
		c.foreseen = c.foreseen[1:]
		return
	}
	// The caller has taken another way, up to its next work on the screen.
	for len(c.foreseen) > 0 && c.foreseen[0].After == 0 {
		c.foreseen = c.foreseen[1:]
	}
}

// layOut makes a batch of the calls that are wanted now and, behind barriers, of those that are foreseen.
func (c *Client) layOut(ctx context.Context, calls []call) (scenario, barriers, []leg) {
	var (
		batch, stops = quietScenario(), barriers{keys: map[string]int{}}
		imagined     = c.aliases.clone()
		legs         []leg
		kept         []string
	)
	add := func() {
		legs = append(legs, leg{len(batch.Steps), len(batch.Steps) + len(calls)})
		batch.Steps, kept = append(batch.Steps, wireOf(calls)...), append(kept, boundBy(calls)...)
		for _, call := range calls {
			if call.role == roleStep {
				imagined.note(call, outcome{Status: statusPassed})
			}
		}
	}
	add()
	for _, next := range c.foreseen {
		// An object that a step names by its identifier may not exist yet.
		if next.After > longestGap || c.Supports(next.Steps) != nil ||
			slices.ContainsFunc(next.Steps, func(s scenarios.Step) bool { return s.Reference != nil }) {
			break
		}
		if next.After > 0 {
			// The work on the screen may close a form, which only a rebind would show.
			kept = nil
		}
		// A step that cannot be prepared gives no calls, and is refused when its turn comes.
		prepared, _, _ := c.prepare(ctx, next.Steps)
		if calls = imagined.plan(prepared, 0, kept); len(calls) == 0 || len(batch.Steps)+len(calls) > mostSteps {
			break
		}
		for range 1 + (next.After+barrierTime-1)/barrierTime {
			stops.add(&batch)
		}
		add()
	}
	return batch, stops, legs
}

func (a aliases) clone() aliases {
	copies := aliases{}
	for alias, f := range a {
		copies[alias] = new(*f)
	}
	return copies
}

func wireOf(calls []call) []scenarios.Step {
	steps := make([]scenarios.Step, len(calls))
	for i, call := range calls {
		steps[i] = call.wire
	}
	return steps
}

// boundBy returns the aliases that the calls leave with their manager.
func boundBy(calls []call) []string {
	var bound []string
	for _, call := range calls {
		if call.alias != "" {
			bound = append(bound, call.alias)
		}
	}
	return bound
}
