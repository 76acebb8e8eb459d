// Package server is the door of `oko serve`: it checks the address, the origin, the size and the token of each
// request, and tells the handlers behind it who is calling.
package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"oko/internal/config"
	"oko/internal/jobs"
	"oko/internal/lang"
)

// Key is a token and the caller that holds it.
type Key struct {
	Token  string
	Caller *jobs.Caller
}

// Server is an http.Handler. Mount everything before serving.
type Server struct {
	settings config.Server
	keys     []Key
	hosts    []string
	mux      *http.ServeMux
}

// New returns a server with only /session mounted, where a browser logs in and out.
func New(settings config.Server, keys []Key) *Server {
	s := &Server{settings: settings, keys: keys, mux: http.NewServeMux()}
	for _, host := range append([]string{"localhost", settings.Addr}, settings.Hosts...) {
		if name := hostName(host); name != "" && !net.ParseIP(name).IsUnspecified() {
			s.hosts = append(s.hosts, name)
		}
	}
	s.mountLogin()
	return s
}

// Handle mounts a handler that needs a token, under a pattern of http.ServeMux. The token comes as a bearer
// token or in the cookie that POST /session sets. The handler learns its caller from CallerOf.
func (s *Server) Handle(pattern string, h http.Handler) {
	s.mux.Handle(pattern, s.authenticated(h, true))
}

// HandleBearer is Handle for programs: the cookie does not count.
func (s *Server) HandleBearer(pattern string, h http.Handler) {
	s.mux.Handle(pattern, s.authenticated(h, false))
}

// HandlePublic mounts a handler that needs no token, such as a static page. Host and Origin are still checked.
func (s *Server) HandlePublic(pattern string, h http.Handler) { s.mux.Handle(pattern, h) }

type callerKey struct{}

// CallerOf returns the caller of a request that has come through Handle or HandleBearer.
func CallerOf(ctx context.Context) *jobs.Caller {
	caller, _ := ctx.Value(callerKey{}).(*jobs.Caller)
	return caller
}

func (s *Server) authenticated(h http.Handler, byCookie bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var caller *jobs.Caller
		if token, given := bearer(r); given {
			caller = s.holder(token, func(k Key) string { return k.Token })
		} else if cookie, err := r.Cookie(cookieName(r)); err == nil && byCookie && !fromAnotherSite(r) {
			caller = s.holder(cookie.Value, pass)
		}
		if caller == nil {
			w.Header().Set("WWW-Authenticate", `Bearer realm="oko"`)
			http.Error(w, lang.Text("the token is missing or wrong: send the header Authorization: Bearer TOKEN"), http.StatusUnauthorized)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		h.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	})
}

func bearer(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// holder compares digests, so that the time taken says nothing of a token, not even its length.
func (s *Server) holder(shown string, secretOf func(Key) string) (caller *jobs.Caller) {
	digest := sha256.Sum256([]byte(shown))
	for _, key := range s.keys {
		if wanted := sha256.Sum256([]byte(secretOf(key))); subtle.ConstantTimeCompare(digest[:], wanted[:]) == 1 && key.Token != "" {
			caller = key.Caller
		}
	}
	return caller
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	switch limit := s.settings.Limits.Body; {
	case !s.isOwnHost(r.Host):
		http.Error(w, lang.Text("this Host is not one of the server's names; server.hosts in oko.yaml lists them"), http.StatusForbidden)
	case !sameOrigin(r):
		http.Error(w, lang.Text("requests from another Origin are refused"), http.StatusForbidden)
	case r.ContentLength > limit:
		http.Error(w, lang.Sprintf("the request is larger than the limit of %d bytes", limit), http.StatusRequestEntityTooLarge)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, limit)
		s.mux.ServeHTTP(w, r)
	}
}

func hostName(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}

// isOwnHost keeps out a page whose own name has been pointed at this machine.
func (s *Server) isOwnHost(host string) bool {
	name := hostName(host)
	return net.ParseIP(name).IsLoopback() || slices.Contains(s.hosts, name)
}

// sameOrigin holds the port to account too: another program's page on this machine is foreign.
func sameOrigin(r *http.Request) bool {
	return !slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool {
		return !strings.EqualFold(origin, "https://"+r.Host) && (r.TLS != nil || !strings.EqualFold(origin, "http://"+r.Host))
	})
}
