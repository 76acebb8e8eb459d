package heal

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/triage"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

func (h *healer) changes() []scenarios.StepChange {
	changes := slices.Clone(h.follow)
	for _, r := range h.repairs {
		changes = append(changes, r.StepChange)
	}
	slices.SortFunc(changes, func(a, b scenarios.StepChange) int { return a.Index - b.Index })
	return changes
}

// placeOf returns where a step of the unchanged scenario stands in the candidate.
func (h *healer) placeOf(index int) int {
	place := index
	for _, r := range h.repairs {
		if r.Index <= index {
			place += len(r.Before)
		}
	}
	return place
}

// run carries a trial out, if the scenario may be run again.
func (h *healer) run(ctx context.Context, trial Trial) (string, error) {
	if h.writes() && !h.cleansUp() {
		if trial.Reset = h.CanReset; !h.CanReset && !h.MayRepeat {
			return "", stop("the scenario may write, and healing must run it again: give it a clean-up stage, set reset: in oko.yaml and use one worker, or pass --prove")
		}
	}
	folder, err := h.Run(ctx, trial)
	if folder != "" {
		h.result.Runs = append(h.result.Runs, folder)
	}
	if failure, ok := errors.AsType[*replay.Failure](err); ok {
		h.pressedDefault = h.pressedDefault || failure.PressedDefault
	}
	return folder, err
}

func (h *healer) writes() bool {
	keeps := func(stage *scenarios.ServerScenario) bool {
		return stage != nil && stage.Cleanup != nil && !*stage.Cleanup
	}
	return firstWrite(h.scenario.Steps, h.OneC) >= 0 || h.OneC && h.pressedDefault ||
		h.File.Hybrid != nil && keeps(h.File.Hybrid.Arrange) || h.File.Suite != nil && keeps(h.File.Suite.Items[h.Item].Before)
}

func (h *healer) cleansUp() bool {
	return h.File.Hybrid != nil && h.File.Hybrid.Cleanup != nil || h.File.Suite != nil && h.File.Suite.Items[h.Item].Finally != nil
}

// search runs the scenario from its start, and repairs each lost target on the way.
func (h *healer) search(ctx context.Context) error {
	var ended error
	_, err := h.run(ctx, Trial{Name: lang.Text("healing"), Steps: slices.Clone[[]scenarios.Step], Play: func(ctx context.Context, app Application, scenario *scenarios.Scenario) error {
		err := h.play(ctx, app, scenario)
		if why, ok := errors.AsType[*reason](err); ok {
			ended = why
			return verdict.Errorf(verdict.Failed, "NotHealed", "%s", lang.Filtered(h.Vault.MaskReading, why))
		}
		return err
	}})
	switch {
	case ended != nil:
		return ended
	case err == nil && len(h.repairs) == 0:
		return stop("the failure did not come again, so there is nothing to repair")
	case err == nil:
		return nil
	}
	return h.failed(err)
}

func (h *healer) play(ctx context.Context, app Application, scenario *scenarios.Scenario) error {
	for from := 0; ; {
		candidate := *scenario
		candidate.Steps = h.candidate(scenario.Steps)
		err := app.Replay(ctx, &candidate, from)
		failure, ok := errors.AsType[*replay.Failure](err)
		if !ok {
			return err
		}
		h.pressedDefault = h.pressedDefault || failure.PressedDefault
		index := 0
		for h.placeOf(index) < failure.Index {
			index++
		}
		if changes := h.changes(); len(changes) > 0 && index <= changes[len(changes)-1].Index {
			return err
		}
		if from = failure.Index; h.followRename(failure, index) {
			continue
		}
		if !triage.Healable(failure) {
			return err
		}
		l := loss{scenario: scenario, index: index, failure: failure, oneC: h.OneC}
		if err := (loss{scenario: h.scenario, index: index}).hopeless(); err != nil {
			return err
		}
		r, err := h.propose(ctx, app, l)
		if err == nil {
			err = h.accept(r)
		}
		if err != nil {
			return err
		}
		// The model has pressed a command already. A field it has only shown, and the step itself fills it in.
		if from = h.placeOf(index); !l.ofField() {
			from += withReaction(scenario.Steps[index:])
		}
	}
}

// withReaction counts the first step and the checks that the screen has answered it, which any command passes.
func withReaction(steps []scenarios.Step) int {
	count := 1
	for count < len(steps) && steps[count].Action == scenarios.AssertReaction {
		count++
	}
	return count
}

// followRename points a step that missed a field at that field's new name, if code has established one. It is
// the only way in which a check ever changes.
func (h *healer) followRename(failure *replay.Failure, index int) bool {
	failed, ok := errors.AsType[*executor.FailedError](failure.Evidence.Failure)
	if !ok || failed.Lacks != testclient.LacksElement || failure.Dialog != nil || failure.Ignored != nil {
		return false
	}
	for _, r := range h.repairs {
		if change, follows := r.follows(h.scenario.Steps[index], index); follows {
			h.follow = append(h.follow, change)
			return true
		}
	}
	return false
}

// accept makes a repair part of the candidate, unless that candidate has been run before.
func (h *healer) accept(r repair) error {
	key, err := json.Marshal(append(h.changes(), r.StepChange))
	switch {
	case err != nil:
		return err
	case h.Vault.MaskReading(string(key)) != string(key):
		return stop("the new caption shows a secret, which may not be written to a file")
	case h.tried[string(key)]:
		again := refuse(repeated, "this repair has been run already, and failed")
		h.refuse(r.Index, again)
		return again
	case h.Budget.spent.Add(1) > maxCandidates:
		return errSpent
	}
	h.tried[string(key)], h.repairs = true, append(h.repairs, r)
	h.result.Candidates++
	return nil
}

// failed decides what a candidate's failure means. Only a guess is worth another: where the right target was
// surely found, to search on until the checks pass would be to search for a way round a bug.
func (h *healer) failed(err error) error {
	ended := verdict.Of(err)
	switch {
	case errors.As(err, new(*reason)), ended.Status == verdict.Interrupted:
		return err
	case len(h.repairs) == 0, ended.Status != verdict.Failed:
		return stop("healing's own run ended otherwise: %s", ended)
	}
	last := h.repairs[len(h.repairs)-1]
	why := &reason{failsReplay, lang.Deferf("with the repair, the scenario still fails: %s", ended)}
	h.refuse(last.Index, why)
	failure, atStep := errors.AsType[*replay.Failure](err)
	if !last.guessed || atStep && failure.Dialog != nil || !atStep && ended.Type != "ScenarioFailure" && ended.Type != "ApplicationExit" {
		return why.final()
	}
	h.repairs = h.repairs[:len(h.repairs)-1]
	h.follow = slices.DeleteFunc(h.follow, func(c scenarios.StepChange) bool { return c.Index > last.Index })
	return why
}
