package executor

import (
	"errors"
	"fmt"

	"oko/testclient"
)

// ErrClosed means that the application has exited normally, so there is nothing to look at or act on.
var ErrClosed = errors.New("the application has closed")

// FailedError means that the application did not do or show what the step requires.
type FailedError struct {
	Reason string
	// Untouched is set when the step is known to have sent no input.
	Untouched bool
	// Lacks is set when the step did not find what it names, and Covered when that is behind a modal dialog.
	Lacks   testclient.Lack
	Covered bool
}

func failf(format string, args ...any) error {
	return &FailedError{Reason: fmt.Sprintf(format, args...)}
}

func (e *FailedError) Error() string { return e.Reason }

// RefusedError means that the step cannot be performed here. No input was sent.
type RefusedError struct {
	Reason string
}

func (e *RefusedError) Error() string { return e.Reason }

// StaleError means that the step's target is no longer what was seen. No input was sent.
type StaleError struct{}

func (*StaleError) Error() string { return "the screen changed under the target before the action" }

// missedError means that the screen shows no one target for a step, which has sent no input.
type missedError struct{ error }
