package runner

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"reflect"
	"slices"
	"time"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/target"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// application is one start of the target.
type application struct {
	connect bridge.Startup
	reader  *perception.Reader
	// session is nil until a start has been tried.
	session *target.Session
	// start is nil unless it is known what the application was like before its first step.
	start *state
	// counted is how many of its TestClient batches some run has reported.
	counted int
}

// state is what the two witnesses see of an idle client.
type state struct {
	frame   *image.RGBA
	pointer image.Point
	windows string
}

func (a *application) close(ctx context.Context) error {
	var err error
	if a.session != nil {
		err = a.session.Close(ctx)
	}
	return errors.Join(err, a.reader.Close())
}

func (a *application) newBatches() int {
	if a.session == nil || a.session.TestClient == nil {
		return 0
	}
	before := a.counted
	a.counted = a.session.TestClient.Batches()
	return a.counted - before
}

// warmth is what a worker carries from one scenario to the next.
type warmth struct {
	// wanted says that another scenario may follow the current one.
	wanted bool
	// idle is a client that looked clean when its scenario ended.
	idle *application
	// known is the latest start. Its window list costs a batch, so it serves every start that looks the same.
	known *state
	// failure is that of closing a client which turned out not to be clean.
	failure error
}

func (h *warmth) drop(ctx context.Context) error {
	err := h.failure
	if h.idle != nil {
		err = errors.Join(err, h.idle.close(ctx))
	}
	h.idle, h.failure = nil, nil
	return err
}

// mayShare is false where data is arranged or cleaned up, since a running client caches what it has read.
func mayShare(h *scenarios.Hybrid) bool {
	closes := h.UI.CloseTestClientOnFinish
	return h.Arrange == nil && h.Cleanup == nil && (closes == nil || !*closes)
}

// noteStart remembers what a new client is like. If that cannot be had, the client is simply not kept.
func (w *Work) noteStart(ctx context.Context, app *application) {
	h := w.warmth
	if h == nil || !h.wanted || app.start != nil || app.session.TestClient == nil {
		return
	}
	if h.known == nil || !w.looksLike(ctx, app, h.known) {
		var start state
		var errs [3]error
		start.windows, errs[0] = app.windows(ctx)
		start.pointer, errs[1] = app.session.Desktop.Pointer()
		start.frame, errs[2] = w.settled(ctx, app)
		if errors.Join(errs[:]...) != nil {
			return
		}
		h.known = &start
	}
	app.start = h.known
}

// leaveWarm keeps a client that looks as it did at its start.
func (w *Work) leaveWarm(ctx context.Context, app *application) {
	h := w.warmth
	if h == nil || !h.wanted || app.start == nil {
		return
	}
	// Whatever is under the pointer is drawn differently.
	if app.session.Desktop.Move(ctx, app.start.pointer) != nil || !w.looksLike(ctx, app, app.start) {
		return
	}
	h.idle = app
	// This run's journal is about to end. The client's log still goes to its folder, if no other run takes over.
	app.session.HandOver(w.result.ID, w.Folder, journal.Discard(w.Vault))
}

func (w *Work) keeps(app *application) bool { return w.warmth != nil && w.warmth.idle == app }

// takeWarm returns the kept client if both witnesses show it to be clean. They are asked only now, so that a
// dialog which came late is seen too.
func (w *Work) takeWarm(ctx context.Context, connect bridge.Startup) *application {
	h := w.warmth
	if h == nil || h.idle == nil {
		return nil
	}
	app := h.idle
	if reflect.DeepEqual(app.connect, connect) {
		w.Journal.Doingf(journal.Connect, "checking that the running client is clean")
		if w.clean(ctx, app) {
			h.idle, w.result.Warm = nil, true
			app.session.HandOver(w.result.ID, w.Folder, w.Journal)
			return app
		}
		w.Journal.Notef(journal.Startup, "the running client is not as it was at its start")
	}
	w.result.Batches += app.newBatches()
	h.failure = h.drop(ctx)
	return nil
}

func (w *Work) clean(ctx context.Context, app *application) bool {
	ctx, stop := app.session.Watch(ctx)
	defer stop()
	// The look before spares a manager the wait for a client that is gone or blocked.
	if !w.looksLike(ctx, app, app.start) {
		return false
	}
	windows, err := app.windows(ctx)
	return err == nil && windows == app.start.windows && w.looksLike(ctx, app, app.start)
}

func (w *Work) looksLike(ctx context.Context, app *application, start *state) bool {
	frame, err := w.settled(ctx, app)
	return err == nil && perception.Diff(start.frame, frame).None()
}

func (w *Work) settled(ctx context.Context, app *application) (*image.RGBA, error) {
	// A client that has closed leaves a blank screen, which is no reason to wait.
	frame, still, err := perception.Settle(ctx, app.session.Desktop, perception.Settling{Quiet: w.Config.Waits.Quiet.Duration, BlankTimeout: time.Second})
	if err == nil && !still {
		err = lang.Errorf("the screen keeps changing")
	}
	return frame, err
}

// windows is TestClient's list of the open windows and forms.
func (a *application) windows(ctx context.Context) (string, error) {
	results, err := a.session.TestClient.Run(ctx, []scenarios.Step{{Action: scenarios.InspectUI}})
	if err != nil {
		return "", err
	}
	var list []struct{ Type string }
	if len(results) != 1 || !results[0].Passed || json.Unmarshal(results[0].Actual, &list) != nil ||
		!slices.ContainsFunc(list, func(entry struct{ Type string }) bool { return entry.Type == "window" }) {
		return "", lang.Errorf("TestClient gave no list of windows")
	}
	return string(results[0].Actual), nil
}
