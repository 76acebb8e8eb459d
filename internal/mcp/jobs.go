package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/config"
	"oko/internal/jobs"
)

const (
	maxWaitSeconds = 600
	maxListed      = 100
	// stillQueued is how often a client that waits for a silent job is told that it is not forgotten.
	stillQueued = 10 * time.Second
)

func (s *service) addJobTools() {
	add(s, "get_agent_health", reads, nil, s.health)
	add(s, "start_job", changes, func(p map[string]*jsonschema.Schema) {
		s.offerChoices(p)
		p["kind"].Enum = oneOf(jobs.Do, jobs.Run, jobs.Plan, jobs.Explore, jobs.Review, jobs.Save)
	}, s.startJob)
	add(s, "get_job", reads, func(p map[string]*jsonschema.Schema) {
		p["wait_seconds"].Minimum, p["wait_seconds"].Maximum, p["after"].Minimum = new(0.0), new(float64(maxWaitSeconds)), new(0.0)
	}, s.getJob)
	add(s, "list_jobs", reads, func(p map[string]*jsonschema.Schema) {
		p["limit"].Minimum, p["limit"].Maximum = new(1.0), new(float64(maxListed))
	}, s.listJobs)
	add(s, "cancel_job", changes, nil, s.cancelJob)
	add(s, "accept_heal", changes, nil, s.acceptHeal)
	add(s, "get_run_report", reads, func(p map[string]*jsonschema.Schema) { p["offset"].Minimum = new(0.0) }, s.runReport)
}

type health struct {
	Status   string   `json:"status" jsonschema:"ok, busy (the queue is full) or broken (see problems)"`
	Problems []string `json:"problems,omitempty"`
	Version  string   `json:"version"`
	Model    string   `json:"model,omitempty" jsonschema:"absent if Oko has no model of its own: do, plan and heal are then refused"`
	jobs.Load

	Caller    string   `json:"caller"`
	Targets   []string `json:"targets"`
	Allow     string   `json:"allow" jsonschema:"the most that you may do to a 1C base"`
	Secrets   []string `json:"secrets,omitempty" jsonschema:"the names that you may write as ${env:NAME}"`
	Folder    string   `json:"folder"`
	Scenarios []string `json:"scenarios,omitempty" jsonschema:"the first scenario files of your folder"`
	Sessions  []string `json:"sessions,omitempty" jsonschema:"your open applications"`
}

type healthInput struct {
	Scenarios bool `json:"scenarios,omitempty" jsonschema:"true also lists the scenario files of your folder"`
}

func (s *service) health(ctx context.Context, _ *sdk.CallToolRequest, in healthInput) (*sdk.CallToolResult, health, error) {
	c := s.caller
	h := health{
		Status: "ok", Problems: s.queue.Problems(ctx), Version: version(), Load: s.queue.Load(), Caller: c.Name, Targets: c.TargetNames(),
		Allow: config.Allow{Risk: c.Allowed}.String(), Secrets: c.Secrets, Folder: c.Folder, Sessions: s.queue.Sessions(c),
	}
	var err error
	if h.Model, err = s.queue.Model(); err != nil && !errors.Is(err, config.ErrNoModel) {
		h.Problems = append(h.Problems, err.Error())
	}
	if in.Scenarios {
		h.Scenarios = c.Scenarios()
		h.Scenarios = h.Scenarios[:min(len(h.Scenarios), 2*maxListed)]
	}
	switch {
	case len(h.Problems) > 0:
		h.Status = "broken"
	case h.Waiting >= h.MaxWaiting:
		h.Status = "busy"
	}
	return nil, h, nil
}

func (s *service) startJob(_ context.Context, _ *sdk.CallToolRequest, in jobs.Request) (*sdk.CallToolResult, jobs.Job, error) {
	job, err := s.queue.Submit(s.caller, in)
	return nil, job, err
}

type ofJob struct {
	JobID string `json:"job_id"`
}

type getInput struct {
	ofJob
	WaitSeconds int  `json:"wait_seconds,omitempty" jsonschema:"wait up to this long for the job to complete; 45 suits most clients"`
	After       *int `json:"after,omitempty" jsonschema:"how many ended cases you already have: they are left out, and the wait ends with the next one"`
}

func (s *service) getJob(ctx context.Context, req *sdk.CallToolRequest, in getInput) (*sdk.CallToolResult, jobs.Job, error) {
	job, err := s.queue.Get(s.caller, in.JobID)
	awaited := func() bool { return !job.Completed && (in.After == nil || len(job.Cases) <= *in.After) }
	deadline := time.Now().Add(time.Duration(in.WaitSeconds) * time.Second)
	tell, heard := progress(ctx, req), 0
	for err == nil && awaited() && time.Now().Before(deadline) {
		waiting, cancel := context.WithTimeout(ctx, min(stillQueued, time.Until(deadline)))
		err = s.queue.Follow(waiting, s.caller, in.JobID, heard, func(now jobs.Job, events []jobs.Event) bool {
			if job, heard = now, heard+len(events); awaited() && (len(events) > 0 || job.State == jobs.Queued) {
				tell(fmt.Sprintf("%d of %d cases ended; %s", len(job.Cases), len(job.Cases)+len(job.Pending), cmp.Or(job.Doing, string(job.State))))
			}
			return awaited()
		})
		if cancel(); ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			err = nil
		}
	}
	if in.After != nil {
		job.Cases = job.Cases[min(*in.After, len(job.Cases)):]
	}
	return nil, job, err
}

type listInput struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"20 by default"`
	Before string `json:"before,omitempty" jsonschema:"a job_id: list those older than it"`
}

type listed struct {
	Jobs []brief `json:"jobs"`
}

type brief struct {
	ID        string     `json:"job_id"`
	Kind      jobs.Kind  `json:"kind"`
	Name      string     `json:"name"`
	State     jobs.State `json:"state"`
	Completed bool       `json:"completed"`
	Passed    bool       `json:"passed"`
}

func (s *service) listJobs(_ context.Context, _ *sdk.CallToolRequest, in listInput) (*sdk.CallToolResult, listed, error) {
	list := listed{Jobs: []brief{}}
	for _, j := range s.queue.List(s.caller, in.Before, cmp.Or(in.Limit, 20)) {
		list.Jobs = append(list.Jobs, brief{j.ID, j.Kind, j.Name, j.State, j.Completed, j.Passed})
	}
	return nil, list, nil
}

type acceptInput struct {
	ofJob
	CaseID string `json:"case_id,omitempty" jsonschema:"may be left out if the job has one case"`
	Path   string `json:"path" jsonschema:"the path of one of the case's heals"`
}

func (s *service) acceptHeal(_ context.Context, _ *sdk.CallToolRequest, in acceptInput) (*sdk.CallToolResult, any, error) {
	err := s.queue.AcceptHeal(s.caller, in.JobID, in.CaseID, in.Path)
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: in.Path + " has been repaired"}}}, nil, err
}

func (s *service) cancelJob(ctx context.Context, _ *sdk.CallToolRequest, in ofJob) (*sdk.CallToolResult, jobs.Job, error) {
	job, err := s.queue.Cancel(ctx, s.caller, in.JobID)
	return nil, job, err
}
