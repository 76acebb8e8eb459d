package practice

import (
	"encoding/json"
	"io"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// devkit starts a manager that serves MCP, and returns a call of its tools that gives the text or the error.
func (b *base) devkit(parameters string) func(tool string, args map[string]any) string {
	port := serve(b.T, Options{}).port
	go run(b.Context(), b.args("/TESTMANAGER", "/CrunMcp;MCPPORT="+port+parameters), io.Discard, openUnseen)
	var session *mcp.ClientSession
	call := func(tool string, args map[string]any) string {
		result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			return err.Error()
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	transport := &mcp.StreamableClientTransport{Endpoint: "http://127.0.0.1:" + port + "/mcp", DisableStandaloneSSE: true}
	for began := time.Now(); session == nil || strings.Contains(call("get_value", nil), "tool not found"); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > patience {
			b.Fatal("the devkit has not registered its tools")
		}
		if session == nil {
			session, _ = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(b.Context(), transport, nil)
		}
	}
	b.Cleanup(func() { _ = session.Close() })
	return call
}

func TestDevkitDefects(t *testing.T) {
	type args = map[string]any
	control := func(name string) string {
		return "control://" + url.PathEscape("Документ.ПоступлениеТоваровУслуг.Форма.ФормаДокументаТовары") + "/" + url.PathEscape(name)
	}
	for mode, parameters := range []string{"", ";repaired"} {
		b := started(t)
		b.pass(`{"action":"assertConnected"}`)
		call := b.devkit(parameters)
		for _, c := range []struct {
			tool string
			args args
			// want is as read, then repaired if that differs.
			want []string
		}{
			{"open_form", args{"target": "x"}, []string{`"error":"NOT_READY"`}},
			{"click", args{"uri": control("Склад")}, []string{"NOT_READY: test client not connected"}},
			{"test_client_start", args{"port": json.Number(b.port)}, []string{`"connected":true,"started":false`}},
			{"open_form", args{"target": "e1cib/data/Документ.ПоступлениеТоваровУслуг"}, []string{"form_uri"}},
			{"find", args{"title": "Скл*"}, []string{"Internal error", `"name":"Склад"`}},
			{"wait_for", args{"title": "Склад"}, []string{control("Склад")}},
			{"wait_for", args{"title": "Нет", "timeout_sec": 0}, []string{"Internal error", "NOT_FOUND"}},
			{"get_table_rows", args{"uri": control("Товары")}, []string{"ACTION_FAILED", `"data":[]`}},
			{"get_value", args{"uri": control("Склад")}, []string{`"value":"Склад"`, `"value":""`}},
			{"input", args{"uri": control("Склад"), "text": "Дальний"}, []string{`"value":"Дальний"`, `"value":""`}},
			{"get_value", args{"uri": strings.ToLower(control("Склад"))}, []string{"NOT_FOUND: control not found"}},
			{"click", args{"uri": control("ОригиналПолучен")}, []string{"ACTION_DENIED: object is not clickable"}},
			{"open_form", args{"target": "e1cib/data/Документ.ПоступлениеТоваровУслуг"}, []string{"form_uri"}},
			{"get_value", args{"uri": control("Склад")}, []string{"AMBIGUOUS_OBJECT"}},
			{"test_client_stop", args{"close": true}, []string{"Internal error", `"stopped":true`}},
		} {
			if got, want := call(c.tool, c.args), c.want[min(mode, len(c.want)-1)]; !strings.Contains(got, want) {
				t.Errorf("%s%s %v: %s, want %s", c.tool, parameters, c.args, got, want)
			}
		}
	}
}
