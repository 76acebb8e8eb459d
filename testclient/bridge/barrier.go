package bridge

import (
	"context"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

// barrierPoll is the longest pause between looks at a batch with barriers. The results of the steps before a
// barrier are in the slot only for the second in which it starts.
const barrierPoll = 300 * time.Millisecond

// barriers are the pressKey steps, with no real key, at which a manager waits for our leave to go on. Several
// in a row give more time: all but the last, the gate, are spares and let no step run.
type barriers struct {
	// keys gives the index in the batch of each barrier.
	keys map[string]int
	// from and to are the steps that were last asked for. The barriers before them are passed at once.
	from, to int
	// opened is the index after the last barrier that may have been told to let the manager pass.
	opened int
	// held is the answer for which the manager is known to be waiting, with all its results seen.
	held *answer
	// hurry takes a spare as soon as half of a barrier's time is gone, and refusing ends the batch.
	hurry, refusing bool
}

// add appends a barrier to a batch. Its key is one that no scenario can hold.
func (b *barriers) add(batch *scenario) {
	key := "oko-barrier-" + NewJobID()[:12]
	b.keys[key] = len(batch.Steps)
	batch.Steps = append(batch.Steps, scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: key}})
}

func (w *watch) isBarrier(index int) bool {
	if index >= len(w.batch.Steps) {
		return false
	}
	_, found := w.keys[strings.ToLower(w.batch.Steps[index].Key)]
	return found
}

// serveBarrier holds the manager for as long as that is safe, and then lets it pass or refuses.
func (w *watch) serveBarrier(ctx context.Context, id string, index int) {
	reply := w.requests[id]
	if reply == nil {
		reply = w.newAnswer(id, keyPolls)
		w.requests[id] = reply
	}
	if undecided := !reply.OK && reply.Error == ""; undecided {
		spare, left := w.isBarrier(index+1), time.Until(reply.decideBy())
		// A spare starts with another record of the results, and a refusal brings them in the final one.
		stuck := len(w.passed) < w.to || left <= 0
		switch {
		case w.refusing, index >= w.from && stuck && !spare:
			reply.Error = "the steps after this barrier are not wanted"
		case index < w.from, stuck, spare && w.hurry && left < reply.wait/3:
			reply.OK = true
		default:
			w.held = reply
			return
		}
	}
	if reply.OK && time.Now().Before(reply.writeBy()) {
		// A write that fails on its way back has still been made.
		w.opened = max(w.opened, index+1)
	}
	if !reply.OK || w.opened > index {
		// A write that was given up could still land, on top of a later record.
		w.write(context.WithoutCancel(ctx), reply)
	}
}

// overran returns an error if the manager has passed a barrier without our leave.
func (w *watch) overran(outcomes []outcome) error {
	for i := w.opened; i < len(outcomes); i++ {
		if w.isBarrier(i) && outcomes[i].passed() {
			return lang.Errorf("%w: the manager did not wait at a barrier; set barriers: false", ErrBadResult)
		}
	}
	return nil
}
