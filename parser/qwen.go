package parser

import (
	"strings"

	"oko/scenarios"
)

var qwen = dialect{
	style:    inJSON,
	verbs:    qwenVerbs,
	boxKey:   "bbox_2d",
	pointKey: "point_2d",
	form:     `write the action as <tool_call>{"name": "computer_use", "arguments": {"action": …}}</tool_call>`,
}

// computerTools take their verb in the argument "action".
var computerTools = []string{"computer_use", "mobile_use"}

var qwenVerbs = verbs{
	"click":           qwenClick(scenarios.Click),
	"left_click":      qwenClick(scenarios.Click),
	"right_click":     qwenClick(scenarios.RightClick),
	"middle_click":    qwenClick(scenarios.MiddleClick),
	"double_click":    qwenClick(scenarios.DoubleClick),
	"triple_click":    qwenClick(scenarios.TripleClick),
	"mouse_move":      pointing(scenarios.Move, "coordinate"),
	"hover":           pointing(scenarios.Move, "coordinate"),
	"long_press":      {params: "coordinate, optional time", build: longPress},
	"left_click_drag": {params: "coordinate", build: qwenDrag},
	"swipe":           {params: "coordinate, coordinate2", build: drag},
	"type":            {params: "text", build: typeText},
	"key":             {params: "keys", build: pressKey},
	"scroll":          qwenScroll(0, -1),
	"hscroll":         qwenScroll(1, 0),
	"wait":            {params: "time", build: wait},
	"terminate":       {params: "status", build: single(terminate)},
	"answer":          closing(scenarios.Done),
	"call_user":       closing(scenarios.Ask),
}

func qwenClick(action scenarios.Action) verb {
	return verb{params: "coordinate", build: func(a *arguments) []scenarios.Step {
		at := a.optionalPosition()
		if at == nil {
			at = a.lastPointer()
		}
		return pointerStep(action, at)
	}}
}

// qwenDrag starts at the pointer unless the call names both ends.
func qwenDrag(a *arguments) []scenarios.Step {
	switch {
	case a.has(endNames...):
		return drag(a)
	case a.has("start_coordinate"):
		return dragStep(a.named("start_coordinate"), a.named("coordinate"))
	}
	return dragStep(a.lastPointer(), a.position())
}

// qwenScroll takes the way that a positive amount goes, with right and down positive.
func qwenScroll(dx, dy float64) verb {
	return verb{params: "pixels, optional coordinate", build: func(a *arguments) []scenarios.Step {
		if a.has("direction") {
			return scrollToward(a)
		}
		amount := a.number("pixels")
		return a.scrollBy(a.optionalPosition(), dx*amount, dy*amount)
	}}
}

func terminate(a *arguments) scenarios.Step {
	status := strings.ToLower(strings.TrimSpace(a.text(0, "status")))
	if status == "success" {
		return closingStep(a, scenarios.Done)
	}
	if status != "failure" {
		a.fail(`status must be "success" or "failure"`)
	}
	return closingStep(a, scenarios.Fail)
}
