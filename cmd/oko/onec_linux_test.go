package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	mt "oko/internal/model/modeltest"
	"oko/internal/practice"
	"oko/scenarios"
)

// base starts a practice base that the command reaches as `--base trade`, like any server base.
func (h *home) base(withBridge bool, faults ...string) *practice.Server {
	h.Helper()
	server, err := practice.Serve(practice.Options{Faults: faults})
	if err != nil {
		h.Fatal(err)
	}
	user, password := server.Credentials()
	h.env = append(h.env, "BASE_PASSWORD="+password)
	settings := fmt.Sprintf("bases:\n  trade:\n    server: %q\n    user: %s\n    password: ${env:BASE_PASSWORD}\n    platform: %s\n", server.Connection(), user, binary)
	if withBridge {
		settings += "    bridge: {url: " + server.BridgeURL() + "}\n"
	}
	h.write("oko.yaml", settings)
	users := len(server.Snapshot().Users)
	h.Cleanup(func() {
		if left := server.Snapshot(); len(left.Jobs) > 0 || len(left.Users) != users {
			h.Errorf("left on the server: %+v", left)
		}
		h.nowhere(user, password, server.BridgeURL(), strings.Split(server.Connection(), `\`)[0])
		_ = server.Close()
	})
	return server
}

func TestDemo(t *testing.T) {
	h := newHome(t)
	if summary := h.start("demo").ends(0, "out/report.html"); summary.ModelCalls != 0 || summary.TestClientBatches != 2 {
		t.Errorf("%+v", summary)
	}
}

func TestTheBridgesReceipt(t *testing.T) {
	receipt := shared(t, "examples/receipt.ui.json")
	t.Parallel()
	t.Run("sound", func(t *testing.T) {
		h := newHome(t)
		server := h.base(true)
		before := server.Snapshot()
		summary := h.start("run", receipt, "--base", "trade").ends(0)
		if after := server.Snapshot(); summary.TestClientBatches != 2 || len(after.Sessions) > 0 || after.Digest != before.Digest {
			t.Errorf("%d batches left %+v", summary.TestClientBatches, after)
		}
	})
	t.Run("lost-reference", func(t *testing.T) {
		h := newHome(t)
		h.start("run", receipt, "--practice", "--fault", "lost-reference").ends(1, "step 7")
		h.contains(h.read("out/ui-diagnostics.json"), "НомерВходящегоДокумента")
	})
}

func TestOurReceiptUnderFaults(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string]struct {
		code  int
		words string
	}{
		"lost-reference": {1, "Контрагент"}, "no-licence": {3, "(no-licence)"},
		"crash": {1, "the application ended with"}, "hang": {1, "stopped responding"},
	} {
		t.Run(fault, func(t *testing.T) {
			h := newHome(t)
			h.base(true, fault)
			h.write("receipt.yaml", string(scenarios.Receipt()))
			timeout := map[bool]string{true: "25s", false: "3m"}[fault == "hang"]
			h.start("run", "receipt.yaml", "--base", "trade", "--timeout", timeout).ends(want.code, want.words)
			if hasPicture := h.read("out/screenshot.bmp") != ""; hasPicture != (want.code != 0) {
				t.Errorf("screenshot: %v", hasPicture)
			}
		})
	}
}

const lookAtSections = "oko: 1\nsteps:\n  - {action: assertText, text: Закупки}\n"

func TestABaseWithNoBridge(t *testing.T) {
	t.Parallel()
	t.Run("works by sight", func(t *testing.T) {
		h := newHome(t)
		server := h.base(false)
		h.write("look.yaml", lookAtSections)
		if summary := h.start("run", "look.yaml", "--base", "trade").ends(0); summary.TestClientBatches != 0 || len(server.Snapshot().Sessions) > 0 {
			t.Errorf("%+v left %+v", summary, server.Snapshot())
		}
	})
	t.Run("names a wrong password", func(t *testing.T) {
		h := newHome(t)
		h.base(false)
		h.env = append(h.env, "BASE_PASSWORD=mistaken")
		h.write("look.yaml", lookAtSections)
		h.start("run", "look.yaml", "--base", "trade").ends(3, "(wrong-password)")
	})
}

func TestABridgeThatIsNotOne(t *testing.T) {
	t.Parallel()
	for words, turn := range map[string]mt.Turn{
		"Sign in": mt.Raw(200, "<html><body>Sign in</body></html>"), "401": mt.Raw(401, ""), "500": mt.Raw(500, "oops"), "empty": mt.Raw(200, ""),
	} {
		t.Run(words, func(t *testing.T) {
			h := newHome(t)
			h.write("oko.yaml", fmt.Sprintf("bases: {trade: {file: /b, platform: %s, bridge: {url: %q}}}\n", binary, mt.Start(t, turn).URL))
			h.write("look.yaml", lookAtSections)
			h.start("run", "look.yaml", "--base", "trade").ends(3, words)
		})
	}
}

func TestAWorkerFileAndAnInputRequest(t *testing.T) {
	h := newHome(t)
	server := h.base(true)
	user, _ := server.Credentials()
	login := []string{binary, "ENTERPRISE", "/S" + server.Connection(), "/N" + user, "/P{password}"}
	worker, _ := json.Marshal(map[string]any{
		"clientCommand":  append(login[:5:5], "/TestClient", "-TPort", "{testPort}", "/C", "CodexUITestClient;Job={jobId}", "/Out", "{clientLog}"),
		"managerCommand": append(login[:5:5], "/TestManager", "/C", "CodexUITest;Job={jobId};Port={testPort}", "/Out", "{managerLog}"),
		"bridgeBaseUrl":  server.BridgeURL(), "bridgeUsername": user, "bridgePassword": "{password}",
		"environmentPlaceholders": map[string]string{"password": "BASE_PASSWORD"}, "captureOnFinish": true,
	})
	h.write("worker.json", string(worker))
	h.write("keys.ui.json", `{"startupSettleSeconds": 0, "steps": [
		{"action": "openNavigationLink", "link": "e1cib/list/Справочник.Склады", "targetForm": {"title": "Склады", "saveAs": "list"}},
		{"action": "inspectUi", "form": "list"},
		{"action": "pressKey", "key": "escape"},
		{"action": "waitFormClosed", "form": "list", "timeout": 10}]}`)
	if summary := h.start("run", "keys.ui.json", "--worker-config", "worker.json").ends(0); summary.TestClientBatches != 2 || summary.Artifacts.Screenshot == "" {
		t.Errorf("%+v", summary)
	}
	h.contains(h.read("out/worker.json"), `"/P***"`, `"kind": "table"`, `"resultTransport": "bridgeJob"`)
}

const hybrid = `oko: 1
arrange:
  steps:
    - saveAs: item
      request: {command: CreateCatalogItem, catalog: Склады, fields: {Наименование: Временный}}
ui:
  steps:
    - {action: openNavigationLink, kind: catalog, metadataName: Склады, uuid: "${item.ref.uuid}"}
    - %s
assert:
  steps:
    - request: {command: GetObject, kind: catalog, name: Склады, uuid: "${item.ref.uuid}"}
      assert: [{path: ref.presentation, expected: Временный}]
`

const fixtureIsMarked = `steps:
  - request: {command: Query, text: "ВЫБРАТЬ ПометкаУдаления ИЗ Справочник.Склады ГДЕ Наименование = &Имя", params: {Имя: Временный}}
    assert: [{path: count, expected: 1}, {path: rows.0.ПометкаУдаления.presentation, expected: Да}]
`

func TestFixturesGoWhateverHappens(t *testing.T) {
	t.Parallel()
	for code, step := range map[int]string{
		0:   "{action: assertField, field: {title: Наименование}, expected: Временный}",
		1:   "{action: assertField, field: {title: Наименование}, expected: Другой}",
		130: "{action: wait, seconds: 60}",
	} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			h := newHome(t)
			h.base(true)
			h.write("hybrid.yaml", fmt.Sprintf(hybrid, step))
			p := h.start("run", "hybrid.yaml", "--base", "trade")
			if code == 130 {
				h.eventually("the wait", func() bool { return strings.Contains(h.read("out/progress.json"), `"action": "wait"`) })
				_ = p.Process.Signal(os.Interrupt)
			}
			p.ends(code)
			h.write("marked.yaml", fixtureIsMarked)
			h.start("run", "marked.yaml", "--base", "trade").ends(0)
		})
	}
}

func TestAFolderWithASuite(t *testing.T) {
	h := newHome(t)
	h.write("tests/health.scenario.json", `{"name": "жив", "steps": [{"request": {"command": "Health"}, "assert": [{"path": "service", "expected": "CodexTestBridge"}]}]}`)
	h.write("tests/suite.yaml", `oko: 1
failFast: true
scenarios:
  - id: <первый>
    ui: {steps: [{action: assertText, text: Закупки}]}
    after: {steps: [{request: {command: Health}, assert: [{path: service, expected: другой}]}]}
  - id: второй
    ui: {steps: [{action: assertText, text: Закупки}]}
`)
	summary := h.start("run", "tests", "--practice").ends(1, "1 of 3 scenarios passed")
	if summary.Counts["skipped"] != 1 || h.read("out/002--первый/worker.json") == "" {
		t.Errorf("%+v", summary.Scenarios)
	}
	h.contains(h.read("out/report.html"), "&lt;первый&gt;")
}
