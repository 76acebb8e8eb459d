package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"oko/internal/practice/remote"
	"oko/internal/practice/testport"
)

const hookTimeout = 900 * time.Second

type suite struct {
	Name      string
	FailFast  bool
	Scenarios []suiteItem
}

type suiteItem struct {
	ID, Source                       string
	Scenario, Before, After, Finally json.RawMessage
}

func (m *manager) runSuite(ctx context.Context, s suite) object {
	ok, results := true, []object{}
	for i, item := range s.Scenarios {
		result := m.runItem(ctx, i+1, item)
		result["totalScenarios"] = len(s.Scenarios)
		results, ok = append(results, result), ok && result["ok"] == true
		m.discard(ctx, func(*testport.Form) bool { return true })
		if !ok && s.FailFast {
			break
		}
	}
	return object{"ok": ok, "status": status(ok), "name": cmp.Or(s.Name, "ui-suite"), "count": len(results), "scenarios": results}
}

func (m *manager) runItem(ctx context.Context, index int, item suiteItem) object {
	entry := object{"scenarioIndex": index, "scenarioId": item.ID, "source": item.Source}
	hook := func(phase string, definition json.RawMessage) (answer hookAnswer) {
		if len(definition) == 0 || string(definition) == "null" {
			return hookAnswer{OK: true}
		}
		entry[phase], answer = m.hook(ctx, index, phase, definition, item.Scenario)
		return answer
	}
	before := hook("before", item.Before)
	if before.Scenario != nil {
		item.Scenario = before.Scenario
	}
	s, err := parseScenario(item.Scenario)
	if !before.OK {
		err = fmt.Errorf("server before hook failed: %s", before.Error)
	}
	var result object
	if s.DismissStartupDialogs = false; err == nil {
		result, err = m.runScenario(ctx, s)
	}
	if err != nil {
		result = object{"ok": false, "status": "failed", "name": s.Name, "error": err.Error()}
	}
	maps.Copy(entry, result)
	hook("after", item.After)
	hook("finally", item.Finally)
	return entry
}

type hookAnswer struct {
	OK       bool            `json:"ok"`
	Error    string          `json:"error,omitempty"`
	Scenario json.RawMessage `json:"scenario,omitempty"`
}

// hook asks the worker to run a server stage. It returns the answer as it came, and as read.
func (m *manager) hook(ctx context.Context, index int, phase string, definition, source json.RawMessage) (any, hookAnswer) {
	s, _ := parseScenario(source) // the hook may yet replace a bad scenario
	request := object{
		"ok": true, "status": "server-hook-request", "hookId": fmt.Sprintf("%d:%s", index, phase), "phase": phase,
		"scenarioIndex": index, "scenarioName": s.Name, "definition": definition, "scenario": source,
	}
	var raw json.RawMessage
	answered, err := m.exchange(ctx, "server-hook-request", request, hookTimeout, func(job remote.Job) bool {
		raw = json.RawMessage(job.Result)
		return job.Status == "server-hook-response"
	})
	answer := hookAnswer{Error: "server hook response timeout"}
	if answered {
		answer = hookAnswer{}
		if err = json.Unmarshal(raw, &answer); err == nil {
			return raw, answer
		}
	}
	if err != nil {
		answer = hookAnswer{Error: err.Error()}
	}
	return answer, answer
}
