package server

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/config"
	"oko/internal/jobs"
)

func door(settings config.Server) *Server {
	settings.Limits.Body = 10
	s := New(settings, []Key{{"anna-token", &jobs.Caller{Name: "anna"}}, {"boris-token", &jobs.Caller{Name: "boris"}}})
	name := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.ReadAll(r.Body); err != nil {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		_, _ = io.WriteString(w, CallerOf(r.Context()).Name)
	})
	s.Handle("/api", name)
	s.HandleBearer("/mcp", name)
	s.HandlePublic("/page", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	return s
}

func send(s *Server, path string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "http://127.0.0.1:8765"+path, body)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Add(name, value)
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

const anna = "Authorization: Bearer anna-token"

func TestDoor(t *testing.T) {
	s := door(config.Server{Addr: "0.0.0.0:8765", Hosts: []string{"Oko.example"}})
	for _, c := range []struct {
		path    string
		headers []string
		status  int
		caller  string
	}{
		{"/mcp", []string{anna}, 200, "anna"},
		{"/mcp", []string{"Authorization: bearer boris-token"}, 200, "boris"},
		{"/mcp", nil, 401, ""},
		{"/mcp?token=anna-token", nil, 401, ""},
		{"/mcp", []string{"Authorization: Bearer "}, 401, ""},
		{"/mcp", []string{"Authorization: Bearer anna-toke"}, 401, ""},
		{"/mcp", []string{"Authorization: Basic anna-token"}, 401, ""},
		{"/page", nil, 200, ""},
		{"/mcp", []string{anna, "Host: localhost:8765"}, 200, "anna"},
		{"/mcp", []string{anna, "Host: [::1]:8765"}, 200, "anna"},
		{"/mcp", []string{anna, "Host: oko.example", "Origin: https://oko.example"}, 200, "anna"},
		{"/mcp", []string{anna, "Origin: http://127.0.0.1:8765"}, 200, "anna"},
		{"/mcp", []string{anna, "Host: other.example:8765"}, 403, ""},
		{"/mcp", []string{anna, "Host: localhost.other.example"}, 403, ""},
		{"/mcp", []string{anna, "Host: 0.0.0.0:8765"}, 403, ""},
		{"/page", []string{"Host: other.example"}, 403, ""},
		{"/mcp", []string{anna, "Origin: http://other.example"}, 403, ""},
		{"/mcp", []string{anna, "Origin: http://127.0.0.1:9999"}, 403, ""},
		{"/mcp", []string{anna, "Origin: null"}, 403, ""},
	} {
		w := send(s, c.path, nil, c.headers...)
		if w.Code != c.status || c.status == 200 && w.Body.String() != c.caller {
			t.Errorf("%s %q: %d %q, want %d %q", c.path, c.headers, w.Code, w.Body, c.status, c.caller)
		}
	}
}

func TestBodyLimit(t *testing.T) {
	s, long := door(config.Server{}), strings.Repeat("x", 11)
	for name, body := range map[string]io.Reader{"declared": strings.NewReader(long), "chunked": io.MultiReader(strings.NewReader(long))} {
		if w := send(s, "/mcp", body, anna); w.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("%s: %d", name, w.Code)
		}
	}
}

func TestCookie(t *testing.T) {
	s := door(config.Server{})
	if w := send(s, "/session", nil); w.Code != 401 {
		t.Fatalf("a login with no token: %d", w.Code)
	}
	cookie, err := http.ParseSetCookie(send(s, "/session", nil, anna).Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || strings.Contains(cookie.Value, "anna") {
		t.Fatalf("cookie %v, %v", cookie, err)
	}
	carried := "Cookie: " + cookie.Name + "=" + cookie.Value
	if w := send(s, "/api", nil, carried, "Sec-Fetch-Site: same-origin"); w.Body.String() != "anna" {
		t.Errorf("with the cookie: %d %s", w.Code, w.Body)
	}
	for name, w := range map[string]*httptest.ResponseRecorder{
		"for MCP":           send(s, "/mcp", nil, carried),
		"as a bearer token": send(s, "/api", nil, "Authorization: Bearer "+cookie.Value),
		"from another port": send(s, "/api", nil, carried, "Sec-Fetch-Site: same-site"),
	} {
		if w.Code != 401 {
			t.Errorf("the cookie %s: %d", name, w.Code)
		}
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", ":0", "[::]:0"} {
		if _, _, err := door(config.Server{Addr: addr}).Listen(t.Context()); err == nil || !strings.Contains(err.Error(), "server.tls") {
			t.Errorf("%s: %v", addr, err)
		}
	}
}

func TestTLS(t *testing.T) {
	// The test server lends its certificate, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	s := door(config.Server{Addr: "127.0.0.1:0", TLS: config.TLS{Cert: file, Key: file}})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	listener, url, err := s.Listen(ctx)
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener, io.Discard) }()

	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url+"/session", nil)
	request.Header.Set("Authorization", "Bearer anna-token")
	// The certificate's name counts as the server's own.
	request.Host = "example.com"
	response, err := lender.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	if cookies := response.Cookies(); len(cookies) != 1 || !cookies[0].Secure {
		t.Errorf("%s, cookies %v", response.Status, cookies)
	}
	if stop(); <-served != nil {
		t.Error("a stop is no error")
	}
}
