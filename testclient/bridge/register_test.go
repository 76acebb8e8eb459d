package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"oko/scenarios"
)

var allActions = strings.Fields(`assertConnected openNavigationLink openForm openDataProcessor openTaskExecutionForm
	executeCommand nextWindow previousWindow homeWindow activateWindow inspectCommandInterface clickCommandInterface pressKey
	waitForm waitFormClosed activateForm inspectUi closeForm handleDialog assertElement waitElement activateElement click
	clickElement invokeFormCommand assertButtonState setGroupExpanded assertGroupState inputText cancelFieldEditing
	setCheckbox selectFromDropdown selectReference createReference openChoice assertField inputHtml assertHtml
	assertSpreadsheet inspectTable selectTableRow assertTableRow selectAllTableRows assertSelectedRows setTableOrder
	inputTableCell expandTreeRow collapseTreeRow assertTreeRowState`)

// object is JSON built by hand, so that the tests share no type with the code that they test.
type object = map[string]any

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// register is a job register behind HTTP, with scripted managers.
type register struct {
	t      *testing.T
	client *Client
	// script plays the next managers.
	script func(*player)

	mu                       sync.Mutex
	capabilities             object
	scenario, status, result string
	batches, others          []string
	looks, failingLooks      int
	// failingAnswers are stored, and then reported as failed.
	failingAnswers int
	players        []*player
}

func newRegister(t *testing.T, adjust func(*Options)) *register {
	r := &register{t: t, script: func(p *player) { p.perform(nil) }, capabilities: object{
		"ok": true, "bridgeVersion": "0.8.3", "contractVersion": 2, "variant": "full", "ui": object{"worker": true, "actions": allActions},
	}}
	service, _ := serve(t, r.handle)
	options := Options{Jobs: service, JobID: "J", StartManager: r.start, PollInterval: 5 * time.Millisecond}
	if adjust != nil {
		adjust(&options)
	}
	r.client = New(options)
	t.Cleanup(func() {
		for i, p := range r.players {
			if !ended(p.stopped) {
				t.Errorf("manager %d was never stopped", i+1)
			}
		}
	})
	return r
}

func connected(t *testing.T, adjust func(*Options)) *register {
	r := newRegister(t, adjust)
	if err := r.client.Connect(t.Context(), Startup{}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *register) handle(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	var command struct{ Command, Scenario, Status, Result, UUID string }
	if err := json.Unmarshal(body, &command); err != nil {
		r.t.Errorf("%s: %v", body, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var answer object
	switch command.Command {
	case "Capabilities":
		answer = r.capabilities
	case "uiJobCreate":
		r.scenario, r.status, r.result = command.Scenario, "queued", ""
		r.batches = append(r.batches, command.Scenario)
	case "uiJobGet":
		if r.looks++; r.failingLooks > 0 {
			r.failingLooks--
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
	case "uiJobSet":
		r.status, r.result = command.Status, command.Result
		if r.others = append(r.others, string(body)); r.failingAnswers > 0 {
			r.failingAnswers--
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
	default:
		r.others = append(r.others, string(body))
		answer = object{"ok": true, "ref": object{"presentation": "Банк"}}
		if command.UUID == "gone" {
			w.WriteHeader(http.StatusInternalServerError)
			answer = object{"ok": false, "error": "Object was not found"}
		}
	}
	if answer == nil {
		answer = object{"jobId": "J", "scenario": r.scenario, "status": r.status, "result": r.result, "updatedAt": "2026-01-31T12:00:00"}
	}
	_, _ = io.WriteString(w, "\ufeff"+encode(answer))
}

func (r *register) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// sent returns the steps of the last batch.
func (r *register) sent() string {
	var batch struct{ Steps json.RawMessage }
	r.locked(func() { _ = json.Unmarshal([]byte(r.scenario), &batch) })
	return string(batch.Steps)
}

func (r *register) start(context.Context) (Manager, error) {
	p := &player{register: r, done: make(chan struct{}), stopped: make(chan struct{})}
	r.locked(func() {
		_ = json.Unmarshal([]byte(r.scenario), &p.batch)
		r.players = append(r.players, p)
	})
	script := r.script
	go func() {
		defer close(p.done)
		script(p)
	}()
	return p, nil
}

type wireStep struct{ Action, Form, FormName, Title, SaveAs, Key string }

// player is one manager.
type player struct {
	*register
	batch struct {
		Name  string
		Steps []wireStep
	}
	done, stopped chan struct{}
}

func (p *player) Done() <-chan struct{} { return p.done }
func (p *player) Stop() error           { close(p.stopped); return nil }
func (p *player) Output() string        { return "manager log" }

func (p *player) write(status string, result any) {
	p.locked(func() { p.status, p.result = status[:min(len(status), 20)], encode(result) })
}

func (p *player) passedSteps(count int) []object {
	steps := []object{}
	for i, step := range p.batch.Steps[:count] {
		steps = append(steps, object{"index": i + 1, "action": step.Action, "name": fmt.Sprint("step-", i+1), "status": "passed", "durationMs": 1000})
	}
	return steps
}

// begin writes the progress before a step, counted from one.
func (p *player) begin(step int) {
	p.write("running", object{"ok": true, "status": "running", "stage": "starting", "name": p.batch.Name, "currentStep": step, "steps": p.passedSteps(step - 1)})
}

// perform runs the batch to its result. Without an act, every step passes.
func (p *player) perform(act func(wireStep) (actual any, failure string)) {
	steps, status := p.passedSteps(len(p.batch.Steps)), "passed"
	for i := 0; act != nil && i < len(steps); i++ {
		actual, failure := act(p.batch.Steps[i])
		if steps[i]["actual"] = actual; failure != "" {
			steps[i]["status"], steps[i]["error"], steps[i]["diagnostics"] = "failed", failure, object{"forms": []object{}}
			steps, status = steps[:i+1], "failed"
		}
	}
	p.write(status, object{"ok": status == "passed", "status": status, "name": p.batch.Name, "count": len(steps), "steps": steps})
}

// until waits for a condition on the register, or to be stopped.
func (p *player) until(condition func() bool) {
	for met := false; !met && !ended(p.stopped); time.Sleep(time.Millisecond) {
		p.locked(func() { met = condition() })
	}
}

func parseSteps(t *testing.T, text string) []scenarios.Step {
	t.Helper()
	var steps []scenarios.Step
	if err := json.Unmarshal([]byte(text), &steps); err != nil {
		t.Fatal(err)
	}
	return steps
}

func assertJSON(t *testing.T, got, want string) {
	t.Helper()
	var a, b any
	if err := json.Unmarshal([]byte(want), &b); err != nil {
		t.Fatal(err)
	}
	if _ = json.Unmarshal([]byte(got), &a); encode(a) != encode(b) {
		t.Errorf("got  %s\nwant %s", encode(a), encode(b))
	}
}
