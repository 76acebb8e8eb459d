package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"oko/internal/lang"
)

const (
	firstPoll = 20 * time.Millisecond
	// maxPollFailures is how many looks in a row may fail before the bridge counts as gone.
	maxPollFailures = 5
)

// launch resets the job and starts a manager on a batch.
func (c *Client) launch(ctx context.Context, batch scenario) (*watch, error) {
	if ended(c.closed) {
		return nil, errClosed
	}
	if err := errors.Join(c.dismiss(ctx), ctx.Err(), c.checkNoManager()); err != nil {
		return nil, err
	}
	batch.Name = fmt.Sprintf("oko-batch-%d", c.Batches()+1)
	text, err := json.Marshal(batch)
	if err != nil {
		return nil, err
	}
	// A request that fails on its way back has still made the job.
	c.jobCreated = true
	created := time.Now()
	if err := c.options.Jobs.call(ctx, jobRequest{Command: "uiJobCreate", JobID: c.options.JobID, Scenario: string(text)}, nil); err != nil {
		return nil, lang.Errorf("creating the job: %w", err)
	}
	manager, err := c.options.StartManager(ctx)
	if err != nil {
		return nil, &ManagerError{Err: lang.Errorf("%w: %w", ErrManagerNotStarted, err)}
	}
	c.batches.Add(1)
	return &watch{
		client: c, batch: batch, manager: manager, begun: func(int) {}, requests: map[string]*answer{},
		last: record{Status: "queued"}, changed: time.Now(), looked: created, step: -1,
	}, nil
}

// finish ends the manager of a batch that has been followed to its result or to an error. On an error the
// outcomes are those of the steps known to have passed.
func (w *watch) finish(ctx context.Context, err error) ([]outcome, error) {
	if err != nil {
		return w.passed, errors.Join(err, w.client.stop(w.manager))
	}
	waitFor(ctx, w.manager.Done(), w.client.options.ExitTimeout)
	outcomes, err := finalOutcomes(w.last, w.batch)
	if errors.Is(err, ErrNoResult) {
		err = managerError(w.manager, err)
	}
	return outcomes, errors.Join(err, w.overran(outcomes), w.client.stop(w.manager))
}

func (c *Client) stop(manager Manager) error {
	err := manager.Stop()
	waitFor(context.Background(), manager.Done(), c.options.ExitTimeout)
	if ended(manager.Done()) {
		return nil
	}
	c.lingering = manager
	return errors.Join(c.checkNoManager(), err)
}

func (c *Client) checkNoManager() error {
	if c.lingering != nil && !ended(c.lingering.Done()) {
		return lang.Errorf("a test manager could not be stopped")
	}
	return nil
}

func waitFor(ctx context.Context, done <-chan struct{}, limit time.Duration) {
	select {
	case <-ctx.Done():
	case <-done:
	case <-time.After(limit):
	}
}

// watch follows one batch through the job's record.
type watch struct {
	client  *Client
	batch   scenario
	manager Manager
	// begun is called with the index of each step that is seen to start.
	begun    func(int)
	requests map[string]*answer
	barriers

	last record
	// changed is when last was first seen, and looked is when the latest successful look began.
	changed, looked time.Time
	exited          time.Time
	// step is the index of the last step seen to begin, or -1. inStep says that the record is its start.
	step   int
	inStep bool
	passed []outcome
}

func never() bool { return false }

// follow serves the manager until the job has finished, or until a look has shown enough.
func (w *watch) follow(ctx context.Context, enough func() bool) error {
	pause, longest, failures := firstPoll, w.client.options.PollInterval, 0
	if len(w.keys) > 0 {
		longest = min(longest, barrierPoll)
	}
	for !w.last.finished() {
		// The exit is noted before the look, so that a result written just before it is never missed.
		var wake <-chan struct{}
		if !ended(w.manager.Done()) {
			wake = w.manager.Done()
		} else if w.exited.IsZero() {
			w.exited = time.Now()
		}
		began := time.Now()
		current, err := w.look(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			if failures++; failures == maxPollFailures {
				return lang.Errorf("reading the job: %w", err)
			}
			pause = longest
		case current.finished():
			w.last = current
			return nil
		default:
			failures = 0
			if current != w.last {
				w.last, w.changed, pause = current, time.Now(), firstPoll
			}
			err := errors.Join(w.react(ctx), w.overran(w.passed), w.overdue(began))
			if w.looked = began; err != nil || enough() {
				return err
			}
			if w.held != nil {
				// Nothing changes until we answer.
				pause = longest
			}
		}
		waitFor(ctx, wake, min(pause, longest))
		pause = min(pause*3/2, longest)
	}
	return nil
}

