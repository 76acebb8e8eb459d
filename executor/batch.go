package executor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"oko/internal/secret"
	"oko/scenarios"
)

// batch sends the leading semantic steps to TestClient together: each batch costs a start of 1C.
func (e *Executor) batch(ctx context.Context, steps []scenarios.Step, before *image.RGBA) ([]Evidence, error) {
	var filled []scenarios.Step
	for _, step := range steps {
		if RouteOf(step) != scenarios.ViaTestClient || Refusal(step, true) != nil {
			break
		}
		ready, err := secret.FillIn(step, e.o.Fill)
		if err != nil && len(filled) == 0 {
			return []Evidence{{Step: step, Route: scenarios.ViaTestClient, Before: before, After: before, Failure: &RefusedError{err.Error()}}}, nil //nolint:nilerr // a refusal is evidence
		}
		if err != nil {
			break
		}
		filled = append(filled, ready)
	}

	results, err := e.o.TestClient.Run(ctx, filled)
	after := before
	if err == nil {
		// Even a check moves the focus and the current row.
		var frame *image.RGBA
		if frame, err = e.Look(ctx); err == nil {
			after = frame
		} else if errors.Is(err, ErrClosed) {
			err = nil
		}
	}
	var evidence []Evidence
	for i, result := range results[:min(len(results), len(filled))] {
		evidence = append(evidence, Evidence{
			Step: steps[i], Route: scenarios.ViaTestClient, Before: before, After: after,
			Actual: result.Actual, Diagnostics: result.Diagnostics, Note: result.Note,
			Duration: time.Duration(result.DurationMs) * time.Millisecond,
		})
		if !result.Passed {
			evidence[i].Failure = &FailedError{result.Error}
			return evidence, err
		}
	}
	if err == nil && len(results) != len(filled) {
		err = fmt.Errorf("TestClient gave %d results for %d steps", len(results), len(filled))
	}
	return evidence, err
}
