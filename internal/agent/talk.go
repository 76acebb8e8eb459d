package agent

import (
	"cmp"
	"context"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// The steps by which the model talks to Oko.

func (a *agent) recordTalk(t *turn, step scenarios.Step) {
	a.record(t, journal.Entry{Evidence: executor.Evidence{Step: step, Before: a.frame}, Description: a.Vault.MaskReading(step.In(lang.Current()))})
	t.did = append(t.did, describe(step, ""))
}

func (a *agent) done(ctx context.Context, t *turn, step scenarios.Step) (bool, error) {
	if !a.closed {
		// The application must still answer, and an error that came up late must not go unseen.
		now, err := a.Executor.Look(ctx)
		if err != nil {
			t.Steps = []scenarios.Step{step}
			return false, err
		}
		covered := executor.Covered(a.frame, now) && !a.stale.insists(step)
		a.frame = now
		if covered {
			a.stale.note(step)
			t.notef("The screen changed while you were finishing, so look again.")
			return false, nil
		}
	}
	a.recordTalk(t, step)
	return false, errDone
}

func (a *agent) fail(_ context.Context, t *turn, step scenarios.Step) (bool, error) {
	reason := a.Vault.MaskReading(excerpt.Line(cmp.Or(step.Text, t.Thought, lang.Text("it gave no reason")), 1000))
	a.record(t, journal.Entry{
		Description: lang.Text("give up"),
		Evidence:    executor.Evidence{Step: step, Before: a.frame, Failure: &executor.FailedError{Reason: reason}},
	})
	return false, verdict.Errorf(verdict.Failed, "TaskFailed", "the model reports a failure: %s", reason)
}

func (a *agent) ask(ctx context.Context, t *turn, step scenarios.Step) (bool, error) {
	a.recordTalk(t, step)
	question := a.Vault.MaskReading(excerpt.Line(cmp.Or(step.Text, t.Thought, lang.Text("it needs help")), 1000))
	var answer string
	if a.task.Answer != nil {
		a.Journal.Doingf(journal.Waiting, "the model asks: %s", question)
		var err error
		if answer, err = a.task.Answer(ctx, question); err != nil {
			return false, err
		}
	}
	if answer == "" {
		return false, verdict.Errorf(verdict.Failed, "Unanswered", "the model asks, and nobody can answer: %s", question)
	}
	// In the task, the answer outlives the bounded history.
	a.task.Text += "\nAsked «" + question + "», the user answered: " + answer
	t.notef("The user answered: %s", answer)
	return false, nil
}

func (a *agent) enlarge(_ context.Context, t *turn, step scenarios.Step) (bool, error) {
	// Qwen's servers reject an image that is a sliver, and a margin shows the target in its context.
	const margin = 8
	area := image.Rect(step.At.X, step.At.Y, step.To.X, step.To.Y).Inset(-margin).Intersect(a.frame.Bounds())
	a.zoom = &area
	a.recordTalk(t, step)
	t.notef("The area is shown enlarged.")
	return false, nil
}

// afterClosing lets the model give its word on an application that its last input closed. It gets one
// more request for that, unless its reply already ends with the word.
func (a *agent) afterClosing(t *turn, lastChance bool) error {
	a.proof.skipped(t.Steps)
	if i := slices.IndexFunc(t.Steps, func(s scenarios.Step) bool { return s.Action == scenarios.Done || s.Action == scenarios.Fail }); i >= 0 {
		_, err := a.handler(t.Steps[i])(context.Background(), t, t.Steps[i])
		return err
	}
	if lastChance {
		return verdict.Errorf(verdict.Failed, "ApplicationExit", "the application closed before the task was finished")
	}
	t.notef("The application has closed normally, and the screenshot is the last that it showed. No action or check is possible now: finish, or report failure.")
	return nil
}
