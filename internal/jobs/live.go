package jobs

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"oko/desktop"
	"oko/internal/journal"
)

// job is a job that has not ended.
type job struct {
	*order
	id, dir string
	idle    time.Duration
	lock    *flock.Flock
	ctx     context.Context
	cancel  context.CancelCauseFunc
	done    chan struct{}
	// session is set for a job that its caller drives.
	session *Session

	mu     sync.Mutex
	state  Job
	events []Event
	log    io.Writer
	// changed is closed and replaced at each change.
	changed chan struct{}
	replies chan Reply
	asked   int
	// touched is when a person last used the desktop in this case.
	touched time.Time
	// resting says that the job will send no input until it has looked whether it is held.
	resting bool

	// screen keeps the desktop open while somebody uses it.
	screen  sync.RWMutex
	desktop *desktop.Desktop
}

func (j *job) update(change func(*Job)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.state)
	close(j.changed)
	j.changed = make(chan struct{})
}

func (j *job) snapshot() Job {
	state, _, _ := j.since(0)
	return state
}

// since returns the state, the events after a number, and a channel that is closed at the next change.
func (j *job) since(after int) (Job, []Event, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	state := j.state
	state.Paused = state.Held && j.resting
	state.Cases, state.Pending = slices.Clip(state.Cases), slices.Clip(state.Pending)
	return state, slices.Clip(j.events[min(max(after, 0), len(j.events)):]), j.changed
}

// hear is the listener of the case under way.
func (j *job) hear(e journal.Event) {
	j.update(func(state *Job) {
		event := Event{Seq: len(j.events) + 1, Case: state.Pending[0], Event: e, Record: e.Result}
		j.events, state.Doing = append(j.events, event), e.Message
		_ = json.NewEncoder(j.log).Encode(event) // the run's own folder keeps them too, and reports a full disk
	})
	if e.Activity && (e.Stage == journal.Running || e.Stage == journal.Thinking) {
		j.awaitRelease(e.Stage == journal.Thinking)
	}
}

// Follow calls hear at once, and then at each change, with the job and its events that follow the last ones
// heard; at first, those with a Seq above after. It returns when the job has completed, when hear returns
// false, or with the context's error. A slow listener never slows the job.
func (q *Queue) Follow(ctx context.Context, c *Caller, id string, after int, hear func(Job, []Event) bool) error {
	j := q.find(c, id)
	for {
		var state Job
		var events []Event
		var changed <-chan struct{}
		var poll <-chan time.Time
		if j != nil {
			state, events, changed = j.since(after)
		} else {
			// The job has ended, or another process runs it.
			var err error
			if state, err = q.load(c, id); err != nil {
				return err
			}
			events, poll = q.events(c, id, after), time.After(time.Second)
		}
		if len(events) > 0 {
			after = events[len(events)-1].Seq
		}
		if !hear(state, events) || state.Completed {
			return nil
		}
		select {
		case <-changed:
		case <-poll:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
