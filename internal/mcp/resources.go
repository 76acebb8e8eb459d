package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/jobs"
)

func (s *service) addResources() {
	s.addResource("window", "active_window", "text/plain", "The dialogs and elements that the screen shows, read from its pixels",
		func(ctx context.Context, session *jobs.Session) (string, error) {
			v, err := session.Look(ctx)
			if err != nil {
				return "", err
			}
			return describe(v), nil
		})
	s.addResource("form", "form_tree", "application/json", "The active 1C form's tree of elements, with their names in the configuration, from TestClient",
		func(ctx context.Context, session *jobs.Session) (string, error) {
			tree, err := session.FormTree(ctx)
			return string(tree), err
		})
	s.addResource("infobase", "infobase_info", "application/json", "The open application: its target, whether it has TestClient, what may be written, and the infobase's name",
		func(ctx context.Context, session *jobs.Session) (string, error) {
			info, err := session.Info(ctx, true)
			return compact(info), err
		})
}

// addResource serves scheme://active for the only open application, and scheme://SESSION for any.
func (s *service) addResource(scheme, name, mimeType, description string, read func(context.Context, *jobs.Session) (string, error)) {
	handle := func(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		id := strings.TrimPrefix(req.Params.URI, scheme+"://")
		if id == "active" {
			id = ""
		}
		session, err := s.queue.Session(s.caller, id)
		if err != nil {
			return nil, advised(err)
		}
		content, err := read(ctx, session)
		if err != nil {
			return nil, advised(err)
		}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: req.Params.URI, MIMEType: mimeType, Text: content}}}, nil
	}
	s.server.AddResource(&sdk.Resource{URI: scheme + "://active", Name: name, MIMEType: mimeType, Description: description + ". Call open_app first."}, handle)
	s.server.AddResourceTemplate(&sdk.ResourceTemplate{
		URITemplate: scheme + "://{session}", Name: name + "_of_session", MIMEType: mimeType, Description: description + ", in one of several sessions.",
	}, handle)
}
