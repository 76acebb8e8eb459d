package parser

import (
	"math"
	"slices"
	"strings"

	"oko/scenarios"
)

// This file holds the mouse and keyboard actions that several dialects spell in their own ways.

const (
	maxSeconds     = 60
	maxNotches     = 30
	pixelsPerNotch = 100
)

func pointerStep(action scenarios.Action, at *scenarios.Point) []scenarios.Step {
	return []scenarios.Step{{Action: action, Pointer: scenarios.Pointer{At: at}}}
}

func pointing(action scenarios.Action, params string) verb {
	return verb{params: params, build: func(a *arguments) []scenarios.Step {
		if len(a.args) == 1 && a.args[0].name == "" && a.args[0].quoted {
			// One number is no position, and may well be a caption.
			if values, _ := parseNumbers(a.args[0].text); len(values) < 2 {
				return []scenarios.Step{onCaption(a, action)}
			}
		}
		return pointerStep(action, a.position())
	}}
}

func dragStep(from, to *scenarios.Point) []scenarios.Step {
	return []scenarios.Step{{Action: scenarios.Drag, Pointer: scenarios.Pointer{At: from, To: to}}}
}

func drag(a *arguments) []scenarios.Step {
	if a.has(startNames...) {
		return dragStep(a.named(startNames...), a.named(endNames...))
	}
	return dragStep(a.corners(a.numbers("x1", "y1", "x2", "y2")))
}

func (a *arguments) seconds(value float64) scenarios.Timing {
	if value < 0 {
		a.fail("a duration cannot be negative")
	}
	return scenarios.Timing{Seconds: min(value, maxSeconds)}
}

func longPress(a *arguments) []scenarios.Step {
	steps := pointerStep(scenarios.LongPress, a.position())
	steps[0].Timing = a.seconds(a.number("time", "seconds"))
	return steps
}

func wait(a *arguments) []scenarios.Step {
	values := append(a.numbers(), a.number("seconds", "time", "duration"))
	if len(values) > 2 {
		a.fail("give one number of seconds, or none")
	}
	return []scenarios.Step{{Action: scenarios.Wait, Timing: a.seconds(values[0])}}
}

func waiting(seconds float64) verb {
	return verb{build: func(a *arguments) []scenarios.Step {
		return []scenarios.Step{{Action: scenarios.Wait, Timing: a.seconds(seconds)}}
	}}
}

func typeText(a *arguments) []scenarios.Step {
	a.atMost(1)
	text, submit := strings.CutSuffix(a.text(0, "text", "content"), "\n")
	if submit {
		text = strings.TrimSuffix(text, "\r")
	}
	input := scenarios.Input{Value: &text, Submit: submit || a.flag("press_enter", false)}
	return []scenarios.Step{{Action: scenarios.TypeText, Input: input}}
}

// notches reads an amount of no stated unit. Models give either wheel notches or pixels, and one that is
// too large for the first is taken for the second.
func notches(amount float64) int {
	if amount = math.Abs(amount); amount > maxNotches {
		amount /= pixelsPerNotch
	}
	return wholeNotches(amount)
}

func wholeNotches(amount float64) int {
	if amount == 0 {
		return 0
	}
	return int(min(max(math.Round(math.Abs(amount)), 1), maxNotches))
}

func scrollStep(at *scenarios.Point, direction scenarios.Direction, count int) scenarios.Step {
	return scenarios.Step{Action: scenarios.Scroll, Pointer: scenarios.Pointer{At: at, Direction: direction, Notches: count}}
}

// scrollBy scrolls right and down for positive amounts, with one step for each axis that moves.
func (a *arguments) scrollBy(at *scenarios.Point, dx, dy float64) []scenarios.Step {
	var steps []scenarios.Step
	add := func(amount float64, forward, back scenarios.Direction) {
		if amount > 0 {
			steps = append(steps, scrollStep(at, forward, notches(amount)))
		} else if amount < 0 {
			steps = append(steps, scrollStep(at, back, notches(amount)))
		}
	}
	add(dx, scenarios.Right, scenarios.Left)
	add(dy, scenarios.Down, scenarios.Up)
	if len(steps) == 0 {
		a.fail("the amount is zero or missing")
	}
	return steps
}

// scrollToward scrolls to the side that a word names.
func scrollToward(a *arguments) []scenarios.Step {
	word, _ := find(a.args, "direction")
	direction := scenarios.Direction(strings.ToLower(strings.TrimSpace(word.text)))
	axis := a.screen.Y
	if direction == scenarios.Left || direction == scenarios.Right {
		axis = a.screen.X
	} else if !slices.Contains([]scenarios.Direction{scenarios.Up, scenarios.Down}, direction) {
		a.fail("direction must be up, down, left or right")
	}
	count := wholeNotches(a.number("step"))
	if a.has("magnitude") {
		// Gemini counts in thousandths of the axis.
		count = wholeNotches(a.number("magnitude") / 1000 * float64(axis) / pixelsPerNotch)
	} else if arg, ok := find(a.args, "amount", "pixels", "magnitude_in_pixels"); ok {
		// These are outside the families' grammars, so one that is not a number is ignored.
		if values, ok := parseNumbers(arg.text); ok {
			count = notches(values[0])
		}
	}
	return []scenarios.Step{scrollStep(a.optionalPosition(), direction, count)}
}
