package executor

import (
	"cmp"

	"oko/internal/lang"
	"oko/testclient"
)

// ErrClosed means that the application has exited normally, so there is nothing to look at or act on.
var ErrClosed = lang.Errorf("the application has closed")

// FailedError means that the application did not do or show what the step requires.
type FailedError struct {
	// Reason is English, since a model reads it. Error is in the language of the command line.
	Reason string
	// Untouched is set when the step is known to have sent no input.
	Untouched bool
	// Lacks is set when the step did not find what it names, and Covered when that is behind a modal dialog.
	Lacks   testclient.Lack
	Covered bool

	wording *lang.Message
}

// Failf returns a failure that can be shown in either language.
func Failf(format string, args ...any) *FailedError {
	return new(FailedError).because(lang.Deferf(format, args...))
}

func (e *FailedError) because(reason lang.Message) *FailedError {
	e.Reason, e.wording = reason.String(), &reason
	return e
}

func (e *FailedError) message() lang.Message { return wordingOf(e.Reason, e.wording) }

func (e *FailedError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *FailedError) In(l lang.Language) string { return e.message().In(l) }

// RefusedError means that the step cannot be performed here. No input was sent.
type RefusedError struct {
	// Reason is English, as a FailedError's is.
	Reason string

	wording *lang.Message
}

// Refusef returns a refusal that can be shown in either language.
func Refusef(format string, args ...any) *RefusedError {
	reason := lang.Deferf(format, args...)
	return &RefusedError{Reason: reason.String(), wording: &reason}
}

func (e *RefusedError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *RefusedError) In(l lang.Language) string { return wordingOf(e.Reason, e.wording).In(l) }

// wordingOf takes a pointer, which keeps the errors comparable.
func wordingOf(reason string, wording *lang.Message) lang.Message {
	return lang.Wording(reason, *cmp.Or(wording, &lang.Message{}))
}

// StaleError means that the step's target is no longer what was seen. No input was sent.
type StaleError struct{}

func (e *StaleError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (*StaleError) In(l lang.Language) string {
	return l.Translate("the screen changed under the target before the action")
}

// missedError means that the screen shows no one target for a step, which has sent no input.
type missedError struct{ error }

func (e *missedError) In(l lang.Language) string { return l.Sprintf("%v", e.error) }
