package heal

import (
	"slices"
	"strings"

	"oko/internal/meaning"
	"oko/scenarios"
)

// riskOf returns the most that a step may do, by what it says. In 1C, «ОК» and Enter save a form, and an
// input with no name could be anything.
func riskOf(step scenarios.Step, oneC bool) meaning.Risk {
	if step.Action.IsCheck() || step.Optional || step.Action == scenarios.Move || step.Action == scenarios.Scroll {
		return meaning.Harmless
	}
	keys, _ := scenarios.ParseChord(step.Key) // a step with no key has none
	has := func(key string) bool { return slices.Contains(keys, key) }
	risk := meaning.Harmless
	writes := step.OnPrompt == "save" || step.Command != "" || strings.Contains(strings.ToLower(step.Link), "e1cib/command") ||
		has("ctrl") && (has("s") || has("enter")) ||
		oneC && (has("enter") || has("delete") || step.Submit || step.At != nil || step.Value != nil && strings.ContainsAny(*step.Value, "\r\n"))
	for _, target := range []*scenarios.Selector{step.Button, step.Element, step.DialogButton} {
		if target == nil {
			continue
		}
		caption := captionOf(target)
		risk = max(risk, meaning.Of(target.Title), meaning.OfName(target.ObjectName))
		nameless := target.Title == "" && target.Column == "" && len(senseOf(caption).commands) == 0
		writes = writes || oneC && (nameless || slices.Contains(senseOf(caption).commands, "agree") && !meaning.OnlyReads(caption))
	}
	if writes {
		return max(risk, meaning.Writes)
	}
	return risk
}

func firstWrite(steps []scenarios.Step, oneC bool) int {
	return slices.IndexFunc(steps, func(step scenarios.Step) bool { return riskOf(step, oneC) > meaning.Harmless })
}
