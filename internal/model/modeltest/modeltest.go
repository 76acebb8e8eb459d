// Package modeltest is a scripted OpenAI-compatible endpoint for tests. It proves plumbing, not intelligence.
package modeltest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is what the endpoint received.
type Request struct {
	// Number counts from 1.
	Number int
	Header http.Header
	Body   []byte
	// Text is all the messages' text, and Last is that of the last message.
	Text, Last string
	PNGs       [][]byte
}

// Frame decodes the last image, or returns nil.
func (r Request) Frame() image.Image {
	if len(r.PNGs) == 0 {
		return nil
	}
	frame, _ := png.Decode(bytes.NewReader(r.PNGs[len(r.PNGs)-1])) // nil fails the test that looks at it
	return frame
}

// Turn answers one request.
type Turn func(w http.ResponseWriter, r Request)

// Say answers with a fixed reply.
func Say(reply string) Turn { return Think(func(Request) string { return reply }) }

// Think answers with a reply made from the request.
func Think(reply func(Request) string) Turn {
	return func(w http.ResponseWriter, r Request) {
		content, _ := json.Marshal(reply(r)) // a string always encodes
		Raw(http.StatusOK, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":`+string(content)+
			`}}],"usage":{"prompt_tokens":1000,"completion_tokens":20}}`, "Content-Type", "application/json")(w, r)
	}
}

// Raw answers with a status, a body and pairs of a header's name and value.
func Raw(status int, body string, headers ...string) Turn {
	return func(w http.ResponseWriter, _ Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have given up
	}
}

// Endpoint is a running script.
type Endpoint struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Start serves the turns in order, and the last one again for every request after them.
func Start(t testing.TB, turns ...Turn) *Endpoint {
	t.Helper()
	e := &Endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut body shows in the test's own checks
		request := parse(body)
		e.mu.Lock()
		request.Number, request.Header = len(e.requests)+1, r.Header
		e.requests = append(e.requests, request)
		e.mu.Unlock()
		turns[min(request.Number, len(turns))-1](w, request)
	}))
	t.Cleanup(server.Close)
	e.URL = server.URL + "/v1"
	return e
}

// Requests returns what has come so far.
func (e *Endpoint) Requests() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

func parse(body []byte) Request {
	var chat struct {
		Messages []struct {
			Content json.RawMessage `json:"content"`
		} `json:"messages"`
	}
	_ = json.Unmarshal(body, &chat) // what is missing shows in the test's own checks
	r := Request{Body: body}
	for _, message := range chat.Messages {
		var parts []struct {
			Text     string `json:"text"`
			ImageURL struct {
				URL string `json:"url"`
			} `json:"image_url"`
		}
		if r.Last = ""; json.Unmarshal(message.Content, &parts) != nil {
			_ = json.Unmarshal(message.Content, &r.Last)
		}
		for _, part := range parts {
			r.Last += part.Text
			if encoded, ok := strings.CutPrefix(part.ImageURL.URL, "data:image/png;base64,"); ok {
				content, _ := base64.StdEncoding.DecodeString(encoded)
				r.PNGs = append(r.PNGs, content)
			}
		}
		r.Text += r.Last + "\n"
	}
	return r
}
