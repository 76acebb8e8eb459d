package parser

import "oko/scenarios"

var gemini = dialect{
	style:    inJSON,
	verbs:    geminiVerbs,
	boxKey:   "box_2d",
	pointKey: "point",
	yFirst:   true,
	form:     `write one function call, such as {"name": "click_at", "args": {"x": …, "y": …}}, or a line "Action: DONE()" to finish`,
}

var geminiVerbs = verbs{
	"click_at":        pointing(scenarios.Click, "x, y"),
	"hover_at":        pointing(scenarios.Move, "x, y"),
	"type_text_at":    {params: "x, y, text, optional press_enter and clear_before_typing", build: typeTextAt},
	"scroll_at":       {params: "x, y, direction, optional magnitude", build: scrollToward},
	"scroll_document": {params: "direction", build: scrollToward},
	"key_combination": {params: "keys", build: pressKey},
	"drag_and_drop":   {params: "x, y, destination_x, destination_y", build: dragAndDrop},
	"wait_5_seconds":  waiting(5),

	// The names from Gemini 3.5 on.
	"click":           pointing(scenarios.Click, "x, y"),
	"double_click":    pointing(scenarios.DoubleClick, "x, y"),
	"triple_click":    pointing(scenarios.TripleClick, "x, y"),
	"right_click":     pointing(scenarios.RightClick, "x, y"),
	"middle_click":    pointing(scenarios.MiddleClick, "x, y"),
	"move":            pointing(scenarios.Move, "x, y"),
	"type":            {params: "text, optional press_enter", build: typeText},
	"press_key":       {params: "key", build: pressKey},
	"hotkey":          {params: "keys", build: pressKey},
	"scroll":          {params: "x, y, direction, optional magnitude", build: scrollToward},
	"wait":            {params: "optional seconds", build: wait},
	"take_screenshot": waiting(0),
}

func typeTextAt(a *arguments) []scenarios.Step {
	steps, typing := pointerStep(scenarios.Click, a.position()), typeText(a)
	press := func(key string) {
		steps = append(steps, scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: key}})
	}
	if a.flag("clear_before_typing", true) {
		press("ctrl+a")
		// Typing replaces the selection, but only if there is something to type.
		if *typing[0].Value == "" {
			press("delete")
		}
	}
	return append(steps, typing...)
}

func dragAndDrop(a *arguments) []scenarios.Step {
	if a.has("start_x") {
		return dragStep(a.corners(a.numbers("start_x", "start_y", "end_x", "end_y")))
	}
	return dragStep(a.corners(a.numbers("x", "y", "destination_x", "destination_y")))
}
