// Package browsertest drives Chromium through its debugging pipe, with real mouse and key events.
package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Browser is one tab. Any trouble ends the test.
type Browser struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	id      int
	// Requests are the addresses that pages asked for. Complaints are exceptions, breaches of policy and
	// dialogs, as Chromium reported them.
	Requests, Complaints []string
}

// Params are the arguments of a DevTools method.
type Params map[string]any

// Start skips the test if there is no Chromium.
func Start(t *testing.T) *Browser {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("chromium is not on PATH")
	}
	b := &Browser{t: t}
	commands, in, err := os.Pipe()
	b.must(err)
	out, answers, err := os.Pipe()
	b.must(err)
	// Its helpers may outlive it for a moment, which t.TempDir would take for a failure.
	profile, err := os.MkdirTemp("", "oko-chromium-")
	b.must(err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--force-prefers-reduced-motion",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--accept-lang=en", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	chromium := exec.CommandContext(ctx, "chromium", args...)
	chromium.ExtraFiles = []*os.File{commands, answers}
	t.Cleanup(func() {
		_ = in.Close() // which ends it
		_ = chromium.Wait()
		cancel()
		_, _ = out.Close(), os.RemoveAll(profile)
	})
	b.must(chromium.Start())
	_, _ = commands.Close(), answers.Close()
	b.in, b.out = in, bufio.NewReader(out)
	target := b.Call("Target.createTarget", Params{"url": "about:blank"}).TargetID
	b.session = b.Call("Target.attachToTarget", Params{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.Call(domain+".enable", nil)
	}
	b.Call("Emulation.setFocusEmulationEnabled", Params{"enabled": true})
	b.Resize(1440, 900)
	return b
}

func (b *Browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Answer holds the results of the methods that tests use.
type Answer struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value any }
	ExceptionDetails    json.RawMessage
}

type message struct {
	ID     int
	Method string
	Params struct {
		Request struct{ URL string }
		Entry   struct{ Source, Level string }
	}
	Result Answer
	Error  json.RawMessage
}

// Call runs a DevTools method.
func (b *Browser) Call(method string, params Params) Answer {
	b.t.Helper()
	b.id++
	request := Params{"id": b.id, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	b.must(err)
	_, err = b.in.Write(append(text, 0))
	b.must(err)
	for {
		if m := b.next(); m.ID == b.id {
			return m.Result
		}
	}
}

func (b *Browser) next() (m message) {
	b.t.Helper()
	text, err := b.out.ReadString(0)
	if err != nil || json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &m) != nil || m.Error != nil || m.Result.ExceptionDetails != nil {
		b.t.Fatalf("Chromium said %.2000q: %v", text, err)
	}
	switch m.Method {
	case "Network.requestWillBeSent":
		b.Requests = append(b.Requests, m.Params.Request.URL)
	case "Page.javascriptDialogOpening":
		b.t.Fatalf("a page opened a dialog: %s", text)
	case "Log.entryAdded", "Runtime.exceptionThrown":
		// A refusal is logged too, and the page shows it.
		if entry := m.Params.Entry; entry.Source != "network" && entry.Level != "info" && entry.Level != "verbose" {
			b.Complaints = append(b.Complaints, text)
		}
	}
	return m
}
