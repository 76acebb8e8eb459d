package doctor

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/excerpt"
	"oko/internal/lang"
)

const mcpTimeout = 15 * time.Second

// MCPServer is a server to check.
type MCPServer struct {
	URL *url.URL
	// Token may be empty.
	Token string
	// Tools are those that Oko's own server has.
	Tools []string
}

// ParseMCP checks an address, without quoting one that may hold a password.
func ParseMCP(address, token string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, lang.Errorf("--mcp takes an address such as http://127.0.0.1:8765/mcp; the token comes from OKO_TOKEN")
	case token != "" && parsed.Scheme == "http" && parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback():
		return nil, lang.Errorf("OKO_TOKEN would cross the network in the clear: use https, or unset it")
	}
	return parsed, nil
}

// bearer adds a token to requests, and keeps the first refusal.
type bearer struct {
	token  string
	status chan int
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); b.token != "" {
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && response.StatusCode >= 300 && response.StatusCode != http.StatusBadRequest {
		select {
		case b.status <- response.StatusCode:
		default:
		}
	}
	return response, err
}

func (b bearer) client() *http.Client {
	// A redirect would take the token elsewhere.
	return &http.Client{Transport: b, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

var mcpFixes = map[int]lang.Message{
	http.StatusUnauthorized:     lang.Deferf("set OKO_TOKEN to the server's token"),
	http.StatusForbidden:        lang.Deferf("add this host's name to server.hosts in the server's oko.yaml"),
	http.StatusNotFound:         lang.Deferf("the address usually ends in /mcp"),
	http.StatusMethodNotAllowed: lang.Deferf("the address usually ends in /mcp; the older transport, at /sse, is not Streamable HTTP"),
}

// MCP checks a server's transport and tools. Of the tools it calls only Oko's get_agent_health.
func MCP(ctx context.Context, server MCPServer, tell func(Finding)) {
	tell = untilDone(ctx, tell)
	ctx, cancel := context.WithTimeout(ctx, mcpTimeout)
	defer cancel()
	auth := bearer{server.Token, make(chan int, 1)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "oko-doctor", Version: "1"}, nil).Connect(ctx,
		&mcp.StreamableClientTransport{Endpoint: server.URL.String(), HTTPClient: auth.client(), MaxRetries: -1, DisableStandaloneSSE: true}, nil)
	if err != nil {
		select {
		case status := <-auth.status:
			tell(Finding{Problem, "transport", lang.Sprintf("the server answered %d %s", status, http.StatusText(status)), mcpFixes[status].In(lang.Current())})
		default:
			tell(Finding{Problem, "transport", excerpt.Line(err.Error(), 400), lang.Text("check that the server runs, and speaks MCP over Streamable HTTP at that address")})
		}
		return
	}
	defer session.Close() //nolint:errcheck // the findings stand
	greeting, name := session.InitializeResult(), lang.Text("no name")
	if greeting.ServerInfo != nil {
		name = greeting.ServerInfo.Name
	}
	tell(Finding{Level: OK, Subject: "transport", Detail: lang.Sprintf("Streamable HTTP, protocol %s, server %q", greeting.ProtocolVersion, name)})

	var tools []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			tell(Finding{Level: Problem, Subject: "tools", Detail: err.Error()})
			return
		}
		tools = append(tools, tool.Name)
	}
	missing := slices.DeleteFunc(slices.Clone(server.Tools), func(name string) bool { return slices.Contains(tools, name) })
	switch {
	case len(tools) == 0:
		tell(Finding{Level: Problem, Subject: "tools", Detail: lang.Text("the server lists none")})
	case name != "oko":
		tell(Finding{Level: Note, Subject: "tools", Detail: lang.Sprintf("this is not Oko's server; it has %s", strings.Join(tools, ", "))})
	case len(missing) > 0:
		tell(Finding{Problem, "tools", lang.Sprintf("missing: %s", strings.Join(missing, ", ")), lang.Text("run the same version of Oko on both sides")})
	default:
		tell(Finding{Level: OK, Subject: "tools", Detail: strings.Join(tools, ", ")})
		tell(checkDoor(ctx, server.URL))
		tell(checkHealth(ctx, session))
	}
}

// checkDoor finds a proxy that lets everybody in.
func checkDoor(ctx context.Context, address *url.URL) Finding {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	var response *http.Response
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		response, err = bearer{}.client().Do(request)
	}
	if err != nil {
		return Finding{Level: Problem, Subject: "access", Detail: err.Error()}
	}
	_, _ = io.CopyN(io.Discard, response.Body, 1<<10) // only the status matters
	_ = response.Body.Close()
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return Finding{Problem, "access", lang.Sprintf("a request with no token got %s", response.Status), lang.Text("see whether a proxy adds a token for everybody")}
	}
	return Finding{Level: OK, Subject: "access", Detail: lang.Text("a request with no token is refused")}
}

func checkHealth(ctx context.Context, session *mcp.ClientSession) Finding {
	var health struct {
		Status, Caller, Allow, Model string
		Targets, Problems            []string
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "get_agent_health", Arguments: map[string]any{}})
	if err == nil {
		written, _ := json.Marshal(result.StructuredContent) // it came as JSON
		err = json.Unmarshal(written, &health)
	}
	switch {
	case err != nil:
		return Finding{Level: Problem, Subject: "health", Detail: err.Error()}
	case health.Status != "ok" && health.Status != "busy":
		return Finding{Problem, "health", lang.Sprintf("the server cannot work: %s", strings.Join(health.Problems, "; ")), lang.Text("run `oko doctor` on the server's machine")}
	}
	if health.Model == "" {
		health.Model = lang.Text("none")
	}
	return Finding{Level: OK, Subject: "health", Detail: lang.Sprintf("%s; token %s is allowed %s on %s; model: %s",
		health.Status, health.Caller, health.Allow, strings.Join(health.Targets, ", "), health.Model)}
}
