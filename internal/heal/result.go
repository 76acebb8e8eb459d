// Package heal repairs a scenario whose target has moved or been renamed. A model shows where the target is
// now; code turns that into a candidate, and refuses every candidate that could hide a bug.
package heal

import "oko/scenarios"

// Result is what came of healing one scenario. Its texts are masked, and it can be stored as JSON.
type Result struct {
	// Healed is set once the repaired scenario has passed a run from the start with no model.
	Healed bool `json:"healed"`
	// Why says, in the run's language, why it was not healed, or why a healed file was not written.
	Why string `json:"why,omitempty"`
	// Caution names, in the run's language, the renames that only the model's choice and the checks vouch for.
	Caution string `json:"caution,omitempty"`
	// Diff is the repair as a unified diff of File. Written is set once File has been changed.
	Diff    string `json:"diff,omitempty"`
	Written bool   `json:"written"`
	// Proposals counts the model's replies, and Candidates the distinct repaired scenarios that were run.
	Proposals  int `json:"proposals"`
	Candidates int `json:"candidates"`
	// Refused lists what the model tried and code did not accept.
	Refused []Refusal `json:"refused,omitempty"`
	// Runs are the folders of healing's own runs, in order, inside the run's folder. Each has a report.html.
	// Proof is the one in which the repaired scenario passed.
	Runs  []string `json:"runs,omitempty"`
	Proof string   `json:"proof,omitempty"`

	// File is the absolute path of the file that holds the steps, and Digest its SHA-256 before the repair.
	File   string `json:"file,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Place is where the steps are in that file, and Changes is the repair.
	Place   []string               `json:"place,omitempty"`
	Changes []scenarios.StepChange `json:"changes,omitempty"`
}

// Refusal is a proposal that was not accepted.
type Refusal struct {
	// Step is the number of the failed step in the scenario.
	Step int    `json:"step"`
	Rule Rule   `json:"rule"`
	Why  string `json:"why"`
}

// Rule is the stable name of a reason to refuse.
type Rule string
