package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/internal/secret"
	"oko/scenarios"
	"oko/testclient"
)

// fallBack hands a step whose target the screen does not show to TestClient.
func (e *Executor) fallBack(ctx context.Context, steps []scenarios.Step, frame *image.RGBA, missed error) ([]Evidence, error) {
	rerouted := slices.Clone(steps)
	rerouted[0].Via = scenarios.ViaTestClient
	evidence, err := e.batch(ctx, rerouted, frame)
	if len(evidence) > 0 {
		first := &evidence[0]
		first.Step = steps[0]
		first.SetNote(lang.Filtered(strings.TrimSpace, lang.Deferf("not by the screen: %v. %s", missed, first.Remark())))
		if failed, ok := errors.AsType[*FailedError](first.Failure); ok {
			first.Failure = failed.because(lang.Deferf("%v; through TestClient: %s", missed, failed.message()))
		}
	}
	return evidence, err
}

// nextBatch returns the leading semantic steps, ready to send. A failure is that of the first step.
func (e *Executor) nextBatch(ctx context.Context, steps []scenarios.Step, frame *image.RGBA) (batch []scenarios.Step, err error) {
	for _, step := range steps {
		if !e.joins(batch, step) {
			break
		}
		if step, err = secret.FillIn(step, e.o.Fill); err == nil {
			err = testclient.Refusal(e.o.TestClient, step)
		}
		if err != nil {
			err = Refusef("%v", err)
		} else {
			err = e.admit(ctx, step, frame)
		}
		if err != nil && len(batch) == 0 {
			return nil, err
		}
		if err != nil {
			break
		}
		batch = append(batch, step)
	}
	return batch, nil //nolint:nilerr // a later step is refused when its turn comes
}

// joins reports whether a step can go to TestClient along with those before it.
func (e *Executor) joins(batch []scenarios.Step, step scenarios.Step) bool {
	switch {
	case RouteOf(step) != scenarios.ViaTestClient || Refusal(step, true) != nil:
		return false
	case !leavesScreen(step) && slices.ContainsFunc(batch, needsWitness):
		// The screen after the batch must still show what was checked.
		return false
	}
	// The guard judges a press by the screen that it meets, which the steps before it may change.
	return e.o.Guard == nil || len(batch) == 0 || !mayPress(step)
}

func mayPress(step scenarios.Step) bool {
	return step.Key != "" || step.Value != nil && strings.ContainsAny(*step.Value, "\r\n") ||
		!step.Action.IsCheck() && cmp.Or(step.Button, step.Element, step.DialogButton) != nil
}

// batch sends the leading semantic steps to TestClient together: each batch costs a start of 1C.
func (e *Executor) batch(ctx context.Context, steps []scenarios.Step, before *image.RGBA) ([]Evidence, error) {
	batch, err := e.nextBatch(ctx, steps, before)
	if err != nil {
		refused := Evidence{Step: steps[0], Route: scenarios.ViaTestClient, Before: before, After: before}
		if err := refused.take(err); err != nil {
			return nil, err
		}
		return []Evidence{refused}, nil
	}

	results, err := e.o.TestClient.Run(ctx, batch)
	after, shown := before, false
	if err == nil {
		// Even a check moves the focus and the current row.
		var frame *image.RGBA
		if frame, err = e.Look(ctx); err == nil {
			after, shown = frame, true
		} else if errors.Is(err, ErrClosed) {
			err = nil
		}
	}
	var evidence []Evidence
	for i, result := range results[:min(len(results), len(batch))] {
		found := Evidence{
			Step: steps[i], Route: scenarios.ViaTestClient, Before: before, After: after,
			Actual: result.Actual, Diagnostics: result.Diagnostics,
			Duration: time.Duration(result.DurationMs) * time.Millisecond,
		}
		found.SetNote(result.Remark())
		if !result.Passed {
			found.Failure = (&FailedError{Lacks: result.Lacks}).because(result.Reason())
		}
		if shown && needsWitness(batch[i]) {
			if err := e.witness(ctx, &found, batch[i]); err != nil {
				return evidence, err
			}
		}
		if evidence = append(evidence, found); found.Failure != nil {
			return evidence, err
		}
	}
	if err == nil && len(results) != len(batch) {
		err = lang.Errorf("TestClient gave %d results for %d steps", len(results), len(batch))
	}
	return evidence, err
}
