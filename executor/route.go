package executor

import (
	"fmt"

	"oko/scenarios"
)

// RouteOf says which way a step goes: by the screen when it needs no more than a point, keys or text read
// from pixels, and otherwise to TestClient.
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
	return isInput && step.Target == (scenarios.Target{}) && (step.Action != scenarios.Click || step.At != nil) ||
		step.Action == scenarios.AssertText
}

// Refusal returns a *RefusedError if the step cannot go its way on an application, and otherwise nil.
func Refusal(step scenarios.Step, hasTestClient bool) error {
	route := RouteOf(step)
	switch {
	case route == scenarios.ViaScreen && !servedByScreen(step):
		return &RefusedError{fmt.Sprintf("%s cannot go by the screen: there a step needs a point, not a name", step.Action)}
	case route == scenarios.ViaTestClient && !step.Action.InBridge():
		return &RefusedError{fmt.Sprintf("%s is not an action of TestClient", step.Action)}
	case route == scenarios.ViaTestClient && !hasTestClient:
		return &RefusedError{fmt.Sprintf("%s needs 1C's TestClient, and this target has none", step.Action)}
	}
	return nil
}
