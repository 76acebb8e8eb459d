package clientmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/testclient"
)

// protocol is the newest version that the devkit's transport knows.
const protocol = "2025-06-18"

// The codes that start the devkit's messages. Its numeric codes each stand for several of these.
const (
	notFound     = "NOT_FOUND"
	ambiguous    = "AMBIGUOUS_OBJECT"
	actionDenied = "ACTION_DENIED"
	actionFailed = "ACTION_FAILED"
	notReady     = "NOT_READY"
)

type arguments map[string]any

// send makes one request. It is repeated only when the server has forgotten the session, and so has not served it.
func (c *Client) send(ctx context.Context, what string, request func(context.Context, *mcp.ClientSession) error) error {
	limited, cancel := context.WithTimeout(ctx, c.o.CallTimeout)
	defer cancel()
	err := c.inSession(limited, request)
	if errors.Is(err, mcp.ErrSessionMissing) {
		err = c.inSession(limited, request)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return lang.Errorf("%w: no answer to %s in %s", ErrStalled, what, c.o.CallTimeout)
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		if code, text, _ := strings.Cut(refusal.Message, ": "); coded(code, text) != nil {
			return coded(code, text)
		}
	}
	return lang.Errorf("%w: %s: %s", ErrUnavailable, what, excerpt.Line(err.Error(), 400))
}

func (c *Client) inSession(ctx context.Context, request func(context.Context, *mcp.ClientSession) error) error {
	if c.session == nil {
		// The server is on this machine, so no proxy; and a request on a kept connection could be sent twice.
		web := &http.Client{
			Transport:     &http.Transport{DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
		transport := &mcp.StreamableClientTransport{Endpoint: c.o.URL, HTTPClient: web, MaxRetries: -1, DisableStandaloneSSE: true}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "oko", Version: "1"}, nil).
			Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
		if err != nil {
			return err
		}
		c.session = session
	}
	err := request(ctx, c.session)
	if errors.Is(err, mcp.ErrSessionMissing) || errors.Is(err, mcp.ErrConnectionClosed) {
		c.hangUp()
	}
	return err
}

func (c *Client) hangUp() {
	if c.session != nil {
		_ = c.session.Close() // the server keeps sessions only in memory
		c.session = nil
	}
}

// coded returns the error for one of the devkit's codes, or nil for any other word.
func coded(code, text string) error {
	text = excerpt.Line(text, 600)
	switch code {
	case notReady:
		return lang.Errorf("%w: %s", ErrClientLost, text)
	case actionDenied, actionFailed:
		return &failure{message: lang.Deferf("%s", text), code: code}
	case notFound, ambiguous:
		f := &failure{message: lang.Deferf("%s", text), code: code, lacks: testclient.LacksForm}
		if strings.HasPrefix(text, "control") {
			f.lacks = testclient.LacksElement
		}
		if code == ambiguous {
			f.message = lang.Deferf("%s: the devkit cannot tell two open copies of a form apart; close one, or %s", text, lang.Deferf(useBridge))
		}
		return f
	}
	return nil
}

// call runs a tool and decodes its data, unless data is nil.
func (c *Client) call(ctx context.Context, tool string, args arguments, data any) error {
	var result *mcp.CallToolResult
	if err := c.send(ctx, tool, func(ctx context.Context, s *mcp.ClientSession) (err error) {
		result, err = s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
		return err
	}); err != nil {
		return err
	}
	var text string
	if len(result.Content) == 1 {
		if content, ok := result.Content[0].(*mcp.TextContent); ok {
			text = content.Text
		}
	}
	answer := struct {
		OK    *bool
		Data  any
		Error string
	}{Data: data}
	switch err := json.Unmarshal([]byte(text), &answer); {
	case err != nil, answer.OK == nil, result.IsError:
		return malformed(tool, text)
	case *answer.OK:
		return nil
	case answer.Error == notReady, tool == startTool:
		return lang.Errorf("%w: %s", ErrClientLost, excerpt.Line(text, 400))
	}
	return malformed(tool, text)
}

func (c *Client) read(ctx context.Context, uri string, snapshot any) error {
	var result *mcp.ReadResourceResult
	if err := c.send(ctx, lang.Text("a snapshot"), func(ctx context.Context, s *mcp.ClientSession) (err error) {
		result, err = s.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
		return err
	}); err != nil {
		return err
	}
	var text string
	if len(result.Contents) == 1 && result.Contents[0] != nil {
		text = result.Contents[0].Text
	}
	var kind struct{ Type string }
	if json.Unmarshal([]byte(text), &kind) != nil || !strings.HasPrefix(uri, kind.Type+"://") || json.Unmarshal([]byte(text), snapshot) != nil {
		return malformed(lang.Text("a snapshot"), text)
	}
	return nil
}

func malformed(what, text string) error {
	return lang.Errorf("%w: %s: the answer is not the devkit's: %q", ErrUnavailable, what, excerpt.Line(text, 200))
}

func formURI(name string) string { return "form://" + encode(name) }

// encode spells a name as the devkit does, which compares addresses as strings. No escape of net/url fits.
func encode(name string) string {
	const kept = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	var uri []byte
	for _, b := range []byte(name) {
		if strings.IndexByte(kept, b) >= 0 {
			uri = append(uri, b)
		} else {
			uri = fmt.Appendf(uri, "%%%02X", b)
		}
	}
	return string(uri)
}
