package runner

import (
	"context"
	"errors"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/guard"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/recorder"
	"oko/internal/verdict"
	"oko/scenarios"
)

// caseTrial is what the model did for a planned case.
type caseTrial struct {
	recording
	// found is set if a planned check has failed, and the application is to blame.
	found bool
}

// notingGuard remembers a refusal, which must not be taken for the application's.
type notingGuard struct {
	*guard.Guard
	refusal *executor.RefusedError
}

func (g *notingGuard) Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	err := g.Guard.Admit(ctx, step, frame)
	if refusal, ok := errors.AsType[*executor.RefusedError](err); ok {
		g.refusal = refusal
	}
	return err
}

// tryCase has the model carry out a case, and then makes the planned checks, also where the model has given up.
func (w *Work) tryCase(ctx context.Context, p Planned, client *model.Client, t *caseTrial) (err error) {
	watch, tape := &notingGuard{Guard: guard.New(w.Reader, p.Task.Allowed)}, recorder.New(w.Reader, p.Purpose)
	watch.Permit = p.Task.Permit
	options := w.guidedOptions(watch.Guard, tape)
	if options.Model, options.Touched = client, w.Touched; w.Session.OneC {
		options.Executor, options.ReadOnly = w.Executor(watch), p.Task.Allowed == meaning.Harmless && p.Task.Permit == nil
	}
	gaveUp := agent.Run(ctx, agent.Task{
		Text: p.Task.Text, Answer: p.Task.Answer, MaxSteps: w.Config.Limits.Steps, MaxTokens: w.Config.Limits.Tokens,
		JudgedLater: true,
	}, options)
	if unavailable, ok := errors.AsType[*model.UnavailableError](gaveUp); ok {
		return verdict.Errorf(verdict.Broken, "ModelFailure", "%v", unavailable)
	}
	if gaveUp != nil && !slices.Contains([]string{"TaskFailed", "ReferenceNotChosen"}, verdict.Of(gaveUp).Type) {
		return gaveUp
	}
	if t.recording, err = w.finishRecording(ctx, tape, watch.Guard); err != nil {
		return err
	}
	// The model's own checks expect what the screen happened to show.
	t.steps = slices.DeleteFunc(t.steps, func(s scenarios.Step) bool { return s.Action.IsCheck() })

	err = w.plannedChecks(ctx, p)
	switch doubt := p.Vet(t.steps); {
	case err != nil && verdict.Of(err).Status != verdict.Failed:
		return err
	case watch.refusal != nil && (err != nil || gaveUp != nil || p.Negative):
		return verdict.Errorf(verdict.Broken, "WriteRefused", "the case was not carried out in full: %s", watch.refusal)
	case gaveUp != nil && (err == nil || len(t.steps) == 0):
		return gaveUp
	case gaveUp != nil:
		t.found = true
		return lang.Errorf("%w; %s", err, gaveUp.Error())
	case doubt != nil:
		return verdict.Errorf(verdict.Unverified, "Unverified", "%v", doubt)
	case p.Writes && w.Session.OneC && watch.Writes() == 0:
		return verdict.Errorf(verdict.Unverified, "Unverified", "the case saves or posts, and none of the model's steps did")
	}
	t.found = err != nil
	return err
}

func (w *Work) plannedChecks(ctx context.Context, p Planned) error {
	// With no checks of the screen, this still finds an error dialog that was left on it.
	if err := w.Steps(ctx, &scenarios.Scenario{Oko: 1, Steps: p.Checks}); err != nil || p.Server == nil {
		return err
	}
	return w.send(ctx, "assert", w.serverSession().Run, p.Server)
}
