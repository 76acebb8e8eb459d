package executor

import (
	"cmp"

	"oko/scenarios"
	"oko/testclient"
)

// RouteOf says which way a step goes first: by the screen when it needs no more than a point, keys, a
// caption or text read from pixels, and otherwise to TestClient.
func RouteOf(step scenarios.Step) scenarios.Route {
	switch {
	case step.Via != "":
		return step.Via
	case servedByScreen(step):
		return scenarios.ViaScreen
	default:
		return scenarios.ViaTestClient
	}
}

func servedByScreen(step scenarios.Step) bool {
	_, isInput := inputs[step.Action]
	switch {
	case step.Action == scenarios.AssertText, step.Action == scenarios.TypeText, step.Action == scenarios.AssertReaction, step.Action == scenarios.AssertReview,
		step.Action == scenarios.AssertScreenshot:
		return true
	case step.Form != "" || step.FormName != "" || step.Title != "" || step.ObjectName != "" || step.ClickMode != "":
		// Pixels cannot tell which form they show.
		return false
	}
	return targetOf(step) != nil || isInput && step.Target == (scenarios.Target{}) && (step.Action != scenarios.Click || step.At != nil)
}

// targetOf returns the selector by which a step's target can be found on the screen, or nil.
func targetOf(step scenarios.Step) *scenarios.Selector {
	var target *scenarios.Selector
	_, isInput := inputs[step.Action]
	// The current row, a row in a closed folder and a table's name in the configuration do not show.
	rowShows := len(step.Row) > 0 && len(step.ExpandParents) == 0 && (step.Table == nil || step.Table.ObjectName == "")
	switch {
	case isInput:
		target = cmp.Or(step.Button, step.Field, step.Element)
	case step.Action == scenarios.InputText && step.ElementType == "", step.Action == scenarios.SetCheckbox:
		target = step.Field
	case step.Action == scenarios.HandleDialog:
		target = cmp.Or(step.DialogButton, step.Button)
	case step.Action == scenarios.InputTableCell && rowShows:
		target = step.Field
	case step.Action == scenarios.SelectTableRow && rowShows:
		return cmp.Or(step.Table, &scenarios.Selector{})
	}
	if target == nil || target.Title == "" && target.Picture == "" && target.Column == "" {
		return nil
	}
	return target
}

// fallsBack reports whether TestClient can take over a step whose target the screen does not show. It
// cannot where it would have to ignore a part of the step, and so might act on another element.
func (e *Executor) fallsBack(step scenarios.Step) bool {
	return e.o.TestClient != nil && step.Via == "" && step.Action.InBridge() && !step.Optional && step.Text == "" &&
		targetOf(step).Look == (scenarios.Look{}) && (step.Action != scenarios.Click || step.Button != nil) &&
		testclient.Refusal(e.o.TestClient, step) == nil
}

// Refusal returns a *RefusedError if the step cannot go its way on an application, and otherwise nil.
func Refusal(step scenarios.Step, hasTestClient bool) error {
	route := RouteOf(step)
	switch {
	case route == scenarios.ViaScreen && !servedByScreen(step):
		return Refusef("this %s cannot go by the screen: there a step needs a point or a title, and can name no form", step.Action)
	case route != scenarios.ViaTestClient:
	case !step.Action.InBridge():
		return Refusef("%s is not an action of TestClient, and on the screen it needs a point or a title", step.Action)
	case !hasTestClient:
		return Refusef("%s needs 1C's TestClient, and this target has none", step.Action)
	case step.Action == scenarios.Click && step.Button == nil && cmp.Or(step.Field, step.Element) != nil:
		return Refusef("TestClient clicks only a button; use clickElement or activateElement")
	case step.Action == scenarios.HandleDialog && step.Text != "":
		return Refusef("TestClient cannot tell a dialog by its text; give its button a title")
	}
	return nil
}
