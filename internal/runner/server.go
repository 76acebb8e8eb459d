package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/report"
	"oko/internal/serverrun"
	"oko/internal/verdict"
	"oko/scenarios"
)

func (r *run) serverSession() *serverrun.Session {
	return r.Setup.serverSession(r.serverStep)
}

func (s Setup) serverSession(onStep func(serverrun.StepReport)) *serverrun.Session {
	return serverrun.NewSession(s.Target.Bridge(), serverrun.Options{Expand: s.Vault.Fill, OnStep: onStep})
}

func (r *run) serverStep(step serverrun.StepReport) {
	var request struct {
		Command scenarios.Action `json:"command"`
	}
	_ = json.Unmarshal(step.Request, &request) // the step is recorded even with no name
	e := executor.Evidence{
		Step: scenarios.Step{Action: request.Command, Name: step.Name}, Route: "server",
		Actual: step.Response, Duration: time.Duration(step.DurationMs) * time.Millisecond,
	}
	switch step.Status {
	case verdict.Passed:
	case verdict.Failed:
		e.Failure = &executor.FailedError{Reason: step.Error}
	default:
		e.Failure = errors.New(step.Error)
	}
	r.journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser, Description: fmt.Sprintf("%s (%s)", step.Name, request.Command)})
}

// stage keeps a server stage's report and returns its verdict.
func (r *run) stage(name string, stage serverrun.Report) error {
	r.keepStage(name, stage)
	return stage.Err
}

func (r *run) keepStage(name string, value any) {
	written, _ := json.Marshal(value) // reports are plain data
	r.result.Stages[name] = r.Vault.MaskJSON(written)
}

func (r *run) keepScenario(name string, scenario *scenarios.Scenario) error {
	written, err := report.JSON(scenario)
	if err != nil {
		return err
	}
	return r.folder.Write(name, r.Vault.MaskJSON(written))
}

// hybrid runs a UI scenario between its server stages. Its fixtures go whatever happens, Ctrl+C included.
func (r *run) hybrid(ctx context.Context, server *serverrun.Session, h *scenarios.Hybrid) error {
	err := r.hybridWork(ctx, server, h)
	var problems []error
	if h.Cleanup != nil {
		r.journal.Doingf(journal.Cleanup, "running the clean-up stage")
		problems = append(problems, r.stage("cleanup", server.RunAlways(ctx, h.Cleanup)))
	}
	if h.Arrange != nil {
		r.journal.Doingf(journal.Cleanup, "removing the fixtures")
		removals := server.Close(ctx)
		r.keepStage("fixtures", removals)
		for _, removal := range removals {
			problems = append(problems, removal.Err)
		}
	}
	cleanup := errors.Join(problems...)
	if err == nil {
		// A clean-up stage may hold checks of its own, so its verdict stands.
		return cleanup
	}
	return afterCleanup(verdict.Cause(ctx, err), cleanup)
}

func (r *run) hybridWork(ctx context.Context, server *serverrun.Session, h *scenarios.Hybrid) error {
	if h.Arrange != nil {
		r.journal.Doingf(journal.Server, "arranging the data")
		if err := r.stage("arrange", server.Arrange(ctx, h.Arrange)); err != nil {
			return err
		}
	}
	ui, err := server.Substitute(h.UI)
	if err != nil {
		return verdict.Errorf(verdict.Failed, "ScenarioFailure", "%v", err)
	}
	if err := r.keepScenario("compiled.ui.json", ui); err != nil {
		return err
	}
	if err := r.ui(ctx, ui); err != nil || h.Assert == nil {
		return err
	}
	r.journal.Doingf(journal.Server, "checking the data")
	return r.stage("assert", server.Run(ctx, h.Assert))
}
