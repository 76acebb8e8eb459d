package replay

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/perception"
	"oko/scenarios"
)

// awaitReaction gives a slow application time to answer a command. The next step's target may be on the
// old screen too, and a text that must be absent is absent from it.
func (p *player) awaitReaction(ctx context.Context, e executor.Evidence) error {
	if e.Route != scenarios.ViaScreen || !isCommand(e) {
		return nil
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
			return len(key) > 1 && key[0] == 'f' || len(keys) > 1 && len(key) == 1 && !strings.Contains("acxvz", key)
		})
	}
	return false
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
