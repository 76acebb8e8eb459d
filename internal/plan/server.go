package plan

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/meaning"
	"oko/scenarios"
)

// commands are all that a plan may send. Any other could run code, delete, or change an object that was there.
var commands = map[string]meaning.Risk{
	"Metadata": meaning.Harmless, "Describe": meaning.Harmless, "Query": meaning.Harmless, "GetObject": meaning.Harmless, "EventLog": meaning.Harmless,
	"CreateCatalogItem": meaning.Writes, "CreateDocument": meaning.Writes, "PostDocument": meaning.Writes,
}

// request is a server command. Its keys are in lower case, since 1C reads them whatever their case.
type request map[string]any

func decoded(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the scenario was valid
	return value
}

func requestOf(step scenarios.ServerStep) (r request, ambiguous bool) {
	fields, _ := decoded(step.Request).(map[string]any)
	r = request{}
	for key, value := range fields {
		r[strings.ToLower(key)] = value
	}
	return r, len(r) < len(fields)
}

func (r request) text(key string) string {
	text, _ := r[key].(string)
	return text
}

func (r request) writes() bool { return commands[r.text("command")] > meaning.Harmless }

func serverWrites(steps []scenarios.ServerStep) bool {
	return slices.ContainsFunc(steps, func(step scenarios.ServerStep) bool {
		r, _ := requestOf(step)
		return r.writes()
	})
}

// vetServer refuses commands that a plan may not send, and assertions that any answer would satisfy.
func vetServer(steps []scenarios.ServerStep, mayWrite bool) (problems []error) {
	asserted := false
	for _, step := range steps {
		r, ambiguous := requestOf(step)
		name := r.text("command")
		_, known := commands[name]
		_, existing := r["uuid"]
		fields := strings.ToLower(fmt.Sprint(r["fields"]))
		switch {
		case ambiguous:
			problems = append(problems, errors.New("a request has two keys that differ only in case"))
		case !known:
			problems = append(problems, fmt.Errorf("a plan may not use the server command %.40q", name))
		case r.writes() && !mayWrite:
			problems = append(problems, fmt.Errorf("%s writes to the base, which is not allowed here", name))
		case r.writes() && (existing && name != "PostDocument" || strings.Contains(fields, "пометкаудаления") || strings.Contains(fields, "deletionmark") || strings.Contains(fields, "${") && hasComputedKey(r["fields"])):
			problems = append(problems, fmt.Errorf("%s may only create an object: no uuid and no deletion mark", name))
		}
		for _, a := range step.Assert {
			if a.Operator == "matches" {
				problems = append(problems, errors.New("a pattern cannot be traced to the requirement: use eq or contains"))
			}
			always := a.Path == "ok" || a.Path == "count" && (a.Expected == nil || a.Operator == "gte" && string(a.Expected) == "0")
			asserted = asserted || !always
		}
	}
	if len(steps) > 0 && !asserted {
		problems = append(problems, errors.New("its server steps assert nothing that could fail"))
	}
	return problems
}

func hasComputedKey(fields any) bool {
	named, ok := fields.(map[string]any)
	return !ok || strings.Contains(strings.Join(slices.Collect(maps.Keys(named)), " "), "${")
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
		if r, _ := requestOf(step); r.writes() {
			values = slices.Concat(values, scalars(r["fields"]), scalars(r["tables"]))
		}
	}
	return values
}

var literal = regexp.MustCompile(`"([^"]*)"|[=<>]\s*(-?\d+(?:\.\d+)?)`)

// serverValues lists what server steps expect. A query's conditions are expectations too.
func serverValues(steps []scenarios.ServerStep) (values []string) {
	for _, step := range steps {
		r, _ := requestOf(step)
		values = append(values, scalars(r["params"])...)
		for _, found := range literal.FindAllStringSubmatch(r.text("text")+" "+r.text("query"), -1) {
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
func tryQueries(ctx context.Context, base commander, steps []scenarios.ServerStep) (problems []error) {
	for _, step := range steps {
		if r, _ := requestOf(step); r.text("command") != "Query" || bytes.Contains(step.Request, []byte("${")) {
			continue
		}
		if _, err := base.Command(ctx, step.Request); err != nil {
			problems = append(problems, fmt.Errorf("the base refuses a query: %s", excerpt.Line(err.Error(), 400)))
		}
	}
	return problems
}
