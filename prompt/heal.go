package prompt

import (
	"strings"

	"oko/scenarios"
)

// Loss is a step of a scenario that did not find its target.
type Loss struct {
	// Task is what the scenario achieves, if it says so, and Done are its steps so far.
	Task string
	Done []scenarios.Step
	Step scenarios.Step
	// Field is set if the target is a field, which the model only has to show.
	Field  bool
	Reason string
	// Refused holds the reasons for which earlier proposals were refused.
	Refused []string
}

// Healing returns the task of finding a lost target. It names no later step, so the model cannot aim at the checks.
func Healing(loss Loss) (string, error) {
	const recent = 5
	loss.Done = loss.Done[max(0, len(loss.Done)-recent):]
	loss.Refused = loss.Refused[max(0, len(loss.Refused)-recent):]
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, "heal.txt", loss)
	return strings.TrimSpace(out.String()), err
}
