package agent

import (
	"context"
	"errors"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/scenarios"
)

// captionWait is how long, in seconds, a caption that the model names is looked for. It has just seen the screen.
const captionWait = 2

// errDone is the model's word that the task is finished.
var errDone = errors.New("done")

// act carries out a reply and notes in the turn what the model is to be told. An error ends the loop.
func (a *agent) act(ctx context.Context, t *turn) error {
	if t.refusal != nil {
		return a.refuse(t)
	}
	a.refusals = 0
	if a.closed {
		return a.afterClosing(t, true)
	}
	err := a.actOnScreen(ctx, t)
	if errors.Is(err, executor.ErrClosed) {
		if a.ClosedAt().Sub(a.lastInput) > a.Executor.Waits().Reaction {
			return verdict.Errorf(verdict.Failed, "ApplicationExit", "the application closed by itself in mid-task")
		}
		a.closed = true
		a.proof.closedByLastInput()
		return a.afterClosing(t, false)
	}
	return err
}

func (a *agent) actOnScreen(ctx context.Context, t *turn) error {
	if held, err := a.holdRepeat(ctx, t); held || err != nil {
		return err
	}
	sentInput := false
	for len(t.Steps) > 0 {
		sentInput = sentInput || sendsInput(t.Steps[0])
		goOn, err := a.next(ctx, t)
		if err != nil {
			return err
		}
		if !goOn {
			break
		}
	}
	effect, err := a.observe(ctx, t, sentInput)
	if len(t.Steps) > 0 {
		t.notef("The rest of your reply was not executed.")
	}
	if reason := a.loops.after(effect); reason != "" {
		a.stepBack = reason
	}
	return err
}

// next takes the first step, or the first batch, off the turn. It reports whether the rest may follow.
func (a *agent) next(ctx context.Context, t *turn) (bool, error) {
	step := t.Steps[0]
	if handle := a.handler(step); handle != nil {
		t.Steps = t.Steps[1:]
		return handle(ctx, t, step)
	}
	// A step that Oko handles itself ends a batch.
	count := slices.IndexFunc(t.Steps, func(s scenarios.Step) bool { return a.handler(s) != nil })
	if count < 0 {
		count = len(t.Steps)
	}
	taken, ok, err := a.perform(ctx, t, a.storing.batch(t.Steps[:count]))
	t.Steps = t.Steps[taken:]
	return ok, err
}

type handler func(ctx context.Context, t *turn, step scenarios.Step) (goOn bool, err error)

// handler returns the code for a step that does not simply go to the executor, or nil.
func (a *agent) handler(step scenarios.Step) handler {
	switch {
	case step.Action == scenarios.Done:
		return a.done
	case step.Action == scenarios.Fail:
		return a.fail
	case step.Action == scenarios.Ask:
		return a.ask
	case step.Action == scenarios.Zoom:
		return a.enlarge
	case step.Action == scenarios.InspectUI && a.Forms != nil:
		return a.inspect
	case step.Action == scenarios.TypeText:
		return a.typeText
	}
	return nil
}

// perform runs the first step or batch, and returns how many steps that took up and whether they all held.
func (a *agent) perform(ctx context.Context, t *turn, steps []scenarios.Step) (taken int, ok bool, err error) {
	a.Journal.Begin(steps[0], 0)
	if steps[0].Element != nil && steps[0].Timeout == 0 {
		steps[0].Timeout = captionWait
	}
	evidence, err := a.Executor.Perform(ctx, steps, a.guardFrame(t, steps[0]))
	ok = true
	for _, e := range evidence {
		if err == nil {
			err = a.awaitAnswer(ctx, &e)
		}
		a.frame = e.After
		a.record(t, journal.Entry{Evidence: e})
		if weighErr := errors.Join(a.weigh(ctx, t, e), a.Record(ctx, e)); weighErr != nil {
			return 0, false, weighErr
		}
		ok = ok && e.Failure == nil
	}
	return len(evidence), ok, err
}

// guardFrame is the frame against which a step's target is verified, or nil for none.
func (a *agent) guardFrame(t *turn, step scenarios.Step) *image.RGBA {
	switch {
	case a.stale.insists(step):
		return nil
	case step.At == nil && len(t.did) > 0:
		// Keys that follow another action are meant for whatever that action brought up.
		return a.frame
	}
	return t.seen
}
