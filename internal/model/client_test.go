package model

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"oko/internal/family"
	mt "oko/internal/model/modeltest"
	"oko/prompt"
)

func compose(p Provider, lean bool) ([]prompt.Message, error) {
	text := "for " + string(p.Family)
	if lean {
		text += ", lean"
	}
	return []prompt.Message{{Role: "user", Parts: []prompt.Part{{Text: text}, {PNG: []byte("png")}}}}, nil
}

func quick(providers ...Provider) (*Client, *[]string) {
	var notes []string
	c := New(providers, func(message string) { notes = append(notes, message) })
	c.firstPause = time.Millisecond
	return c, &notes
}

func at(e *mt.Endpoint) Provider {
	return Provider{BaseURL: e.URL, APIKey: "key-1", Model: "first", Family: family.Native}
}

func TestFailureHandling(t *testing.T) {
	for name, c := range map[string]struct {
		first   mt.Turn
		retried bool
		words   string
	}{
		"408":                  {mt.Raw(408, ""), true, "an empty body"},
		"429":                  {mt.Raw(429, `{"error":{"message":"slow down"}}`), true, "slow down"},
		"HTML of a gateway":    {mt.Raw(502, "<html><style>p{}</style><h1>Bad Gateway</h1></html>"), true, "HTTP 502: Bad Gateway"},
		"an error under 200":   {mt.Raw(200, `{"error":{"message":"upstream died","code":502}}`), true, "upstream died"},
		"cut JSON":             {mt.Raw(200, `{"choices":[{"mess`), true, "HTTP 200"},
		"no choices":           {mt.Raw(200, `{"choices":[]}`), true, "no choices"},
		"null content":         {mt.Raw(200, `{"choices":[{"message":{"content":null}}]}`), true, "empty"},
		"402 with a pause":     {mt.Raw(402, `{"error":{"message":"soon"}}`, "Retry-After", "0.001"), true, "soon"},
		"402":                  {mt.Raw(402, `{"error":{"message":"no credit"}}`), false, "no credit"},
		"no quota":             {mt.Raw(429, `{"error":{"message":"pay","code":"insufficient_quota"}}`), false, "pay"},
		"a refused key":        {mt.Raw(401, `{"error":{"message":"Incorrect API key"}}`), false, "HTTP 401: Incorrect API key"},
		"403 under 200":        {mt.Raw(200, `{"error":{"message":"moderated","code":403}}`), false, "moderated"},
		"a bare string":        {mt.Raw(404, `{"error":"no such model"}`), false, "HTTP 404: no such model"},
		"a flat object":        {mt.Raw(400, `{"detail":"bad"}`), false, `"detail":"bad"`},
		"a pause of an hour":   {mt.Raw(429, `{}`, "Retry-After", "3600"), false, "Retry-After: 1h"},
		"a body over the size": {mt.Raw(200, strings.Repeat(" ", MaxResponseBytes+1)), false, "limit of 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := quick(at(mt.Start(t, c.first, mt.Say("fine"))))
			if answer, err := client.Ask(t.Context(), compose); (answer.Text == "fine") != c.retried || (err == nil) != c.retried {
				t.Errorf("after one failure: %q, %v", answer.Text, err)
			}

			client, _ = quick(at(mt.Start(t, c.first)))
			_, err := client.Ask(t.Context(), compose)
			if !errors.As(err, new(*UnavailableError)) || !strings.Contains(err.Error(), c.words) {
				t.Errorf("error %v lacks %q", err, c.words)
			}
			if want := map[bool]int{true: maxTries, false: 1}[c.retried]; client.Usage().Calls != want {
				t.Errorf("%d calls, want %d", client.Usage().Calls, want)
			}
		})
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	for _, value := range []string{"30", time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)} {
		ctx, cancel := context.WithCancel(t.Context())
		var note string
		client := New([]Provider{at(mt.Start(t, mt.Raw(503, "", "Retry-After", value)))}, func(message string) { note = message; cancel() })
		_, err := client.Ask(ctx, compose)
		_, pause, _ := strings.Cut(note, "trying again in ")
		if d, _ := time.ParseDuration(pause); d < 30*time.Second || !errors.Is(err, context.Canceled) {
			t.Errorf("Retry-After %s: note %q, error %v", value, note, err)
		}
	}
}

func TestFailoverRebuildsTheRequestAndStays(t *testing.T) {
	first, second := mt.Start(t, mt.Say("one"), mt.Raw(500, "down")), mt.Start(t, mt.Say("two"))
	client, notes := quick(at(first), Provider{BaseURL: second.URL + "/", APIKey: "key-2", Model: "second", Family: family.Qwen3VL})
	var got []string
	for range 3 {
		answer, err := client.Ask(t.Context(), compose)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, answer.Provider.Model+":"+answer.Text)
	}
	if strings.Join(got, " ") != "first:one second:two second:two" || len(first.Requests()) != 1+maxTries {
		t.Errorf("answers %v after %d requests to the first", got, len(first.Requests()))
	}
	if r := second.Requests()[0]; !strings.Contains(r.Text, "for qwen3-vl") || r.Header.Get("Authorization") != "Bearer key-2" {
		t.Errorf("the second got %q with %q", r.Text, r.Header.Get("Authorization"))
	}
	if last := (*notes)[len(*notes)-1]; !strings.Contains(last, "going on with second") {
		t.Errorf("last note %q", last)
	}
	if u := client.Usage(); u != (Usage{Calls: 3 + maxTries, PromptTokens: 3000, CompletionTokens: 60}) {
		t.Errorf("usage %+v", u)
	}
}

