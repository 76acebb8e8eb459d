package agent

import (
	"context"
	"hash/maphash"
	"image"
	"reflect"
	"slices"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
)

const (
	// An action that came to nothing this many times brings a StepBack, and one more time ends the task.
	stepBackAfter = 2
	stopAfter     = 3
	// A long operation takes many waits.
	stopWaitingAfter = 20
	// loopMemory is how many turns back a circle is noticed.
	loopMemory = stopWaitingAfter + 4
	// jitter is how far apart, in pixels, a model's two tries at one target may be.
	jitter = 8
)

type attempt struct {
	steps  []scenarios.Step
	screen uint64
}

// loopWatch notices a model that repeats itself to no purpose: the same reply with no effect, or a circle
// that comes back to the same reply on the same screen. A list that still scrolls is neither.
type loopWatch struct {
	seed     maphash.Seed
	attempts []attempt
	// circles is how often the current reply was given on this very screen before.
	circles int
	// idle is the last reply that sent input, while nothing has come of it, and idleTries is how often.
	idle      []scenarios.Step
	idleTries int
	// unanswered is set while that reply has had no more than a slight effect.
	unanswered bool
}

// before registers a reply and returns how many times it has already come to nothing.
func (w *loopWatch) before(steps []scenarios.Step, screen *image.RGBA) int {
	if w.attempts == nil {
		w.seed = maphash.MakeSeed()
	}
	now := attempt{steps, maphash.Bytes(w.seed, screen.Pix)}
	w.circles = 0
	for _, past := range w.attempts {
		if past.screen == now.screen && sameSteps(past.steps, steps) {
			w.circles++
		}
	}
	w.attempts = append(w.attempts[max(0, len(w.attempts)-loopMemory):], now)
	if !slices.ContainsFunc(steps, sendsInput) {
		return w.circles
	}
	if !sameSteps(w.idle, steps) {
		w.idle, w.idleTries, w.unanswered = steps, 0, false
	}
	return max(w.circles, w.idleTries)
}

// after registers the effect of the current reply, and returns a reason to step back, if there is one.
func (w *loopWatch) after(e effect) string {
	steps := w.attempts[len(w.attempts)-1].steps
	tries := w.circles + 1
	switch {
	case e == realEffect:
		w.idleTries, w.unanswered = 0, false
	case slices.ContainsFunc(steps, mayOpenSomething):
		w.idleTries, w.unanswered = w.idleTries+1, true
		if e == slightEffect {
			// A check box or a spin button: each click counts. If it goes in a circle, that is noticed.
			w.idleTries = 1
		}
		tries = max(tries, w.idleTries)
	}
	if tries >= stepBackAfter && !onlyWaits(steps) || tries%(2*stepBackAfter) == 0 {
		return "You are stuck: you have repeated the same action on the same screen to no effect. Find another way, or report failure."
	}
	return ""
}

// forget drops the current reply, which was not executed.
func (w *loopWatch) forget() {
	if n := len(w.attempts); n > 0 {
		w.attempts[n-1] = attempt{}
	}
	w.circles = 0
}

// holdRepeat stops a loop, and gives a slow application time before the same input is sent again. It
// reports whether the application did react, in which case the reply is out of date.
func (a *agent) holdRepeat(ctx context.Context, t *turn) (bool, error) {
	tries := a.loops.before(t.Steps, t.seen)
	if a.loops.unanswered && slices.ContainsFunc(t.Steps, mayOpenSomething) {
		a.Journal.Doingf(journal.Waiting, "waiting for the application before the action is repeated")
		patience := a.Executor.Waits().Reaction - time.Since(a.lastInput)
		frame, reacted, err := a.Executor.Await(ctx, t.seen, max(patience, 0), func(c perception.Change) bool { return c.Strong > 0 })
		if err != nil {
			return false, err
		}
		if reacted {
			a.frame = frame
			a.record(t, journal.Entry{Evidence: executor.Evidence{Step: t.Steps[0], Before: t.seen, After: frame, Failure: &executor.StaleError{}}})
			t.did = []string{"a repeat, held back"}
			t.notef("Your action was not repeated: the application was slow, and has now reacted to the first one.")
			effect, err := a.observe(ctx, t, false)
			a.loops.forget()
			a.loops.after(effect)
			return true, err
		}
	}
	if tries >= stopWaitingAfter || tries >= stopAfter && !onlyWaits(t.Steps) {
		return false, verdict.Errorf(verdict.Failed, "Stuck", "the model is stuck: it tried to %s %d times on an unchanged screen", t.Steps[0], tries)
	}
	return false, nil
}

func onlyWaits(steps []scenarios.Step) bool {
	return !slices.ContainsFunc(steps, func(s scenarios.Step) bool { return s.Action != scenarios.Wait })
}

// mayOpenSomething tells input whose result can come late from input that only moves about.
func mayOpenSomething(step scenarios.Step) bool {
	return sendsInput(step) && step.Action != scenarios.Move && step.Action != scenarios.Scroll &&
		(step.Action != scenarios.PressKey || !movesCaret(step.Key))
}

func sameSteps(a, b []scenarios.Step) bool {
	return slices.EqualFunc(a, b, sameStep)
}

func sameStep(a, b scenarios.Step) bool {
	if a.At != nil && b.At != nil && mayOpenSomething(a) && abs(a.At.X-b.At.X) <= jitter && abs(a.At.Y-b.At.Y) <= jitter {
		a.At = b.At
	}
	return reflect.DeepEqual(a, b)
}

func abs(n int) int { return max(n, -n) }

// staleWatch lets an action through when the model has chosen it on several screenshots in a row, each of
// which then changed under it: the target is animated, not gone.
type staleWatch struct {
	step  scenarios.Step
	times int
}

func (w *staleWatch) note(step scenarios.Step) {
	if !w.holds(step) {
		*w = staleWatch{step: step}
	}
	w.times++
}

func (w *staleWatch) holds(step scenarios.Step) bool {
	return sameStep(w.step, step) || step.Action == scenarios.Done && w.step.Action == scenarios.Done
}

func (w *staleWatch) insists(step scenarios.Step) bool { return w.times >= 2 && w.holds(step) }
