package heal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/verdict"
	"oko/scenarios"
)

// prove runs the candidate from its start with no model. A pass says nothing of a step that no check depends
// on, so the candidate must also fail without each step that only the checks can vouch for.
func (h *healer) prove(ctx context.Context) error {
	for _, r := range h.repairs {
		if !r.needsControl || r.renamed != nil && h.checks(r) {
			continue
		}
		if err := h.control(ctx, r); err != nil {
			return err
		}
	}
	folder, err := h.run(ctx, Trial{Name: lang.Text("proof of the repair"), Steps: h.candidate})
	if err != nil {
		return h.failed(err)
	}
	h.result.Proof = folder
	return nil
}

func (h *healer) candidate(steps []scenarios.Step) []scenarios.Step {
	return scenarios.Changed(steps, h.changes())
}

// control requires the candidate to fail for the lack of a repaired step, and for no other reason.
func (h *healer) control(ctx context.Context, r repair) error {
	if !h.checksAfter(r.Index) {
		// A later step may miss its target without this one, but that shows only that some window opens.
		return h.unproved(r, &reason{unproved, lang.Deferf("no check follows step %d, so nothing shows that the repair does the same; add one", r.Index+1)})
	}
	// The steps are asked for only once the data have been arranged.
	place, arranged := h.placeOf(r.Index), false
	_, err := h.run(ctx, Trial{Name: lang.Sprintf("control without step %d", r.Index+1), Steps: func(steps []scenarios.Step) []scenarios.Step {
		arranged = true
		return slices.Delete(h.candidate(steps), place, place+withReaction(steps[r.Index:]))
	}})
	failure, atStep := errors.AsType[*replay.Failure](err)
	switch ended := verdict.Of(err); {
	case err == nil:
		return h.unproved(r, &reason{unproved, lang.Deferf("the scenario passes without step %d too, so no check shows that the repair does the same; add one", r.Index+1)})
	case errors.As(err, new(*reason)):
		return err
	case !arranged, ended.Status != verdict.Failed, ended.Type != "ScenarioFailure", atStep && failure.Index < place:
		return stop("the control run gave no answer: %v", err)
	}
	return nil
}

func (h *healer) unproved(r repair, why *reason) error {
	h.refuse(r.Index, why)
	return why.final()
}

// checksAfter reports whether anything after a step looks at what it did, beyond a change of the screen.
func (h *healer) checksAfter(index int) bool {
	looks := func(step scenarios.Step) bool {
		return step.Action.IsCheck() && step.Action != scenarios.AssertReaction || step.Action == scenarios.HandleDialog && step.Text != "" && !step.Optional
	}
	return slices.ContainsFunc(h.scenario.Steps[index+1:], looks) ||
		h.File.Hybrid != nil && h.File.Hybrid.Assert != nil || h.File.Suite != nil && h.File.Suite.Items[h.Item].After != nil
}

// checks reports whether a check has followed a field's rename.
func (h *healer) checks(r repair) bool {
	return slices.ContainsFunc(h.follow, func(c scenarios.StepChange) bool {
		return c.Target.Title == r.Target.Title && h.scenario.Steps[c.Index].Action == scenarios.AssertField
	})
}

// caution names the renames that the captions do not bear out. No run tells those from a control that has
// vanished, with an older one beside it that happens to satisfy the checks.
func (h *healer) caution() string {
	var guesses []string
	for _, r := range h.repairs {
		_, old := h.scenario.Steps[r.Index].Aim()
		if r.Target != nil && kinshipOf(captionOf(old), r.Target.Title) != same {
			guesses = append(guesses, "«"+captionOf(old)+"» → «"+r.Target.Title+"»")
		}
	}
	if guesses == nil {
		return ""
	}
	return h.Vault.MaskReading(h.Lang.Sprintf("a guess: %s. Make sure that the old element was renamed, and has not vanished", strings.Join(guesses, ", ")))
}
