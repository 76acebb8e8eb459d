// Package devkit is the practice base's test manager with onec-client-mcp-devkit in it: the devkit's tools and
// resources over MCP, with the defects of its version 0.6.4.
//
// The transport is written out, since the MCP SDK replaces the message of the code that the devkit uses for a
// missing control.
package devkit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"oko/internal/practice/testport"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// The port opens first, and then a tool is registered in each such interval.
	registration = 40 * time.Millisecond
)

var versions = []string{"2025-06-18", "2025-03-26", "2024-11-05"}

// Options are the manager's part of the command line.
type Options struct {
	Port string
	// Repaired leaves the defects out.
	Repaired bool
}

type server struct {
	Options
	began    time.Time
	sessions sync.Map
	// life ends with the manager. A call that its caller gave up goes on.
	life context.Context

	// ui is the manager's one thread, and guards the rest.
	ui   sync.Mutex
	conn *testport.Conn
	view *testport.View
}

// Run serves until ctx ends. With a busy port it stays up and serves nothing, as the devkit does.
func Run(ctx context.Context, o Options) {
	s := &server{Options: o, began: time.Now(), life: ctx}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "MCP server") })
	mux.HandleFunc("POST /mcp", s.post)
	mux.HandleFunc("DELETE /mcp", func(_ http.ResponseWriter, r *http.Request) { s.sessions.Delete(r.Header.Get(sessionHeader)) })
	web := &http.Server{Addr: net.JoinHostPort("127.0.0.1", o.Port), Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = web.ListenAndServe() }()
	<-ctx.Done()
	_ = web.Close()
}

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		ProtocolVersion, Name, URI string
		Arguments                  arguments
	}
}

// fault is a JSON-RPC error.
type fault struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func invalid(text string) *fault  { return &fault{-32602, "INVALID_PARAMS: " + text} }
func notFound(what string) *fault { return &fault{-32601, "NOT_FOUND: " + what} }
func denied(text string) *fault   { return &fault{-32001, "ACTION_DENIED: " + text} }
func notReady(text string) *fault { return &fault{-32000, "NOT_READY: " + text} }
func failed(text string) *fault {
	return &fault{-32603, "ACTION_FAILED: Не удалось выполнить действие. " + text}
}

var uncoded = &fault{-32603, "Internal error"}

func (s *server) post(w http.ResponseWriter, r *http.Request) {
	var call request
	_, known := s.sessions.Load(r.Header.Get(sessionHeader))
	switch {
	case !slices.Contains([]string{"", "http://localhost", "http://127.0.0.1"}, r.Header.Get("Origin")):
		w.WriteHeader(http.StatusForbidden)
	case json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&call) != nil:
		w.WriteHeader(http.StatusBadRequest)
	case call.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	case call.Method == "initialize":
		session := rand.Text()
		s.sessions.Store(session, true)
		w.Header().Set(sessionHeader, session)
		reply(w, call, object{
			"protocolVersion": versions[max(0, slices.Index(versions, call.Params.ProtocolVersion))],
			"capabilities":    object{"tools": object{"listChanged": true}, "resources": object{"listChanged": true}},
			"serverInfo":      object{"name": "", "version": ""},
		}, nil)
	case !known:
		w.WriteHeader(http.StatusNotFound)
	default:
		result, problem := s.answer(r.Context(), call)
		reply(w, call, result, problem)
	}
}

func reply(w http.ResponseWriter, call request, result any, problem *fault) {
	message := object{"jsonrpc": "2.0", "id": call.ID, "result": result}
	if problem != nil {
		message = object{"jsonrpc": "2.0", "id": call.ID, "error": problem}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: \n\ndata: %s\n\n", text(message))
}

func text(value any) string {
	data, _ := json.Marshal(value) // maps of plain values
	return string(data)
}

func (s *server) registered() []tool {
	return tools[:min(len(tools), 1+int(time.Since(s.began)/registration))]
}

func (s *server) answer(ctx context.Context, call request) (any, *fault) {
	switch call.Method {
	case "ping":
		return object{}, nil
	case "tools/list":
		var list []object
		for _, t := range s.registered() {
			list = append(list, object{"name": t.name, "inputSchema": object{"type": "object"}})
		}
		return object{"tools": list}, nil
	case "tools/call":
		result, problem := s.callTool(ctx, call.Params.Name, call.Params.Arguments)
		return object{"content": []object{{"type": "text", "text": text(result)}}}, problem
	case "resources/list":
		return object{"resources": []object{{"name": "window", "uri": activeWindow}, {"name": "snapshot", "uri": "snapshot://active"}}}, nil
	case "resources/read":
		snapshot, problem := s.read(call.Params.URI)
		return object{"contents": []object{{"uri": call.Params.URI, "mimeType": "application/json", "text": text(snapshot)}}}, problem
	}
	return nil, &fault{-32601, call.Method}
}
