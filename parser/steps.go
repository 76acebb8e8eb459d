package parser

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"oko/scenarios"
)

func buildSteps(calls []call, d *dialect, on surface) ([]scenarios.Step, error) {
	var steps, previous []scenarios.Step
	for i, c := range calls {
		built, err := buildCall(c, d, on)
		if err != nil {
			return nil, err
		}
		if i > 0 && calls[i-1].source == fromText && c.source != fromText && d.style != afterMarker && repeats(previous, built) {
			steps = steps[:len(steps)-len(previous)]
		}
		if len(steps) > 0 && closes(steps[len(steps)-1]) {
			return nil, reject(BadArguments, "%s follows %s, which must be the last action of a reply",
				excerpt(c.name), steps[len(steps)-1].Action)
		}
		if steps = append(steps, built...); len(steps) > MaxSteps {
			return nil, tooManySteps()
		}
		previous = built
		on.follow(built)
	}
	if calls[len(calls)-1].inProse && steps[len(steps)-1].Action == scenarios.Done {
		return nil, reject(NoAction, "finishing is only mentioned in prose; to finish, end the reply with that action alone "+
			"on its line; %s", d.form)
	}
	return steps, nil
}

func buildCall(c call, d *dialect, on surface) ([]scenarios.Step, error) {
	v, known := d.lookup(c)
	if c.source == fromGrounding {
		v, known = groundingVerb, true
	}
	if !known {
		return nil, reject(UnknownAction, "there is no action %s; use one of %s", excerpt(c.name), strings.Join(d.names(c), ", "))
	}
	if err := checkRepeats(c.args); err != nil {
		return nil, err
	}
	a := arguments{call: c, surface: on, dialect: d}
	steps := v.build(&a)
	if a.fault != nil {
		return nil, reject(a.fault.Class, "%s(%s): %s", cmp.Or(c.name, "answer"), v.params, a.fault.Detail)
	}
	return steps, nil
}

// repeats reports whether a tool call says again what the "Action:" line before it announced.
func repeats(announced, called []scenarios.Step) bool {
	return reflect.DeepEqual(announced, called) || closes(announced[0]) && announced[0].Action == called[0].Action
}

func closes(step scenarios.Step) bool {
	return slices.Contains([]scenarios.Action{scenarios.Done, scenarios.Fail, scenarios.Ask}, step.Action)
}

func tooManySteps() error {
	return reject(TooLarge, "the reply has more than %d steps; give the next few only", MaxSteps)
}
