package practice

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"oko/internal/practice/window"
)

// The test binary is also the platform, as the oko binary is.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "ENTERPRISE" {
		os.Exit(Main(context.Background(), os.Args[1:], os.Stderr))
	}
	os.Exit(m.Run())
}

const (
	jobID    = "job-1"
	patience = 60 * time.Second
)

// base is a server with, once started, a client.
type base struct {
	*testing.T
	*Server
	port   string
	exited chan int
	// worker answers a request in the job with a status and a result.
	worker func(request answer) (string, any)
}

func serve(t *testing.T, o Options) *base {
	t.Helper()
	server, err := Serve(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return &base{T: t, Server: server, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), exited: make(chan int, 1)}
}

func (b *base) args(more ...string) []string {
	user, password := b.Credentials()
	return append([]string{"ENTERPRISE", "/S" + b.Connection(), "/N", user, "/P" + password, "/DisableSplash"}, more...)
}

func (b *base) clientArgs() []string {
	return b.args("/TESTCLIENT", "-TPort", b.port, "/C", "CodexUITestClient;Job="+jobID)
}

// unseenWindow stands in for the display where a test needs no pixels.
type unseenWindow chan window.Event

func (w unseenWindow) Events() <-chan window.Event { return w }
func (w unseenWindow) Show(*image.RGBA)            {}
func (w unseenWindow) Close()                      {}

func openUnseen(string) (window.Window, error) {
	w := make(unseenWindow, 1)
	w <- window.Event{Kind: window.Resize, At: image.Pt(200, 100)}
	return w, nil
}

// started is a server with a client in this process.
func started(t *testing.T, faults ...string) *base {
	t.Helper()
	return serve(t, Options{Faults: faults, Seed: 1}).start()
}

func (b *base) start() *base { return b.startWith(b.clientArgs()) }

func (b *base) startWith(args []string) *base {
	go func() { b.exited <- run(b.Context(), args, io.Discard, openUnseen) }()
	return b
}

// answer is a decoded JSON value.
type answer struct{ value any }

func decode(t *testing.T, text string) answer {
	t.Helper()
	var a answer
	if err := json.Unmarshal([]byte(text), &a.value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return a
}

// at follows a dotted path, with numbers as indexes, and prints what is there.
func (a answer) at(path string) string {
	value := a.value
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[key]
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		}
	}
	return fmt.Sprint(value)
}

// want takes pairs of a path and the text expected there.
func (b *base) want(a answer, pairs ...string) {
	b.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := a.at(pairs[i]); got != pairs[i+1] {
			b.Errorf("%s = %q, want %q", pairs[i], got, pairs[i+1])
		}
	}
}

func (b *base) post(body string) (int, answer) {
	b.Helper()
	request, err := http.NewRequestWithContext(b.Context(), http.MethodPost, b.BridgeURL()+"/command", strings.NewReader(body))
	if err != nil {
		b.Fatal(err)
	}
	request.SetBasicAuth(b.Credentials())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		b.Fatal(err)
	}
	return response.StatusCode, decode(b.T, string(text))
}

func (b *base) command(format string, args ...any) answer {
	b.Helper()
	status, a := b.post(fmt.Sprintf(format, args...))
	if status != http.StatusOK {
		b.Fatalf("%s: status %d: %s", format, status, a.at("error"))
	}
	return a
}

func quote(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// manage runs a manager on the queued job, serving its requests, and returns the job's last result.
func (b *base) manage(timeout time.Duration) answer {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), timeout)
	defer cancel()
	var log bytes.Buffer
	done := make(chan int, 1)
	go func() { done <- Main(ctx, b.args("/TestManager", "/CCodexUITest;Job="+jobID+";Port="+b.port), &log) }()
	for {
		select {
		case <-done:
			return decode(b.T, b.job().at("result"))
		case <-time.After(20 * time.Millisecond):
		}
		if job := b.job(); b.worker != nil && (job.at("status") == "uia-request" || job.at("status") == "server-hook-request") {
			status, result := b.worker(decode(b.T, job.at("result")))
			b.command(`{"command":"uiJobSet","jobId":%q,"status":%q,"result":%s}`, jobID, status, quote(quote(result)))
		}
	}
}

