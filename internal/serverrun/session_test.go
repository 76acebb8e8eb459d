package serverrun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

var errOffline = errors.New("offline")

// server creates objects u1, u2..., refuses Refuse, never answers Hang, and echoes any other request.
type server struct {
	latency  time.Duration
	requests []string
	deleted  []string
	created  int
	data     string
}

func (s *server) Command(ctx context.Context, text json.RawMessage) (json.RawMessage, error) {
	var request struct{ Command, Kind, Name, UUID string }
	if err := errors.Join(ctx.Err(), json.Unmarshal(text, &request)); err != nil {
		return nil, err
	}
	s.requests = append(s.requests, string(text))
	latency := s.latency
	if request.Command == "Hang" {
		latency = time.Hour
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(latency):
	}
	switch strings.ToLower(request.Command) {
	case "createcatalogitem", "createdocument", "writeobject":
		s.created++
		return fmt.Appendf(nil, `{"ok":true,"n":%d,"ref":{"uuid":"u%[1]d"}}`, s.created), nil
	case "deleteobject":
		s.deleted = append(s.deleted, request.Kind+" "+request.Name+" "+request.UUID)
	case "data":
		return json.RawMessage(s.data), nil
	case "refuse":
		return nil, &bridge.CommandError{Status: 500, Message: "no such catalogue"}
	case "offline":
		return nil, errOffline
	}
	return text, nil
}

func load(t *testing.T, text string) *scenarios.File {
	t.Helper()
	file, err := scenarios.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func expand(placeholder string) (string, error) {
	if placeholder != "${env:PASS}" {
		return "", errors.New("not set")
	}
	return "s3cret ${run.id}", nil
}

const makeItem = "- {saveAs: item, request: {command: CreateCatalogItem, catalog: Товары}}\n"

func TestRunCleansUpInReverse(t *testing.T) {
	base := &server{}
	var seen []string
	session := NewSession(base, Options{OnStep: func(step StepReport) { seen = append(seen, step.Name) }})
	report := session.Run(t.Context(), load(t, "steps:\n"+makeItem+`
- {name: order, request: {command: createDocument, document: Заказ}}
- request: {command: WriteObject, kind: catalog, name: Склады, uuid: null}
- request: {command: WriteObject, kind: catalog, name: Склады, uuid: existing}
finally:
- {command: First, id: "${item.ref.uuid}"}
- request: {command: Second}`).Server)

	same(t, report.Status, verdict.Passed)
	same(t, seen, []string{"step-1", "order", "step-3", "step-4"})
	same(t, base.deleted, []string{"catalog Склады u3", "document Заказ u2", "catalog Товары u1"})
	same(t, base.requests[7:], []string{`{"command":"Second"}`, `{"command":"First","id":"u1"}`})

	var fields map[string]json.RawMessage
	text, _ := json.Marshal(report)
	if err := json.Unmarshal(text, &fields); err != nil {
		t.Fatal(err)
	}
	same(t, slices.Sorted(maps.Keys(fields)),
		strings.Fields("cleanup createdObjects durationMs finishedAt name ok outputs runId schemaVersion startedAt status steps"))
}

func TestOutcomes(t *testing.T) {
	for rest, want := range map[string]struct {
		status verdict.Status
		exit   int
	}{
		"- request: {command: Refuse}\n- request: {command: Never}":      {verdict.Failed, 1},
		"- request: {command: Offline}":                                  {verdict.Broken, 3},
		"- request: {command: Data}":                                     {verdict.Broken, 3},
		`- request: {command: Never, a: "${item.absent}"}`:               {verdict.Failed, 1},
		`- request: {command: Never, a: "${env:UNSET}"}`:                 {verdict.Broken, 3},
		"finally: [{command: Refuse}]":                                   {CleanupFailed, 1},
		"finally: [{command: Offline}]":                                  {CleanupFailed, 3},
		"- request: {command: Refuse}\nfinally: [{command: Offline}]":    {verdict.Failed, 1},
		"- {request: {command: Echo}, assert: [{path: a, expected: 1}]}": {verdict.Failed, 1},
	} {
		base := &server{data: "<html>"}
		report := NewSession(base, Options{Expand: expand}).Run(t.Context(), load(t, "steps:\n"+makeItem+rest).Server)
		if report.OK || report.Error == "" || report.Status != want.status || verdict.Of(report.Err).Status.ExitCode() != want.exit {
			t.Errorf("%s: got %s, %v", rest, report.Status, report.Err)
		}
		if len(base.deleted) != 1 || strings.Contains(fmt.Sprint(base.requests), "Never") {
			t.Errorf("%s: sent %v", rest, base.requests)
		}
	}
}

func TestEveryTryIsCleanedUp(t *testing.T) {
	for wanted, status := range map[int]verdict.Status{3: verdict.Passed, 4: verdict.Failed} {
		synctest.Test(t, func(t *testing.T) {
			base := &server{}
			report := NewSession(base, Options{}).Run(t.Context(), load(t, fmt.Sprintf(`steps:
- request: {command: CreateDocument, document: Заказ}
  retry: {attempts: 3}
  assert: [{path: n, expected: %d}]`, wanted)).Server)
			same(t, report.Status, status)
			same(t, report.Steps[0].Attempts, 3)
			same(t, report.DurationMs, 2000)
			same(t, base.deleted, []string{"document Заказ u3", "document Заказ u2", "document Заказ u1"})
		})
	}
}

func TestCleanupFalseKeepsObjects(t *testing.T) {
	base := &server{}
	report := NewSession(base, Options{}).Run(t.Context(), load(t, "cleanup: false\nsteps:\n"+makeItem).Server)
	same(t, report.CreatedObjects, []Object{{"catalog", "Товары", "u1"}})
	same(t, base.deleted, nil)
}

func TestCancellation(t *testing.T) {
	for _, test := range []struct {
		name, rest string
		after      time.Duration
		took       time.Duration
	}{
		{"while creating", "- request: {command: Never}", time.Second, 4 * time.Second},
		{"while the bridge hangs", "- request: {command: Hang}", 3 * time.Second, 5*time.Second + inFlightGrace},
		{"between tries", "- {request: {command: Refuse}, retry: {attempts: 9, delaySeconds: 60}}", 5 * time.Second, 7 * time.Second},
		{"with a clean-up that hangs", "- request: {command: Never}\nfinally: [{command: Last}, {command: Hang}]",
			time.Second, 6*time.Second + cleanupCommandTimeout},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				time.AfterFunc(test.after, cancel)
				base := &server{latency: 2 * time.Second}
				report := NewSession(base, Options{}).Run(ctx, load(t, "steps:\n"+makeItem+test.rest).Server)
				same(t, report.Status, verdict.Interrupted)
				same(t, base.deleted, []string{"catalog Товары u1"})
				same(t, report.DurationMs, test.took.Milliseconds())
				same(t, report.Cleanup[len(report.Cleanup)-1].OK, true)
			})
		})
	}
}

