package agent

import (
	"context"
	"strings"

	"oko/internal/semantic"
	"oko/scenarios"
)

// typeText types up to the first key that leaves the field, and puts the rest back into the turn. So each
// field gets a step of its own. In a reference field of 1C text is not yet a value, and a screenshot cannot
// tell, so TestClient is asked before the focus moves on.
func (a *agent) typeText(ctx context.Context, t *turn, step scenarios.Step) (bool, error) {
	text, rest := splitAtMove(step, a.OneC || a.Forms != nil)
	before := a.frame
	if text != "" {
		step.Value, step.Submit = &text, false
		if _, ok, err := a.perform(ctx, t, []scenarios.Step{step}); !ok || err != nil {
			return false, err
		}
	}
	if text != "" && a.Forms != nil {
		outcome, err := a.completeTyped(ctx, t, text, before)
		if err != nil || outcome == semantic.Unresolved {
			return false, err
		}
		if outcome == semantic.Chosen && len(rest) > 0 && rest[0].Key == "enter" {
			// That Enter was to pick from the list. The list is gone, and it could now press the default button.
			rest = rest[1:]
		}
	}
	t.Steps = append(rest, t.Steps...)
	return true, nil
}

// splitAtMove cuts typing at the first key that leaves the field, and returns what follows as steps. Outside
// a form, a line end in the middle of a text is just a part of it.
func splitAtMove(step scenarios.Step, onForm bool) (text string, rest []scenarios.Step) {
	all := strings.ReplaceAll(*step.Value, "\r\n", "\n")
	if step.Submit {
		all += "\n"
	}
	at := strings.IndexAny(all, "\t\r\n")
	if !onForm {
		if at = strings.IndexByte(all, '\t'); at < 0 && step.Submit {
			at = len(all) - 1
		}
	}
	if at < 0 {
		return all, nil
	}
	key := scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: "enter"}}
	if all[at] == '\t' {
		key.Key = "tab"
	}
	rest = append(rest, key)
	if more, submit := strings.CutSuffix(all[at+1:], "\n"); more != "" || submit {
		rest = append(rest, scenarios.Step{Action: scenarios.TypeText, Input: scenarios.Input{Value: &more, Submit: submit}})
	}
	return all[:at], rest
}
