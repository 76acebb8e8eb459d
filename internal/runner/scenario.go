package runner

import (
	"context"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/replay"
	"oko/internal/review"
	"oko/internal/uia"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// ui runs a UI scenario on a fresh start of the application.
func (w *Work) ui(ctx context.Context, scenario *scenarios.Scenario) error {
	scenario = w.onTrial(scenario)
	if err := w.keepScenario("scenario-"+w.result.ID+".ui.json", scenario); err != nil {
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
	return w.withStartup(ctx, connect, func(ctx context.Context) error {
		bySight := uia.Options{
			Executor: w.Executor(w.restraint()), Reader: w.Reader, Windows: w.Session.Desktop.Windows, Journal: w.Journal, Vault: w.Vault,
		}
		if err := uia.Run(ctx, scenario.UIABeforeSteps, bySight); err != nil {
			return err
		}
		if err := w.play(ctx, scenario); err != nil {
			return err
		}
		return uia.Run(ctx, scenario.UIASteps, bySight)
	})
}

// Steps runs a scenario on the running application. It is the user's own instruction, so no guard stands over it,
// unless there is a Restraint.
func (w *Work) Steps(ctx context.Context, scenario *scenarios.Scenario) error {
	return w.stepsFrom(ctx, scenario, 0)
}

func (w *Work) stepsFrom(ctx context.Context, scenario *scenarios.Scenario, from int) error {
	if client := w.Session.TestClient; client != nil {
		semantic := slices.DeleteFunc(replay.Routed(scenario), func(s scenarios.Step) bool { return executor.RouteOf(s) != scenarios.ViaTestClient })
		if err := client.Supports(semantic); err != nil {
			return err
		}
	}
	return replay.Run(ctx, scenario, replay.Options{
		Executor: w.executor(scenario.Oko > 0, w.restraint()), Reader: w.Reader, Journal: w.Journal, Vault: w.Vault,
		Review: w.Review, Screenshot: w.assertScreenshot, From: from, Barriers: w.Config.Barriers == nil || *w.Config.Barriers,
	})
}

// Review serves a scenario's assertReview.
func (w *Work) Review(ctx context.Context, frame *image.RGBA, kind string) (string, image.Rectangle, error) {
	found, err := review.Check(ctx, frame, w.Reader, w.Config.Lang)
	for _, f := range found {
		if string(f.Kind) == kind {
			return f.Message, f.Box, err
		}
	}
	return "", image.Rectangle{}, err
}