func (w *watch) look(ctx context.Context) (record, error) {
	var current record
	options := w.client.options
	err := options.Jobs.call(ctx, jobRequest{Command: "uiJobGet", JobID: options.JobID}, &current)
	if err == nil && current.Status == "" {
		err = &UnavailableError{Cause: lang.Text("the answer is not a job record")}
	}
	return current, err
}

// react goes by the result's own status, which the register never cuts short. The records by which the
// manager and the client open a form have none, and are left alone.
func (w *watch) react(ctx context.Context) error {
	var inner struct {
		report
		RequestID string `json:"requestId"`
		Key       string `json:"key"`
	}
	// A queued job has no result, and an unreadable one asks nothing of us.
	_ = json.Unmarshal([]byte(w.last.Result), &inner)
	w.inStep, w.held = false, nil
	switch inner.Status {
	case "running":
		w.noteProgress(inner.report)
	case "uia-request":
		if index, isBarrier := w.keys[strings.ToLower(inner.Key)]; isBarrier {
			w.serveBarrier(ctx, inner.RequestID, index)
		} else {
			w.serveInput(ctx, inner.RequestID)
		}
	case "client-restart-request":
		return w.serveRestart(ctx, inner.RequestID)
	}
	return nil
}

func (w *watch) noteProgress(progress report) {
	index := progress.CurrentStep - 1
	if index < 0 || index >= len(w.batch.Steps) || progress.fits(w.batch) != nil {
		return
	}
	w.passed = slices.DeleteFunc(progress.Steps, func(o outcome) bool { return !o.passed() })
	w.inStep = progress.Stage == "starting"
	if index > w.step {
		w.step = index
		w.begun(index)
	}
}

// overdue says whether the record had stood still for too long when the look at it began.
func (w *watch) overdue(now time.Time) error {
	options, still := w.client.options, now.Sub(w.changed)
	queued := w.last.Status == "queued"
	if !w.exited.IsZero() && min(still, now.Sub(w.exited)) >= options.ResultTimeout {
		if queued {
			return managerError(w.manager, lang.Errorf("%w: it exited before it took the job", ErrManagerNotStarted))
		}
		return managerError(w.manager, lang.Errorf("%w: it exited in the middle of the batch", ErrNoResult))
	}
	switch {
	case queued && still > options.StartTimeout:
		return managerError(w.manager, lang.Errorf("%w within %s", ErrManagerNotStarted, options.StartTimeout))
	case queued || still <= options.StepGrace+w.allowance():
		return nil
	case w.step < 0 && w.last.Status == "running":
		return lang.Errorf("%w: the test manager began no step within %s", ErrClientLost, still.Round(time.Second))
	}
	index := max(w.step, 0)
	return &StallError{Index: index, Action: w.batch.Steps[index].Action, Waited: still}
}

// allowance is the time that the manager may rightly spend without a write.
func (w *watch) allowance() time.Duration {
	if w.inStep {
		return ownTime(w.batch.Steps[w.step])
	}
	if w.step < 0 && w.last.Status == "running" {
		if settle := w.batch.SettleSeconds; settle != nil {
			return seconds(*settle)
		}
		return 0
	}
	// A request has replaced the progress, so any of the remaining steps may be the one that runs.
	var longest time.Duration
	for _, step := range w.batch.Steps[max(w.step, 0):] {
		longest = max(longest, ownTime(step))
	}
	return longest
}
