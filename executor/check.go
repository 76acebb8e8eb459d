package executor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

// assertText reads the screen until it shows the text, or no longer does for a negation, or time is up.
func (e *Executor) assertText(ctx context.Context, evidence *Evidence) error {
	step := evidence.Step
	phrase, err := e.o.Fill(step.Text)
	if err != nil || strings.TrimSpace(phrase) == "" {
		return Refusef("%q gives no text to look for", step.Text)
	}
	wanted := step.Exists == nil || *step.Exists
	deadline := time.Now().Add(cmp.Or(seconds(step.Timeout), e.o.Waits.Reaction))

	if !wanted {
		// What must not come gets more time to.
		e.still = nil
	}
	frame, err := e.glance(ctx, e.o.Waits.Quiet)
	for changed := true; err == nil && changed; {
		holds, line, readErr := e.holds(ctx, frame, phrase, wanted)
		evidence.After, evidence.Seen, evidence.Box = frame, line.Text, line.Box
		if holds && wanted && readErr == nil {
			return e.confirmChoice(ctx, evidence)
		}
		if holds || readErr != nil {
			return readErr
		}
		if time.Now().After(deadline) {
			break
		}
		frame, changed, err = e.Await(ctx, frame, time.Until(deadline), nil)
	}
	if err != nil {
		return err
	}
	switch {
	case !wanted:
		return Failf("the screen shows %q, or text that could be it: %q", step.Text, evidence.Seen)
	case evidence.Seen != "":
		return Failf("the screen does not show %q; the nearest text is %q", step.Text, evidence.Seen)
	}
	return Failf("the screen does not show %q", step.Text)
}

// holds asks for certainty both ways: a phrase that was merely not read is not absent.
func (e *Executor) holds(ctx context.Context, frame *image.RGBA, phrase string, wanted bool) (bool, perception.Line, error) {
	if !wanted {
		return e.o.Reader.Absent(ctx, frame, phrase)
	}
	match, err := e.o.Reader.Find(ctx, frame, phrase)
	return match.Found, match.Line, err
}

// confirmChoice asks TestClient about text that was found in a field with a choice button. There it may be
// only text, with no value behind it.
func (e *Executor) confirmChoice(ctx context.Context, evidence *Evidence) error {
	if e.o.TestClient == nil || evidence.Step.Via != "" {
		return nil
	}
	scene, err := e.o.Reader.Scan(ctx, evidence.After)
	field, found := scene.At(evidence.Box.Min.Add(evidence.Box.Max).Div(2))
	if err != nil || !found || field.Role != perception.Field || !field.Choice || field.Covered || field.Caption == "" || field.Value == "" {
		return err
	}
	check := scenarios.Step{Action: scenarios.AssertField}
	check.Field, check.NotEmpty = &scenarios.Selector{Title: field.Caption, Timeout: 1}, true
	results, err := e.batch(ctx, []scenarios.Step{check}, evidence.After)
	if err != nil {
		return err
	}
	evidence.After, evidence.Actual = results[0].After, results[0].Actual
	failed, ok := errors.AsType[*FailedError](results[0].Failure)
	switch {
	case ok && failed.Lacks == "":
		return Failf("the text is in the field «%s», but is not its value: %s", field.Caption, failed)
	case results[0].Failure != nil:
		evidence.SetNote(lang.Deferf("TestClient could not read the value behind the text"))
	}
	return nil
}
