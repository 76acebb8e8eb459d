package jobs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/runner"
	"oko/internal/verdict"
)

// Driven is the kind of a session's job. Only Open makes one.
const Driven Kind = "session"

// Session is an application that its caller drives step by step. It is a job with one case, so it is listed,
// followed and reported as any other. Its methods wait for each other.
type Session struct {
	q     *Queue
	j     *job
	task  string
	calls chan call
}

// call runs on the session's goroutine. An Ending or an error ends the run.
type call func(ctx context.Context, d runner.Driven) (*runner.Ending, error)

// Opening asks for a session. Its fields are those of a Request.
type Opening struct {
	Target, Task, Allow string
}

// Open starts an application, or refuses at once if no desktop is free. The session's first call waits for the start.
func (q *Queue) Open(c *Caller, r Opening) (*Session, error) {
	item := Case{ID: "1", Task: r.Task}
	o, err := q.orderOf(c, Request{Kind: Driven, Target: r.Target, Allow: r.Allow, Cases: []Case{item}})
	if err = errors.Join(err, o.checkTexts(item, nil)); err != nil {
		return nil, q.masked(err)
	}
	s := &Session{q: q, task: r.Task, calls: make(chan call)}
	o.works = []work{{name: cmp.Or(r.Task, lang.Sprintf("a session on %s", o.target.Name)), run: s.run}}

	q.mu.Lock()
	defer q.mu.Unlock()
	switch limit := q.o.Config.Server.Limits.Desktops; {
	case q.life.Err() != nil:
		return nil, lang.Errorf("%w: it is stopping", ErrBusy)
	case q.desktops >= limit:
		return nil, lang.Errorf("%w: all %d desktops are in use; close an application, or try again when a job has ended", ErrBusy, limit)
	}
	if s.j, err = q.create(o); err != nil {
		return nil, lang.Errorf("the session could not be stored: %w", err)
	}
	s.j.session, q.active[s.j.id] = s, s.j
	q.start(s.j)
	return s, nil
}

// Session finds a caller's open session. An empty id is its only one.
func (q *Queue) Session(c *Caller, id string) (*Session, error) {
	open := q.Sessions(c)
	switch {
	case id == "" && len(open) == 1:
		id = open[0]
	case id == "" && len(open) == 0:
		return nil, ErrNoSession
	case id == "":
		return nil, lang.Errorf("several applications are open, so name the session: %s", strings.Join(open, ", "))
	}
	if j := q.find(c, id); j != nil && j.session != nil {
		return j.session, nil
	}
	if ended, err := q.load(c, id); err == nil && ended.Kind == Driven && ended.Completed {
		return nil, &EndedError{ended}
	}
	return nil, lang.Errorf("%w under that id", ErrNoSession)
}

