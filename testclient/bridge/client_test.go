package bridge

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/scenarios"
)

const twoSteps = `[{"action":"homeWindow"},{"action":"click","name":"post","timeout":0.01,"button":{"title":"OK","timeout":0.01}}]`

func TestLifeOfAClient(t *testing.T) {
	r := newRegister(t, nil)
	err := r.client.Connect(t.Context(), Startup{Buttons: []string{"Позже"}, Attempts: 2, Restart: true, SettleSeconds: new(0.0)})
	if err != nil {
		t.Fatal(err)
	}
	results, err := r.client.Run(t.Context(), parseSteps(t, `[{"action":"click","via":"testclient","at":{"x":1,"y":2},"notches":3,"text":"x","button":{"title":"Создать"}}]`))
	if err != nil || len(results) != 1 || !results[0].Passed || results[0].DurationMs != 1000 {
		t.Fatalf("%+v, %v", results, err)
	}
	if err := errors.Join(r.client.Quit(t.Context()), r.client.Close(t.Context()), r.client.Close(t.Context())); err != nil {
		t.Fatal(err)
	}
	assertJSON(t, "["+strings.Join(slices.Concat(r.batches, r.others), ",")+"]", `[
		{"name":"oko-batch-1","closeTestClientOnFinish":false,"startupDialogButtons":["Позже"],"startupDialogAttempts":2,
		 "restartTestClientOnStartup":true,"startupSettleSeconds":0,"steps":[{"action":"assertConnected"}]},
		{"name":"oko-batch-2","closeTestClientOnFinish":false,"dismissStartupDialogs":false,"startupSettleSeconds":0,
		 "steps":[{"action":"click","button":{"title":"Создать"}}]},
		{"name":"oko-batch-3","closeTestClientOnFinish":true,"dismissStartupDialogs":false,"startupSettleSeconds":0,
		 "steps":[{"action":"assertConnected"}]},
		{"command":"uiJobDelete","jobId":"J"}]`)
	if _, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); err == nil || r.client.Batches() != 3 {
		t.Errorf("after Close: %v, %d batches", err, r.client.Batches())
	}
}

func TestEveryActionIsSent(t *testing.T) {
	r := connected(t, func(o *Options) { o.KeepJob = true })
	steps := []scenarios.Step{{Action: scenarios.Pause}}
	for _, action := range allActions {
		steps = append(steps, scenarios.Step{Action: scenarios.Action(action)})
	}
	if results, err := r.client.Run(t.Context(), steps); err != nil || len(results) != 50 {
		t.Fatalf("%d results, %v", len(results), err)
	}
	assertJSON(t, r.sent(), encode(steps))
	if err := r.client.Close(t.Context()); err != nil || len(r.others) != 0 {
		t.Errorf("a kept job: %v, %v", err, r.others)
	}
}

func TestShorthands(t *testing.T) {
	r := connected(t, nil)
	const reference = `"reference":{"kind":"catalog","metadataName":"Контрагенты","uuid":"u"`
	results, err := r.client.Run(t.Context(), parseSteps(t, `[
		{"action":"openNavigationLink","kind":"document","metadataName":"Заказ","uuid":"11111111-2222-3333-4444-55555555555A","targetForm":{"title":"Заказ"}},
		{"action":"selectReference",`+reference+`}},
		{"action":"selectReference","choiceForm":{},"strict":false,`+reference+`,"choiceField":"Имя"}},
		{"action":"selectReference","choiceTable":{},"row":{"N":"1"},"direction":"down",`+reference+`}},
		{"action":"inputText","value":"","submit":true},
		{"action":"selectReference","reference":{"kind":"catalog","metadataName":"Контрагенты","uuid":"gone"}},
		{"action":"click"}]`))
	if err != nil || len(results) != 6 || results[5].Passed || !strings.Contains(results[5].Error, "Object was not found") {
		t.Fatalf("%+v, %v", results, err)
	}
	assertJSON(t, r.others[0], `{"command":"GetObject","kind":"catalog","name":"Контрагенты","uuid":"u","includeTables":false}`)
	assertJSON(t, r.sent(), `[
		{"action":"openNavigationLink","link":"e1cib/data/Документ.Заказ?ref=444455555555555a3333222211111111","targetForm":{"title":"Заказ"}},
		{"action":"selectReference","value":"Банк","expected":"Банк","strict":true},
		{"action":"selectReference","value":"Банк","expected":"Банк","strict":false,"choiceForm":{},"row":{"Имя":"Банк"}},
		{"action":"selectReference","value":"Банк","expected":"Банк","strict":true,"choiceTable":{},"row":{"N":"1"},"direction":"down","choiceRow":{"Наименование":"Банк"}},
		{"action":"inputText","value":""},{"action":"pressKey","key":"enter"}]`)
	if _, err := r.client.Run(t.Context(), parseSteps(t, `[{"action":"openNavigationLink","kind":"catalog","metadataName":"Т","uuid":"12"}]`)); err == nil {
		t.Error("a bad UUID was sent")
	}
}

