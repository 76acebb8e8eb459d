package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/jobs"
	"oko/internal/journal"
	"oko/internal/picture"
	"oko/internal/verdict"
	"oko/scenarios"
)

func (s *service) addSessionTools() {
	add(s, "open_app", changes, s.offerChoices, s.openApp)
	add(s, "look", reads, nil, s.look)
	add(s, "act", changes, func(p map[string]*jsonschema.Schema) {
		// Steps are checked as a scenario's are, with better messages than a schema gives.
		p["steps"].Items = &jsonschema.Schema{
			Type: "object", Required: []string{"action"}, AdditionalProperties: &jsonschema.Schema{},
			Properties: map[string]*jsonschema.Schema{"action": {Type: "string"}},
		}
	}, s.act)
	add(s, "save_scenario", changes, nil, s.saveScenario)
	add(s, "close_app", changes, nil, s.closeApp)
}

// offerChoices names the caller's own targets in a schema.
func (s *service) offerChoices(p map[string]*jsonschema.Schema) {
	p["target"].Description += "; one of: " + strings.Join(s.caller.TargetNames(), ", ")
	p["allow"].Enum = oneOf("reads", "writes", "deletes")
}

type inSession struct {
	Session string `json:"session,omitempty" jsonschema:"the id from open_app; may be left out while only one application is open"`
}

type openInput struct {
	Target  string `json:"target,omitempty" jsonschema:"the application to start; may be left out if there is only one"`
	Task    string `json:"task,omitempty" jsonschema:"what you mean to do, in a sentence; it names the report"`
	Allow   string `json:"allow,omitempty" jsonschema:"lowers what this session may do to a 1C base; it cannot raise it"`
	Picture *bool  `json:"picture,omitempty" jsonschema:"false leaves the screenshot out"`
}

type opened struct {
	Session string `json:"session"`
	jobs.Info
}

func (s *service) openApp(ctx context.Context, req *sdk.CallToolRequest, in openInput) (*sdk.CallToolResult, any, error) {
	session, err := s.queue.Open(s.caller, jobs.Opening{Target: in.Target, Task: in.Task, Allow: in.Allow})
	if err != nil {
		return nil, nil, err
	}
	defer s.report(ctx, req, session)()
	info, err := session.Info(ctx, false)
	var screen []sdk.Content
	if err == nil {
		screen, err = view(ctx, session, in.Picture)
	}
	if err != nil {
		// The caller has no id to close it by.
		_, _ = s.queue.Cancel(context.WithoutCancel(ctx), s.caller, session.ID())
		return nil, nil, err
	}
	return &sdk.CallToolResult{Content: append([]sdk.Content{&sdk.TextContent{Text: compact(opened{session.ID(), info})}}, screen...)}, nil, nil
}

func view(ctx context.Context, session *jobs.Session, withPicture *bool) ([]sdk.Content, error) {
	v, err := session.Look(ctx)
	if err != nil {
		return nil, advised(err)
	}
	content := []sdk.Content{&sdk.TextContent{Text: describe(v)}}
	if withPicture != nil && !*withPicture {
		return content, nil
	}
	png, err := picture.PNG(v.Frame)
	return append(content, &sdk.ImageContent{MIMEType: "image/png", Data: png}), err
}

// advised adds what to do next.
func advised(err error) error {
	switch {
	case errors.Is(err, executor.ErrClosed):
		return fmt.Errorf("%w; only save_scenario and close_app are left", err)
	case errors.Is(err, jobs.ErrNoSession), errors.As(err, new(*jobs.EndedError)):
		return fmt.Errorf("%w; open_app starts a new one", err)
	}
	return err
}

type lookInput struct {
	inSession
	Picture *bool `json:"picture,omitempty" jsonschema:"false leaves the screenshot out"`
}

func (s *service) look(ctx context.Context, req *sdk.CallToolRequest, in lookInput) (*sdk.CallToolResult, any, error) {
	session, err := s.queue.Session(s.caller, in.Session)
	if err != nil {
		return nil, nil, advised(err)
	}
	defer s.report(ctx, req, session)()
	content, err := view(ctx, session, in.Picture)
	return &sdk.CallToolResult{Content: content}, nil, err
}

type actInput struct {
	inSession
	Steps []json.RawMessage `json:"steps" jsonschema:"the steps, in order"`
	Look  bool              `json:"look,omitempty" jsonschema:"true adds what the look tool would return afterwards"`
}

