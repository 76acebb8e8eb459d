package heal

import (
	"context"
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/replay"
	"oko/internal/verdict"
	"oko/prompt"
	"oko/scenarios"
)

// counted is a model whose replies are counted.
type counted struct {
	agent.Model
	count func()
}

func (c counted) Ask(ctx context.Context, compose model.Compose) (model.Answer, error) {
	answer, err := c.Model.Ask(ctx, compose)
	if err == nil {
		c.count()
	}
	return answer, err
}

// propose asks the model for a lost target until it has touched the application, and judges what it did. After
// a refusal the application is in no known state.
func (h *healer) propose(ctx context.Context, app Application, l loss) (repair, error) {
	for {
		if err := h.mayAsk(l.index); err != nil {
			return repair{}, err
		}
		inputs, err := h.ask(ctx, app, l)
		if err != nil {
			return repair{}, err
		}
		r, err := h.weigh(ctx, app, l, inputs)
		if why, ok := errors.AsType[*reason](err); ok && why.rule != "" {
			if h.refuse(l.index, why); len(inputs) == 0 {
				continue
			}
		}
		return r, err
	}
}

func (h *healer) weigh(ctx context.Context, app Application, l loss, inputs []executor.Evidence) (repair, error) {
	moves, err := l.movesOf(ctx, app.Reader, inputs)
	if err != nil {
		return repair{}, err
	}
	r, err := l.judge(ctx, app.Reader, moves)
	if err != nil || l.ofField() {
		return r, err
	}
	target := moves[len(moves)-1]
	before := target.before
	if target.element.Popup && len(moves) > 1 {
		// A menu closes whether its command works or not.
		before = moves[len(moves)-2].before
	}
	answered, err := replay.Answered(ctx, before, replay.Options{Executor: app.Executor(nil), Reader: app.Reader})
	switch {
	case errors.Is(err, executor.ErrClosed):
		return r, nil
	case err != nil || answered:
		return r, err
	}
	dead := &reason{deadTarget, lang.Deferf("«%s» changes nothing on the screen", target.element.Caption)}
	if !r.guessed {
		// This is the command, and it is broken. Whatever else does its work would hide that.
		h.refuse(l.index, dead)
		return r, dead.final()
	}
	return r, dead
}

// ask runs the model's loop on the narrow task, and returns the inputs that were sent.
func (h *healer) ask(ctx context.Context, app Application, l loss) ([]executor.Evidence, error) {
	text, err := prompt.Healing(prompt.Loss{
		Task: l.scenario.Task, Done: l.scenario.Steps[:l.index], Step: l.step(), Field: l.ofField(),
		Reason: h.Vault.MaskReading(lang.English.Sprintf("%v", l.failure.Evidence.Failure)), Refused: h.notes[l.index],
	})
	if err != nil {
		return nil, err
	}
	app.Journal.Doingf(journal.Running, "healing step %d: asking the model for its target", l.index+1)
	var inputs []executor.Evidence
	guard := &watch{loss: l, reader: app.Reader, refused: func(why error) { h.refuse(l.index, why) }}
	err = agent.Run(ctx, agent.Task{
		Text: text, MaxSteps: maxProposals - h.proposals[l.index], MaxTokens: h.MaxTokens,
		JudgedLater: true,
	}, agent.Options{
		Model:    counted{h.Model, func() { h.proposals[l.index]++; h.result.Proposals++ }},
		Executor: app.Executor(guard), Reader: app.Reader, Journal: app.Journal, Vault: h.Vault, Forms: app.Forms, ClosedAt: app.ClosedAt,
		OneC: l.oneC, ReadOnly: l.oneC && l.risk() == meaning.Harmless,
		Record: func(_ context.Context, e executor.Evidence) error {
			failed, touched := errors.AsType[*executor.FailedError](e.Failure)
			if (e.Failure == nil || touched && !failed.Untouched) && !e.Step.Action.IsCheck() && !slices.Contains([]scenarios.Action{scenarios.Wait, scenarios.Move}, e.Step.Action) {
				inputs = append(inputs, e)
			}
			return nil
		},
	})
	ended, known := errors.AsType[*verdict.Error](err)
	switch {
	case errors.As(err, new(*model.UnavailableError)):
		return nil, stop("the model could not be asked: %v", err)
	case known && ended.Type == "StepLimit":
		return nil, h.mayAsk(l.index)
	case known && ended.Status == verdict.Failed && ctx.Err() == nil:
		return nil, stop("no repair of step %d was found: %s", l.index+1, ended)
	}
	return inputs, err
}