func TestCapabilityCheck(t *testing.T) {
	for want, change := range map[string]object{"legacy": {"variant": "legacy", "ui": nil}, "version 3": {"contractVersion": 3}} {
		r := newRegister(t, nil)
		for key, value := range change {
			r.capabilities[key] = value
		}
		if err := r.client.Connect(t.Context(), Startup{}); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), want) || r.client.Batches() != 0 {
			t.Errorf("%s: %v", want, err)
		}
	}
	r := newRegister(t, nil)
	r.capabilities["bridgeVersion"], r.capabilities["ui"] = "0.7.10", object{"actions": []string{"assertConnected", "inspectUi"}}
	if err := r.client.Connect(t.Context(), Startup{}); err != nil {
		t.Fatal(err)
	}
	_, err := r.client.Run(t.Context(), parseSteps(t, `[{"action":"inspectUI"},{"action":"pause"},{"action":"drag"},{"action":"pause"}]`))
	if !errors.Is(err, ErrUnsupported) || !strings.HasSuffix(err.Error(), ": pause, drag") || len(r.batches) != 1 {
		t.Errorf("%v after %d batches", err, len(r.batches))
	}
}

func TestFailedStepEndsTheResults(t *testing.T) {
	r := connected(t, nil)
	const reason = "Field assertion failed. Expected: connection was lost; actual: "
	r.script = func(p *player) { p.perform(func(wireStep) (any, string) { return nil, reason }) }
	results, err := r.client.Run(t.Context(), parseSteps(t, twoSteps))
	if err != nil || len(results) != 1 || results[0].Passed || results[0].Error != reason || len(results[0].Diagnostics) == 0 {
		t.Errorf("%+v, %v", results, err)
	}
}

func TestInconsistentResultsNeverPass(t *testing.T) {
	for name, spoil := range map[string]func(result object, steps []object) (status string){
		"fewer steps":     func(r object, s []object) string { r["steps"] = s[:1]; return "passed" },
		"more steps":      func(r object, s []object) string { r["steps"] = append(s, s[1]); return "passed" },
		"no steps":        func(r object, _ []object) string { delete(r, "steps"); return "passed" },
		"another batch":   func(r object, _ []object) string { r["name"] = "oko-batch-1"; return "passed" },
		"another action":  func(_ object, s []object) string { s[1]["action"] = "pause"; return "passed" },
		"a failed step":   func(_ object, s []object) string { s[1]["status"] = "failed"; return "passed" },
		"an early fail":   func(_ object, s []object) string { s[0]["status"] = "failed"; return "passed" },
		"not ok":          func(r object, _ []object) string { r["ok"] = false; return "passed" },
		"progress":        func(r object, _ []object) string { r["status"] = "running"; return "passed" },
		"unreadable":      func(r object, _ []object) string { r["steps"] = "two"; return "passed" },
		"outer failed":    func(object, []object) string { return "failed" },
		"no step to fail": func(r object, _ []object) string { r["ok"], r["status"] = false, "failed"; return "failed" },
	} {
		r := connected(t, nil)
		r.script = func(p *player) {
			steps := p.passedSteps(2)
			result := object{"ok": true, "status": "passed", "name": p.batch.Name, "steps": steps}
			p.write(spoil(result, steps), result)
		}
		if results, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); !errors.Is(err, ErrBadResult) || len(results) != 0 {
			t.Errorf("%s: %+v, %v", name, results, err)
		}
	}
}

