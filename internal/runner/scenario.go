package runner

import (
	"context"
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// ui runs a UI scenario on a fresh start of the application.
func (r *run) ui(ctx context.Context, scenario *scenarios.Scenario) error {
	if err := r.keepScenario("scenario-"+r.result.ID+".ui.json", scenario); err != nil {
		return err
	}
	connect := bridge.Startup{
		DismissDialogs: scenario.DismissStartupDialogs, Buttons: scenario.StartupDialogButtons,
		Attempts: scenario.StartupDialogAttempts, Restart: scenario.RestartTestClientOnStartup,
	}
	switch {
	case scenario.StartupSettleSeconds != nil:
		connect.SettleSeconds = new(float64(*scenario.StartupSettleSeconds))
	case scenario.Oko > 0:
		// Our steps wait for their targets.
		connect.SettleSeconds = new(0.0)
	}
	return r.withApplication(ctx, connect, func(ctx context.Context) error { return r.steps(ctx, scenario) })
}

// routed returns the steps with their routes settled. A file of the bridge runs as it would there: every
// step goes to TestClient, keys included.
func routed(scenario *scenarios.Scenario) []scenarios.Step {
	steps := slices.Clone(scenario.Steps)
	for i := range steps {
		if scenario.Oko == 0 {
			steps[i].Via = scenarios.ViaTestClient
		}
	}
	return steps
}

// steps runs a scenario on the running application, up to its first failure.
func (r *run) steps(ctx context.Context, scenario *scenarios.Scenario) error {
	steps, performer := routed(scenario), r.executor(scenario.Oko > 0)
	if client := r.session.TestClient; client != nil {
		semantic := slices.DeleteFunc(slices.Clone(steps), func(s scenarios.Step) bool { return executor.RouteOf(s) != scenarios.ViaTestClient })
		if err := client.Supports(semantic); err != nil {
			return err
		}
	}
	if _, err := performer.Look(ctx); err != nil && !errors.Is(err, executor.ErrClosed) {
		return err
	}
	for done := 0; done < len(steps); {
		r.journal.Begin(steps[done], 0)
		evidence, err := performer.Perform(ctx, steps[done:], nil)
		for _, e := range evidence {
			r.journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser})
			if done++; e.Failure != nil {
				return r.stepFailure(done, e)
			}
		}
		if errors.Is(err, executor.ErrClosed) {
			return verdict.Errorf(verdict.Failed, "ApplicationExit", "the application closed before step %d, %s", done+1, steps[done])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) stepFailure(number int, e executor.Evidence) error {
	status := verdict.Failed
	if errors.As(e.Failure, new(*executor.RefusedError)) {
		status = verdict.Broken
	}
	return verdict.Errorf(status, "ScenarioFailure", "step %d, %s: %s", number, e.Step, r.Vault.MaskReading(e.Failure.Error()))
}
