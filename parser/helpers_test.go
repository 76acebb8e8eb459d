package parser_test

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"

	"oko/parser"
	"oko/scenarios"
)

// oneToOne makes a model's numbers equal screen pixels in any family.
func oneToOne(family string) parser.Options {
	size := image.Pt(1000, 1000)
	return parser.Options{Family: family, Screen: size, Sent: size, Space: size}
}

// outcome is the class of a rejection, or the steps in a short form such as "click at=1,2; done".
func outcome(t *testing.T, reply string, o parser.Options) string {
	t.Helper()
	got, err := parser.Parse(reply, o)
	if err != nil {
		if len(got.Steps) > 0 {
			t.Errorf("a rejected reply has steps: %v", got.Steps)
		}
		return classOf(t, err)
	}
	steps := make([]string, len(got.Steps))
	for i, step := range got.Steps {
		steps[i] = shortForm(t, step)
	}
	return strings.Join(steps, "; ")
}

// shortForm goes through JSON so that no field that is set can escape a comparison.
func shortForm(t *testing.T, step scenarios.Step) string {
	t.Helper()
	data, err := json.Marshal(step)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	_, _ = decoder.Token()
	parts := []string{string(step.Action)}
	for decoder.More() {
		var value any
		name, _ := decoder.Token()
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err)
		}
		switch name {
		case "action":
		case "at":
			parts = append(parts, fmt.Sprintf("at=%d,%d", step.At.X, step.At.Y))
		case "to":
			parts = append(parts, fmt.Sprintf("to=%d,%d", step.To.X, step.To.Y))
		default:
			parts = append(parts, fmt.Sprintf("%s=%v", name, value))
		}
	}
	return strings.Join(parts, " ")
}

type example struct{ reply, want string }

func check(t *testing.T, family string, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := outcome(t, e.reply, oneToOne(family)); got != e.want {
			t.Errorf("%s: %q\n got %q\nwant %q", family, e.reply, got, e.want)
		}
	}
}

func computerUse(arguments string) string {
	return `<tool_call>{"name": "computer_use", "arguments": {` + arguments + `}}</tool_call>`
}

func function(name, args string) string { return `{"name": "` + name + `", "args": {` + args + `}}` }

func boxed(call string) string { return "<|begin_of_box|>" + call + "<|end_of_box|>" }
