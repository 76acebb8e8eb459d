package plan

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
)

// grounds are what a case's expected values may rest on.
type grounds struct {
	requirement string
	// data are the case's own inputs, and needed are those of them on which an expected value rests.
	data, needed []string
	results      []*big.Rat
}

// trace says where each of a case's expected values comes from, and returns the data that they rest on.
func (c *testCase) trace(requirement string) (needed []string, problems []error) {
	g := &grounds{requirement: requirement, data: slices.Concat(c.Data, writtenValues(c.Server))}
	steps := strings.Join(c.Steps, "\n")
	for _, value := range c.Data {
		if c.onScreen() && len(wordsOf(value)) > 0 && !holds(steps, value) || !c.onScreen() && !slices.ContainsFunc(writtenValues(c.Server), func(v string) bool { return sameValue(v, value) }) && !holds(requirement, value) {
			problems = append(problems, lang.Errorf("no step enters %q of its data", value))
		}
	}
	for _, formula := range c.Formulas {
		result, err := evaluate(formula, func(number string) error {
			if !g.states(number) {
				return lang.Errorf("%s is neither in the requirement nor in the case's data", number)
			}
			return nil
		})
		if err != nil {
			problems = append(problems, lang.Errorf("the formula %q: %w", formula, err))
			continue
		}
		g.results = append(g.results, result)
	}
	for _, value := range slices.Concat(expectedValues(c.Checks), serverValues(c.Server)) {
		if !g.implies(value) {
			problems = append(problems, lang.Errorf("the expected value %q is not in the requirement or in the case's data, and no formula gives it%s", value, g.listResults(value)))
		}
	}
	return g.needed, problems
}

func (g *grounds) states(value string) bool {
	if holds(g.requirement, value) {
		return true
	}
	i := slices.IndexFunc(g.data, func(entry string) bool { return sameValue(entry, value) })
	if i >= 0 {
		g.needed = append(g.needed, g.data[i])
	}
	return i >= 0
}

func (g *grounds) implies(value string) bool {
	return isState(value) || slices.ContainsFunc(g.results, func(result *big.Rat) bool { return gives(result, value) }) || g.states(value)
}

// isState reports whether a value is how a form says empty, yes or no. A requirement says those in its own words.
func isState(value string) bool {
	number := numberOf(value)
	return number != nil && number.Sign() == 0 || slices.Contains([]string{"", "да", "нет", "yes", "no"}, strings.ToLower(strings.TrimSpace(value)))
}

func (g *grounds) listResults(value string) lang.Message {
	var results []string
	for _, result := range g.results {
		results = append(results, result.FloatString(2))
	}
	if results == nil || numberOf(value) == nil {
		return lang.Message{}
	}
	return lang.Deferf(" (they give %s)", strings.Join(results, ", "))
}

func wantsAbsence(check scenarios.Step) bool { return check.Exists != nil && !*check.Exists }

// expectedValues lists what checks require to be there. What must be absent cannot have been copied from the screen.
func expectedValues(checks []scenarios.Step) (values []string) {
	for _, check := range checks {
		if wantsAbsence(check) {
			continue
		}
		if check.Expected != nil {
			values = append(values, *check.Expected)
		}
		for _, text := range append(slices.Sorted(maps.Values(check.Row)), check.Text, check.Contains) {
			if text != "" {
				values = append(values, text)
			}
		}
	}
	return values
}

// vetRecording refuses steps after which the checks would hold, or fail, whatever the application does.
func (c *testCase) vetRecording(requirement string, steps []scenarios.Step) error {
	if len(steps) == 0 {
		return lang.Errorf("the model did nothing, so the checks would prove nothing")
	}
	var entered, shown []string
	for _, step := range steps {
		if shown = append(shown, step.String()); step.Value != nil {
			entered = append(entered, *step.Value)
		}
	}
	planned := strings.Join(c.Steps, "\n")
	for _, value := range expectedValues(c.Checks) {
		if slices.ContainsFunc(entered, func(text string) bool { return holds(text, value) && !holds(planned, text) }) && !holds(planned, value) {
			return lang.Errorf("the model entered %q, which the application was to produce", value)
		}
	}
	needed, _ := c.trace(requirement) // the plan was accepted
	for _, value := range needed {
		if !slices.ContainsFunc(slices.Concat(entered, shown), func(text string) bool { return holds(text, value) }) {
			return lang.Errorf("the model did not enter %q, on which a check rests", value)
		}
	}
	return nil
}
