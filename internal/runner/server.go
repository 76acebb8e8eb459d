package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/serverrun"
	"oko/internal/triage"
	"oko/internal/verdict"
	"oko/scenarios"
)

func (w *Work) serverSession() *serverrun.Session {
	return w.Setup.serverSession(w.serverStep)
}

func (s Setup) serverSession(onStep func(serverrun.StepReport)) *serverrun.Session {
	return serverrun.NewSession(s.Target.Bridge(), serverrun.Options{Expand: s.Vault.Fill, OnStep: onStep})
}

func (w *Work) serverStep(step serverrun.StepReport) {
	var request struct {
		Command scenarios.Action `json:"command"`
	}
	_ = json.Unmarshal(step.Request, &request) // the step is recorded even with no name
	e := executor.Evidence{
		Step: scenarios.Step{Action: request.Command, Name: step.Name}, Route: "server",
		Actual: step.Response, Duration: time.Duration(step.DurationMs) * time.Millisecond,
	}
	if w.sending != nil && step.Index >= 1 && step.Index <= len(w.sending.Steps) {
		e.Note = expectations(w.sending.Steps[step.Index-1])
	}
	switch step.Status {
	case verdict.Passed:
	case verdict.Failed:
		e.Failure = &executor.FailedError{Reason: step.Error}
	default:
		e.Failure = errors.New(step.Error)
	}
	w.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser, Description: fmt.Sprintf("%s (%s)", step.Name, request.Command)})
}

// expectations words a server step's assertions, for reports to show beside its answer.
func expectations(step scenarios.ServerStep) string {
	var lines []string
	for _, a := range step.Assert {
		lines = append(lines, strings.TrimSpace(lang.Sprintf("expected: %s %s %s", a.Path, cmp.Or(a.Operator, "eq"), excerpt.Line(string(a.Expected), 200))))
	}
	return strings.Join(lines, "\n")
}

// send runs a server stage in one of a session's ways, keeps its report and returns its verdict.
func (w *Work) send(ctx context.Context, name string, run func(context.Context, *scenarios.ServerScenario) serverrun.Report, stage *scenarios.ServerScenario) error {
	w.sending = stage
	defer func() { w.sending = nil }()
	return w.stage(name, run(ctx, stage))
}

// stage keeps a server stage's report and returns its verdict.
func (w *Work) stage(name string, stage serverrun.Report) error {
	w.keepStage(name, stage)
	return stage.Err
}

func (w *Work) keepStage(name string, value any) {
	written, _ := json.Marshal(value) // reports are plain data
	w.result.Stages[name] = w.Vault.MaskJSON(written)
}

func (w *Work) keepScenario(name string, scenario *scenarios.Scenario) error {
	written, err := report.JSON(scenario)
	if err != nil {
		return err
	}
	return w.Folder.Write(name, w.Vault.MaskJSON(written))
}

// hybrid runs a UI scenario between its server stages. Its fixtures go whatever happens, Ctrl+C included.
func (w *Work) hybrid(ctx context.Context, server *serverrun.Session, h *scenarios.Hybrid) error {
	err := w.hybridWork(ctx, server, h)
	var problems []error
	if h.Cleanup != nil {
		w.Journal.Doingf(journal.Cleanup, "running the clean-up stage")
		problems = append(problems, w.send(ctx, "cleanup", server.RunAlways, h.Cleanup))
	}
	if h.Arrange != nil {
		w.Journal.Doingf(journal.Cleanup, "removing the fixtures")
		removals := server.Close(ctx)
		w.keepStage("fixtures", removals)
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

func (w *Work) hybridWork(ctx context.Context, server *serverrun.Session, h *scenarios.Hybrid) error {
	if h.Arrange != nil {
		w.Journal.Doingf(journal.Server, "arranging the data")
		if err := w.send(ctx, "arrange", server.Arrange, h.Arrange); err != nil {
			return &triage.FixtureError{Cause: err}
		}
	}
	ui, err := server.Substitute(h.UI)
	if err != nil {
		return verdict.Errorf(verdict.Failed, "ScenarioFailure", "%v", err)
	}
	if err := w.keepScenario("compiled.ui.json", ui); err != nil {
		return err
	}
	if err := w.ui(ctx, ui); err != nil || h.Assert == nil {
		return err
	}
	w.Journal.Doingf(journal.Server, "checking the data")
	return w.send(ctx, "assert", server.Run, h.Assert)
}