func (b *base) job() answer { return b.command(`{"command":"uiJobGet","jobId":%q}`, jobID) }

func (b *base) queue(scenario string) {
	b.command(`{"command":"uiJobCreate","jobId":%q,"scenario":%s}`, jobID, quote(scenario))
}

func batchOf(steps ...string) string {
	return `{"closeTestClientOnFinish":false,"dismissStartupDialogs":false,"startupSettleSeconds":0,"steps":[` + strings.Join(steps, ",") + `]}`
}

func (b *base) batch(steps ...string) answer {
	b.Helper()
	b.queue(batchOf(steps...))
	return b.manage(patience)
}

func lastError(result answer) string {
	count, _ := strconv.Atoi(result.at("count"))
	return result.at("steps." + strconv.Itoa(count-1) + ".error")
}

func (b *base) pass(steps ...string) answer {
	b.Helper()
	result := b.batch(steps...)
	if result.at("status") != "passed" {
		b.Fatalf("step %s failed: %s (%s)", result.at("count"), lastError(result), result.at("error"))
	}
	return result
}

// fail expects the last step, and no other, to fail with a marker.
func (b *base) fail(marker string, steps ...string) answer {
	b.Helper()
	result := b.batch(steps...)
	if result.at("status") != "failed" || result.at("count") != strconv.Itoa(len(steps)) || !strings.Contains(lastError(result), marker) {
		b.Fatalf("%s after %s steps with %q; want the last to fail with %q", result.at("status"), result.at("count"), lastError(result), marker)
	}
	return result
}

func (b *base) exitCode() int {
	b.Helper()
	select {
	case code := <-b.exited:
		return code
	case <-time.After(patience):
		b.Fatal("the client is still running")
		return 0
	}
}

// Steps that many tests need.
const (
	receiptList = `{"action":"openNavigationLink","link":"e1cib/list/Документ.ПоступлениеТоваровУслуг","targetForm":{"title":"Приходные накладные"}}`
	newReceipt  = `{"action":"openNavigationLink","link":"e1cib/data/Документ.ПоступлениеТоваровУслуг","targetForm":{"title":"Поступление товаров*"}}`
	chooseBank  = `{"action":"selectReference","field":{"title":"Контрагент"},"strategy":"choiceForm","choiceForm":{},"table":{},"row":{"Наименование":"Банк"}}`
)

func click(title string) string {
	return fmt.Sprintf(`{"action":"click","button":{"title":%q,"timeout":0}}`, title)
}

func input(title, value string) string {
	return fmt.Sprintf(`{"action":"inputText","field":{"title":%q,"timeout":0},"value":%q}`, title, value)
}

func typeAhead(title, value string) string {
	return fmt.Sprintf(`{"action":"selectReference","field":{"title":%q},"strategy":"typeAhead","value":%q}`, title, value)
}

func field(title, expected string) string {
	return fmt.Sprintf(`{"action":"assertField","field":{"title":%q,"timeout":0},"expected":%q}`, title, expected)
}

func goods(name, quantity string) string {
	return click("Добавить") + fmt.Sprintf(`,
		{"action":"selectReference","table":{},"field":{"title":"Номенклатура"},"strategy":"typeAhead","value":%q},
		{"action":"inputTableCell","table":{},"field":{"title":"Количество"},"value":%q}`, name, quantity)
}

func openList(name string) string {
	return fmt.Sprintf(`{"action":"openNavigationLink","link":"e1cib/list/%s","targetForm":{"formName":"%[1]s.Форма.ФормаСписка"}}`, name)
}
