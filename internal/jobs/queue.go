// Package jobs is the bounded, persistent queue behind MCP and the workbench. It holds each caller to its
// own jobs, targets, secrets and folder, so whatever serves callers needs no checks of its own.
//
// Submit a Request; Get, List, Follow and Cancel jobs; read a case's files through Files. A job that a person
// attends also has Answer, Hold and Control, and any running job has Screen. Open starts an application that
// its caller drives step by step.
package jobs

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"oko/desktop"
	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/perception"
)

// Options are the parts of a Queue.
type Options struct {
	// Config gives the limits, and the folder Runs, under which the jobs are kept.
	Config  config.Config
	Callers []*Caller
	// NewVault returns a vault that already hides the server's own secrets.
	NewVault func() *secret.Vault
	// Target makes a target of its description. Release is called when the job has ended.
	Target func(config.Target, *secret.Vault) (chosen target.Target, release func(), err error)
	Models func(*secret.Vault) ([]model.Provider, error)
	// Warn hears of trouble that no caller can be told.
	Warn func(error)
}

// Queue runs jobs. It is safe for concurrent use, and several processes may share its folder.
type Queue struct {
	o   Options
	dir string
	// life ends when the queue closes.
	life     context.Context
	stop     context.CancelCauseFunc
	working  sync.WaitGroup
	outboxes map[string]*outbox
	// accepting keeps two repairs from rewriting one job's record at once.
	accepting sync.Mutex

	mu sync.Mutex
	// active holds the jobs that have not ended. The others are read from their files.
	active  map[string]*job
	waiting []*job
	// desktops counts the places in use, in all and by caller.
	desktops int
	inUse    map[*Caller]int
}

var (
	errStopping  = lang.Errorf("the server is stopping: %w", context.Canceled)
	errCancelled = lang.Errorf("the job was cancelled: %w", context.Canceled)
)

// New opens a queue. The jobs that an earlier process left unfinished become interrupted.
func New(o Options) (*Queue, error) {
	dir, err := filepath.Abs(filepath.Join(o.Config.Runs, "jobs"))
	if err != nil {
		return nil, err
	}
	q := &Queue{
		o: o, dir: dir, outboxes: map[string]*outbox{},
		active: map[string]*job{}, inUse: map[*Caller]int{},
	}
	q.life, q.stop = context.WithCancelCause(context.Background())
	for _, c := range o.Callers {
		if c.Callback != "" {
			q.outboxes[c.Name] = q.openOutbox(c)
		}
		q.recoverAll(c)
		q.prune(c)
	}
	return q, nil
}

// Close interrupts every job and closes every application. It returns when their processes have gone.
func (q *Queue) Close() {
	q.mu.Lock()
	q.stop(errStopping)
	waiting := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	for _, j := range waiting {
		q.finish(j, Interrupted)
	}
	q.working.Wait()
	for _, box := range q.outboxes {
		box.close()
	}
}

// Submit checks a request and queues it. The job is on disk when Submit returns.
func (q *Queue) Submit(c *Caller, r Request) (Job, error) {
	o, err := q.prepare(c, r)
	if err != nil {
		return Job{}, q.masked(err)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	switch limit := q.o.Config.Server.Limits.Queue; {
	case q.life.Err() != nil:
		return Job{}, lang.Errorf("%w: it is stopping", ErrBusy)
	case len(q.waiting) >= limit:
		return Job{}, lang.Errorf("%w: %d jobs are waiting, which is the limit; try again later", ErrBusy, limit)
	}
	j, err := q.create(o)
	if err != nil {
		return Job{}, lang.Errorf("the job could not be stored: %w", err)
	}
	q.active[j.id], q.waiting = j, append(q.waiting, j)
	q.dispatch()
	return j.snapshot(), nil
}

// dispatch needs the lock. A free place goes to the caller that has fewest, so a long batch starves nobody.
func (q *Queue) dispatch() {
	for len(q.waiting) > 0 && q.desktops < q.o.Config.Server.Limits.Desktops {
		j := slices.MinFunc(q.waiting, func(a, b *job) int { return q.inUse[a.caller] - q.inUse[b.caller] })
		q.waiting = slices.DeleteFunc(q.waiting, func(other *job) bool { return other == j })
		q.start(j)
	}
}

// start needs the lock.
func (q *Queue) start(j *job) {
	q.desktops++
	q.inUse[j.caller]++
	q.working.Go(func() {
		state := q.perform(j)
		// Whoever sees the job completed finds its place free.
		q.release(j.caller)
		q.finish(j, state)
		q.prune(j.caller)
	})
}

func (q *Queue) release(c *Caller) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.desktops--
	q.inUse[c]--
	q.dispatch()
}

// find returns a caller's job that this process has not finished, or nil.
func (q *Queue) find(c *Caller, id string) *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j := q.active[id]; j != nil && j.caller.Name == c.Name {
		return j
	}
	return nil
}

// Get returns one of a caller's jobs.
func (q *Queue) Get(c *Caller, id string) (Job, error) {
	if j := q.find(c, id); j != nil {
		return j.snapshot(), nil
	}
	return q.load(c, id)
}

// Cancel stops a job, and waits until its processes have gone. A job that has ended is left as it is.
func (q *Queue) Cancel(ctx context.Context, c *Caller, id string) (Job, error) {
	j := q.find(c, id)
	if j == nil {
		stored, err := q.load(c, id)
		if err == nil && !stored.Completed {
			err = lang.Errorf("another Oko process runs that job, and only it can cancel it")
		}
		return stored, err
	}
	j.cancel(errCancelled)
	q.mu.Lock()
	at := slices.Index(q.waiting, j)
	if at >= 0 {
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
	q.mu.Unlock()
	if at >= 0 {
		q.finish(j, Cancelled)
	}
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	return j.snapshot(), nil
}

// Load is how much of the server is in use, by all callers.
type Load struct {
	Waiting     int `json:"waiting"`
	MaxWaiting  int `json:"max_waiting"`
	Desktops    int `json:"desktops"`
	MaxDesktops int `json:"max_desktops"`
}

// Load returns the present load.
func (q *Queue) Load() Load {
	q.mu.Lock()
	defer q.mu.Unlock()
	limits := q.o.Config.Server.Limits
	return Load{Waiting: len(q.waiting), MaxWaiting: limits.Queue, Desktops: q.desktops, MaxDesktops: limits.Desktops}
}

// Problems says what the machine lacks to run anything at all.
func (q *Queue) Problems(ctx context.Context) []string {
	var problems []string
	for _, need := range desktop.Requirements() {
		if _, err := exec.LookPath(need.Program); err != nil {
			problems = append(problems, lang.Sprintf("%s is not installed", need.Program))
		}
	}
	reader := perception.NewReader(perception.ReaderOptions{Command: q.o.Config.Tesseract})
	if err := errors.Join(reader.Check(ctx), reader.Close()); err != nil {
		problems = append(problems, err.Error())
	}
	return problems
}

// Model returns the name of the model that tasks go to. The error says how to set one.
func (q *Queue) Model() (string, error) {
	providers, err := q.o.Models(q.o.NewVault())
	if err != nil {
		return "", q.masked(err)
	}
	return providers[0].Model, nil
}

// maskedError keeps an error's identity under a text that holds no secret.
type maskedError struct {
	error
	text string
}

func (e maskedError) Error() string { return e.text }

func (e maskedError) Unwrap() error { return e.error }

func (q *Queue) masked(err error) error { return maskedError{err, q.o.NewVault().Mask(err.Error())} }
