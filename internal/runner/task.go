package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"oko/internal/agent"
	"oko/internal/guard"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/recorder"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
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
	// Permit, if not nil, asks a person about a step that would be refused.
	Permit func(ctx context.Context, question string) (bool, error)
	// Save, if not nil, keeps the run as a scenario.
	Save *Saving
	// Answer, if not nil, puts the model's question to a person.
	Answer func(ctx context.Context, question string) (string, error)
}

// Do carries out a task. A UsageError means that nothing was started; any other error comes with the summary.
func Do(ctx context.Context, s Setup, task Task) (report.Summary, error) {
	if err := s.checkTask(task); err != nil {
		return report.Summary{}, UsageError{errors.Join(s.checkTarget(), err)}
	}
	return s.Start(ctx, task.Text, func(limited context.Context, w *Work) error {
		client := model.New(task.Providers, func(message string) { w.Journal.Notef(journal.Warning, "%s", message) })
		defer func() { w.result.Usage = client.Usage() }()
		var recorded recording
		err := w.WithApplication(limited, func(ctx context.Context) (err error) {
			recorded, err = w.carryOut(ctx, task, client)
			if unavailable, ok := errors.AsType[*model.UnavailableError](err); ok {
				return verdict.Errorf(verdict.Broken, "ModelFailure", "%v", unavailable)
			}
			return err
		})
		if err != nil || task.Save == nil {
			return err
		}
		// The replay has a time limit of its own.
		return w.save(ctx, task, recorded)
	})
}

func (w *Work) carryOut(ctx context.Context, task Task, client *model.Client) (recorded recording, err error) {
	options := agent.Options{
		Model: client, Executor: w.Executor(nil), Reader: w.Reader, Journal: w.Journal, Vault: w.Vault,
		ClosedAt: w.Session.ClosedAt, Touched: w.Touched, Windows: w.Session.Desktop.Windows, OneC: w.Session.OneC,
	}
	watch := guard.New(w.Reader, task.Allowed)
	if watch.Permit = task.Permit; w.Session.OneC {
		options.Executor, options.ReadOnly = w.Executor(watch), task.Allowed == meaning.Harmless && task.Permit == nil
	}
	tape := recorder.New(w.Reader, task.Text)
	if task.Save != nil {
		options.Record = tape.Add
	}
	if w.Session.Forms != nil {
		options.Forms = w.Session.Forms
	}
	work := agent.Task{
		Text: task.Text, Expect: task.Expect, Answer: task.Answer,
		MaxSteps: w.Config.Limits.Steps, MaxTokens: w.Config.Limits.Tokens,
	}
	switch check := task.Check; {
	case check == nil:
	case check.UI != nil:
		w.checkFile = check.Path
		work.Check = func(ctx context.Context) error { return w.Steps(ctx, check.UI) }
		work.CheckSeesScreen = check.UI.Oko > 0
	default:
		work.Check = func(ctx context.Context) error { return w.stage("assert", w.serverSession().Run(ctx, check.Server)) }
	}
	if err := agent.Run(ctx, work, options); err != nil || task.Save == nil {
		return recorded, err
	}
	return w.finishRecording(ctx, tape, watch)
}

func (s Setup) checkTask(task Task) error {
	problems := []error{s.Vault.Admit(task.Text), s.Vault.Admit(task.Expect...)}
	if strings.TrimSpace(task.Text) == "" {
		problems = append(problems, lang.Errorf("the task is empty"))
	}
	for _, text := range task.Expect {
		if filled, err := s.Vault.Fill(text); err == nil && strings.TrimSpace(filled) == "" {
			problems = append(problems, lang.Errorf("--expect %q is empty, so it would check nothing", text))
		}
	}
	if task.Save != nil {
		problems = append(problems, s.checkSaving(*task.Save))
	}
	if check := task.Check; check != nil {
		switch {
		case check.UI == nil && check.Server == nil:
			problems = append(problems, lang.Errorf("--check %s: a check is a UI or a server scenario, not a hybrid or a suite", check.Path))
		case check.UI != nil && !slices.ContainsFunc(check.UI.Steps, func(s scenarios.Step) bool { return s.Action.IsCheck() }),
			check.Server != nil && !slices.ContainsFunc(check.Server.Steps, func(s scenarios.ServerStep) bool { return len(s.Assert) > 0 }):
			problems = append(problems, lang.Errorf("--check %s holds no check, so it would prove nothing", check.Path))
		case check.UI != nil && len(check.UI.UIABeforeSteps)+len(check.UI.UIASteps) > 0:
			problems = append(problems, lang.Errorf("--check %s: a check cannot have UI Automation steps", check.Path))
		default:
			problems = append(problems, s.checkFile(check))
		}
	}
	return errors.Join(problems...)
}
