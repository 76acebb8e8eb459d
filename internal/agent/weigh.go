package agent

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// weigh tells the model what came of a step, and keeps the proof up to date.
func (a *agent) weigh(ctx context.Context, t *turn, e executor.Evidence) error {
	var stale *executor.StaleError
	var refused *executor.RefusedError
	var failed *executor.FailedError
	switch {
	case errors.As(e.Failure, &stale):
		a.stale.note(e.Step)
		a.loops.forget()
		if len(t.did) > 0 {
			t.notef("Sent: %s.", strings.Join(t.did, "; "))
		}
		t.notef("Not executed: %s. The screen changed there after your screenshot, so look again.", describe(e.Step, ""))
		return nil
	case errors.As(e.Failure, &refused):
		t.did = append(t.did, "refused: "+describe(e.Step, ""))
		t.notef("Not executed: %s.", a.Vault.MaskReading(refused.Reason))
		return nil
	case errors.As(e.Failure, &failed) && failed.Untouched:
		t.did = append(t.did, "missed: "+describe(e.Step, ""))
		t.notef("Not executed: %s. Give its coordinates instead, if you can see it.", a.Vault.MaskReading(failed.Reason))
		return nil
	}
	a.stale = staleWatch{}
	caption, err := a.captionAt(ctx, e.Before, e.Point())
	if err != nil {
		return err
	}
	did := describe(e.Step, caption)
	if at := e.Step.At; at != nil && caption == "" {
		did += " " + whereabouts(image.Rect(at.X, at.Y, at.X, at.Y), e.Before.Bounds())
	}
	t.did = append(t.did, did)
	if e.Step.Action.IsCheck() {
		return a.weighCheck(ctx, t, e)
	}
	switch {
	case e.Failure != nil:
		t.notef("Could not %s: %s.", e.Step, strings.TrimRight(english(a.masked(e.Failure)), "."))
		a.stepBack = "Your last action failed."
	case e.Step.Action == scenarios.SelectReference:
		t.notef("Done and read back: %s. %s", e.Step, e.Note)
	case e.Route == scenarios.ViaTestClient, e.Step.Element != nil:
		t.notef("Done: %s.", e.Step)
	}
	// A caption that names no field has left no text in one.
	if e.Step.Action == scenarios.SelectReference && (failed == nil || failed.Lacks != testclient.LacksElement) {
		a.proof.reference(e.Step, a.masked(e.Failure))
	}
	if leavesRow(e.Step, caption) {
		a.proof.row++
	}
	a.pointer = cmp.Or(e.Step.To, e.Point(), a.pointer)
	if !sendsInput(e.Step) {
		return nil
	}
	a.lastInput = time.Now()
	edit, err := a.isEdit(ctx, e, caption)
	err = errors.Join(err, a.noteFault(ctx, e.Before))
	a.proof.input(e.Before, did, edit)
	return errors.Join(err, a.noteForStoring(ctx, e))
}

func (a *agent) weighCheck(ctx context.Context, t *turn, e executor.Evidence) error {
	if e.Failure != nil {
		a.proof.failed(e.Step, a.masked(e.Failure))
		a.stepBack = "A check has failed."
		t.notef("Check failed: %s.", english(a.masked(e.Failure)))
		return nil //nolint:nilerr // a failed check is a fact for the model
	}
	already, err := a.wasSoAtStart(ctx, e.Step)
	if err == nil && !already {
		a.proof.unsaved, err = a.unsaved(ctx, e)
	}
	a.proof.passed(e.Step, !already && a.proof.unsaved == nil)
	if e.Step.Action == scenarios.AssertText && e.Step.Exists == nil {
		a.proof.read = append(a.proof.read, e.Box)
	}
	t.notef("Check passed: %s.", e.Step)
	if already {
		t.notef("But that was already so at the start, so it does not prove the task.")
	}
	return err
}

// masked hides the secrets in a failure, which may quote the screen.
func (a *agent) masked(failure error) error {
	if failure == nil {
		return nil
	}
	return lang.Errorf("%v", lang.Filtered(a.Vault.MaskReading, failure))
}

func sendsInput(step scenarios.Step) bool {
	switch step.Action {
	case scenarios.Done, scenarios.Fail, scenarios.Ask, scenarios.Zoom, scenarios.InspectUI, scenarios.Wait:
		return false
	}
	return !step.Action.IsCheck()
}
