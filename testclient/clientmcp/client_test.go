package clientmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"oko/scenarios"
)

// devkit is a scripted server. An answer is the members of a JSON-RPC reply, by method, tool or address.
type devkit struct {
	mu      sync.Mutex
	answers map[string][]string
	calls   map[string]int
}

const (
	forgetSession = "forget"
	staySilent    = "silent"
)

func toolText(text string) string {
	return fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}]}`, text)
}

func snapshot(text string) string {
	return fmt.Sprintf(`"result":{"contents":[{"uri":"","text":%q}]}`, text)
}

func refusal(code int, message string) string {
	return fmt.Sprintf(`"error":{"code":%d,"message":%q}`, code, message)
}

func toolList(names ...string) string {
	const schema = `","inputSchema":{"type":"object"}}`
	return `"result":{"tools":[{"name":"` + strings.Join(names, schema+`,{"name":"`) + schema + `]}`
}

// serve starts a sound devkit with one form, except for the given answers. The last of a list repeats.
func serve(t *testing.T, key string, answers ...string) (*Client, *devkit) {
	d := &devkit{calls: map[string]int{}, answers: map[string][]string{
		"initialize": {`"result":{"protocolVersion":"2025-03-26","capabilities":{},"serverInfo":{"name":"","version":""}}`},
		"tools/list": {toolList(neededTools...)},
		startTool:    {toolText(`{"ok":true,"data":{"started":false,"connected":true}}`)},
		"click":      {toolText(`{"ok":true}`)},
		"close":      {toolText(`{"ok":true}`)},
		activeURI:    {snapshot(`{"type":"window","uri":"","title":"Заказ","forms":[{"uri":"form://F"}]}`)},
		"form://F":   {snapshot(`{"type":"form","uri":"form://F","children":[null,{"type":"button","title":"OK","uri":"control://F/OK"}]}`)},
	}}
	d.answers[key] = answers
	server := httptest.NewServer(d)
	c := New(Options{URL: server.URL})
	t.Cleanup(server.Close)
	t.Cleanup(c.Close)
	return c, d
}

func (d *devkit) count(key string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.calls[key]
}

func (d *devkit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		ID     json.RawMessage
		Method string
		Params struct{ Name, URI string }
	}
	if json.NewDecoder(r.Body).Decode(&call) != nil || call.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	key := call.Params.Name + call.Params.URI
	if key == "" {
		key = call.Method
	}
	d.mu.Lock()
	answer := d.answers[key][min(d.calls[key], len(d.answers[key])-1)]
	d.calls[key]++
	d.mu.Unlock()
	switch w.Header().Set("Mcp-Session-Id", "s"); answer {
	case forgetSession:
		w.WriteHeader(http.StatusNotFound)
	case staySilent:
		<-r.Context().Done()
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, call.ID, answer)
	}
}

var clickOK = []scenarios.Step{{Action: scenarios.Click, Target: scenarios.Target{Button: &scenarios.Selector{Title: "OK"}}}}

func TestConnectWaitsForTheTools(t *testing.T) {
	c, d := serve(t, "tools/list", toolList("infobase_info"), toolList("infobase_info", startTool), toolList(neededTools...))
	if err := c.Connect(t.Context()); err != nil || d.count("tools/list") != 3 || d.count(startTool) != 1 {
		t.Errorf("%v after %d lists", err, d.count("tools/list"))
	}
}

func TestConnectNamesTheMissingTools(t *testing.T) {
	c, d := serve(t, "tools/list", toolList("infobase_info"))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for d.count("tools/list") < 2 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	if err := c.Connect(ctx); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "get_value") || d.count(startTool) > 0 {
		t.Error(err)
	}
}

func TestConnectRefusesAStrayClient(t *testing.T) {
	c, _ := serve(t, startTool, toolText(`{"ok":true,"data":{"started":true,"connected":true}}`))
	if err := c.Connect(t.Context()); !errors.Is(err, ErrClientLost) {
		t.Error(err)
	}
}

func TestAClickThatWentWrongNeitherPassesNorRepeats(t *testing.T) {
	for answer, want := range map[string]error{
		refusal(-32001, "ACTION_DENIED: object is disabled"):    nil,
		refusal(-32601, "NOT_FOUND: control not found"):         nil,
		refusal(-32603, "ACTION_FAILED: Ошибка. Недоступно"):    nil,
		refusal(-32000, "NOT_READY: test client not connected"): ErrClientLost,
		toolText(`{"ok":false,"error":"NOT_READY"}`):            ErrClientLost,
		refusal(-32603, "Internal error"):                       ErrUnavailable,
		refusal(-32602, "tool not found"):                       ErrUnavailable,
		toolText(`{"data":{}}`):                                 ErrUnavailable,
		toolText(`<html>`):                                      ErrUnavailable,
		`"result":{"content":[]}`:                               ErrUnavailable,
		staySilent:                                              ErrStalled,
	} {
		c, d := serve(t, "click", answer)
		if answer == staySilent {
			c.o.CallTimeout = 2 * time.Second
		}
		results, err := c.Run(t.Context(), append(clickOK, clickOK...))
		failed := len(results) == 1 && !results[0].Passed && results[0].Error != ""
		if !errors.Is(err, want) || failed != (want == nil) || len(results) > 1 || d.count("click") > 1 {
			t.Errorf("%s: %+v, %v after %d clicks; want %v", answer, results, err, d.count("click"), want)
		}
	}
}

