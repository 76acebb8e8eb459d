// Package verdict names the ways that a run ends, and their exit codes.
package verdict

import (
	"context"
	"errors"

	"oko/internal/lang"
)

// Status is the state of a run or of one of its steps.
type Status string

// The statuses. Skipped is for a step that sent no input.
const (
	Running     Status = "running"
	Passed      Status = "passed"
	Failed      Status = "failed"
	Broken      Status = "broken"
	Unverified  Status = "unverified"
	Interrupted Status = "interrupted"
	Skipped     Status = "skipped"
)

var statusWords = lang.Words[Status]{Running, Passed, Failed, Broken, Unverified, Interrupted, Skipped}

// In implements lang.Translatable. Files always hold the English.
func (s Status) In(l lang.Language) string { return statusWords.In(l, s) }

// ExitUsage is the exit code for bad usage or an invalid file: nothing was started, so there is no status.
const ExitUsage = 2

// ExitCode is the process's exit code for a run with this status.
func (s Status) ExitCode() int {
	switch s {
	case Passed:
		return 0
	case Failed:
		return 1
	case Unverified:
		return 4
	case Interrupted:
		return 130
	default:
		return 3
	}
}

// Error is the reason why a run did not pass.
type Error struct {
	Status Status `json:"-"`
	// Type is a stable name for the reason, such as "CheckFailed".
	Type string `json:"type"`
	// Message is in the language of the process.
	Message string `json:"message"`

	wording *lang.Message
}

func (e *Error) Error() string { return e.Message }

// In implements lang.Translatable. A message that was changed, or read from a file, stays as it is.
func (e *Error) In(l lang.Language) string {
	if e.wording == nil || e.wording.In(lang.Current()) != e.Message {
		return e.Message
	}
	return e.wording.In(l)
}

// Errorf returns the reason for a status.
func Errorf(status Status, errorType, format string, args ...any) *Error {
	wording := lang.Deferf(format, args...)
	return &Error{Status: status, Type: errorType, Message: wording.In(lang.Current()), wording: &wording}
}

// Of classifies the error that ended a run; it is nil for a pass. An error that carries no status of its
// own gives no verdict on the application, so it is broken.
func Of(err error) *Error {
	var known *Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &known):
		return Errorf(known.Status, known.Type, "%v", err)
	case errors.Is(err, context.Canceled):
		return Errorf(Interrupted, "Interrupted", "the run was interrupted")
	default:
		return Errorf(Broken, "EnvironmentFailure", "%v", err)
	}
}

// Cause replaces an error that a context's end brought about with the reason for that end.
func Cause(ctx context.Context, err error) error {
	var known *Error
	if err == nil || ctx.Err() == nil || errors.As(err, &known) {
		return err
	}
	return context.Cause(ctx)
}
