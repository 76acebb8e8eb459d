package heal

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/meaning"
	"oko/internal/replay"
	"oko/perception"
	"oko/scenarios"
)

// loss is a step that did not find its target.
type loss struct {
	// scenario is the unchanged one, and index is the step's place in it.
	scenario *scenarios.Scenario
	index    int
	failure  *replay.Failure
	oneC     bool
}

func (l loss) step() scenarios.Step { return l.scenario.Steps[l.index] }

func (l loss) selector() *scenarios.Selector {
	_, selector := l.step().Aim()
	return selector
}

func (l loss) caption() string { return captionOf(l.selector()) }

// risk is the most that the step itself may do. «OK» agrees to whatever its window is for.
func (l loss) risk() meaning.Risk {
	if slices.Contains(senseOf(l.caption()).commands, "agree") && !l.ofField() {
		return max(meaning.Writes, riskOf(l.step(), l.oneC))
	}
	return riskOf(l.step(), l.oneC)
}

// followsWrite reports whether the target may be missing because a write has been refused.
func (l loss) followsWrite() bool {
	return l.failure.Acted != nil && riskOf(l.failure.Acted.Step, l.oneC) > meaning.Harmless
}

func (l loss) ofField() bool {
	key, _ := l.step().Aim()
	return key == "field"
}

// move is a step that the model made, as the recorder names it, on the screen that it met.
type move struct {
	scenarios.Step
	element perception.Element
	scene   perception.Scene
	before  *image.RGBA
}

// repair is a change that code has accepted, subject to its runs.
type repair struct {
	scenarios.StepChange
	// guessed is set if the captions do not say that the new target is the old one.
	guessed bool
	// needsControl is set if only the scenario's checks can show that.
	needsControl bool
	// renamed is the old selector of a field whose rename has been established, and inTable says if it is a column.
	renamed *scenarios.Selector
	inTable bool
}

// hopeless says why no repair of a step could be accepted, or is nil.
func (l loss) hopeless() error {
	old := l.selector()
	if old == nil || strings.Contains(old.Title+old.ObjectName, "${") {
		return stop("step %d has no target that healing may change", l.index+1)
	}
	for i, step := range l.scenario.Steps {
		_, target := step.Aim()
		texts := append(slices.Collect(maps.Keys(step.Row)), step.Text)
		if step.Exists != nil && !*step.Exists && (names(target, old) || old.Title != "" && holds(texts, old.Title)) {
			return stop("step %d checks that «%s» is absent, and would pass for no reason once that is gone for good", i+1, l.caption())
		}
	}
	return nil
}

func names(a, b *scenarios.Selector) bool {
	return a != nil && (a.Title != "" && perception.SameText(a.Title, b.Title) || a.ObjectName != "" && a.ObjectName == b.ObjectName)
}

// taken reports whether the scenario knows a caption as something else than the lost target.
func (l loss) taken(caption string) bool {
	return caption != "" && !perception.SameText(caption, l.caption()) && slices.ContainsFunc(l.scenario.Steps, func(step scenarios.Step) bool {
		_, target := step.Aim()
		for column := range step.Row {
			if perception.SameText(column, caption) {
				return true
			}
		}
		return target != nil && (perception.SameText(captionOf(target), caption) || perception.SameText(target.Column, caption))
	})
}

// judge turns the model's moves, of which the last is on the target, into a repair.
func (l loss) judge(ctx context.Context, reader executor.Reader, moves []move) (repair, error) {
	added, target := moves[:len(moves)-1], moves[len(moves)-1]
	selector, err := l.newSelector(target)
	if err != nil {
		return repair{}, err
	}
	r := repair{StepChange: scenarios.StepChange{Index: l.index, Target: selector}}
	kin, onlyMenus := kinshipOf(l.caption(), selector.Title), !slices.ContainsFunc(added, func(m move) bool { return !opensMenu(m) })
	sameTitle := perception.SameText(l.selector().Title, selector.Title) && selector.Title != ""
	if !sameTitle && l.selector().Title != "" && slices.ContainsFunc(target.scene.Elements, func(e perception.Element) bool {
		return !e.Covered && e.Role == target.element.Role && perception.SameText(e.Caption, l.selector().Title)
	}) {
		return r, refuse(otherCommand, "«%s» is on the screen, so «%s» is not its new name", l.caption(), selector.Title)
	}
	if l.ofField() {
		err = l.judgeField(target, selector.Title, len(added) > 0)
		if !sameTitle {
			r.renamed, r.inTable = l.selector(), l.step().Table != nil
		}
	} else {
		err, r.guessed = l.judgeCommand(target.element, selector.Title, target.scene), kin != same
	}
	if err != nil {
		return r, err
	}
	if err := l.judgeAdded(ctx, reader, added, target); err != nil {
		return r, err
	}
	for _, m := range added {
		r.Before = append(r.Before, m.Step)
	}
	if *selector == *l.selector() || sameTitle && selector.Look == l.selector().Look {
		if r.Target = nil; len(added) == 0 {
			return r, refuse(noTarget, "the step would stay as it is")
		}
	}
	// One of several namesakes has the right words too.
	r.needsControl = kin != same || !onlyMenus || sameTitle && r.Target != nil
	return r, l.runnable(r.StepChange)
}

// newSelector names the target as the failed step needs it. All else stays the step's own.
func (l loss) newSelector(target move) (*scenarios.Selector, error) {
	_, found := target.Aim()
	if found == nil || target.At != nil {
		return nil, refuse(noTarget, "what was pressed has no name by which a scenario could find it")
	}
	old := l.selector()
	selector := &scenarios.Selector{Title: found.Title, Look: found.Look, SaveAs: old.SaveAs, Timeout: old.Timeout, PollingInterval: old.PollingInterval}
	if l.ofField() && target.element.Role == perception.Cell {
		selector.Title, selector.Look = cmp.Or(target.element.Column, target.element.Caption), scenarios.Look{}
	}
	if !l.step().Action.OnScreen() || l.scenario.Oko == 0 {
		selector.Role = ""
	}
	return selector, nil
}

// runnable refuses a change whose steps would go to TestClient with what only the screen can tell.
func (l loss) runnable(change scenarios.StepChange) error {
	change.Index = 0
	for _, step := range replay.Routed(&scenarios.Scenario{Oko: l.scenario.Oko, Steps: scenarios.Changed([]scenarios.Step{l.step()}, []scenarios.StepChange{change})}) {
		_, target := step.Aim()
		if executor.Refusal(step, true) != nil || executor.RouteOf(step) == scenarios.ViaTestClient && target != nil && target.Look != (scenarios.Look{}) {
			return refuse(noTarget, "TestClient could not tell the target of this step: %s", step)
		}
	}
	return nil
}
