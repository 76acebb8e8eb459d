package plan

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/serverrun"
	"oko/scenarios"
)

// offered are the commands that the model is told of, and all that a plan may send.
var offered = []string{"Metadata", "Describe", "Query", "GetObject", "EventLog", "CreateCatalogItem", "CreateDocument", "PostDocument"}

func decoded(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the scenario was valid
	return value
}

// commandOf is empty for a request that vetCommand refuses to read.
func commandOf(step scenarios.ServerStep) serverrun.Command {
	c, _ := serverrun.ReadCommand(step.Request)
	return c
}

func writes(step scenarios.ServerStep) bool {
	risk, _ := commandOf(step).Risk()
	return risk > meaning.Harmless
}

func serverWrites(steps []scenarios.ServerStep) bool { return slices.ContainsFunc(steps, writes) }

// vetServer refuses commands that a plan may not send, and assertions that any answer would satisfy.
func vetServer(steps []scenarios.ServerStep, mayWrite bool) (problems []error) {
	asserted := false
	for _, step := range steps {
		if err := vetCommand(step, mayWrite); err != nil {
			problems = append(problems, err)
		}
		for _, a := range step.Assert {
			if a.Operator == "matches" {
				problems = append(problems, lang.Errorf("a pattern cannot be traced to the requirement: use eq or contains"))
			}
			asserted = asserted || !isIdle(a)
		}
	}
	if len(steps) > 0 && !asserted {
		problems = append(problems, lang.Errorf("its server steps assert nothing that could fail"))
	}
	return problems
}

func vetCommand(step scenarios.ServerStep, mayWrite bool) error {
	c, err := serverrun.ReadCommand(step.Request)
	if err != nil {
		return err
	}
	_, existing := c["uuid"]
	switch risk, _ := c.Risk(); {
	case !slices.Contains(offered, c.Name()):
		return lang.Errorf("a plan may not use the server command %.40q", c.Name())
	case risk == meaning.Harmless:
	case !mayWrite:
		return lang.Errorf("%s writes to the base, which is not allowed here", c.Name())
	case risk == meaning.Deletes, existing && c.Name() != "PostDocument":
		return lang.Errorf("%s may only create an object: no uuid and no deletion mark", c.Name())
	}
	return nil
}

// isIdle reports whether an assertion holds whether a query finds its row or not.
func isIdle(a scenarios.Assertion) bool {
	// Every answer has its top-level parts.
	if a.Path == "ok" || a.Operator == "exists" && !strings.Contains(a.Path, ".") {
		return true
	}
	if a.Path != "count" {
		return false
	}
	var n float64
	if json.Unmarshal(a.Expected, &n) != nil {
		return a.Expected == nil || a.Operator == "ne"
	}
	return map[string]bool{"ne": n != 0 && n != 1, "gt": n < 0, "gte": n <= 0, "lt": n > 1, "lte": n >= 1}[a.Operator]
}

// scalars lists the texts and numbers in a value, except what an earlier answer fills in and what names a type.
func scalars(value any) (texts []string) {
	switch value := value.(type) {
	case json.Number:
		return []string{value.String()}
	case string:
		if !strings.Contains(value, "${") {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, scalars(item)...)
		}
	case map[string]any:
		if value["type"] != nil {
			return nil
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, scalars(value[key])...)
		}
	}
	return texts
}

// writtenValues are the inputs of a case that has no screen.
func writtenValues(steps []scenarios.ServerStep) (values []string) {
	for _, step := range steps {
		if r := commandOf(step); writes(step) {
			values = slices.Concat(values, scalars(r["fields"]), scalars(r["tables"]))
		}
	}
	return values
}

var literal = regexp.MustCompile(`"([^"]*)"|[=<>]\s*(-?\d+(?:\.\d+)?)`)

// serverValues lists what server steps expect. A query's conditions are expectations too.
func serverValues(steps []scenarios.ServerStep) (values []string) {
	for _, step := range steps {
		r := commandOf(step)
		values = append(values, scalars(r["params"])...)
		for _, found := range literal.FindAllStringSubmatch(r.Text("text")+" "+r.Text("query"), -1) {
			values = append(values, scalars(cmp.Or(found[1], found[2]))...)
		}
		for _, a := range step.Assert {
			// One row is how a query says yes.
			if a.Path != "count" || string(a.Expected) != "1" {
				values = append(values, scalars(decoded(a.Expected))...)
			}
		}
	}
	return values
}

// tryQueries finds the queries that the base refuses, which would otherwise pass for findings. Their rows are
// dropped unread, so that no expected value can come from them.
func tryQueries(ctx context.Context, base serverrun.Commander, steps []scenarios.ServerStep) (problems []error) {
	for _, step := range steps {
		if commandOf(step).Name() != "Query" || bytes.Contains(step.Request, []byte("${")) {
			continue
		}
		if _, err := base.Command(ctx, step.Request); err != nil {
			problems = append(problems, lang.Errorf("the base refuses a query: %s", lang.Filtered(func(text string) string { return excerpt.Line(text, 400) }, err)))
		}
	}
	return problems
}

// alreadyStored reports whether the base satisfies server steps, which only read, before any work has been done.
func alreadyStored(ctx context.Context, base serverrun.Commander, steps []scenarios.ServerStep) bool {
	once := slices.Clone(steps)
	for i := range once {
		once[i].Retry.Attempts = 1
	}
	return serverrun.NewSession(base, serverrun.Options{}).Run(ctx, &scenarios.ServerScenario{Steps: once}).OK
}

// tryServer finds what only the base can tell of a case's server steps. ShowsNews says that its checks of the
// screen expect something that the first screen lacks.
func (c *testCase) tryServer(ctx context.Context, base serverrun.Commander, showsNews bool) []error {
	if problems := tryQueries(ctx, base, c.Server); problems != nil {
		return problems
	}
	// A negative case is there to leave the base as it was, and no form shows whether a write was stored.
	if c.onScreen() && !c.Negative && (c.Writes || !showsNews) && alreadyStored(ctx, base, c.Server) {
		return []error{lang.Errorf("its server steps hold before its steps are done, so they would prove nothing; enter a value that the base does not have yet, and look for that")}
	}
	return nil
}
