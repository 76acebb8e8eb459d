package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/jobs"
	"oko/internal/mcp"
	"oko/internal/model/modeltest"
	"oko/internal/verdict"
	"oko/perception"
)

// mcpClient is the official client, as one caller.
type mcpClient struct {
	*home
	*sdk.ClientSession
	progress atomic.Int32
}

func (h *home) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(h.Context(), binary, args...)
	command.Dir, command.Env = h.dir, h.env
	return command
}

func (h *home) connect(transport sdk.Transport) *mcpClient {
	h.Helper()
	c := &mcpClient{home: h}
	options := &sdk.ClientOptions{ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { c.progress.Add(1) }}
	var err error
	if c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(h.Context(), transport, nil); err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() { _ = c.Close() })
	return c
}

func (h *home) overStdio(args ...string) *mcpClient {
	return h.connect(&sdk.CommandTransport{Command: h.command(append([]string{"mcp"}, args...)...)})
}

type withToken string

func (t withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(t))
	return http.DefaultTransport.RoundTrip(r)
}

// mcpServer is a running `oko serve`.
type mcpServer struct {
	*exec.Cmd
	h     *home
	url   string
	lines *bufio.Scanner
}

func (h *home) serveMCP(args ...string) *mcpServer {
	h.Helper()
	s := &mcpServer{Cmd: h.command(append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...), h: h}
	out, err := s.StdoutPipe()
	if s.Stderr = os.Stderr; cmp.Or(err, s.Start()) != nil {
		h.Fatal("the server did not start")
	}
	s.lines = bufio.NewScanner(out)
	s.url = s.printed("MCP:")
	return s
}

func (s *mcpServer) printed(label string) string {
	for s.lines.Scan() {
		if value, found := strings.CutPrefix(s.lines.Text(), label); found {
			return strings.TrimSpace(value)
		}
	}
	s.h.Fatalf("the server did not print %s", label)
	return ""
}

func (s *mcpServer) client(token string) *mcpClient {
	return s.h.connect(&sdk.StreamableClientTransport{Endpoint: s.url, HTTPClient: &http.Client{Transport: withToken(token)}})
}

func (s *mcpServer) stop() {
	s.h.Helper()
	if err := cmp.Or(s.Process.Signal(syscall.SIGTERM), s.Wait()); err != nil {
		s.h.Errorf("the server ended with %v", err)
	}
	if left := s.h.processes(); len(left) > 0 {
		s.h.Errorf("still running: %q", left)
	}
}

// call requires a tool to succeed or to fail, and words in its reply. It returns the reply's text.
func (c *mcpClient) call(succeeds bool, tool, arguments string, words ...string) string {
	c.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := c.CallTool(c.Context(), params)
	if err != nil {
		c.Errorf("%s: %v", tool, err)
		return ""
	}
	var texts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, content.Text)
		case *sdk.ImageContent:
			texts = append(texts, fmt.Sprintf("[%s]", http.DetectContentType(content.Data)))
		}
	}
	text := strings.Join(texts, "\n")
	if result.IsError == succeeds {
		c.Errorf("%s %s: success is %t: %s", tool, arguments, !succeeds, text)
	}
	c.contains(text, words...)
	return text
}

func (c *mcpClient) job(tool, arguments string) (j jobs.Job) {
	c.Helper()
	if err := json.Unmarshal([]byte(c.call(true, tool, arguments)), &j); err != nil {
		c.Error(err)
	}
	return j
}

func (c *mcpClient) await(j jobs.Job) jobs.Job {
	c.Helper()
	return c.job("get_job", fmt.Sprintf(`{"job_id": %q, "wait_seconds": 600}`, j.ID))
}

func (c *mcpClient) completes(request string) jobs.Job {
	c.Helper()
	return c.await(c.job("start_job", request))
}

