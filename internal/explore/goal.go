package explore

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/findings"
	"oko/internal/journal"
	"oko/internal/model"
	"oko/internal/verdict"
	"oko/prompt"
	"oko/scenarios"
)

// steer lets the model go toward the goal and try things there. Code judges every screen on its way, and the
// walk then goes on from those screens first. The model may not write: only code knows what it has made.
func (w *walker) steer(ctx context.Context) error {
	w.steered = true
	task, err := prompt.Explore(w.options.Goal)
	if err != nil {
		return err
	}
	turn, cancel := context.WithTimeout(ctx, time.Until(w.deadline)/2)
	defer cancel()
	replies := w.work.Config.Limits.Steps
	if w.options.MaxSteps > 0 {
		replies = min(replies, max(1, w.options.MaxSteps/2))
	}
	w.beginModelMove()
	options := agent.Options{
		Model: w.model, Reader: w.work.Reader, Journal: w.work.Journal, Vault: w.work.Vault, ClosedAt: w.work.Session.ClosedAt,
		Executor: w.work.Executor(fence{walker: w, admitted: w.followModel}), OneC: w.oneC, ReadOnly: true, Record: w.afterModel,
	}
	err = agent.Run(turn, agent.Task{Text: task, MaxSteps: replies, MaxTokens: w.options.MaxTokens}, options)
	reason := verdict.Of(err)
	switch unavailable, isDown := errors.AsType[*model.UnavailableError](err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case deathOf(err) != "":
		return err
	case isDown:
		w.modelFailure = verdict.Errorf(verdict.Broken, "ModelFailure", "the goal was not pursued: %v", unavailable)
	case reason == nil, turn.Err() != nil, errors.Is(err, errSpent):
	case reason.Type == modelGaveUp:
		w.Findings = append(w.Findings, &finding{
			Kind: opinion, Severity: findings.Warning, Key: reason.Message, Place: w.now.Name, Picture: w.freshPicture(),
			Text: w.say("The model's opinion: %s", strings.TrimPrefix(reason.Message, "the model reports a failure: ")),
		})
		w.storing = errors.Join(w.storing, w.store(w.Findings[len(w.Findings)-1].Picture, w.now.frame))
	case reason.Type == "EnvironmentFailure":
		return err
	default:
		w.work.Journal.Notef(journal.Running, "the model's turn has ended: %s", reason.Message)
	}
	w.attempt = nil
	if err := w.look(ctx); err != nil {
		return err
	}
	w.locateSelf(w.here)
	return nil
}

// modelGaveUp is the type of the verdict that a model's FAIL gives.
const modelGaveUp = "TaskFailed"

// beginModelMove gathers the model's next steps into one move, until they lead to another screen.
func (w *walker) beginModelMove() {
	m := &move{Kind: written, Tried: true, Key: fmt.Sprint("model|", w.tag, w.steps)}
	w.attempt = &attempt{screen: w.here, move: m, before: w.now, start: len(w.trail)}
}

// followModel puts a step on the trail before it is sent, since a crash leaves no evidence of it.
func (w *walker) followModel(ctx context.Context, step scenarios.Step, frame *image.RGBA) {
	if step.At != nil && slices.Contains([]scenarios.Action{scenarios.Click, scenarios.DoubleClick, scenarios.RightClick}, step.Action) {
		step = w.name(ctx, step.Action, image.Pt(step.At.X, step.At.Y), frame)
	}
	if q, named := executor.QueryOf(step); named && q.Caption != "" {
		w.attempt.move.Caption = q.Caption
	} else if w.attempt.move.Caption == "" {
		w.attempt.move.Caption = step.String()
	}
	w.trail = append(w.trail, step)
}

// afterModel judges the screen after a step of the model.
func (w *walker) afterModel(ctx context.Context, e executor.Evidence) error {
	if e.Step.Action.IsCheck() {
		return nil
	}
	if w.steps++; w.spent() {
		return errSpent
	}
	if err := w.see(ctx, e.After); err != nil {
		return err
	}
	a := w.attempt
	a.move.Steps = w.attempted()
	faulty, err := w.inspect(ctx, a.move.Steps)
	known := w.recognise(w.now.shape, 1, a.screen)
	if err != nil || faulty || known == a.screen || len(a.move.Steps) == 0 {
		return err
	}
	a.screen.Moves = append(a.screen.Moves, a.move)
	if known == nil {
		err = w.chart(ctx, a.screen, a.move)
	} else {
		w.here, a.move.To = known, &known.ID
	}
	w.here.wanted = true
	w.beginModelMove()
	return err
}
