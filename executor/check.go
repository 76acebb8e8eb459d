package executor

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"strings"
	"time"

	"oko/perception"
)

// assertText reads the screen until it shows the text, or no longer does for a negation, or time is up.
func (e *Executor) assertText(ctx context.Context, evidence *Evidence) error {
	step := evidence.Step
	phrase, err := e.o.Fill(step.Text)
	if err != nil || strings.TrimSpace(phrase) == "" {
		return &RefusedError{fmt.Sprintf("%q gives no text to look for", step.Text)}
	}
	wanted := step.Exists == nil || *step.Exists
	deadline := time.Now().Add(cmp.Or(seconds(step.Timeout), e.o.Waits.Reaction))

	frame, err := e.Look(ctx)
	for changed := true; err == nil && changed; {
		holds, line, readErr := e.holds(ctx, frame, phrase, wanted)
		evidence.After, evidence.Seen, evidence.Box = frame, line.Text, line.Box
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
		return failf("the screen shows %q, or text that could be it: %q", step.Text, evidence.Seen)
	case evidence.Seen != "":
		return failf("the screen does not show %q; the nearest text is %q", step.Text, evidence.Seen)
	}
	return failf("the screen does not show %q", step.Text)
}

// holds asks for certainty both ways: a phrase that was merely not read is not absent.
func (e *Executor) holds(ctx context.Context, frame *image.RGBA, phrase string, wanted bool) (bool, perception.Line, error) {
	if !wanted {
		return e.o.Reader.Absent(ctx, frame, phrase)
	}
	match, err := e.o.Reader.Find(ctx, frame, phrase)
	return match.Found, match.Line, err
}
