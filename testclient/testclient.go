// Package testclient runs the steps that pixels cannot do or prove, through 1C's testing objects.
package testclient

import (
	"context"
	"encoding/json"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

// Client is a TestClient back end attached to one living 1C client.
type Client interface {
	// Run performs the steps in order, as one batch, and stops after the first that fails. It returns a
	// result for each step that ran. An error means that the back end gave no verdict; the results
	// that come with it are those known so far.
	Run(ctx context.Context, steps []scenarios.Step) ([]Result, error)
}

// Partial is a back end that can never do some steps, and knows which.
type Partial interface {
	Client
	// Refuses says why a step cannot be done, or returns nil. It sends nothing.
	Refuses(step scenarios.Step) error
}

// Refusal returns why a back end is known to be unable to do a step, or nil.
func Refusal(c Client, step scenarios.Step) error {
	if partial, ok := c.(Partial); ok {
		return partial.Refuses(step)
	}
	return nil
}

// Foreseeing is a back end that serves several calls of Run with one batch, if it is told of them ahead.
type Foreseeing interface {
	Client
	// Foresee names the calls that are likely to come, in place of any named before. It performs none of
	// them: a step runs only when Run asks for it, so a wrong forecast costs nothing but time. It is called
	// before any input is sent between two calls, and last with no legs.
	Foresee(ctx context.Context, legs []Leg) error
}

// Leg is one foreseen call of Run.
type Leg struct {
	Steps []scenarios.Step
	// After is how long the caller expects to work on the screen before the call. Zero means not at all.
	After time.Duration
}

// Result is the outcome of one step.
type Result struct {
	Passed bool
	// Actual is what the step read, as JSON whose type depends on the action. It may be empty.
	Actual json.RawMessage
	// Error says why the step failed. It and Note are English, whatever the language of the command line.
	Error string
	// Lacks is set if the step failed because it did not find something.
	Lacks Lack
	// Note says what a verdict could not establish, or how it was reached. It may be empty.
	Note string
	// Diagnostics lists the windows and forms at a failure, as JSON. It may be empty.
	Diagnostics json.RawMessage
	DurationMs  int64

	reason, remark lang.Message
}

// Because returns the result with an Error that can be shown in either language.
func (r Result) Because(reason lang.Message) Result {
	r.Error, r.reason = reason.String(), reason
	return r
}

// Noting returns the result with a Note that can be shown in either language.
func (r Result) Noting(remark lang.Message) Result {
	r.Note, r.remark = remark.String(), remark
	return r
}

// Reason is Error for a reader of either language. The back end's own words are not translated.
func (r Result) Reason() lang.Message { return lang.Wording(r.Error, r.reason) }

// Remark is Note for a reader of either language.
func (r Result) Remark() lang.Message { return lang.Wording(r.Note, r.remark) }

// Lack is the kind of thing of which a step found none, or several where it needs one.
type Lack string

// The lacks. Data is a row of a table or an item of a catalogue.
const (
	LacksElement Lack = "element"
	LacksForm    Lack = "form"
	LacksData    Lack = "data"
)
