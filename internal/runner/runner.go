// Package runner takes a task or a scenario from its start to its verdict and its files.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"time"

	"oko/desktop"
	"oko/executor"
	"oko/internal/config"
	"oko/internal/journal"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/perception"
	"oko/testclient"
	"oko/testclient/bridge"
)

// Setup is what every run needs.
type Setup struct {
	Config config.Config
	Target target.Target
	Vault  *secret.Vault
	// Out is the run's folder. Empty makes a new one under Config.Runs.
	Out string
	// Listener, if not nil, hears the run's events.
	Listener journal.Listener
}

// UsageError means that the request was wrong and nothing was started.
type UsageError struct{ Cause error }

func (e UsageError) Error() string { return e.Cause.Error() }

func (e UsageError) Unwrap() error { return e.Cause }

func (s Setup) claim(runID string) (*report.Folder, error) {
	dir := s.Out
	if dir == "" {
		dir = filepath.Join(s.Config.Runs, time.Now().Format("20060102-150405-")+runID[:4])
	}
	folder, err := report.Claim(dir)
	if err != nil {
		return nil, UsageError{err}
	}
	return folder, nil
}

// checkTarget finds what would keep the application from starting, while nothing has been touched.
func (s Setup) checkTarget() error {
	_, err := s.Config.Environment(s.Vault)
	return errors.Join(err, s.Target.Check())
}

// run is one task or scenario under way.
type run struct {
	Setup
	folder  *report.Folder
	journal *journal.Journal
	result  report.Run

	// These are set while the application runs.
	reader  *perception.Reader
	session *target.Session
}

// execute runs a body under the time limit, and writes the folder whatever comes of it. An error beside a
// summary is about storing the results.
func (s Setup) execute(ctx context.Context, folder *report.Folder, result report.Run, body func(context.Context, *run) error) (report.Summary, error) {
	progress, err := folder.Begin(result.ID)
	if err != nil {
		return report.Summary{}, UsageError{err}
	}
	listeners := []journal.Listener{progress}
	if s.Listener != nil {
		listeners = append(listeners, s.Listener)
	}
	r := &run{Setup: s, folder: folder, result: result}
	r.result.Name, r.result.Target = s.Vault.Mask(result.Name), s.Vault.Mask(s.Target.String())
	r.result.Stages = map[string]json.RawMessage{}
	r.journal = journal.Start(journal.Options{RunID: result.ID, Vault: s.Vault, SaveFrame: folder.SaveFrame, Listeners: listeners})
	r.journal.Doingf(journal.Starting, "%s", result.Name)

	limit := s.Config.Limits.Time.Duration
	limited, cancel := context.WithTimeoutCause(ctx, limit,
		verdict.Errorf(verdict.Failed, "Timeout", "the time limit of %s has run out; --timeout allows more", limit))
	defer cancel()
	err = verdict.Cause(limited, body(limited, r))
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		err = context.Canceled
	}

	message := "every check held"
	if r.result.Reason = verdict.Of(err); r.result.Reason != nil {
		r.result.Reason.Message = s.Vault.Mask(r.result.Reason.Message)
		message = r.result.Reason.Message
	}
	r.result.Record = r.journal.Finish(journal.Stage(r.result.Status()), message)
	return folder.Finish(r.result)
}

// withApplication starts the target, does the work and ends the target.
func (r *run) withApplication(ctx context.Context, connect bridge.Startup, work func(context.Context) error) (err error) {
	r.reader = perception.NewReader(perception.ReaderOptions{Command: r.Config.Tesseract})
	defer func() { err = afterCleanup(err, r.reader.Close()) }()
	if err := r.reader.Check(ctx); err != nil {
		return err
	}
	env, err := r.Config.Environment(r.Vault)
	if err != nil {
		return err
	}
	r.session, err = target.Start(ctx, r.Target, target.Options{
		RunID: r.result.ID, Env: env, Startup: r.Config.Waits.Startup.Duration, Scenario: r.result.Scenario, Connect: connect,
		Desktop: desktop.Options{Mode: r.Config.Desktop, Size: image.Point(r.Config.Screen), KeyPause: r.Config.Waits.KeyPause.Duration},
		Folder:  r.folder, Journal: r.journal, Vault: r.Vault, Reader: r.reader,
	})
	if err == nil {
		watched, stop := r.session.Watch(ctx)
		err = r.session.Explain(ctx, verdict.Cause(watched, work(watched)))
		stop()
	}
	if err != nil || r.session.AlwaysCapture {
		r.result.LastScreen = r.session.Screen()
	}
	closeErr := r.session.Close(ctx)
	r.result.Processes = r.session.Processes
	if r.session.TestClient != nil {
		r.result.Batches = r.session.TestClient.Batches()
	}
	return afterCleanup(err, closeErr)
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

// executor returns an executor for the running application. A careful one proves references and re-judges
// checks; the other runs steps as the bridge would.
func (r *run) executor(careful bool, guard executor.Guard) *executor.Executor {
	var client testclient.Client
	switch {
	case r.session.TestClient == nil:
	case careful:
		client = r.session.Forms
	default:
		client = r.session.TestClient
	}
	waits := r.Config.Waits
	return executor.New(executor.Options{
		Desktop: r.session.Desktop, Reader: r.reader, Guard: guard, TestClient: client, Fill: r.Vault.Fill, Closed: r.session.Closed(),
		Waits: executor.Waits{Quiet: waits.Quiet.Duration, Reaction: waits.Reaction.Duration, Busy: waits.Busy.Duration},
	})
}
