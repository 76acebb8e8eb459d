// Package runner takes a task or a scenario from its start to its verdict and its files.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"oko/desktop"
	"oko/internal/config"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/internal/verdict"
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
	// Interrupt, if not nil, cancels the run's context. The stop key of the current desktop calls it.
	Interrupt func()
	// Watch, if not nil, is given the desktop when the application is up, and nil before it is closed.
	Watch func(*desktop.Desktop)
	// Touched, if not nil, returns when a person last sent input to that desktop, or zero. Such a run cannot pass.
	Touched func() time.Time
	// Suite says which scenarios Run takes, and how. Its zero value runs them all, one after another.
	Suite Suite
	// Healing, if not nil, lets a model repair scenarios whose targets have changed.
	Healing *Healing
	// Restraint, if not nil, puts scenarios under the write guard too: they do not come from the user.
	Restraint *Restraint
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

// Start runs a body as a run of its own: in a folder, under the time limit, with its files written whatever
// comes of it. A UsageError means that nothing was started; any other error comes with the summary.
func (s Setup) Start(ctx context.Context, name string, body func(context.Context, *Work) error) (report.Summary, error) {
	if err := s.checkTarget(); err != nil {
		return report.Summary{}, UsageError{err}
	}
	runID := bridge.NewJobID()
	folder, err := s.claim(runID)
	if err != nil {
		return report.Summary{}, err
	}
	return s.execute(ctx, folder, report.Run{ID: runID, Name: name}, body)
}

// execute runs a body under the time limit, and writes the folder whatever comes of it. An error beside a
// summary is about storing the results.
func (s Setup) execute(ctx context.Context, folder *report.Folder, result report.Run, body func(context.Context, *Work) error) (report.Summary, error) {
	progress, err := folder.Begin(result.ID)
	if err != nil {
		return report.Summary{}, UsageError{err}
	}
	// A pass stands only once its files are stored, so progress.json hears of the end after that.
	var end journal.Event
	listeners := []journal.Listener{func(e journal.Event) {
		if end = e; !e.Final {
			progress(e)
		}
	}}
	if s.Listener != nil {
		listeners = append(listeners, s.Listener)
	}
	w := &Work{Setup: s, Folder: folder, result: result}
	w.result.Name, w.result.Target = s.Vault.Mask(result.Name), s.Vault.Mask(s.Target.String())
	w.result.TargetTitle = s.targetTitle()
	w.result.Lang = s.Config.Lang
	w.result.Stages = map[string]json.RawMessage{}
	w.Journal = journal.Start(journal.Options{RunID: result.ID, Vault: s.Vault, NameFrame: folder.NameFrame, Listeners: listeners})
	w.Journal.Doingf(journal.Starting, "%s", result.Name)

	limit := s.Config.Limits.Time.Duration
	limited, cancel := context.WithTimeoutCause(ctx, limit,
		verdict.Errorf(verdict.Failed, "Timeout", "the time limit of %s has run out; --timeout allows more", limit))
	defer cancel()
	err = w.unaided(verdict.Cause(limited, w.survive(limited, body)))
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		err = context.Canceled
	}

	message := lang.Text("every check held")
	if w.result.Reason = verdict.Of(err); w.result.Reason != nil {
		w.result.Reason.Message = s.Vault.Mask(w.result.Reason.Message)
		message = w.result.Reason.Message
	}
	w.result.Record = w.Journal.Finish(journal.Stage(w.result.Status()), message)
	// Nothing can be blamed on the application once a person has had a hand in it.
	if !w.touched() {
		w.diagnose(err)
	}
	summary, err := folder.Finish(w.result)
	if summary.Error != nil {
		end.Stage, end.Message = journal.Stage(summary.Status), summary.Error.Message
	}
	progress(end)
	return summary, err
}

// survive turns a panic into the lack of a verdict, so that the other scenarios go on and the files are written.
func (w *Work) survive(ctx context.Context, body func(context.Context, *Work) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			const trace = "panic.log"
			_ = w.Folder.Write(trace, []byte(w.Vault.Mask(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))) // the message has the cause
			err = verdict.Errorf(verdict.Broken, "WorkerFailure", "Oko itself failed: %v; see %s", cause, trace)
		}
	}()
	return body(ctx, w)
}

// targetTitle is the target's name for a person.
func (s Setup) targetTitle() string { return s.Vault.Mask(lang.Sprintf("%s", s.Target)) }
