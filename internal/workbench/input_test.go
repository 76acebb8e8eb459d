package workbench

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// There is no queue here, so input that got as far as the desktop would panic.
func TestBadInputNeverReachesTheDesktop(t *testing.T) {
	for body, want := range map[string]string{
		`{"kind": "launch"}`:                                            "not a kind of input",
		`{"kind": "click", "button": 3, "count": 1}`:                    "a button from 0 to 2",
		`{"kind": "click", "count": 1000}`:                              "a count from 1 to 3",
		`{"kind": "scroll", "notches": {"x": 0, "y": -31}}`:             "at most 30 notches",
		`{"kind": "type", "text": "` + strings.Repeat("я", 2001) + `"}`: "2000 characters",
		`{"kind": "press"}`:                                             "1 to 5 keys",
		`{"kind": "press", "key": "enter"}`:                             "unknown field",
		`kind=press`:                                                    "cannot be read",
	} {
		r, w := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		if route(new(bench).input).ServeHTTP(w, r); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%.60s: %d %s", body, w.Code, w.Body)
		}
	}
}

func TestAFormCannotPost(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"held": true}`))
	r.Header.Set("Content-Type", "text/plain")
	if _, err := decode[struct{ Held bool }](r); err == nil {
		t.Error("it was read")
	}
}
