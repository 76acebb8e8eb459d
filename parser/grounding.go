package parser

import (
	"regexp"
	"slices"

	"oko/scenarios"
)

var severalPositions = regexp.MustCompile(`[\])>][\s,]*[\[(<]`)

// settleGrounding keeps a bare position only where it is the family's whole answer.
func settleGrounding(calls []call) ([]call, error) {
	grounding := func(c call) bool { return c.source == fromGrounding }
	acts := func(c call) bool { return !grounding(c) && !isOwn(c.name) && !closingVerbs.has(c.name) }
	if slices.ContainsFunc(calls, acts) {
		return slices.DeleteFunc(calls, grounding), nil
	}
	if first := slices.IndexFunc(calls, grounding); first >= 0 {
		if slices.ContainsFunc(calls[first+1:], grounding) || severalPositions.MatchString(calls[first].args[0].text) {
			return nil, reject(BadArguments, "the answer has several positions; give exactly one box or point")
		}
	}
	return calls, nil
}

var groundingVerb = verb{params: "one box or point", build: func(a *arguments) []scenarios.Step {
	position := a.args[0]
	values := a.numbersIn(position)
	if position.name != "" && position.name == a.dialect.boxKey && len(values) != 4 {
		a.fail("a box has four numbers")
	}
	if a.dialect.yFirst {
		for i := 1; i < len(values); i += 2 {
			values[i-1], values[i] = values[i], values[i-1]
		}
	}
	return pointerStep(scenarios.Click, a.centre(values))
}}
