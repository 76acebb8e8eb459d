package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"

	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
)

// needsWitness reports whether a check through TestClient is made on the screen too. One that is forced to
// TestClient is not, as every step of the bridge's files is.
func needsWitness(step scenarios.Step) bool {
	return step.Action == scenarios.AssertField && step.Via == "" && step.Field != nil && step.Field.Title != "" &&
		(step.Table == nil || len(step.Row) > 0)
}

func leavesScreen(step scenarios.Step) bool {
	return step.Action.IsCheck() && step.Action != scenarios.WaitForm && step.Action != scenarios.WaitFormClosed
}

var flags = map[string]bool{"Да": true, "Yes": true, "true": true, "Нет": false, "No": false, "false": false}

// witness compares the value that TestClient read with what the screen shows in that field.
func (e *Executor) witness(ctx context.Context, evidence *Evidence, step scenarios.Step) error {
	var value string
	if failed, ok := errors.AsType[*FailedError](evidence.Failure); ok {
		_, err := e.compare(ctx, evidence, step, *cmp.Or(step.Expected, &value))
		if evidence.Seen != "" {
			evidence.Failure = failed.because(lang.Deferf("%s; the screen shows «%s»", failed.message(), evidence.Sight()))
		}
		return err
	}
	if json.Unmarshal(evidence.Actual, &value) != nil {
		return nil //nolint:nilerr // a back end that gives no text leaves nothing to compare
	}
	agreement, err := e.compare(ctx, evidence, step, value)
	if err == nil && agreement == perception.Differs && cmp.Or(step.Form, step.FormName, step.Title, step.ObjectName) != "" {
		// The field on the screen may be another form's.
		front := scenarios.Step{Action: scenarios.ActivateForm}
		front.Form, front.FormName, front.Title, front.ObjectName = step.Form, step.FormName, step.Title, step.ObjectName
		_, err = e.o.TestClient.Run(ctx, []scenarios.Step{front})
	}
	if err == nil && agreement == perception.Differs {
		err = evidence.take(e.until(ctx, evidence, func(*image.RGBA) (err error) {
			if agreement, err = e.compare(ctx, evidence, step, value); err == nil && agreement == perception.Differs {
				return Failf("the two witnesses disagree: the value is %q, and the screen shows «%s»", value, evidence.Sight())
			}
			return err
		}))
	}
	return err
}

// compare notes in the evidence what the screen shows for a step's field. A field that is not in sight says nothing.
func (e *Executor) compare(ctx context.Context, evidence *Evidence, step scenarios.Step, value string) (perception.Agreement, error) {
	step.Form, step.FormName, step.Title, step.ObjectName = "", "", "", ""
	if step.Action = scenarios.Click; step.Table != nil {
		step.Action = scenarios.InputTableCell
	}
	evidence.Seen, evidence.sight, evidence.Box = "", lang.Message{}, image.Rectangle{}
	if targetOf(step) == nil {
		return perception.Unknown, nil
	}
	field, err := e.finderOf(step)(ctx, evidence.After)
	if errors.As(err, new(*missedError)) || errors.As(err, new(*coveredError)) {
		return perception.Unknown, nil
	}
	if err != nil {
		return perception.Unknown, err
	}
	evidence.Box = field.Box
	if field.Role != perception.Checkbox {
		agreement, shown, err := e.o.Reader.Shows(ctx, evidence.After, field, value)
		evidence.Seen = shown
		return agreement, err
	}
	evidence.sight = map[bool]lang.Message{true: lang.Deferf("ticked"), false: lang.Deferf("not ticked")}[field.Checked]
	evidence.Seen = evidence.sight.String()
	if ticked, isFlag := flags[value]; isFlag && ticked != field.Checked {
		return perception.Differs, nil
	}
	return perception.Unknown, nil
}
