package report

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// browser drives Chromium through its debugging pipe.
type browser struct {
	*testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	id      int
	loaded  bool
	// requests are the addresses that pages asked for, and complaints what Chromium logged of them.
	requests, complaints []string
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("chromium is not on PATH")
	}
	commands, in, _ := os.Pipe()
	out, answers, _ := os.Pipe()
	// Its helpers may outlive it for a moment, which t.TempDir would take for a failure.
	profile := must(os.MkdirTemp("", "oko-chromium-"))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	// The sandbox cannot start in most containers, and the pages are the test's own.
	chromium := exec.CommandContext(ctx, "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,2000", "--user-data-dir="+profile)
	chromium.ExtraFiles = []*os.File{commands, answers}
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = commands.Close(), answers.Close()
	t.Cleanup(func() {
		_ = in.Close() // which ends it
		_ = chromium.Wait()
		cancel()
		_, _ = out.Close(), os.RemoveAll(profile)
	})
	b := &browser{T: t, in: in, out: bufio.NewReader(out)}
	target := b.call("Target.createTarget", map[string]any{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", map[string]any{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", nil)
	}
	return b
}

type answer struct {
	TargetID, SessionID string
	Result              struct{ Value any }
	ExceptionDetails    json.RawMessage
}

func (b *browser) call(method string, params map[string]any) answer {
	b.Helper()
	b.id++
	request := map[string]any{"id": b.id, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	must(b.in.Write(append(must(json.Marshal(request)), 0)))
	for {
		if id, result := b.next(); id == b.id {
			return result
		}
	}
}

func (b *browser) next() (id int, result answer) {
	b.Helper()
	text, err := b.out.ReadString(0)
	var message struct {
		ID     int
		Method string
		Params struct{ Request struct{ URL string } }
		Result answer
		Error  json.RawMessage
	}
	if err != nil || json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &message) != nil || message.Error != nil || message.Result.ExceptionDetails != nil {
		b.Fatalf("Chromium said %q: %v", text, err)
	}
	switch message.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, message.Params.Request.URL)
	case "Log.entryAdded", "Runtime.exceptionThrown":
		b.complaints = append(b.complaints, text)
	}
	return message.ID, message.Result
}

func (b *browser) open(address string) {
	b.Helper()
	b.loaded = false
	for b.call("Page.navigate", map[string]any{"url": address}); !b.loaded; {
		b.next()
	}
}

// eval gives a script the function all(selector).
func (b *browser) eval(script string) string {
	b.Helper()
	script = "(async (all) => " + script + ")((selector) => [...document.querySelectorAll(selector)])"
	return fmt.Sprint(b.call("Runtime.evaluate", map[string]any{"expression": script, "awaitPromise": true}).Result.Value)
}

func (b *browser) requireSoundPage() {
	b.Helper()
	b.eval(`{ await Promise.all(all("img").map((img) => { img.loading = "eager"; return img.decode() })) }`)
	if b.eval(`all("img[src=x]").length + (document.documentElement.scrollWidth > innerWidth)`) != "0" {
		b.Errorf("%s has foreign markup, or is too wide", b.eval("location.href"))
	}
	for link := range strings.FieldsSeq(b.eval(`all("a").map((a) => a.href).join(" ")`)) {
		address := must(url.Parse(link))
		if _, err := os.Stat(address.Path); err != nil || address.Fragment != "" && b.eval(fmt.Sprintf("all(%q).length", "#"+address.Fragment)) != "1" {
			b.Errorf("%s leads nowhere", link)
		}
	}
}

func TestThePagesInChromium(t *testing.T) {
	b := startBrowser(t)
	// The pages must not depend on where they were written.
	dir := filepath.Join(t.TempDir(), "отчёт #1")
	if err := os.Rename(variedSuite(t).Dir, dir); err != nil {
		t.Fatal(err)
	}
	b.open((&url.URL{Scheme: "file", Path: filepath.Join(dir, PageFile)}).String())
	b.requireSoundPage()
	requireWords(t, b.eval("document.body.innerText"), markup, "3 of 7 scenarios passed", "1 skipped")

	for _, c := range [][4]string{
		{"", "", "", "failed broken unverified passed passed skipped passed"},
		{"failed", "", "", "failed"},
		{"flaky", "", "", "passed"},
		{"", "smoke", "", "passed passed"},
		{"healed", "smoke", "", "passed"},
		{"", "", "СЧЕТ flaky.yaml", "passed"},
		{"failed", "smoke", "", ""},
	} {
		shown := b.eval(fmt.Sprintf(`{
			const form = document.forms.filter;
			all("[name=status]").find((radio) => radio.value === %q).click();
			[form.tag.value, form.text.value] = [%q, %q];
			form.text.dispatchEvent(new Event("input", {bubbles: true}));
			return all("#scenarios tbody tr").filter((row) => row.offsetHeight > 0).map((row) => row.className).join(" ");
		}`, c[0], c[1], c[2]))
		if shown != c[3] {
			t.Errorf("the filter %q shows %q", c[:3], shown)
		}
	}

	var text string
	for page := range strings.FieldsSeq(b.eval(`all("a[href$='report.html']").map((a) => a.href).join(" ")`)) {
		b.open(page)
		b.requireSoundPage()
		text += b.eval("document.body.innerText")
	}
	requireWords(t, text, "read from pixels: «plain»", "+title: "+markup, "passed only when it was run again", "What to do")
	for _, address := range b.requests {
		if !strings.HasPrefix(address, "file:") && !strings.HasPrefix(address, "data:") {
			t.Errorf("a page asked for %s", address)
		}
	}
	if len(b.requests) == 0 || len(b.complaints) > 0 {
		t.Errorf("%d requests; Chromium complained: %q", len(b.requests), b.complaints)
	}
}
