package executor

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// assertText reads the screen until it shows the text, or no longer does for a negation, or time is up.
func (e *Executor) assertText(ctx context.Context, evidence *Evidence) error {
	step := evidence.Step
	phrase, err := e.o.Fill(step.Text)
	if err != nil || strings.TrimSpace(phrase) == "" {
		evidence.Failure = &RefusedError{fmt.Sprintf("%q gives no text to look for", step.Text)}
		return nil //nolint:nilerr // a refusal is evidence, not a lack of verdict
	}
	wanted := step.Exists == nil || *step.Exists
	deadline := time.Now().Add(cmp.Or(seconds(step.Timeout), e.o.Waits.Reaction))

	frame, err := e.Look(ctx)
	for changed := true; err == nil && changed; {
		match, findErr := e.o.Finder.Find(ctx, frame, phrase)
		if findErr != nil {
			return findErr
		}
		evidence.After, evidence.Seen, evidence.Box = frame, match.Line.Text, match.Line.Box
		if match.Found == wanted {
			return nil
		}
		if time.Now().After(deadline) {
			break
		}
		frame, changed, err = e.Await(ctx, frame, time.Until(deadline), nil)
	}
	if err != nil {
		return err
	}
	reason := fmt.Sprintf("the screen does not show %q", step.Text)
	switch {
	case !wanted:
		reason = fmt.Sprintf("the screen shows %q", step.Text)
	case evidence.Seen != "":
		reason += fmt.Sprintf("; the nearest text is %q", evidence.Seen)
	}
	evidence.Failure = &FailedError{reason}
	return nil
}