func TestPlaceholders(t *testing.T) {
	base := &server{data: `{"sum":12345678901234567890.10,"rows":[{"name":"${env:PASS}"}]}`}
	session := NewSession(base, Options{Expand: expand})
	report := session.Run(t.Context(), load(t, `steps:
- {saveAs: d, request: {command: Data}}
- request:
    command: Echo
    sum: ${d.sum}
    rows: ${d.rows}
    text: ${d.rows.0.name}, ${d.sum}, ${d.rows}
    pass: ${env:PASS}
    code: 000000012
    id: ${run.id}
  redactRequest: [rows.0.name, code]
  assert: [{path: code, expected: "${env:PASS}"}]`).Server)

	const form = `{"command":"Echo","sum":12345678901234567890.10,"rows":[{"name":"%s"}],` +
		`"text":"${env:PASS}, 12345678901234567890.10, [{\"name\":\"${env:PASS}\"}]","pass":"%s","code":"%s","id":"%s"}`
	same(t, base.requests[1], fmt.Sprintf(form, "${env:PASS}", "s3cret ${run.id}", "000000012", report.RunID))
	same(t, string(report.Steps[1].Request), fmt.Sprintf(form, "***", "${env:PASS}", "***", report.RunID))
	same(t, report.Error, `step-2: code eq "${env:PASS}": got "000000012"`)
	same(t, string(session.answers["d"].JSON()), base.data)
}

func TestArrangeWaitsForClose(t *testing.T) {
	base := &server{}
	session := NewSession(base, Options{})
	stage := load(t, "steps:\n"+makeItem+`finally: [{command: Undo, id: "${item.ref.uuid}"}]`).Server
	session.Arrange(t.Context(), stage)
	session.Arrange(t.Context(), stage)
	same(t, len(base.requests), 2)

	// A stage that fails before it saves the alias must not fall back on the earlier object.
	session.Arrange(t.Context(), load(t, "steps:\n- request: {command: Refuse}\n"+makeItem+`finally: [{command: Undo, id: "${item.ref.uuid}"}]`).Server)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	reports := session.Close(cancelled)
	same(t, reports[0].Error, `${item.ref.uuid}: no step has saved "item"`)
	same(t, base.deleted, []string{"catalog Товары u2", "catalog Товары u1"})
	same(t, []string{base.requests[4], base.requests[6]}, []string{`{"command":"Undo","id":"u2"}`, `{"command":"Undo","id":"u1"}`})
	same(t, len(session.Close(t.Context())), 0)
	same(t, session.RunAlways(cancelled, stage).Status, verdict.Passed)
}

func TestSubstitute(t *testing.T) {
	const data = `{"sum":1.50,"name":"ООО \"А\" ${d.sum}","trap":"${env:PASS}","dollar":"$","word":"PASS","blank":"","none":null}`
	for step, want := range map[string]string{
		`expected: "${d.sum}"`:              `check that "Поле" is "1.50"`,
		`expected: "${d.name} ${env:PASS}"`: `check that "Поле" is "ООО \"А\" ${d.sum} ${env:PASS}"`,
		`expected: "${d.blank}"`:            `check that "Поле" is ""`,
		`contains: "${d.blank}"`:            `${d.blank} is empty, but "contains" needs a text`,
		`expected: "${d.none}"`:             `${d.none} is null, so it has no text`,
		`expected: "${d.absent}"`:           `${d.absent}: the saved answer has no such path`,
		`expected: "${d.trap}"`:             `${d.trap}: the server's data would be read as an environment variable`,
		`expected: "${d.dollar}{env:PASS}"`: `${d.dollar}{env:PASS}: the server's data would be read as an environment variable`,
	} {
		hybrid := load(t, "arrange: {steps: [{saveAs: d, request: {command: Data}}]}\n"+
			"ui: {steps: [{action: assertField, field: {title: Поле}, "+step+"}]}").Hybrid
		before := hybrid.UI.Steps[0].String()
		session := NewSession(&server{data: data}, Options{Expand: expand})
		session.Arrange(t.Context(), hybrid.Arrange)
		if ui, err := session.Substitute(hybrid.UI); err != nil {
			same(t, err.Error(), want)
		} else {
			same(t, ui.Steps[0].String(), want)
		}
		same(t, hybrid.UI.Steps[0].String(), before)
	}
}
