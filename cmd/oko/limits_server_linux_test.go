package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestTheServersLimits(t *testing.T) {
	long(t)
	h := newHome(t)
	h.env = append(h.env, "OKO_TOKEN=token")
	s := &mcpServer{Cmd: h.cappedCommand(memoryCap, "serve", "--addr", "127.0.0.1:0"), h: h}
	out, err := s.StdoutPipe()
	h.must(err)
	s.Stderr = os.Stderr
	h.must(s.Start())
	logCost := h.meter(s.Cmd)
	s.lines = bufio.NewScanner(out)
	s.url = s.printed("MCP:")

	const hello = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "`
	for size, want := range map[int]int{16 * mib: http.StatusOK, 16*mib + 1: http.StatusRequestEntityTooLarge} {
		request, err := http.NewRequest(http.MethodPost, s.url, strings.NewReader(filled(size, hello, "a", `", "version": "1"}}}`)))
		h.must(err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response, err := withToken("token").RoundTrip(request)
		h.must(err)
		if h.must(response.Body.Close()); response.StatusCode != want {
			t.Errorf("a body of %d bytes: %s", size, response.Status)
		}
	}

	c := s.client("token")
	job := func(sizes ...int) string {
		var cases []map[string]string
		for _, size := range sizes {
			cases = append(cases, map[string]string{"scenario": filled(size, "oko: 1\nsteps:\n", "- {action: wait, seconds: 60}\n", "")})
		}
		request, _ := json.Marshal(map[string]any{"kind": "run", "cases": cases})
		return string(request)
	}
	cases := func(n int) string {
		return `{"kind": "run", "cases": [` + strings.Repeat(`{"scenario": "{oko: 1, steps: [{action: wait, seconds: 60}]}"},`, n-1) + `{"scenario": "{oko: 1, steps: [{action: wait, seconds: 1}]}"}]}`
	}
	refused := func(tool, arguments, words string) {
		t.Helper()
		// The arguments are too long to be shown, so call is not left to complain.
		if text := c.call(false, tool, arguments); !strings.Contains(text, words) {
			t.Errorf("%q is missing from: %.500s", words, text)
		}
	}

	var opened struct{ Session string }
	h.must(json.NewDecoder(strings.NewReader(c.call(true, "open_app", `{"picture": false}`))).Decode(&opened))
	steps := func(n int) string {
		return fmt.Sprintf(`{"session": %q, "steps": [%s{"action": "assertText", "text": "Закупки"}]}`, opened.Session, strings.Repeat(`{"action": "assertText", "text": "Закупки"},`, n-1))
	}
	c.call(true, "act", steps(100))
	refused("act", steps(101), "100")

	// The session has one desktop, and this job the other.
	first := c.job("start_job", cases(200))
	refused("start_job", cases(201), "200 cases")
	h.eventually("the job has a desktop", func() bool { return c.job("get_job", fmt.Sprintf(`{"job_id": %q}`, first.ID)).Live })
	refused("open_app", "{}", "desktop")

	c.job("start_job", job(mib, mib))
	refused("start_job", job(mib+1), "1048576")
	refused("start_job", job(mib, mib-99, 100), "2097152")
	for range 255 {
		c.job("start_job", cases(1))
	}
	refused("start_job", cases(1), "256")
	s.stop()
	logCost()
}
