package jobs

import (
	"context"
	"image"
	"time"

	"oko/desktop"
	"oko/internal/lang"
)

// ErrNoDesktop means that the job shows nothing just now.
var ErrNoDesktop = lang.Errorf("the job has no desktop now")

func (j *job) watch(d *desktop.Desktop) {
	j.screen.Lock()
	j.desktop = d
	j.screen.Unlock()
	j.update(func(state *Job) { state.Live, state.Held = d != nil, false })
}

func (j *job) withDesktop(use func(*desktop.Desktop) error) error {
	j.screen.RLock()
	defer j.screen.RUnlock()
	if j.desktop == nil {
		return ErrNoDesktop
	}
	return use(j.desktop)
}

// running returns a job that this process has not finished.
func (q *Queue) running(c *Caller, id string, otherwise error) (*job, error) {
	if j := q.find(c, id); j != nil {
		return j, nil
	}
	if _, err := q.read(c, id); err != nil {
		return nil, err
	}
	return nil, otherwise
}

// Screen captures a job's desktop, into reuse if that is not nil.
func (q *Queue) Screen(c *Caller, id string, reuse *image.RGBA) (frame *image.RGBA, err error) {
	j, err := q.running(c, id, ErrNoDesktop)
	if err != nil {
		return nil, err
	}
	err = j.withDesktop(func(d *desktop.Desktop) (err error) {
		frame, err = d.Capture(reuse)
		return err
	})
	return frame, err
}

var errUnattended = lang.Errorf("%w: the job was not started as attended", ErrForbidden)

// Hold takes an attended job's desktop over, or hands it back. A held job stops before its next step, and
// goes on by itself once the desktop has been idle for the server's limit.
func (q *Queue) Hold(c *Caller, id string, held bool) error {
	j, err := q.running(c, id, ErrNoDesktop)
	if err != nil {
		return err
	}
	if !j.Attended {
		return errUnattended
	}
	return j.withDesktop(func(*desktop.Desktop) error {
		j.update(func(state *Job) { state.Held = held })
		return nil
	})
}

// Control lends the desktop of a paused job, for a person's input. No guard stands over that, and the
// case can no longer pass or be saved. The desktop stays open until use returns.
func (q *Queue) Control(c *Caller, id string, use func(*desktop.Desktop) error) error {
	j, err := q.running(c, id, ErrNoDesktop)
	if err != nil {
		return err
	}
	return j.withDesktop(func(d *desktop.Desktop) error {
		var held bool
		j.update(func(state *Job) {
			if held = state.Held && j.resting; held {
				j.touched = time.Now()
			}
		})
		if !held {
			return lang.Errorf("take the desktop over first, and wait for the job to pause")
		}
		return use(d)
	})
}

func (j *job) lastTouch() time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.touched
}

// awaitRelease waits while the job is held. Thinking says that the job sends no input until it calls this again.
func (j *job) awaitRelease(thinking bool) {
	j.update(func(*Job) { j.resting = true })
	for {
		j.mu.Lock()
		held, changed := j.state.Held, j.changed
		j.resting = held || thinking
		j.mu.Unlock()
		if !held {
			return
		}
		select {
		case <-changed:
		case <-j.ctx.Done():
			return
		case <-time.After(j.idle):
			j.update(func(state *Job) { state.Held = false })
		}
	}
}

// ask waits for a person. No reply in time is an empty one, which refuses.
func (j *job) ask(ctx context.Context, text string, permission bool) (Reply, error) {
	replies := make(chan Reply, 1)
	j.update(func(state *Job) {
		j.asked++
		j.resting = true
		j.replies, state.Question = replies, &Question{ID: j.asked, Text: j.vault.MaskReading(text), Permission: permission}
	})
	defer j.awaitRelease(false)
	defer j.update(func(state *Job) { state.Question = nil })
	select {
	case reply := <-replies:
		return reply, nil
	case <-time.After(j.idle):
		return Reply{}, nil
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
}

// person returns the ways to ask whoever attends the job. Both are nil if nobody does.
func (j *job) person() (answer func(context.Context, string) (string, error), permit func(context.Context, string) (bool, error)) {
	if !j.Attended {
		return nil, nil
	}
	answer = func(ctx context.Context, question string) (string, error) {
		reply, err := j.ask(ctx, question, false)
		return reply.Text, err
	}
	permit = func(ctx context.Context, question string) (bool, error) {
		touched := j.lastTouch()
		reply, err := j.ask(ctx, question, true)
		// The guard has judged a screen that is no longer there if the person has used the desktop since.
		return reply.Allow && j.lastTouch().Equal(touched), err
	}
	return answer, permit
}

// Answer replies to a job's question. A reply counts once, and only for the question that it names.
func (q *Queue) Answer(c *Caller, id string, reply Reply) error {
	stale := lang.Errorf("that question is no longer open")
	j, err := q.running(c, id, stale)
	if err != nil {
		return err
	}
	if err := j.vault.Admit(reply.Text); err != nil {
		return err
	}
	j.update(func(state *Job) {
		if state.Question == nil || state.Question.ID != reply.ID {
			err = stale
			return
		}
		state.Question = nil
		j.replies <- reply
	})
	return err
}
