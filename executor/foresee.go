package executor

import (
	"context"
	"time"

	"oko/internal/secret"
	"oko/scenarios"
	"oko/testclient"
)

const (
	// horizon is how many steps are looked ahead, so that the cost of a step does not grow with its scenario.
	horizon = 60
	// screenTime is allowed for a step by the screen, and for the look at the screen around a batch.
	screenTime = 3 * time.Second
)

// Foresee tells TestClient which steps are left, so that one batch can serve them and wait at barriers while
// the others go by the screen. It performs and admits nothing. Cut returns those of some steps that Perform
// will be given. Once called, it is called before each Perform, and last with no steps.
func (e *Executor) Foresee(ctx context.Context, steps []scenarios.Step, cut func([]scenarios.Step) []scenarios.Step) error {
	client, foresees := e.o.TestClient.(testclient.Foreseeing)
	if !foresees {
		return nil
	}
	var (
		legs  []testclient.Leg
		after time.Duration
	)
	for taken := 0; taken < min(len(steps), horizon); {
		var batch []scenarios.Step
		if first := steps[taken]; !e.joins(nil, first) {
			// A recorded timeout is twice the wait that was seen.
			after += screenTime + seconds(min(first.Seconds+first.Timeout/2, time.Hour.Seconds()))
			taken++
			continue
		}
		for _, step := range cut(steps[taken:]) {
			if !e.joins(batch, step) {
				break
			}
			batch = append(batch, step)
		}
		filled, err := secret.FillIn(batch, e.o.Fill)
		if err != nil {
			// The step is refused when its turn comes.
			break
		}
		legs = append(legs, testclient.Leg{Steps: filled, After: after})
		taken, after = taken+len(batch), screenTime
	}
	return client.Foresee(ctx, legs)
}