const (
	toNewReceipt = `{"action": "openNavigationLink", "link": "e1cib/list/Документ.ПоступлениеТоваровУслуг"}, {"action": "click", "button": {"title": "Создать"}}`
	bankIsChosen = `{"action": "assertField", "field": {"title": "Контрагент"}, "expected": "Банк"}`
	chooseBank   = `{"action": "selectReference", "field": {"title": "Контрагент"}, "value": "Банк"}`
)

func actOf(steps ...string) string { return `{"steps": [` + strings.Join(steps, ", ") + `]}` }

func TestAnAgentRecordsAScenarioOverMCP(t *testing.T) {
	h := newHome(t)
	h.env = append(h.env, "NUMBER=AI-SECRET-77", "OTHER=other")
	c := h.overStdio("--secret", "NUMBER")
	c.call(false, "look", `{}`, "open_app")
	c.call(false, "open_app", `{"allow": "writes"}`, "allowed reads, not writes")
	c.call(true, "open_app", `{"task": "Выбери поставщика"}`, `"allow":"reads"`, "«Закупки»", "[image/png]")
	c.call(false, "act", actOf(toNewReceipt, `{"action": "clik"}`), "nothing was done", "step 3", `did you mean "click"`)
	c.call(false, "act", actOf(`{"action": "typeText", "value": "${env:OTHER}"}`), "not among the secrets")
	c.call(true, "act", actOf(toNewReceipt, `{"action": "inputText", "field": {"title": "Накладная №"}, "value": "${env:NUMBER}"}`), "Поступление товаров")
	c.call(false, "save_scenario", `{"path": "r.yaml"}`, "still open", "no check")

	for _, steps := range []string{
		`{"action": "click", "button": {"title": "Записать"}}`,
		`{"action": "click", "button": {"title": "Зап*"}, "via": "testclient"}`,
		`{"action": "closeForm", "onPrompt": "save"}`,
	} {
		c.call(false, "act", actOf(steps), `"status":"skipped"`, "--allow-")
	}
	c.call(false, "act", actOf(bankIsChosen), `"status":"failed"`)
	c.call(true, "act", actOf(`{"action": "assertField", "field": {"title": "Накладная №"}, "expected": "${env:NUMBER}"}`), "still failing")
	c.call(false, "save_scenario", `{"path": "r.yaml"}`, "left failing")
	c.call(true, "act", actOf(chooseBank, bankIsChosen))
	for uri, want := range map[string]string{"window://active": "«Контрагент» = «Банк»", "form://active": "ФормаЗаписать", "infobase://active": "metadataName"} {
		read, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		if err != nil || !strings.Contains(read.Contents[0].Text, want) || strings.Contains(read.Contents[0].Text, "AI-SECRET") {
			t.Errorf("%s: %v, %+v", uri, err, read)
		}
	}
	c.call(false, "save_scenario", `{"path": "../r.yaml"}`, "outside")
	c.call(true, "save_scenario", `{"path": "r.yaml"}`, `"proved":true`)
	c.call(true, "close_app", `{}`)
	if saved := h.read("r.yaml"); !strings.Contains(saved, "${env:NUMBER}") || strings.Contains(saved, "Зап") || strings.Count(saved, "assertField") != 2 {
		t.Errorf("saved:\n%s", saved)
	}
	if c.progress.Load() == 0 {
		t.Error("no call reported progress")
	}

	c.call(true, "open_app", `{"picture": false}`)
	if err := c.Close(); err != nil || len(h.processes()) > 0 {
		t.Errorf("after the client has gone: %v, %q", err, h.processes())
	}
}