func TestAForgottenSessionIsOpenedAgain(t *testing.T) {
	c, d := serve(t, "click", forgetSession, toolText(`{"ok":true}`))
	if results, err := c.Run(t.Context(), clickOK); err != nil || !results[0].Passed || d.count("initialize") != 2 {
		t.Errorf("%+v, %v", results, err)
	}
}

func TestAnEmptySnapshotProvesNoAbsence(t *testing.T) {
	c, _ := serve(t, "form://F", snapshot(`{}`))
	absent := scenarios.Step{Action: scenarios.AssertElement, Expectation: scenarios.Expectation{Exists: new(false)}}
	if results, err := c.Run(t.Context(), []scenarios.Step{absent}); !errors.Is(err, ErrUnavailable) {
		t.Errorf("%+v, %v", results, err)
	}
}

func TestWhatDidNotHappenDoesNotPass(t *testing.T) {
	const form = `{"type":"form","uri":"form://A.F","children":[{"type":"button","title":"OK","uri":"control://A.F/OK"},{"type":"button","title":"Печать"}]}`
	for step, passes := range map[string]bool{
		`{"action":"closeForm","timeout":0.1}`:                                                          false,
		`{"action":"closeForm","waitClosed":false}`:                                                     true,
		`{"action":"handleDialog","button":{"title":"OK"},"timeout":0.1}`:                               false,
		`{"action":"handleDialog","button":{"title":"OK"},"dialogTitle":"заказ"}`:                       true,
		`{"action":"assertElement","element":{"title":"Печать"},"elementType":"button","exists":false}`: false,
	} {
		c, d := serve(t, "form://A.F", snapshot(form))
		d.answers[activeURI] = []string{snapshot(`{"type":"window","uri":"","title":"Новый заказ","forms":[{"uri":"form://A.F"}]}`)}
		steps := make([]scenarios.Step, 1)
		if err := json.Unmarshal([]byte(step), &steps[0]); err != nil {
			t.Fatal(err)
		}
		if results, err := c.Run(t.Context(), steps); err != nil || results[0].Passed != passes {
			t.Errorf("%s: %+v, %v", step, results, err)
		}
	}
}

func TestSupports(t *testing.T) {
	for step, supported := range map[string]bool{
		`{"action":"selectReference","choiceForm":{},"table":{},"row":{"A":"b"}}`: true,
		`{"action":"inputTableCell","table":{}}`:                                  true,
		`{"action":"selectReference","table":{},"row":{"A":"b"}}`:                 false,
		`{"action":"assertField","table":{},"row":{"A":"b"}}`:                     false,
		`{"action":"assertTableRow"}`:                                             false,
		`{"action":"assertElement","visible":false}`:                              false,
		`{"action":"inputText","replace":false}`:                                  false,
		`{"action":"clickElement"}`:                                               false,
	} {
		var parsed scenarios.Step
		if err := json.Unmarshal([]byte(step), &parsed); err != nil {
			t.Fatal(err)
		}
		if err := Supports(parsed); (err == nil) != supported || err != nil && !strings.Contains(err.Error(), "--testclient bridge") {
			t.Errorf("%s: %v", step, err)
		}
	}
}

func TestEncode(t *testing.T) {
	if got := encode("Код a/b:c=d&e+~"); got != "%D0%9A%D0%BE%D0%B4%20a%2Fb%3Ac%3Dd%26e%2B~" {
		t.Error(got)
	}
}

func TestOnlyTheStoredObjectProvesAReference(t *testing.T) {
	stored := "window://" + encode("e1cib/data/Справочник.Контрагенты?ref=01")
	for _, c := range []struct {
		uri, title string
		want       bool
	}{
		{stored, "Банк (Контрагент)", true}, {stored, "Банк", true},
		{stored, "Банк Северный (Контрагент)", false}, {stored, "Банк (старый) (Контрагент)", false},
		{"", "Банк (создание)", false}, {"window://" + encode("e1cib/list/Справочник.Банки"), "Банк", false},
	} {
		if got := (window{URI: c.uri, Title: c.title}).showsObject("Банк"); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}
