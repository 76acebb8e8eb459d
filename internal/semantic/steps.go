package semantic

import (
	"cmp"

	"oko/scenarios"
)

// Waits, in seconds.
const (
	// slowForm is how long a form that is on its way is given to appear.
	slowForm    = 4
	findTimeout = 8
	openTimeout = 30
)

// The aliases of hidden steps. Each is saved again in every batch that uses it.
const (
	lookAlias   = "oko-look"
	ownerAlias  = "oko-owner"
	pickerAlias = "oko-picker"
)

// effect is the most that a step can do, weakest first.
type effect int

const (
	looks  effect = iota
	seeks         // moves a table's current row
	edits         // changes an open form
	writes        // could write to the infobase, or take away the form that shows a failure
)

func effectOf(step scenarios.Step) effect {
	switch step.Action {
	case scenarios.AssertConnected, scenarios.Pause, scenarios.WaitForm, scenarios.WaitFormClosed, scenarios.InspectUI,
		scenarios.AssertElement, scenarios.WaitElement, scenarios.AssertButtonState, scenarios.AssertGroupState,
		scenarios.AssertField, scenarios.AssertHTML, scenarios.AssertSpreadsheet, scenarios.InspectTable,
		scenarios.AssertTableRow, scenarios.AssertSelectedRows, scenarios.AssertTreeRowState:
		if len(step.Row) > 0 {
			return seeks
		}
		return looks
	case scenarios.SelectTableRow:
		if step.Select != nil && !*step.Select {
			return seeks
		}
	case scenarios.InputText, scenarios.InputTableCell, scenarios.InputHTML, scenarios.SetCheckbox,
		scenarios.SelectFromDropdown, scenarios.SelectReference:
		if !step.Submit {
			return edits
		}
	}
	return writes
}

// keepsForm says whether the same form is expected to be active after the step.
func keepsForm(step scenarios.Step) bool {
	switch step.Action {
	case scenarios.Pause, scenarios.WaitForm, scenarios.WaitFormClosed:
		return false
	}
	return effectOf(step) < writes
}

// withTimeouts replaces the bridge's default of a minute, which a mistyped caption would cost.
func withTimeouts(step scenarios.Step) scenarios.Step {
	bound := func(selector **scenarios.Selector, timeout float64) {
		if *selector != nil {
			own := **selector
			own.Timeout = cmp.Or(own.Timeout, step.Timeout, timeout)
			*selector = &own
		}
	}
	for _, selector := range []**scenarios.Selector{
		&step.Field, &step.Button, &step.Table, &step.Element, &step.ChoiceTable, &step.DialogButton, &step.ChoiceForm,
	} {
		bound(selector, findTimeout)
	}
	if step.Action == scenarios.OpenNavigationLink && step.TargetForm == nil {
		step.TargetForm = &scenarios.Selector{}
	}
	bound(&step.TargetForm, openTimeout)
	if step.Action == scenarios.WaitForm || step.TargetForm != nil {
		step.Timeout = cmp.Or(step.Timeout, openTimeout)
	}
	step.Timeout = cmp.Or(step.Timeout, findTimeout)
	return step
}

// on starts a hidden step on the same form as another.
func on(step scenarios.Step, action scenarios.Action) scenarios.Step {
	return scenarios.Step{
		Action: action,
		Target: scenarios.Target{Form: step.Form, FormName: step.FormName, Title: step.Title, ObjectName: step.ObjectName},
		Timing: scenarios.Timing{Timeout: step.Timeout},
	}
}

// onTable starts a hidden step on the same table as another.
func onTable(step scenarios.Step, action scenarios.Action) scenarios.Step {
	hidden := on(step, action)
	hidden.Table = step.Table
	return hidden
}

// onAlias starts a hidden step on a saved form.
func onAlias(alias string, action scenarios.Action) scenarios.Step {
	return scenarios.Step{Action: action, Target: scenarios.Target{Form: alias}}
}

var (
	listWindows = scenarios.Step{Action: scenarios.InspectUI}
	letFormOpen = scenarios.Step{Action: scenarios.Pause, Timing: scenarios.Timing{Seconds: slowForm}}
)
