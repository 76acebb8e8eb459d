package doctor

import (
	"context"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

const (
	mostManagers = 5
	// managersBudget is the time after which no third or later manager is started.
	managersBudget = 20 * time.Second
)

// stepError is TestClient's own answer that a step failed.
type stepError string

func (e stepError) Error() string { return string(e) }

// batch runs one step, with a manager of its own.
func (p *prober) batch(ctx context.Context, step scenarios.Step) error {
	results, err := p.client.Run(ctx, []scenarios.Step{step})
	switch {
	case err != nil:
		return err
	case len(results) != 1:
		return lang.Errorf("TestClient gave no answer")
	case !results[0].Passed:
		return stepError(results[0].Error)
	}
	return nil
}

func (p *prober) attachManagers(ctx context.Context) (string, error) {
	if p.client == nil {
		return "", untried(lang.Text("this base has no bridge"))
	}
	for began := time.Now(); len(p.batches) < 2 || len(p.batches) < mostManagers && time.Since(began) < managersBudget; {
		started := time.Now()
		if err := p.batch(ctx, scenarios.Step{Action: scenarios.AssertConnected}); err != nil {
			return "", lang.Errorf("manager %d of the row: %w", len(p.batches)+1, err)
		}
		p.batches = append(p.batches, time.Since(started))
	}
	return lang.Sprintf("%d attached to the same client in turn, and each got its answer", len(p.batches)), nil
}

func (p *prober) timeManagers(context.Context) (string, error) {
	sorted := slices.Sorted(slices.Values(p.batches))
	return lang.Sprintf("%.2f s to start, answer and exit (median; at most %.2f s), which each TestClient batch costs",
		sorted[len(sorted)/2].Seconds(), sorted[len(sorted)-1].Seconds()), nil
}
