package runner

import (
	"context"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/meaning"
)

// Restraint is the write guard for steps that a server's caller has sent.
type Restraint struct {
	Allowed meaning.Risk
	// Permit, if not nil, asks a person about a step that would be refused.
	Permit func(ctx context.Context, question string) (bool, error)
}

// restraint returns the guard over scenarios, or nil.
func (w *Work) restraint() executor.Guard {
	if w.Restraint == nil || !w.Session.OneC || w.Restraint.Allowed == meaning.Deletes {
		return nil
	}
	watch := guard.New(w.Reader, w.Restraint.Allowed)
	watch.Permit = w.Restraint.Permit
	return watch
}
