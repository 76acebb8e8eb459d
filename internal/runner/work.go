package runner

import (
	"cmp"
	"context"
	"image"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/report"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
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
	// warmth is nil unless the run may take a client over, or leave one.
	warmth *warmth
	// sending is the server stage under way.
	sending *scenarios.ServerScenario
	// checkFile is the path of a task's check, and comparisons counts the side-by-side pictures.
	checkFile   string
	comparisons int
	mending
}

// WithApplication starts the target, does the work and ends the target. It may be called again, for a fresh start.
func (w *Work) WithApplication(ctx context.Context, work func(context.Context) error) error {
	// The first frame is settled anyway, so the bridge's own pause would be wasted.
	return w.withStartup(ctx, bridge.Startup{SettleSeconds: new(0.0)}, work)
}

func (w *Work) withStartup(ctx context.Context, connect bridge.Startup, work func(context.Context) error) (err error) {
	app := w.takeWarm(ctx, connect)
	if app == nil {
		app = &application{connect: connect, reader: perception.NewReader(perception.ReaderOptions{Command: w.Config.Tesseract})}
	}
	w.Reader, w.Session = app.reader, app.session
	// Deferred, so that a panic leaves nothing running.
	defer func() {
		w.result.Batches += app.newBatches()
		if !w.keeps(app) {
			err = afterCleanup(err, app.close(ctx))
		}
		if app.session != nil {
			w.result.Processes = app.session.Processes
		}
	}()
	if app.session == nil {
		err = w.launch(ctx, app)
	}
	if err == nil {
		err = w.attend(ctx, app, work)
	}
	if app.session != nil && (err != nil || app.session.AlwaysCapture) {
		w.result.LastScreen = app.session.Screen()
	}
	if err == nil {
		w.leaveWarm(ctx, app)
	}
	return err
}

func (w *Work) launch(ctx context.Context, app *application) error {
	env, err := w.Config.Environment(w.Vault)
	if err != nil {
		return err
	}
	// Tesseract is checked and loaded while the desktop starts.
	starting, abandon := context.WithCancel(ctx)
	defer abandon()
	checked := make(chan error, 1)
	go func() {
		err := app.reader.Check(ctx)
		if checked <- err; err != nil {
			abandon()
		}
	}()
	app.session, err = target.Start(starting, w.Target, target.Options{
		RunID: w.result.ID, Env: env, Startup: w.Config.Waits.Startup.Duration, Scenario: w.result.Scenario, Connect: app.connect,
		Desktop: desktop.Options{Mode: w.Config.Desktop, Size: image.Point(w.Config.Screen), KeyPause: w.Config.Waits.KeyPause.Duration},
		Folder:  w.Folder, Journal: w.Journal, Vault: w.Vault, Reader: app.reader, Interrupt: w.Interrupt,
	})
	w.Session = app.session
	if err = cmp.Or(<-checked, err); err == nil {
		w.Journal.Notef(journal.Startup, "the application is on the screen")
	}
	return err
}

// attend does the work while watching the application's life.
func (w *Work) attend(ctx context.Context, app *application, work func(context.Context) error) error {
	watched, stop := app.session.Watch(ctx)
	defer stop()
	w.show(app.session.Desktop)
	defer w.show(nil)
	w.noteStart(watched, app)
	err := app.session.Explain(ctx, verdict.Cause(watched, work(watched)))
	if w.touched() {
		w.Journal.Notef(journal.Warning, "a person took the desktop over; that input is not among the steps")
	}
	return w.unaided(err)
}

// unaided keeps a run in which a person has had a hand from passing.
func (w *Work) unaided(err error) error {
	if err == nil && w.touched() {
		return verdict.Errorf(verdict.Unverified, "TakenOver", "a person used the mouse or the keyboard, so the run does not show that it passes unaided, and cannot be saved")
	}
	return err
}

func (w *Work) touched() bool { return w.Touched != nil && !w.Touched().IsZero() }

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
	return lang.Errorf("%w; the clean-up failed too: %s", err, cleanup.Error())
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

// Spent records what the model cost a body that asks it by itself.
func (w *Work) Spent(usage model.Usage) { w.result.Usage = usage }