type acted struct {
	OK      bool        `json:"ok"`
	Steps   []stepReply `json:"steps"`
	Changes string      `json:"changes"`
	Proof   string      `json:"proof,omitempty"`
}

type stepReply struct {
	Step   string          `json:"step"`
	Status verdict.Status  `json:"status"`
	Route  scenarios.Route `json:"route,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Read is what TestClient or the screen gave a check or an inspection.
	Read string `json:"read,omitempty"`
}

const maxReadRunes = 3000

func replyOf(step journal.Step) stepReply {
	r := stepReply{Step: step.Description, Status: step.Status, Route: step.Route, Error: excerpt.Line(step.Error, 1000)}
	if step.Check || strings.HasPrefix(string(step.Action), "inspect") {
		if r.Read = step.Seen; len(step.Actual) > 0 && json.Unmarshal(step.Actual, &r.Read) != nil {
			r.Read = compact(step.Actual)
		}
		r.Read = excerpt.Line(r.Read, maxReadRunes)
	}
	return r
}

func (s *service) act(ctx context.Context, req *sdk.CallToolRequest, in actInput) (*sdk.CallToolResult, any, error) {
	session, err := s.queue.Session(s.caller, in.Session)
	if err != nil {
		return nil, nil, advised(err)
	}
	defer s.report(ctx, req, session)()
	outcome, err := session.Act(ctx, in.Steps)
	if err != nil {
		return nil, nil, advised(err)
	}
	reply := acted{OK: outcome.Held, Changes: outcome.Observation, Proof: outcome.Proof}
	for _, step := range outcome.Steps {
		reply.Steps = append(reply.Steps, replyOf(step))
	}
	result := &sdk.CallToolResult{IsError: !reply.OK, Content: []sdk.Content{&sdk.TextContent{Text: compact(reply)}}}
	if in.Look {
		// The steps have run, and the caller must learn that whatever becomes of the look.
		screen, err := view(ctx, session, nil)
		if err != nil {
			screen = []sdk.Content{&sdk.TextContent{Text: err.Error()}}
		}
		result.Content = append(result.Content, screen...)
	}
	return result, nil, nil
}

type saveInput struct {
	inSession
	Path      string `json:"path" jsonschema:"the file to write, such as receipt.yaml, relative to your folder"`
	Task      string `json:"task,omitempty" jsonschema:"what the steps achieve, in plain language; by default the task of open_app"`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"replace a scenario of that name"`
	Prove     bool   `json:"prove,omitempty" jsonschema:"replay even if the steps wrote to the base, and so write a second time"`
}

// ended is the verdict of a session.
type ended struct {
	// JobID is for get_run_report.
	JobID string `json:"job_id"`
	jobs.Result
}

func (s *service) saveScenario(ctx context.Context, req *sdk.CallToolRequest, in saveInput) (*sdk.CallToolResult, ended, error) {
	session, err := s.queue.Session(s.caller, in.Session)
	if err != nil {
		return nil, ended{}, advised(err)
	}
	defer s.report(ctx, req, session)()
	job, err := session.Save(ctx, jobs.Keeping{Path: in.Path, Task: in.Task, Overwrite: in.Overwrite, Prove: in.Prove})
	if err == nil && job.Cases[0].Saved == nil {
		err = &jobs.EndedError{Job: job}
	}
	if err != nil {
		return nil, ended{}, advised(err)
	}
	return nil, ended{job.ID, job.Cases[0]}, nil
}

type closed struct {
	Closed bool `json:"closed" jsonschema:"false if nothing was open"`
	// JobID and Result are absent if no session is known.
	JobID  string       `json:"job_id,omitempty"`
	Result *jobs.Result `json:"result,omitempty"`
}

func (s *service) closeApp(ctx context.Context, req *sdk.CallToolRequest, in inSession) (*sdk.CallToolResult, closed, error) {
	session, err := s.queue.Session(s.caller, in.Session)
	if over, ok := errors.AsType[*jobs.EndedError](err); ok {
		return nil, closed{JobID: over.Job.ID, Result: &over.Job.Cases[0]}, nil
	}
	if errors.Is(err, jobs.ErrNoSession) && in.Session == "" {
		return nil, closed{}, nil
	}
	if err != nil {
		return nil, closed{}, err
	}
	defer s.report(ctx, req, session)()
	job, err := session.Close(ctx)
	if err != nil {
		return nil, closed{}, err
	}
	return nil, closed{true, job.ID, &job.Cases[0]}, nil
}