func TestBatchesWithoutAVerdict(t *testing.T) {
	outside := func(reason string) func(*player) {
		return func(p *player) { p.write("failed", object{"ok": false, "status": "failed", "error": reason}) }
	}
	for name, c := range map[string]struct {
		script  func(*player)
		want    error
		results int
	}{
		"exit at once":  {func(*player) {}, ErrManagerNotStarted, 0},
		"never starts":  {func(p *player) { <-p.stopped }, ErrManagerNotStarted, 0},
		"exit midway":   {func(p *player) { p.begin(2) }, ErrNoResult, 1},
		"form response": {func(p *player) { p.write("client-form-response", object{"ok": true, "formName": "Ф"}) }, ErrNoResult, 0},
		"bad JSON":      {outside("Ошибка чтения JSON"), ErrNoResult, 0},
		"no connection": {outside("TestClient initial connection was not established"), ErrClientLost, 0},
		"lost in a step": {func(p *player) {
			p.perform(func(s wireStep) (any, string) {
				return nil, map[string]string{"click": "TestClient connection was not restored"}[s.Action]
			})
		}, ErrClientLost, 1},
	} {
		r := connected(t, nil)
		r.client.options.ResultTimeout, r.script = 30*time.Millisecond, c.script
		if name == "never starts" {
			r.client.options.StartTimeout = 30 * time.Millisecond
		}
		results, err := r.client.Run(t.Context(), parseSteps(t, twoSteps))
		if !errors.Is(err, c.want) || len(results) != c.results || r.client.Batches() != 2 || len(r.others) != 0 {
			t.Errorf("%s: %+v, %v", name, results, err)
		}
		if !errors.Is(c.want, ErrClientLost) && !strings.Contains(err.Error(), "manager log") {
			t.Errorf("%s: no output in %v", name, err)
		}
	}
	r := newRegister(t, func(o *Options) {
		o.StartManager = func(context.Context) (Manager, error) { return nil, errors.New("no such file") }
	})
	if err := r.client.Connect(t.Context(), Startup{}); !errors.Is(err, ErrManagerNotStarted) || r.client.Batches() != 0 {
		t.Error(err)
	}
}

func TestStalledStepIsNamedAndNotRerun(t *testing.T) {
	r := connected(t, nil)
	var begun []Progress
	r.client.options.StepGrace, r.client.options.Progress = 30*time.Millisecond, func(p Progress) { begun = append(begun, p) }
	// The window list after the alias makes the click the third step on the wire.
	r.script = func(p *player) { p.begin(3); <-p.stopped }
	steps := parseSteps(t, twoSteps)
	steps[0].Action, steps[0].FormName, steps[0].SaveAs = scenarios.WaitForm, "Ф", "doc"
	results, err := r.client.Run(t.Context(), steps)
	stall, ok := errors.AsType[*StallError](err)
	if !ok || stall.Index != 1 || !strings.Contains(err.Error(), `click "post"`) || len(results) != 1 || r.client.Batches() != 2 {
		t.Errorf("%+v, %v", results, err)
	}
	if len(begun) != 1 || begun[0].Index != 1 || begun[0].Total != 2 || begun[0].Step.Name != "post" {
		t.Errorf("progress %+v", begun)
	}
}

func TestFailingPolls(t *testing.T) {
	r := connected(t, nil)
	r.locked(func() { r.failingLooks = maxPollFailures - 1 })
	if _, err := r.client.Run(t.Context(), parseSteps(t, twoSteps)); err != nil {
		t.Error(err)
	}
	r.locked(func() { r.failingLooks = maxPollFailures })
	_, err := r.client.Run(t.Context(), parseSteps(t, twoSteps))
	if _, ok := errors.AsType[*UnavailableError](err); !ok {
		t.Error(err)
	}
}

func TestInterruptionStopsTheManager(t *testing.T) {
	for _, byClose := range []bool{false, true} {
		r := connected(t, nil)
		ctx, cancel := context.WithCancel(t.Context())
		closed := make(chan error, 1)
		r.script = func(p *player) {
			go func() {
				if !byClose {
					cancel()
				}
				closed <- r.client.Close(ctx)
			}()
			<-p.stopped
		}
		_, err := r.client.Run(ctx, parseSteps(t, twoSteps))
		if closeErr := <-closed; !errors.Is(err, context.Canceled) || closeErr != nil || len(r.others) != 1 {
			t.Errorf("Run: %v, Close: %v, deletions: %v", err, closeErr, r.others)
		}
		cancel()
	}
}
