package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/excerpt"
	"oko/internal/jobs"
	"oko/internal/report"
	"oko/internal/verdict"
)

const (
	// pageBytes is how much of a text one reply holds.
	pageBytes      = 40_000
	maxBinaryBytes = 8 << 20
	maxReportSteps = 60
)

type reportInput struct {
	ofJob
	CaseID string `json:"case_id,omitempty" jsonschema:"may be left out if the job has one case"`
	File   string `json:"file,omitempty" jsonschema:"a name from files, or a frame: returns that file in place of the report"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on in a long text file"`
}

type runReport struct {
	JobID string `json:"job_id"`
	jobs.Result
	// Log holds the last steps, and Earlier counts those left out.
	Log      []loggedStep    `json:"log,omitempty"`
	Earlier  int             `json:"earlier_steps,omitempty"`
	Triage   json.RawMessage `json:"triage,omitempty"`
	Files    []string        `json:"files"`
	LeftOver int             `json:"more_files,omitempty"`
}

type loggedStep struct {
	stepReply
	Check bool   `json:"check,omitempty"`
	Frame string `json:"frame,omitempty"`
}

func (s *service) runReport(_ context.Context, _ *sdk.CallToolRequest, in reportInput) (*sdk.CallToolResult, any, error) {
	job, err := s.queue.Get(s.caller, in.JobID)
	if err != nil {
		return nil, nil, err
	}
	result, over := job.Case(in.CaseID)
	reply := runReport{JobID: job.ID, Result: result, Files: []string{}}
	if over && result.Folder == "" && in.File == "" {
		// It was never started, and its result says why.
		return nil, reply, nil
	}
	root, err := s.queue.Files(s.caller, in.JobID, in.CaseID)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close() //nolint:errcheck // a folder handle has nothing to flush
	switch {
	case in.File != "":
		content, err := fileContent(root.FS(), in.File, in.Offset)
		return &sdk.CallToolResult{Content: content}, nil, err
	case !over:
		return nil, nil, errors.New("that case has not ended; get_job with wait_seconds waits for it")
	}
	reply.read(root.FS())
	return nil, reply, nil
}

// read adds what the folder holds. A suite has no steps of its own, and a run that was cut off has few files.
func (r *runReport) read(folder fs.FS) {
	var summary struct {
		Triage json.RawMessage `json:"triage"`
	}
	if text, err := fs.ReadFile(folder, report.SummaryFile); err == nil {
		_ = json.Unmarshal(text, &summary) // the result stands without it
	}
	steps := report.ReadSteps(folder)
	r.Triage, r.Earlier = summary.Triage, max(0, len(steps)-maxReportSteps)
	for _, step := range steps[r.Earlier:] {
		logged := loggedStep{stepReply: replyOf(step), Check: step.Check}
		if logged.Read = excerpt.Line(logged.Read, 200); step.Check || step.Status != verdict.Passed {
			logged.Frame = step.After
		}
		r.Log = append(r.Log, logged)
	}
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "frames" || entry.Name() == "allure-results"):
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case len(r.Files) < maxListed:
			r.Files = append(r.Files, name)
		default:
			r.LeftOver++
		}
		return nil
	})
}

func fileContent(folder fs.FS, name string, offset int) ([]sdk.Content, error) {
	data, err := fs.ReadFile(folder, name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the case's folder has no file %.200q", name)
	case utf8.Valid(data):
		return page(data, offset), nil
	case len(data) > maxBinaryBytes:
		return nil, fmt.Errorf("%s is larger than %d bytes", name, maxBinaryBytes)
	case path.Ext(name) == ".png":
		return []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: data}}, nil
	}
	return []sdk.Content{&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "oko-file:" + path.Base(name), MIMEType: "application/octet-stream", Blob: data}}}, nil
}

func page(text []byte, offset int) []sdk.Content {
	start := func(at int) int {
		for at = min(at, len(text)); at < len(text) && !utf8.RuneStart(text[at]); {
			at--
		}
		return at
	}
	from := start(offset)
	to := start(from + pageBytes)
	content := []sdk.Content{&sdk.TextContent{Text: string(text[from:to])}}
	if to < len(text) {
		content = append(content, &sdk.TextContent{Text: compact(map[string]int{"next_offset": to, "size": len(text)})})
	}
	return content
}