func TestDeadAndStalledEndpoints(t *testing.T) {
	dead := httptest.NewServer(nil)
	dead.Close()
	release := make(chan struct{})
	defer close(release)
	stalled := at(mt.Start(t, func(w http.ResponseWriter, _ mt.Request) {
		w.(http.Flusher).Flush()
		<-release
	}))
	stalled.Timeout = 20 * time.Millisecond
	client, _ := quick(Provider{BaseURL: dead.URL, Model: "dead"}, stalled)
	_, err := client.Ask(t.Context(), compose)
	for _, want := range []string{"model dead: the endpoint cannot be reached", "refused", "model first: no answer in 20ms", "`timeout:`"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
}

func fieldsOf(t *testing.T, r mt.Request) map[string]json.RawMessage {
	t.Helper()
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(r.Body, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestRequestsAdaptToTheServer(t *testing.T) {
	e := mt.Start(t,
		mt.Raw(400, `{"error":{"type":"exceed_context_size_error","message":"too big"}}`),
		mt.Raw(400, `{"error":{"message":"temperature is not supported"}}`),
		mt.Raw(200, `{"choices":[{"finish_reason":"length","message":{"content":"Action: CLICK(1, 2)"}}]}`),
		mt.Say("fine"))
	p := at(e)
	p.Body = map[string]json.RawMessage{"enable_thinking": []byte("false")}
	client, _ := quick(p)
	if answer, err := client.Ask(t.Context(), compose); err != nil || !strings.Contains(answer.Unusable, "cut off") {
		t.Fatalf("a cut reply gave %+v, %v", answer, err)
	}
	if _, err := client.Ask(t.Context(), compose); err != nil || !client.Usage().Estimated {
		t.Fatalf("error %v, usage %+v", err, client.Usage())
	}
	first, last := fieldsOf(t, e.Requests()[0]), fieldsOf(t, e.Requests()[3])
	if string(first["temperature"]) != "0" || string(first["max_tokens"]) != "2048" || string(first["enable_thinking"]) != "false" {
		t.Errorf("first request %s", e.Requests()[0].Body)
	}
	if last["temperature"] != nil || string(last["max_tokens"]) != "4096" || !strings.Contains(e.Requests()[3].Text, "lean") {
		t.Errorf("last request %s", e.Requests()[3].Body)
	}
}

func TestAnExplicitTokenLimitStays(t *testing.T) {
	e := mt.Start(t, mt.Raw(200, `{"choices":[{"finish_reason":"length","message":{"content":"Thought: hm"}}]}`))
	p := at(e)
	p.MaxTokens = 64
	client, _ := quick(p)
	for i := range 2 {
		if answer, err := client.Ask(t.Context(), compose); err != nil || !answer.Cut {
			t.Fatalf("%+v, %v", answer, err)
		}
		if limit := string(fieldsOf(t, e.Requests()[i])["max_tokens"]); limit != "64" {
			t.Errorf("request %d allows %s tokens", i+1, limit)
		}
	}
}

func TestReasoningModelsGetTheirOwnLimitField(t *testing.T) {
	for name, reasoning := range map[string]bool{"gpt-5.4": true, "openai/o3-mini": true, "gpt-4o": false, "o3x-local": false} {
		e := mt.Start(t, mt.Say("fine"))
		client, _ := quick(Provider{BaseURL: e.URL, Model: name})
		if _, err := client.Ask(t.Context(), compose); err != nil {
			t.Fatal(err)
		}
		f := fieldsOf(t, e.Requests()[0])
		if (f["max_completion_tokens"] != nil) != reasoning || (f["max_tokens"] != nil) == reasoning || (f["temperature"] != nil) == reasoning {
			t.Errorf("%s: %s", name, e.Requests()[0].Body)
		}
	}
}

func TestReplyShapes(t *testing.T) {
	const call = "\n<tool_call>\n{\"name\": \"f\", \"arguments\": {\"x\":1}}\n</tool_call>"
	for choice, want := range map[string]Answer{
		`{"message":{"content":[{"type":"text","text":"a","thought":true},{"type":"text","text":"b"}]}}`: {Text: "b"},
		`{"message":{"tool_calls":[{"function":{"name":"f","arguments":"{\"x\":1}"}}]}}`:                 {Text: call},
		`{"message":{"tool_calls":[{"function":{"name":"f","arguments":{"x":1}}}]}}`:                     {Text: call},
		`{"message":{"refusal":"no"}}`:                                      {Unusable: "the model refused: no"},
		`{"finish_reason":"content_filter","message":{"content":"DONE()"}}`: {Text: "DONE()", Unusable: "the provider's content filter stopped it"},
	} {
		client, _ := quick(at(mt.Start(t, mt.Raw(200, `{"choices":[`+choice+`]}`))))
		if got, err := client.Ask(t.Context(), compose); err != nil || got.Text != want.Text || got.Unusable != want.Unusable {
			t.Errorf("%s: %+v, %v", choice, got, err)
		}
	}
}

func TestGeometry(t *testing.T) {
	p := Provider{Family: family.Native, Image: image.Pt(960, 960)}
	if sent, space := p.Geometry(image.Pt(1920, 1080)); sent != image.Pt(960, 540) || space != sent {
		t.Errorf("sent %v, space %v", sent, space)
	}
	p.Coordinates = family.Grid
	if sent, space := p.Geometry(image.Pt(800, 600)); sent != image.Pt(800, 600) || space != image.Pt(1000, 1000) {
		t.Errorf("sent %v, space %v", sent, space)
	}
}