func TestASentScenarioIsGuarded(t *testing.T) {
	h := newHome(t)
	c := h.overStdio()
	// In one batch, Enter would be judged by the home page.
	steps := `{"action": "openNavigationLink", "link": "e1cib/data/Справочник.Склады"}, {"action": "pressKey", "key": "enter", "via": "testclient"}`
	j := c.completes(fmt.Sprintf(`{"kind": "run", "cases": [{"scenario": %q}]}`, `{"oko": 1, "steps": [`+steps+`]}`))
	if len(j.Cases) != 1 || j.Cases[0].Status != verdict.Broken {
		t.Fatalf("%+v", j)
	}
	c.call(true, "get_run_report", fmt.Sprintf(`{"job_id": %q}`, j.ID), `"status":"skipped"`, "--allow-writes", "report.html")
	c.call(true, "get_run_report", fmt.Sprintf(`{"job_id": %q, "file": "frames/0001.png"}`, j.ID), "[image/png]")
	c.call(false, "get_run_report", fmt.Sprintf(`{"job_id": %q, "file": "../job.json"}`, j.ID), "no file")
}

func TestATaskIsSavedAndHealedThroughJobs(t *testing.T) {
	long(t)
	h := newHome(t)
	h.write("oko.yaml", "waits: {reaction: 3s}\nserver: {targets: {old: {practice: built-in}, new: {practice: built-in, faults: [renamed]}}}")
	h.script(say(`OPEN("e1cib/list/Документ.ПоступлениеТоваровУслуг")`), h.click(perception.Button, "Создать", `ASSERT_TEXT("Оригинал получен")`, "DONE()"),
		h.click(perception.Button, "Новый документ", "DONE()"))
	c := h.overStdio()
	c.call(false, "start_job", `{"kind": "do", "cases": [{"task": "x"}]}`, "name a target: new, old")
	done := c.completes(`{"kind": "do", "target": "old", "cases": [{"task": "Открой новую накладную"}]}`)
	saved := c.completes(fmt.Sprintf(`{"kind": "save", "cases": [{"of_job": %q, "save": "s.yaml"}]}`, done.ID))
	before := h.read("s.yaml")
	healed := c.completes(`{"kind": "run", "target": "new", "heal": true, "cases": [{"path": "s.yaml"}]}`)
	if !saved.Passed || !saved.Cases[0].Saved.Proved || !healed.Passed || len(healed.Cases[0].Heals) != 1 || h.read("s.yaml") != before {
		t.Fatalf("%+v\n%+v\n%+v", done, saved, healed)
	}
	c.call(true, "accept_heal", fmt.Sprintf(`{"job_id": %q, "path": "s.yaml"}`, healed.ID))
	h.contains(h.read("s.yaml"), "Новый документ")
}

func TestAServerMakesUpATokenAndSurvivesItsDeath(t *testing.T) {
	h := newHome(t)
	h.write("oko.yaml", "server: {limits: {idle: 500ms}}")
	s := h.serveMCP()
	token := s.printed("Token:")
	for given, want := range map[string]string{token: mcp.Tools[0], "wrong": "401"} {
		doctor := h.command("doctor", "--mcp", s.url)
		doctor.Env = append(slices.Clone(h.env), "OKO_TOKEN="+given)
		if output, err := doctor.CombinedOutput(); (err == nil) != (given == token) || !strings.Contains(string(output), want) {
			t.Errorf("doctor: %v\n%s", err, output)
		}
	}
	c := s.client(token)
	var opened struct{ Session string }
	_ = json.NewDecoder(strings.NewReader(c.call(true, "open_app", `{"picture": false}`))).Decode(&opened)
	idle := c.await(jobs.Job{ID: opened.Session})
	c.call(false, "look", fmt.Sprintf(`{"session": %q}`, opened.Session), "without a call")

	cut := c.job("start_job", `{"kind": "run", "cases": [{"id": "long", "scenario": "{oko: 1, steps: [{action: wait, seconds: 60}]}"}]}`)
	h.eventually("the job has a desktop", func() bool { return c.job("get_job", fmt.Sprintf(`{"job_id": %q}`, cut.ID)).Live })
	_, _ = s.Process.Kill(), s.Wait()
	h.eventually("its processes go", func() bool { return len(h.processes()) == 0 })

	h.env = append(h.env, "OKO_TOKEN=another")
	s = h.serveMCP()
	c = s.client("another")
	if cut = c.await(cut); cut.State != jobs.Interrupted || !cut.Completed || cut.Passed || c.await(idle).State != jobs.Finished {
		t.Errorf("after the restart: %+v", cut)
	}
	s.stop()
}

