package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"oko/internal/agent"
	"oko/internal/guard"
	"oko/internal/journal"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/recorder"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// Task is a plain-language task and the user's checks of it.
type Task struct {
	Text      string
	Providers []model.Provider
	// Expect lists texts that the final screen must show.
	Expect []string
	// Check, if not nil, is a UI or server scenario to run when the model has finished.
	Check *scenarios.File
	// Allowed is the most that the model may do to a 1C base.
	Allowed meaning.Risk
	// Save, if not nil, keeps the run as a scenario.
	Save *Saving
	// Answer, if not nil, puts the model's question to a person.
	Answer func(ctx context.Context, question string) (string, error)
}

// Do carries out a task. A UsageError means that nothing was started; any other error comes with the summary.
func Do(ctx context.Context, s Setup, task Task) (report.Summary, error) {
	if err := s.checkTask(task); err != nil {
		return report.Summary{}, UsageError{err}
	}
	runID := bridge.NewJobID()
	folder, err := s.claim(runID)
	if err != nil {
		return report.Summary{}, err
	}
	return s.execute(ctx, folder, report.Run{ID: runID, Name: task.Text}, func(limited context.Context, r *run) error {
		client := model.New(task.Providers, func(message string) { r.journal.Notef(journal.Warning, "%s", message) })
		defer func() { r.result.Usage = client.Usage() }()
		var recorded recording
		// The first frame is settled anyway, so the bridge's own pause would be wasted.
		err := r.withApplication(limited, bridge.Startup{SettleSeconds: new(0.0)}, func(ctx context.Context) (err error) {
			recorded, err = r.carryOut(ctx, task, client)
			if unavailable, ok := errors.AsType[*model.UnavailableError](err); ok {
				return verdict.Errorf(verdict.Broken, "ModelFailure", "%v", unavailable)
			}
			return err
		})
		if err != nil || task.Save == nil {
			return err
		}
		// The replay has a time limit of its own.
		return r.save(ctx, task, recorded)
	})
}

func (r *run) carryOut(ctx context.Context, task Task, client *model.Client) (recorded recording, err error) {
	options := agent.Options{
		Model: client, Executor: r.executor(true, nil), Reader: r.reader, Journal: r.journal, Vault: r.Vault,
		ClosedAt: r.session.ClosedAt, OneC: r.session.OneC,
	}
	watch := guard.New(r.reader, task.Allowed)
	if r.session.OneC {
		options.Executor, options.ReadOnly = r.executor(true, watch), task.Allowed == meaning.Harmless
	}
	tape := recorder.New(r.reader, task.Text)
	if task.Save != nil {
		options.Record = tape.Add
	}
	if r.session.Forms != nil {
		options.Forms = r.session.Forms
	}
	work := agent.Task{
		Text: task.Text, Expect: task.Expect, Answer: task.Answer,
		MaxSteps: r.Config.Limits.Steps, MaxTokens: r.Config.Limits.Tokens,
	}
	switch check := task.Check; {
	case check == nil:
	case check.UI != nil:
		work.Check = func(ctx context.Context) error { return r.steps(ctx, check.UI) }
	default:
		work.Check = func(ctx context.Context) error { return r.stage("assert", r.serverSession().Run(ctx, check.Server)) }
	}
	if err := agent.Run(ctx, work, options); err != nil || task.Save == nil {
		return recorded, err
	}

	var warnings []string
	recorded.steps, warnings, err = tape.Finish(ctx)
	for _, warning := range warnings {
		r.journal.Notef(journal.Warning, "in the recording, %s", warning)
	}
	switch {
	case !r.session.OneC:
		recorded.repeats = "Oko cannot tell what a program has written"
	case watch.Writes() > 0:
		recorded.repeats = "the run may have written to the base"
	}
	return recorded, err
}

func (s Setup) checkTask(task Task) error {
	problems := []error{s.checkTarget(), s.Vault.Admit(task.Text), s.Vault.Admit(task.Expect...)}
	if strings.TrimSpace(task.Text) == "" {
		problems = append(problems, errors.New("the task is empty"))
	}
	for _, text := range task.Expect {
		if filled, err := s.Vault.Fill(text); err == nil && strings.TrimSpace(filled) == "" {
			problems = append(problems, fmt.Errorf("--expect %q is empty, so it would check nothing", text))
		}
	}
	if task.Save != nil {
		problems = append(problems, s.checkSaving(*task.Save))
	}
	if check := task.Check; check != nil {
		switch {
		case check.UI == nil && check.Server == nil:
			problems = append(problems, fmt.Errorf("--check %s: a check is a UI or a server scenario, not a hybrid or a suite", check.Path))
		case check.UI != nil && !slices.ContainsFunc(check.UI.Steps, func(s scenarios.Step) bool { return s.Action.IsCheck() }),
			check.Server != nil && !slices.ContainsFunc(check.Server.Steps, func(s scenarios.ServerStep) bool { return len(s.Assert) > 0 }):
			problems = append(problems, fmt.Errorf("--check %s holds no check, so it would prove nothing", check.Path))
		default:
			problems = append(problems, s.checkFile(check))
		}
	}
	return errors.Join(problems...)
}
