package report

import (
	"encoding/json"
	"slices"
	"strings"

	"oko/internal/journal"
	"oko/internal/semantic"
	"oko/internal/verdict"
	"oko/scenarios"
)

// The parts of worker.json that the bridge's worker writes for coding agents.

type agentUI struct {
	OK        bool      `json:"ok"`
	RunID     string    `json:"runId"`
	Artifacts Artifacts `json:"artifacts"`
	Screens   []screen  `json:"screens"`
}

type screen struct {
	SchemaVersion  int       `json:"schemaVersion"`
	Elements       []element `json:"elements"`
	Tables         []table   `json:"tables"`
	SelectorPolicy string    `json:"selectorPolicy"`
}

type element struct {
	Kind     string             `json:"kind"`
	Name     string             `json:"name"`
	Title    string             `json:"title"`
	FormName string             `json:"formName"`
	Selector scenarios.Selector `json:"selector"`
	Path     []string           `json:"path"`
}

type table struct {
	Name     string             `json:"name"`
	Title    string             `json:"title"`
	Selector scenarios.Selector `json:"selector"`
	Columns  []element          `json:"columns"`
}

type node struct {
	Level    int    `json:"level"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Title    string `json:"title"`
	FormName string `json:"formName"`
}

// screens gives one screen for each element tree that a step returned.
func screens(steps []journal.Step) []screen {
	found := []screen{}
	for _, step := range steps {
		var tree []node
		if json.Unmarshal(step.Actual, &tree) == nil && len(tree) > 0 && tree[0].Level > 0 {
			found = append(found, screenOf(tree))
		}
	}
	return found
}

func screenOf(tree []node) screen {
	s := screen{SchemaVersion: 1, Tables: []table{}, SelectorPolicy: "objectName, then formName, then title"}
	var path []string
	tableLevel := 0
	for _, n := range tree {
		path = append(path[:min(len(path), max(0, n.Level-1))], n.Name)
		e := element{Kind: n.kind(), Name: n.Name, Title: n.Title, FormName: n.FormName, Selector: n.selector(), Path: slices.Clone(path)}
		s.Elements = append(s.Elements, e)
		if n.Level <= tableLevel {
			tableLevel = 0
		}
		switch {
		case e.Kind == "table":
			s.Tables, tableLevel = append(s.Tables, table{Name: n.Name, Title: n.Title, Selector: e.Selector}), n.Level
		case e.Kind == "field" && tableLevel > 0:
			last := &s.Tables[len(s.Tables)-1]
			last.Columns = append(last.Columns, e)
		}
	}
	return s
}

func (n node) kind() string {
	for _, k := range [][2]string{
		{"таблица", "table"}, {"поле", "field"}, {"кнопка", "button"}, {"форма", "form"}, {"группа", "group"}, {"декорация", "decoration"},
	} {
		if strings.Contains(strings.ToLower(n.Type), k[0]) {
			return k[1]
		}
	}
	return "element"
}

func (n node) selector() scenarios.Selector {
	switch {
	case n.Name != "":
		return scenarios.Selector{ObjectName: n.Name}
	case n.FormName != "":
		return scenarios.Selector{FormName: n.FormName}
	}
	return scenarios.Selector{Title: n.Title}
}

type agentDiagnostics struct {
	Category   string `json:"category"`
	Message    string `json:"message"`
	NextAction string `json:"nextAction"`
}

// advise sorts a failure into the worker's categories, by its type or by the bridge's own markers, which are never
// translated.
func advise(reason *verdict.Error) *agentDiagnostics {
	if reason == nil {
		return nil
	}
	has := func(marker string) bool { return strings.Contains(reason.Message, marker) }
	d := &agentDiagnostics{Category: "ui-step-failure", Message: reason.Message, NextAction: "Open report.html at the last step."}
	switch {
	case reason.Status == verdict.Broken:
		d.Category, d.NextAction = "test-client-connection", "Run oko doctor, and read the client's and the manager's logs."
	case has("Navigation command was rejected"), has("Navigation opened an error form"):
		d.Category, d.NextAction = "navigation-rejected", "Check the link, and the user's rights to the object."
	case has("Ambiguous"):
		d.Category, d.NextAction = "ambiguous-selector", "Name the element by objectName."
	case has("was not found"), semantic.ElementMissing(reason.Message):
		d.Category, d.NextAction = "selector-not-found", "Compare the selector with the trees in ui-diagnostics.json."
	case reason.Type == "Timeout":
		d.Category, d.NextAction = "timeout", "Look at the last screen, then raise --timeout if the application is only slow."
	}
	return d
}
