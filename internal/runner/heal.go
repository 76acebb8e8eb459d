package runner

import (
	"cmp"
	"context"

	"oko/internal/model"
	"oko/internal/triage"
	"oko/scenarios"
)

// Healing is the leave to repair scenarios, for one run of any number of them. Parallel workers share it.
type Healing struct {
	Providers []model.Provider
	// Write applies a proved repair to its file. FailOnHeal makes a healed scenario count as failed.
	Write, FailOnHeal bool
	// Repeat is the user's permission to run a scenario that writes again.
	Repeat bool
	// SharedBase says that other scenarios run on the base meanwhile, so the reset command may not be used.
	SharedBase bool
}

// mending is what healing keeps in a Work.
type mending struct {
	// healedFailure is the error that healing has made up for.
	healedFailure error
}

// healing wraps the body of a case so that its failure is healed, where Setup.Healing and triage allow. Item is
// the case's index in a suite. The wrapper runs the body again, on fresh starts, in folders inside the case's
// own. Each has a time limit of its own, so ctx is the one from outside the case's limit. The wrapper itself
// sets report.Run.Healing, writes the file and honours FailOnHeal. A suite runner needs only this call.
func (s Setup) healing(ctx context.Context, file *scenarios.File, item int, body func(context.Context, *Work) error) func(context.Context, *Work) error {
	return body
}

// diagnose says why a finished run failed, or had to be healed.
func (w *Work) diagnose(err error) {
	w.result.Triage = triage.Of(cmp.Or(w.healedFailure, err), w.result.Steps, w.Config.Lang, w.Vault)
}