// Each job looks for something that only it knows of. Every other one must fail, and say so in its own words.
func TestManyClientsAtOnce(t *testing.T) {
	clients, each, withDesktop := 4, 5, 10
	if os.Getenv("OKO_LONG") != "" {
		clients, each, withDesktop = 20, 10, 3
	}
	h := newHome(t)
	settings := "server:\n  limits: {desktops: 3}\n  tokens:\n"
	for i := range clients {
		settings += fmt.Sprintf("  - {name: c%d, token: token-%d}\n", i, i)
	}
	h.write("oko.yaml", settings)
	s := h.serveMCP()
	var crowd sync.WaitGroup
	callers, firsts := make([]*mcpClient, clients), make([]string, clients)
	for i := range clients {
		c := s.client(fmt.Sprint("token-", i))
		callers[i] = c
		crowd.Go(func() {
			var started []jobs.Job
			for k := range each {
				number := i*each + k
				mark, passes := fmt.Sprintf("mark-%d-%d", i, k), k%2 == 0
				text := fmt.Sprintf("steps: [{request: {command: Health}, assert: [{path: service, operator: %s, expected: %s}]}]", map[bool]string{true: "ne", false: "eq"}[passes], mark)
				if number%withDesktop == 0 {
					text = fmt.Sprintf("steps: [{action: assertText, text: %s, exists: %t, timeout: 0.1}]", mark, !passes)
				}
				started = append(started, c.job("start_job", fmt.Sprintf(`{"kind": "run", "cases": [{"id": %q, "scenario": "{oko: 1, name: %s, %s}"}]}`, mark, mark, text)))
			}
			for k, j := range started {
				mark := fmt.Sprintf("mark-%d-%d", i, k)
				j = c.await(j)
				if j.State != jobs.Finished || len(j.Cases) != 1 || j.Cases[0].ID != mark || j.Cases[0].Name != mark || j.Passed != (k%2 == 0) ||
					!j.Passed && (j.Cases[0].Status != verdict.Failed || !strings.Contains(j.Cases[0].Error.Message, mark)) {
					t.Errorf("%s: %s", mark, c.call(true, "get_job", fmt.Sprintf(`{"job_id": %q}`, j.ID)))
				}
			}
			if listed := c.call(true, "list_jobs", `{}`); strings.Count(listed, "job_id") != each {
				t.Errorf("client %d lists %s", i, listed)
			}
			firsts[i] = started[0].ID
		})
	}
	crowd.Wait()
	for i, c := range callers {
		c.call(false, "get_job", fmt.Sprintf(`{"job_id": %q}`, firsts[(i+1)%clients]), "no such job")
	}
	if running := h.processes(); len(running) != 1 {
		t.Errorf("beside the idle server: %q", running)
	}
	s.stop()
}

func TestAPlanJobReachesTheModel(t *testing.T) {
	h := newHome(t, modeltest.Raw(http.StatusUnauthorized, `{"error": {"message": "wrong key"}}`))
	c := h.overStdio()
	c.call(false, "start_job", `{"kind": "plan", "cases": [{"task": "Склад можно создать", "save": "../plans"}]}`, "outside")
	j := c.completes(`{"kind": "plan", "cases": [{"task": "Склад можно создать", "save": "plans"}]}`)
	if asked := h.model.Requests(); j.Passed || len(j.Cases) != 1 || j.Cases[0].Status != verdict.Broken || len(asked) == 0 || !strings.Contains(asked[0].Text, "Склад можно создать") {
		t.Errorf("%d requests, %+v", len(asked), j)
	}
}
