package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const (
	testUser     = "Тестер"
	testPassword = "pa$$<w>ord"
)

var health = json.RawMessage(`{"command":"Health"}`)

func serve(t *testing.T, handler http.HandlerFunc) (*Service, *httptest.Server) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	service, err := NewService(Endpoint{
		URL: server.URL + "/shop/hs/codex-test/", User: testUser, Password: testPassword, Headers: map[string]string{"X-Token": "t0ken"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return service, server
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "HOST", r.Host))
	}
}

func assertNoSecrets(t *testing.T, err error) {
	t.Helper()
	for _, secret := range []string{testUser, "pa$$", "t0ken", "127.0.0.1", "shop/hs"} {
		if strings.Contains(err.Error(), secret) {
			t.Errorf("the error holds %q: %v", secret, err)
		}
	}
}

func TestCommandRequestAndBOM(t *testing.T) {
	service, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		body, _ := io.ReadAll(r.Body)
		got := strings.Join([]string{r.Method, r.URL.Path, r.Header.Get("Content-Type"), r.Header.Get("X-Token"), user, password, string(body)}, " ")
		if want := `POST /shop/hs/codex-test/command application/json t0ken Тестер pa$$<w>ord {"command":"Health"}`; got != want {
			t.Errorf("request %s, want %s", got, want)
		}
		_, _ = io.WriteString(w, "\ufeff{\"ok\":true}\r\n")
	})
	if answer, err := service.Command(t.Context(), health); err != nil || string(answer) != `{"ok":true}` {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestBridgeRefusals(t *testing.T) {
	for _, status := range []int{200, 400, 500} {
		service, _ := serve(t, answering(status, `{"ok":false,"error":"нет прав у Тестер на HOST"}`))
		_, err := service.Command(t.Context(), health)
		refusal, ok := errors.AsType[*CommandError](err)
		if !ok || refusal.Status != status || !strings.Contains(refusal.Message, testUser) || !strings.Contains(err.Error(), "нет прав") {
			t.Fatalf("status %d: %v", status, err)
		}
		assertNoSecrets(t, err)
	}
}

func TestAnswersThatAreNotTheBridges(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		body, want string
	}{
		"HTML":          {200, "<html><style>p{}</style><p>Вход для Тестер: pa$$&lt;w&gt;ord</p></html>", "HTML, not JSON (HTTP 200): Вход для ***: ***"},
		"401":           {401, `{"ok":false,"error":"pa$$<w>ord t0ken"}`, "password was refused"},
		"404":           {404, "no /shop/hs/codex-test/command at HOST", "no service is published"},
		"bare 500":      {500, "", "the server failed (HTTP 500)"},
		"500 with JSON": {500, `{"message":"x"}`, "the server failed"},
		"empty":         {200, "", "the answer is empty"},
		"null":          {200, "null", "not the bridge's JSON"},
		"cut":           {200, `{"ok":tr`, "not the bridge's JSON"},
		"ok as text":    {200, `{"ok":"false"}`, "not the bridge's JSON"},
		"long":          {503, strings.Repeat("я", 5000), "я…"},
		"huge":          {200, strings.Repeat(" ", maxBodyBytes+1), "larger than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			service, _ := serve(t, answering(c.status, c.body))
			_, err := service.Command(t.Context(), health)
			unavailable, ok := errors.AsType[*UnavailableError](err)
			if !ok || unavailable.Status != c.status || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 600 {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			assertNoSecrets(t, err)
		})
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	_, other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	service, _ := serve(t, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP)
	if _, err := service.Command(t.Context(), health); err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Error(err)
	}
}

func TestNoAnswer(t *testing.T) {
	service, server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	expect := func(cause string) {
		t.Helper()
		_, err := service.Command(t.Context(), health)
		if unavailable, ok := errors.AsType[*UnavailableError](err); !ok || !strings.Contains(unavailable.Cause, cause) {
			t.Fatalf("got %v, want %q", err, cause)
		}
		assertNoSecrets(t, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := service.Command(ctx, health); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the caller's deadline gave %v", err)
	}
	service.endpoint.Timeout = 50 * time.Millisecond
	expect("no answer within 50ms")
	service.endpoint.Timeout = time.Minute
	server.Close()
	expect("refused")
}

func TestBadEndpointsAndRequests(t *testing.T) {
	for _, address := range []string{"", "shop/hs/codex-test", "ftp://127.0.0.1/", "http://Тестер:pa$$@127.0.0.1:port/"} {
		_, err := NewService(Endpoint{URL: address})
		if err == nil {
			t.Fatalf("%q was accepted", address)
		}
		assertNoSecrets(t, err)
	}
	service, _ := serve(t, answering(200, `{"hello":1}`))
	if _, err := service.Command(t.Context(), json.RawMessage(`[]`)); err == nil {
		t.Error("an array was sent as a command")
	}
	if _, err := service.Capabilities(t.Context()); err == nil {
		t.Error("another service's JSON passed for capabilities")
	}
}
