package semantic

import (
	"cmp"
	"context"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// state is what the platform could read of an element.
type state struct {
	Name     string  `json:"name"`
	Visible  *bool   `json:"visible"`
	Value    *string `json:"dataRepresentation"`
	EditText *string `json:"editText"`
}

func (s state) value() string    { return *cmp.Or(s.Value, new("")) }
func (s state) editText() string { return *cmp.Or(s.EditText, new("")) }

// uncommitted says whether the field shows text that is not its value.
func (s state) uncommitted() bool {
	return !isEmpty(s.editText()) && !sameValue(s.value(), s.editText())
}

// readField queues a reading of a step's field that leaves the focus alone.
func (r *run) readField(step scenarios.Step) *call {
	reading := on(step, scenarios.WaitElement)
	reading.Element = step.Field
	reading.Timeout = cmp.Or(step.Field.Timeout, step.Timeout)
	return r.add(reading)
}

// readCell queues a reading of the value in a step's column of the current row.
func (r *run) readCell(step scenarios.Step) func() (string, error) {
	table, column := r.add(onTable(step, scenarios.InspectTable)), r.readField(step)
	return func() (string, error) {
		row, err := currentRow(table)
		if err == nil {
			err = row.mustMatch(step.Row)
		}
		if err != nil {
			return "", err
		}
		field, err := read[state](column)
		if err != nil {
			return "", err
		}
		text, found := row.cell(field.Name)
		if !found {
			text, found = row.cell(step.Field.Title)
		}
		switch {
		case field.Value != nil && (!found || isEmpty(field.value())):
			// Whatever the cell shows, there is no value behind it.
			return field.value(), nil
		case !found:
			return "", failf("the row has no readable cell %q", cmp.Or(step.Field.Title, field.Name))
		}
		return cellText(text), nil
	}
}

// holds returns the failure of a step's expectation on a value.
func holds(step scenarios.Step, value string) error {
	caption := cmp.Or(step.Field.Title, step.Field.ObjectName)
	switch {
	case step.NotEmpty && isEmpty(value):
		return failf("%q has no value", caption)
	case !strings.Contains(spaces.Replace(value), spaces.Replace(step.Contains)):
		return failf("the value of %q is %q, which does not contain %q", caption, plainText(value), step.Contains)
	case step.Expected != nil && !sameValue(value, *step.Expected):
		return failf("the value of %q is %q, not %q", caption, plainText(value), *step.Expected)
	}
	return nil
}

// assertField judges the value itself. The bridge's action takes typed text for a value, and compares loosely.
func (r *run) assertField(ctx context.Context, step scenarios.Step) error {
	hint := r.current.hint
	switch {
	case step.Field == nil || (step.Expected == nil && step.Contains == "" && !step.NotEmpty):
		return failf("assertField needs a field, and one of expected, contains and notEmpty")
	case step.Table != nil:
		return r.assertCell(ctx, step)
	case hint.shownText:
		r.assertShownText(step)
		return nil
	}
	var leave *call
	if hint.thorough {
		leave = r.add(scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: "tab"}})
	}
	reading := r.readField(step)
	r.await(seeks, func() (testclient.Result, error) {
		if leave != nil && leave.failed() {
			return testclient.Result{}, failf("the field's text is typed but not yet its value, and Tab could not be sent: %s", leave.result.Reason())
		}
		return judgeField(step, reading, hint)
	})
	return nil
}

func judgeField(step scenarios.Step, reading *call, hint *hint) (result testclient.Result, err error) {
	field, err := read[state](reading)
	if err != nil {
		return result, err
	}
	if field.Value == nil {
		hint.shownText = true
		return result, errReplan
	}
	err = holds(step, field.value())
	if field.uncommitted() && (err == nil) != (holds(step, field.editText()) == nil) {
		if !hint.thorough {
			// Typed text becomes a value, or is refused, only when the field is left.
			hint.thorough = true
			return result, errReplan
		}
		if err != nil {
			return result, failf("%s%s", err, shows(field))
		}
	}
	if hint.thorough {
		return passed(field.value()).Noting(lang.Deferf("Tab was pressed first, to commit the typed text")), err
	}
	return passed(field.value()), err
}

// assertShownText serves the fields whose value the platform does not give, such as multi-line ones.
func (r *run) assertShownText(step scenarios.Step) {
	reading := r.add(step)
	r.await(seeks, func() (testclient.Result, error) {
		text, err := read[string](reading)
		if err == nil {
			err = holds(step, text)
		}
		return passed(text).Noting(lang.Deferf("the platform gives no value for this field, so its displayed text was checked")), err
	})
}

func (r *run) assertCell(ctx context.Context, step scenarios.Step) error {
	admits, hint := looks, r.current.hint
	var search *rowSearch
	if len(step.Row) > 0 {
		if hint.thorough {
			var err error
			if step.Row, _, err = r.findRow(ctx, step); err != nil {
				return err
			}
		} else {
			admits, search = seeks, r.seekRow(step)
		}
	}
	cell := r.readCell(step)
	r.await(admits, func() (testclient.Result, error) {
		if search != nil {
			if err := search.judge(hint); err != nil {
				return testclient.Result{}, err
			}
		}
		value, err := cell()
		if err == nil {
			err = holds(step, value)
		}
		return passed(value), err
	})
	return nil
}

// shows describes the text of a field that has no value to match.
func shows(field state) lang.Message {
	if !field.uncommitted() {
		return lang.Message{}
	}
	return lang.Deferf("; the field only shows the text %q", field.editText())
}
