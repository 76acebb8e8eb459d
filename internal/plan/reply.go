package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/scenarios"
)

const (
	// maxCases bounds a split of the requirement, and maxGiven the cases that it lists itself.
	maxCases = 12
	maxGiven = 30
)

// proposal is a case as the model writes it.
type proposal struct {
	Name, Basis, Result string
	Negative, Writes    bool
	Steps, Formulas     []string
	Data, Checks        []json.RawMessage
	Server              []json.RawMessage
}

// judge decides which cases of a reply can be used.
type judge struct {
	requirement string
	given       []given
	// bridge says that TestClient and the server are at hand, and writes that the server may be written to.
	bridge, writes bool
	vault          *secret.Vault
	// try finds what only the application can tell of a case that is otherwise sound.
	try func(*testCase) []error
}

// read returns a reply's cases, those that cannot be used with their reasons. The error is about the reply as a whole.
func (j judge) read(text string) ([]*testCase, error) {
	var reply struct{ Cases []json.RawMessage }
	switch err := model.DecodeObject(text, &reply); {
	case err != nil:
		return nil, lang.Errorf("it is not the JSON object that was asked for: %w", err)
	case len(reply.Cases) == 0:
		return nil, lang.Errorf(`it has no list of "cases"`)
	case j.given != nil && len(reply.Cases) != len(j.given):
		return nil, lang.Errorf("it has %d cases, and the requirement lists %d", len(reply.Cases), len(j.given))
	case len(reply.Cases) > maxGiven:
		return nil, lang.Errorf("it has %d cases; give at most %d", len(reply.Cases), maxCases)
	}
	var cases []*testCase
	for i, written := range reply.Cases {
		c, problems := j.decode(i, j.vault.MaskJSON(written))
		if problems == nil {
			problems = j.vet(c)
		}
		if hasName(cases, c.Name) && j.given == nil {
			problems = append(problems, lang.Errorf("an earlier case has the same name"))
		}
		if problems == nil {
			problems = j.try(c)
		}
		for _, problem := range problems {
			c.Refused = append(c.Refused, j.vault.Mask(excerpt.Line(problem.Error(), 600)))
		}
		c.faults = problems
		cases = append(cases, c)
	}
	return cases, nil
}

func (j judge) decode(index int, written []byte) (c *testCase, problems []error) {
	var p proposal
	decoder := json.NewDecoder(bytes.NewReader(written))
	// A misspelt "checks" must not leave a case with fewer.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&p); err != nil {
		problems = append(problems, err)
	}
	c = &testCase{Name: p.Name, Basis: p.Basis, Result: p.Result, Negative: p.Negative, Writes: p.Writes, Steps: p.Steps, Formulas: p.Formulas}
	if j.given != nil {
		c.Name, c.Basis = j.given[index].name, ""
		if steps := j.given[index].steps; steps != nil && c.onScreen() {
			c.Steps = steps
		}
	}
	if c.Name = excerpt.Line(c.Name, 150); len(wordsOf(c.Name)) == 0 {
		c.Name, problems = fmt.Sprintf("Case %d", index+1), append(problems, lang.Errorf(`it has no "name"`))
	}
	for _, entry := range p.Data {
		c.Data = append(c.Data, entryOf(entry))
	}
	if len(p.Checks) > 0 {
		if file, err := parseSteps("checks", p.Checks); err != nil {
			problems = append(problems, err)
		} else if file.UI == nil {
			problems = append(problems, lang.Errorf(`server steps belong in "server"`))
		} else {
			c.Checks = file.UI.Steps
		}
	}
	if len(p.Server) > 0 {
		if file, err := parseSteps("server", p.Server); err != nil {
			problems = append(problems, err)
		} else if file.Server == nil {
			problems = append(problems, lang.Errorf(`checks of the screen belong in "checks"`))
		} else {
			c.Server = file.Server.Steps
		}
	}
	return c, problems
}

// entryOf takes a number as it is written.
func entryOf(entry json.RawMessage) (text string) {
	if json.Unmarshal(entry, &text) != nil {
		return string(entry)
	}
	return text
}

// parseSteps validates steps as those of a file. Each has a line of its own, so a problem's line is its number.
func parseSteps(name string, steps []json.RawMessage) (*scenarios.File, error) {
	lines := make([]string, len(steps))
	for i, step := range steps {
		line, _ := json.Marshal(step) // it has been decoded
		lines[i] = string(line)
	}
	return scenarios.Parse(name, []byte(`{"oko": 1, "steps": [`+strings.Join(lines, ",\n")+"]}"))
}

var omission = regexp.MustCompile(`…|\.\.\.`)

func (j judge) vet(c *testCase) (problems []error) {
	if j.given == nil && (len(wordsOf(c.Basis)) == 0 || slices.ContainsFunc(omission.Split(c.Basis, -1), func(part string) bool {
		return len(wordsOf(part)) > 0 && !hasPhrase(j.requirement, part)
	})) {
		problems = append(problems, lang.Errorf(`its "basis" is not a quotation of the requirement`))
	}
	for _, name := range secret.NamesIn(c) {
		if !slices.Contains(secret.Names(j.requirement), name) {
			problems = append(problems, lang.Errorf("the requirement has no placeholder ${env:%s}", name))
		}
	}
	switch {
	case strings.TrimSpace(c.Result) == "":
		problems = append(problems, lang.Errorf(`it has no "result"`))
	case len(c.Server) > 0 && !j.bridge:
		problems = append(problems, lang.Errorf("this application takes no server steps"))
	case len(c.Checks) > 0 && !c.onScreen():
		problems = append(problems, lang.Errorf(`it has "checks" and no "steps"`))
	case len(c.Server) == 0 && len(expectedValues(c.Checks)) == 0:
		problems = append(problems, lang.Errorf("no check expects a value, so the case would pass if its steps did nothing"))
	}
	for i, check := range c.Checks {
		if !slices.Contains([]scenarios.Action{scenarios.AssertText, scenarios.AssertField, scenarios.AssertTableRow}, check.Action) || check.Via != "" {
			problems = append(problems, lang.Errorf(`checks:%d: a check is assertText, assertField or assertTableRow, with no "via"`, i+1))
		} else if err := executor.Refusal(check, j.bridge); err != nil {
			problems = append(problems, lang.Errorf("checks:%d: %w", i+1, err))
		}
	}
	// After steps on the screen, a command that writes could make what the steps failed to.
	problems = append(problems, vetServer(c.Server, j.writes && !c.onScreen())...)
	_, untraced := c.trace(j.requirement)
	return append(problems, untraced...)
}
