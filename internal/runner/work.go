package runner

import (
	"context"
	"fmt"
	"image"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/report"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/perception"
	"oko/testclient"
	"oko/testclient/bridge"
)

// Work is one run under way.
type Work struct {
	Setup
	Folder  *report.Folder
	Journal *journal.Journal
	// Reader and Session are set while the application runs.
	Reader  *perception.Reader
	Session *target.Session

	result report.Run
	mending
}

// WithApplication starts the target, does the work and ends the target. It may be called again, for a fresh start.
func (w *Work) WithApplication(ctx context.Context, work func(context.Context) error) error {
	// The first frame is settled anyway, so the bridge's own pause would be wasted.
	return w.withStartup(ctx, bridge.Startup{SettleSeconds: new(0.0)}, work)
}

func (w *Work) withStartup(ctx context.Context, connect bridge.Startup, work func(context.Context) error) (err error) {
	w.Reader = perception.NewReader(perception.ReaderOptions{Command: w.Config.Tesseract})
	defer func() { err = afterCleanup(err, w.Reader.Close()) }()
	if err := w.Reader.Check(ctx); err != nil {
		return err
	}
	env, err := w.Config.Environment(w.Vault)
	if err != nil {
		return err
	}
	w.Session, err = target.Start(ctx, w.Target, target.Options{
		RunID: w.result.ID, Env: env, Startup: w.Config.Waits.Startup.Duration, Scenario: w.result.Scenario, Connect: connect,
		Desktop: desktop.Options{Mode: w.Config.Desktop, Size: image.Point(w.Config.Screen), KeyPause: w.Config.Waits.KeyPause.Duration},
		Folder:  w.Folder, Journal: w.Journal, Vault: w.Vault, Reader: w.Reader,
	})
	if err == nil {
		watched, stop := w.Session.Watch(ctx)
		w.show(w.Session.Desktop)
		err = w.Session.Explain(ctx, verdict.Cause(watched, work(watched)))
		w.show(nil)
		stop()
	}
	if err != nil || w.Session.AlwaysCapture {
		w.result.LastScreen = w.Session.Screen()
	}
	closeErr := w.Session.Close(ctx)
	w.result.Processes = w.Session.Processes
	if w.Session.TestClient != nil {
		w.result.Batches += w.Session.TestClient.Batches()
	}
	return afterCleanup(err, closeErr)
}

func (w *Work) show(d *desktop.Desktop) {
	if w.Watch != nil {
		w.Watch(d)
	}
}

// afterCleanup keeps the work's verdict and adds to it; but a pass that leaves something behind is no pass.
func afterCleanup(err, cleanup error) error {
	switch {
	case cleanup == nil:
		return err
	case err == nil:
		return verdict.Errorf(verdict.Broken, "CleanupFailure", "the clean-up failed: %v", cleanup)
	}
	return fmt.Errorf("%w; the clean-up failed too: %s", err, cleanup.Error())
}

// Executor returns an executor for the running application. The guard may be nil.
func (w *Work) Executor(guard executor.Guard) *executor.Executor { return w.executor(true, guard) }

// executor is Executor with a choice. A careful one proves references and re-judges
// checks; the other runs steps as the bridge would.
func (w *Work) executor(careful bool, guard executor.Guard) *executor.Executor {
	var client testclient.Client
	switch {
	case w.Session.TestClient == nil:
	case careful:
		client = w.Session.Forms
	default:
		client = w.Session.TestClient
	}
	waits := w.Config.Waits
	return executor.New(executor.Options{
		Desktop: w.Session.Desktop, Reader: w.Reader, Guard: guard, TestClient: client, Fill: w.Vault.Fill, Closed: w.Session.Closed(),
		Waits: executor.Waits{Quiet: waits.Quiet.Duration, Reaction: waits.Reaction.Duration, Busy: waits.Busy.Duration},
	})
}
