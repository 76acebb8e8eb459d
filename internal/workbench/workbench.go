// Package workbench is the page at the root of `oko serve`, and the routes behind it. It is a thin caller of the
// job queue, which holds each caller to its own jobs, targets and folder.
package workbench

import (
	"embed"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"path"

	"oko/internal/config"
	"oko/internal/jobs"
	"oko/internal/lang"
	"oko/internal/server"
)

//go:embed static
var static embed.FS

// pagePolicy admits only the page's own files. With no trusted type, no script can turn a text into markup.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes does not come from the system, where a program may have registered .js as plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".json": "application/json", ".svg": "image/svg+xml", ".png": "image/png",
}

type bench struct {
	queue  *jobs.Queue
	limits config.ServerLimits
}

// route answers a caller. An error that it returns has not been answered yet.
type route func(w http.ResponseWriter, r *http.Request, c *jobs.Caller) error

// Mount adds the workbench to a server. Only the static files need no token.
func Mount(door *server.Server, queue *jobs.Queue, limits config.ServerLimits) {
	b := &bench{queue: queue, limits: limits}
	door.HandlePublic("GET /{$}", http.HandlerFunc(serveStatic))
	door.HandlePublic("GET /static/{name}", http.HandlerFunc(serveStatic))
	for pattern, handle := range map[string]route{
		"GET /api/me":                               b.me,
		"GET /api/problems":                         b.problems,
		"GET /api/scenarios":                        listScenarios,
		"GET /api/jobs":                             b.list,
		"POST /api/jobs":                            b.submit,
		"GET /api/jobs/{id}":                        b.get,
		"GET /api/jobs/{id}/events":                 b.events,
		"GET /api/jobs/{id}/screen":                 b.screen,
		"GET /api/jobs/{id}/files/{case}/{name...}": b.file,
		"POST /api/jobs/{id}/stop":                  b.stop,
		"POST /api/jobs/{id}/answer":                b.answer,
		"POST /api/jobs/{id}/hold":                  b.hold,
		"POST /api/jobs/{id}/input":                 b.input,
		"POST /api/jobs/{id}/accept":                b.accept,
	} {
		door.Handle(pattern, handle)
	}
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	if name == "" {
		name = "page.html"
	}
	content, err := static.ReadFile("static/" + name)
	contentType, known := contentTypes[path.Ext(name)]
	if err != nil || !known {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", pagePolicy)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = w.Write(content) // a caller that has gone cannot be told
}

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	err := handle(w, r, server.CallerOf(r.Context()))
	if err == nil {
		return
	}
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, jobs.ErrNotFound), errors.Is(err, errNoFile):
		status = http.StatusNotFound
	case errors.Is(err, jobs.ErrForbidden):
		status = http.StatusForbidden
	case errors.Is(err, jobs.ErrBusy):
		status = http.StatusTooManyRequests
	case errors.Is(err, jobs.ErrNoDesktop):
		status = http.StatusConflict
	case errors.As(err, new(*http.MaxBytesError)):
		status = http.StatusRequestEntityTooLarge
	}
	http.Error(w, err.Error(), status)
}

// decode reads a JSON body. No form can send one, and an unknown field is refused rather than ignored.
func decode[T any](r *http.Request) (body T, err error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return body, lang.Errorf("the request's Content-Type must be application/json")
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return body, lang.Errorf("the request cannot be read: %w", err)
	}
	return body, nil
}

func reply(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", contentTypes[".json"])
	return json.NewEncoder(w).Encode(value)
}
