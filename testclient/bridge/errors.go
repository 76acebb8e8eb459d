package bridge

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

var (
	// ErrClientLost means that the manager could not reach the 1C client, or lost it.
	ErrClientLost = lang.Errorf("the 1C client is unreachable")
	// ErrManagerNotStarted means that the manager could not be launched, or never took the job.
	ErrManagerNotStarted = lang.Errorf("the test manager did not start")
	// ErrNoResult means that the manager ended without a verdict on the steps.
	ErrNoResult = lang.Errorf("the test manager gave no result")
	// ErrBadResult means that the manager's result does not fit the batch that was sent.
	ErrBadResult = lang.Errorf("the test manager's result is inconsistent")
	// ErrUnsupported means that this build of the bridge cannot do what is asked.
	ErrUnsupported = lang.Errorf("unsupported by this bridge")
)

// CommandError is the bridge's own refusal of a command.
type CommandError struct {
	// Status is the HTTP status.
	Status int
	// Message is the bridge's text as it came. Error gives it with credentials and addresses masked.
	Message string

	masked string
}

func (e *CommandError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *CommandError) In(l lang.Language) string {
	return l.Sprintf("the bridge refused the command: %s", cmp.Or(e.masked, e.Message))
}

// UnavailableError means that the answer, if any came, was not the bridge's.
type UnavailableError struct {
	// Status is the HTTP status, or zero when there was no answer.
	Status int
	Cause  string
	// Excerpt is the start of the body as plain text, with credentials and addresses masked.
	Excerpt string
}

func (e *UnavailableError) Error() string {
	text := lang.Sprintf("the bridge is unavailable: %s", e.Cause)
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Excerpt != "" {
		text += ": " + e.Excerpt
	}
	return text
}

// ManagerError is a failure of the manager process. It wraps ErrManagerNotStarted or ErrNoResult.
type ManagerError struct {
	Err error
	// Output is the end of what the manager printed.
	Output string
}

func (e *ManagerError) Error() string {
	if e.Output == "" {
		return e.Err.Error()
	}
	return lang.Sprintf("%v; its output: %s", e.Err, e.Output)
}

func (e *ManagerError) Unwrap() error { return e.Err }

func managerError(manager Manager, err error) *ManagerError {
	const keep = 2000
	output := []rune(strings.TrimSpace(manager.Output()))
	return &ManagerError{Err: err, Output: string(output[max(0, len(output)-keep):])}
}

// StallError means that a step outlasted its own timeouts. The manager was stopped. The step may have taken
// effect, so it is not run again.
type StallError struct {
	// Index is the position, among the steps given to Run, of the last one seen to begin.
	Index  int
	Action scenarios.Action
	Name   string
	Waited time.Duration
}

func (e *StallError) Error() string {
	step := string(e.Action)
	if e.Name != "" {
		step += fmt.Sprintf(" %q", e.Name)
	}
	return lang.Sprintf("the step %s made no progress for %s, so the test manager was stopped", step, e.Waited.Round(time.Second))
}

// reportsLostClient recognises the extension's words for a broken connection. A failed check quotes the
// user's text, which may hold the same words.
func reportsLostClient(message string) bool {
	if strings.Contains(message, "Expected") {
		return false
	}
	for _, marker := range []string{"initial connection was not established", "connection was not restored", "connection was lost"} {
		if strings.Contains(message, marker) {
			return true
		}
	}
	return false
}
