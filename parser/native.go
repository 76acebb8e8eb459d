package parser

import "oko/scenarios"

var native = dialect{
	style: afterMarker,
	verbs: nativeVerbs,
	form:  `write a line that starts with "Action:" and holds one call, such as Action: CLICK(x, y)`,
}

var nativeVerbs = verbs{
	"click":        pointing(scenarios.Click, "x, y"),
	"double_click": pointing(scenarios.DoubleClick, "x, y"),
	"right_click":  pointing(scenarios.RightClick, "x, y"),
	"move":         pointing(scenarios.Move, "x, y"),
	"long_press":   {params: "x, y, optional milliseconds", build: nativeLongPress},
	"drag":         {params: "x1, y1, x2, y2", build: drag},
	"type":         {params: "text", build: typeText, unquoted: toLastParen},
	"key_press":    {params: "keys joined by +", build: pressKey, unquoted: toMatchingParen},
	"scroll":       {params: "dx, dy", build: nativeScroll},
	"wait":         {params: "optional seconds", build: wait},
	"done":         closingVerbs["done"],
	"fail":         closingVerbs["fail"],
	"ask":          closingVerbs["ask"],
}

func nativeLongPress(a *arguments) []scenarios.Step {
	if a.has(startNames...) {
		return longPress(a)
	}
	values, milliseconds := a.numbers("x", "y"), a.number("milliseconds", "ms", "duration")
	if len(values) == 3 {
		values, milliseconds = values[:2], values[2]
	}
	steps := pointerStep(scenarios.LongPress, a.centre(values))
	steps[0].Timing = a.seconds(milliseconds / 1000)
	return steps
}

func nativeScroll(a *arguments) []scenarios.Step {
	if a.has("direction") {
		return scrollToward(a)
	}
	if len(a.unnamed()) == 0 {
		return a.scrollBy(nil, a.number("dx", "x"), a.number("dy", "y"))
	}
	values := a.numbers("dx", "dy")
	if len(values) != 2 {
		a.fail("give two numbers; positive is right and down")
		return nil
	}
	return a.scrollBy(nil, values[0], values[1])
}