// Sessions lists the ids of a caller's open sessions.
func (q *Queue) Sessions(c *Caller) []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	ids := []string{}
	for id, j := range q.active {
		if j.session != nil && j.caller.Name == c.Name {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// ErrNoSession means that there is nothing to drive.
var ErrNoSession = lang.Errorf("no application is open")

// EndedError means that a session is over.
type EndedError struct{ Job Job }

func (e *EndedError) Error() string {
	result := e.Job.Cases[0]
	if result.Error == nil {
		return lang.Sprintf("session %s has ended, and passed", e.Job.ID)
	}
	return lang.Sprintf("session %s has ended, as %s: %s", e.Job.ID, result.Status, result.Error.Message)
}

// ID is also the id of the session's job.
func (s *Session) ID() string { return s.j.id }

// Heard counts the session's events so far, for Follow.
func (s *Session) Heard() int {
	_, events, _ := s.j.since(0)
	return len(events)
}

func (s *Session) run(ctx context.Context, j *job, setup runner.Setup) (Result, error) {
	var draft *runner.Draft
	summary, err := runner.Drive(ctx, setup, j.works[0].name, func(ctx context.Context, d runner.Driven) (runner.Ending, error) {
		for {
			d.Work.Journal.Doingf(journal.Waiting, "waiting for the caller")
			select {
			case next := <-s.calls:
				limit := setup.Config.Limits.Time.Duration
				limited, cancel := context.WithTimeoutCause(ctx, limit, verdict.Errorf(verdict.Failed, "Timeout", "one call has outlasted the time limit of %s", limit))
				ending, err := next(limited, d)
				err = verdict.Cause(limited, err)
				if cancel(); err != nil {
					return runner.Ending{}, err
				}
				if ending == nil {
					continue
				}
				if ending.Save.Path == "" {
					ending.Save.Later = func(d runner.Draft) { draft = &d }
				}
				return *ending, nil
			case <-time.After(j.idle):
				return runner.Ending{}, verdict.Errorf(verdict.Interrupted, "Idle", "the application was closed after %s without a call", j.idle)
			case <-ctx.Done():
				return runner.Ending{}, ctx.Err()
			}
		}
	})
	result := resultOf(summary)
	if result.Passed {
		result.Draft = draft
	}
	return result, err
}

// do runs a call. One that has begun goes on to its end even if its caller leaves: half a step could not be
// recorded. If the call ends the run, do waits for that, and the error is an *EndedError.
func (s *Session) do(ctx context.Context, c call) error {
	goesOn := make(chan struct{})
	select {
	case s.calls <- func(ctx context.Context, d runner.Driven) (*runner.Ending, error) {
		ending, err := c(ctx, d)
		if ending == nil && err == nil {
			close(goesOn)
		}
		return ending, err
	}:
	case <-s.j.done:
	case <-ctx.Done():
	}
	select {
	case <-goesOn:
		return nil
	case <-s.j.done:
		return &EndedError{s.j.snapshot()}
	case <-ctx.Done():
		return ctx.Err()
	}
}

// use runs a call whose error, unless it is only that the application has closed, ends the run.
func use[T any](ctx context.Context, s *Session, f func(context.Context, runner.Driven) (T, error)) (T, error) {
	var value, none T
	var closed error
	err := s.do(ctx, func(ctx context.Context, d runner.Driven) (_ *runner.Ending, err error) {
		if value, err = f(ctx, d); errors.Is(err, executor.ErrClosed) {
			closed, err = err, nil
		}
		return nil, err
	})
	if err != nil {
		return none, err
	}
	return value, closed
}

// Keeping asks for a session's steps to be saved. Its fields are those of a Case.
type Keeping struct {
	Path, Task       string
	Overwrite, Prove bool
}

// Save ends the session, proves its steps on a fresh start of the application and saves them. An error means
// that the session is still open, or had ended before: its checks do not make a pass, or the request is wrong.
func (s *Session) Save(ctx context.Context, k Keeping) (Job, error) {
	path, err := s.q.savePath(s.j.caller, k.Path, k.Overwrite)
	if err != nil {
		return Job{}, err
	}
	ending := runner.Ending{Task: cmp.Or(k.Task, s.task, k.Path), Save: runner.Saving{Path: path, Overwrite: k.Overwrite, Prove: k.Prove}}
	var refusal error
	reached := make(chan struct{})
	err = s.do(ctx, func(ctx context.Context, d runner.Driven) (*runner.Ending, error) {
		defer close(reached)
		if refusal = errors.Join(s.j.checkTexts(Case{Task: k.Task}, nil), d.CheckEnding(ending)); refusal != nil {
			return nil, nil
		}
		switch refusal = d.Verdict(ctx); {
		case refusal == nil:
			return &ending, nil
		case errors.Is(refusal, agent.ErrUnseen), errors.As(refusal, new(*verdict.Error)):
			return nil, nil
		}
		return nil, refusal
	})
	if err == nil {
		return Job{}, lang.Errorf("not saved, and the application is still open: %w", refusal)
	}
	if ended, ok := errors.AsType[*EndedError](err); ok {
		select {
		case <-reached:
			return ended.Job, nil
		default:
		}
	}
	return Job{}, err
}

// busyFor is how long Close waits for a call that is under way, before it interrupts it.
const busyFor = 2 * time.Second

// Close ends the session with the verdict of its checks, and waits until its processes have gone.
func (s *Session) Close(ctx context.Context) (Job, error) {
	impatient := time.AfterFunc(busyFor, func() { s.j.cancel(errCancelled) })
	err := s.do(ctx, func(ctx context.Context, d runner.Driven) (*runner.Ending, error) {
		impatient.Stop()
		err := d.Verdict(ctx)
		if errors.Is(err, agent.ErrUnseen) {
			err = verdict.Errorf(verdict.Unverified, "Unverified", "something came up on the screen after the last step")
		}
		return &runner.Ending{Task: s.j.works[0].name}, err
	})
	if ended, ok := errors.AsType[*EndedError](err); ok {
		return ended.Job, nil
	}
	return Job{}, err
}
