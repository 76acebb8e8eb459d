// Package mcp offers a queue's jobs and sessions as tools and resources of the Model Context Protocol.
package mcp

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/about"
	"oko/internal/jobs"
	"oko/internal/server"
)

// texts holds what a model reads: the server's instructions, and a description of each tool.
//
//go:embed texts/*.txt
var texts embed.FS

func text(name string) string {
	content, err := texts.ReadFile("texts/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(content))
}

// Tools lists the names of the tools, for a client that checks a server.
var Tools = []string{
	"open_app", "look", "act", "save_scenario", "close_app",
	"get_agent_health", "start_job", "get_job", "list_jobs", "cancel_job", "accept_heal", "get_run_report",
}

// service serves one caller.
type service struct {
	queue  *jobs.Queue
	caller *jobs.Caller
	server *sdk.Server
}

func version() string { return about.This().Version() }

func newServer(queue *jobs.Queue, caller *jobs.Caller) *sdk.Server {
	s := &service{queue, caller, sdk.NewServer(&sdk.Implementation{Name: "oko", Version: version()}, &sdk.ServerOptions{Instructions: text("server")})}
	s.addSessionTools()
	s.addJobTools()
	s.addResources()
	return s.server
}

// Handler serves Streamable HTTP behind a server.Server. It keeps no state of the protocol, so a client that
// vanishes leaves nothing behind, and one that outlives a restart need not connect again.
func Handler(queue *jobs.Queue, callers []*jobs.Caller, maxBody int64) http.Handler {
	servers := map[*jobs.Caller]*sdk.Server{}
	for _, caller := range callers {
		servers[caller] = newServer(queue, caller)
	}
	return sdk.NewStreamableHTTPHandler(func(r *http.Request) *sdk.Server { return servers[server.CallerOf(r.Context())] },
		&sdk.StreamableHTTPOptions{
			Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxBody,
			// The door has checked Host, and knows the names that a proxy on this machine may send.
			DisableLocalhostProtection: true,
		})
}

// effect is what a client is told of a tool, to decide whether to ask its user.
type effect int

const (
	reads effect = iota
	changes
)

// add registers a tool. Adjust, if not nil, says in the input's schema what its Go type cannot.
func add[In, Out any](s *service, name string, e effect, adjust func(properties map[string]*jsonschema.Schema), handle sdk.ToolHandlerFor[In, Out]) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err)
	}
	plain(schema)
	if adjust != nil {
		adjust(schema.Properties)
	}
	sdk.AddTool(s.server, &sdk.Tool{
		Name: name, Description: text(name), InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: e == reads, OpenWorldHint: new(false)},
	}, handle)
}

// plain gives each value one type. Several models' function calling refuses ["null", "array"].
func plain(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	if schema.Type == "object" && schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	if schema.Items != nil {
		plain(schema.Items)
	}
	for _, property := range schema.Properties {
		plain(property)
	}
}

func oneOf[T ~string](values ...T) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

// compact encodes a reply as short as a model can read it.
func compact(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // replies are plain data
	return strings.TrimSpace(out.String())
}

// progress returns a function that tells a client how its call is going, if it has asked to be told.
func progress(ctx context.Context, req *sdk.CallToolRequest) func(message string) {
	token, told := req.Params.GetProgressToken(), 0.0
	return func(message string) {
		if told++; token != nil {
			// A client that has gone is noticed through the context.
			_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: told, Message: message})
		}
	}
}

// progressPause holds back a notification that the reply is about to overtake.
const progressPause = 250 * time.Millisecond

// report sends a session's events as progress until stop is called. The journal's heartbeat is among them.
func (s *service) report(ctx context.Context, req *sdk.CallToolRequest, session *jobs.Session) (stop func()) {
	tell, heard, stopped := progress(ctx, req), session.Heard(), make(chan struct{})
	following, cancel := context.WithCancel(ctx)
	go func() {
		defer close(stopped)
		// The call itself reports whatever ends this.
		_ = s.queue.Follow(following, s.caller, session.ID(), heard, func(_ jobs.Job, events []jobs.Event) bool {
			select {
			case <-following.Done():
			case <-time.After(progressPause):
				if len(events) > 0 {
					tell(events[len(events)-1].Message)
				}
			}
			return true
		})
	}()
	return func() {
		cancel()
		<-stopped
	}
}
