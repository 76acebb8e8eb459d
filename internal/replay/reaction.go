package replay

import (
	"context"
	"image"
	"slices"
	"time"

	"oko/executor"
	"oko/perception"
	"oko/scenarios"
)

// awaitReaction gives a slow application time to answer a command. The next step's target may be on the
// old screen too, and a text that must be absent is absent from it.
func (p *player) awaitReaction(ctx context.Context, e executor.Evidence, coming []scenarios.Step) error {
	if e.Route != scenarios.ViaScreen || !isCommand(e) {
		if !mayBeCommand(e.Step) || len(coming) > 0 && len(absences(coming)) == 0 {
			return nil
		}
		// Nothing after it would wait for its answer.
		_, err := p.reacts(ctx, e.Before)
		return err
	}
	reacted, err := p.reacts(ctx, e.Before)
	if p.ignored = nil; !reacted {
		p.ignored = &e.Step
	}
	return err
}

// Answered waits for the screen to answer a command that was given on a frame, and reports whether it did.
func Answered(ctx context.Context, before *image.RGBA, o Options) (bool, error) {
	frame, err := o.Executor.Look(ctx)
	if err != nil {
		return false, err
	}
	return (&player{Options: o, frame: frame}).reacts(ctx, before)
}

func (p *player) reacts(ctx context.Context, before *image.RGBA) (bool, error) {
	for deadline := time.Now().Add(p.Executor.Waits().Reaction); ; {
		if reacted, err := p.differs(ctx, before, p.frame); reacted || err != nil || time.Now().After(deadline) {
			return reacted, err
		}
		frame, _, err := p.Executor.Await(ctx, p.frame, time.Until(deadline), nil)
		if p.frame = frame; err != nil {
			return false, err
		}
	}
}

func isCommand(e executor.Evidence) bool {
	switch step := e.Step; step.Action {
	case scenarios.Click, scenarios.HandleDialog:
		return e.Target != nil && (e.Target.Role == perception.Button || e.Target.Role == perception.Link || step.Button != nil && e.Target.Role == perception.Text)
	case scenarios.DoubleClick:
		return e.Target != nil && e.Target.Role != perception.Field
	case scenarios.SelectTableRow:
		return step.Select == nil || *step.Select
	case scenarios.PressKey:
		keys, _ := scenarios.ParseChord(step.Key)
		return slices.ContainsFunc(keys, func(key string) bool {
			return len(key) > 1 && key[0] == 'f' || len(keys) > 1 && (key == "enter" || len(key) == 1 && !slices.Contains(editingLetters, key))
		})
	}
	return false
}

var editingLetters = []string{"a", "c", "x", "v", "z"}

// mayBeCommand reports whether input could press a button, though what it meets is not known.
func mayBeCommand(step scenarios.Step) bool {
	keys, _ := scenarios.ParseChord(step.Key)
	return step.Submit || slices.Contains(keys, "enter") || slices.Contains([]scenarios.Action{
		scenarios.Click, scenarios.DoubleClick, scenarios.ClickElement, scenarios.InvokeFormCommand, scenarios.ExecuteCommand,
	}, step.Action) && step.Field == nil
}

// absences returns the checks that something is not there, among those that come before the next input.
func absences(coming []scenarios.Step) []scenarios.Step {
	var found []scenarios.Step
	for _, step := range coming {
		if !step.Action.IsCheck() && step.Action != scenarios.Wait {
			break
		}
		if step.Exists != nil && !*step.Exists {
			found = append(found, step)
		}
	}
	return found
}

// differs tells a real change from a highlight or a focus frame.
func (p *player) differs(ctx context.Context, before, after *image.RGBA) (bool, error) {
	if perception.Diff(before, after).None() {
		return false, nil
	}
	if executor.Covered(before, after) {
		return true, nil
	}
	was, err := p.Reader.Read(ctx, before)
	if err != nil {
		return false, err
	}
	now, err := p.Reader.Read(ctx, after)
	appeared, gone := perception.TextChange(was, now)
	// A caption that reads otherwise under the pointer is in both lists, at one place.
	reread := len(appeared) == 1 && len(gone) == 1 && appeared[0].Box == gone[0].Box
	return len(appeared)+len(gone) > 0 && !reread, err
}
