package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"strings"

	"oko/internal/agent"
	"oko/internal/config"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/runner"
	"oko/perception"
	"oko/scenarios"
)

// maxSteps bounds one Act, whose reply lists them all.
const maxSteps = 100

// View is a session's screen. Its texts have their secrets masked; the frame shows what the application does.
type View struct {
	Frame *image.RGBA
	// Path is the frame's file.
	Path string
	perception.Scene
}

// Look waits for the screen to settle and reads it.
func (s *Session) Look(ctx context.Context) (View, error) {
	return use(ctx, s, func(ctx context.Context, d runner.Driven) (v View, err error) {
		if v.Frame, err = d.Look(ctx); err != nil {
			return v, err
		}
		scene, err := d.Work.Reader.Scan(ctx, v.Frame)
		if err != nil {
			return v, err
		}
		mask := s.j.vault.MaskReading
		for _, e := range scene.Elements {
			e.Caption, e.Value, e.Column, e.Group, e.Dialog = mask(e.Caption), mask(e.Value), mask(e.Column), mask(e.Group), mask(e.Dialog)
			v.Elements = append(v.Elements, e)
		}
		for _, dialog := range scene.Dialogs {
			dialog.Title, dialog.Text = mask(dialog.Title), mask(dialog.Text)
			v.Dialogs = append(v.Dialogs, dialog)
		}
		name, err := d.Work.Folder.SaveFrame(v.Frame)
		v.Path = d.Work.Folder.Path(name)
		return v, err
	})
}

// Acted is what came of an Act.
type Acted struct {
	agent.Outcome
	// Steps are the records of those that were taken up.
	Steps []journal.Step
	Proof string
}

// Act performs steps, each a JSON object in the language of scenarios, up to the first that does not hold. If
// any of them is not valid, none is performed.
func (s *Session) Act(ctx context.Context, written []json.RawMessage) (Acted, error) {
	steps, err := s.parse(written)
	if err != nil {
		return Acted{}, lang.Errorf("nothing was done: %w", err)
	}
	return use(ctx, s, func(ctx context.Context, d runner.Driven) (acted Acted, err error) {
		heard := s.Heard()
		acted.Outcome, err = d.Act(ctx, steps)
		_, events, _ := s.j.since(heard)
		for _, e := range events {
			if e.Record != nil {
				acted.Steps = append(acted.Steps, *e.Record)
			}
		}
		acted.Proof = d.Proof()
		return acted, err
	})
}

// parse loads steps as a scenario with a step on each line, so that a problem's line is its step's number.
func (s *Session) parse(written []json.RawMessage) ([]scenarios.Step, error) {
	if len(written) == 0 || len(written) > maxSteps {
		return nil, lang.Errorf("give from 1 to %d steps", maxSteps)
	}
	text := bytes.NewBufferString(`{"oko":1,"steps":[`)
	for i, step := range written {
		if i > 0 {
			text.WriteString(",\n")
		}
		if err := json.Compact(text, step); err != nil {
			return nil, err
		}
	}
	file, err := s.j.inline("steps.json", text.String()+"]}")
	if problems, ok := errors.AsType[scenarios.Problems](err); ok {
		var lines []string
		for _, p := range problems {
			lines = append(lines, lang.Sprintf("step %d: %s", p.Line, p.Message))
		}
		return nil, errors.New(strings.Join(lines, "\n"))
	}
	if err != nil {
		return nil, err
	}
	if file.UI == nil {
		return nil, lang.Errorf(`each step needs an "action"`)
	}
	return file.UI.Steps, nil
}

// FormTree returns the active form's elements as TestClient lists them, in JSON.
func (s *Session) FormTree(ctx context.Context) (json.RawMessage, error) {
	const alias = "oko-tree"
	bind, list := scenarios.Step{Action: scenarios.WaitForm}, scenarios.Step{Action: scenarios.InspectUI}
	bind.SaveAs, bind.Timeout, list.Form = alias, 1, alias
	var refusal string
	tree, err := use(ctx, s, func(ctx context.Context, d runner.Driven) (json.RawMessage, error) {
		if d.Work.Session.TestClient == nil {
			refusal = lang.Text("it needs 1C's TestClient, and this target has none")
			return nil, nil
		}
		results, err := d.Work.Session.TestClient.Run(ctx, []scenarios.Step{bind, list})
		if err != nil {
			return nil, err
		}
		last := results[len(results)-1]
		refusal = last.Error
		return s.j.vault.MaskJSON(last.Actual), nil
	})
	if err == nil && refusal != "" {
		err = lang.Errorf("there is no form tree: %s", s.j.vault.Mask(refusal))
	}
	return tree, err
}

// Info describes what a session is connected to.
type Info struct {
	Target string `json:"target"`
	// OneC says that the write guard stands, at Allow.
	OneC       bool   `json:"one_c"`
	TestClient bool   `json:"test_client"`
	Allow      string `json:"allow,omitempty"`
	Screen     string `json:"screen"`
	// Infobase is the answer of the bridge's Health command, where there is a bridge.
	Infobase      json.RawMessage `json:"infobase,omitempty"`
	InfobaseError string          `json:"infobase_error,omitempty"`
}

// Info describes the session. With ask set, it also asks the infobase for its name.
func (s *Session) Info(ctx context.Context, ask bool) (Info, error) {
	return use(ctx, s, func(ctx context.Context, d runner.Driven) (Info, error) {
		session := d.Work.Session
		size := session.Desktop.Size()
		info := Info{Target: s.j.target.Name, OneC: session.OneC, TestClient: session.TestClient != nil, Screen: fmt.Sprintf("%dx%d", size.X, size.Y)}
		if info.OneC {
			info.Allow = config.Allow{Risk: s.j.allowed}.String()
		}
		if service := d.Work.Target.Bridge(); ask && service != nil {
			answer, err := service.Command(ctx, json.RawMessage(`{"command":"Health"}`))
			if info.Infobase = s.j.vault.MaskJSON(answer); err != nil {
				info.Infobase, info.InfobaseError = nil, s.j.vault.Mask(err.Error())
			}
		}
		return info, nil
	})
}
