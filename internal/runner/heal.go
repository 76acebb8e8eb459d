package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"oko/executor"
	"oko/internal/heal"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/replay"
	"oko/internal/report"
	"oko/internal/triage"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// Healing is the leave to repair scenarios, for one run of any number of them. Parallel workers share it.
type Healing struct {
	Providers []model.Provider
	// Write applies a proved repair to its file. FailOnHeal makes a healed scenario count as failed.
	Write, FailOnHeal bool
	// Repeat is the user's permission to run a scenario that writes again.
	Repeat bool
	// SharedBase says that other scenarios run on the base meanwhile, so the reset command may not be used.
	SharedBase bool

	budget heal.Budget
}

// mending is what healing keeps in a Work.
type mending struct {
	// healedFailure is the error that healing has made up for.
	healedFailure error
	// trial is set in a run that healing has started.
	trial *heal.Trial
}

// healing wraps the body of a case so that its failure is healed, where Setup.Healing and triage allow. Item is
// the case's index in a suite. The wrapper runs the body again, on fresh starts, in folders inside the case's
// own. Each has a time limit of its own, so ctx is the one from outside the case's limit. The wrapper itself
// sets report.Run.Healing, writes the file and honours FailOnHeal. A suite runner needs only this call.
func (s Setup) healing(ctx context.Context, file *scenarios.File, item int, body func(context.Context, *Work) error) func(context.Context, *Work) error {
	if s.Healing == nil {
		return body
	}
	return func(limited context.Context, w *Work) error {
		err := body(limited, w)
		failure, ok := errors.AsType[*replay.Failure](err)
		if !ok || ctx.Err() != nil {
			return err
		}
		client := model.New(s.Healing.Providers, func(message string) { w.Journal.Notef(journal.Warning, "%s", message) })
		trials := 0
		result := heal.Run(ctx, heal.Options{
			File: file, Item: item, Failure: failure, OneC: w.Session.OneC,
			Model: client, MaxTokens: s.Config.Limits.Tokens, Budget: &s.Healing.budget, Vault: s.Vault, Lang: s.Config.Lang,
			MayRepeat: s.Healing.Repeat, CanReset: len(s.Config.Reset) > 0 && !s.Healing.SharedBase, Write: s.Healing.Write,
			Run: func(ctx context.Context, trial heal.Trial) (string, error) {
				trials++
				return w.try(ctx, fmt.Sprintf("heal-%02d", trials), trial, body)
			},
		})
		if w.result.Healing, w.result.Usage = &result, client.Usage(); !result.Healed {
			w.Journal.Notef(journal.Warning, "not healed: %s", result.Why)
			return err
		}
		if w.healedFailure = err; s.Healing.FailOnHeal {
			return verdict.Errorf(verdict.Failed, "Healed", "the scenario passes only after healing, and --fail-on-heal is set: %v", err)
		}
		return nil
	}
}

// try runs a body again for healing, and returns its folder and the error that ended it.
func (w *Work) try(ctx context.Context, name string, trial heal.Trial, body func(context.Context, *Work) error) (string, error) {
	if trial.Reset {
		if err := w.reset(ctx); err != nil {
			return "", lang.Errorf("the reset command failed: %w", err)
		}
	}
	w.Journal.Doingf(journal.Running, "%s: %s", name, trial.Name)
	folder, err := w.Folder.Sub(name)
	if err != nil {
		return "", err
	}
	var ended error
	run := report.Run{ID: bridge.NewJobID(), Name: trial.Name + ": " + w.result.Name, Scenario: w.result.Scenario}
	summary, err := w.execute(ctx, folder, run, func(ctx context.Context, again *Work) error {
		again.trial = &trial
		ended = body(ctx, again)
		return ended
	})
	w.result.Batches += summary.TestClientBatches
	switch {
	case summary.Error == nil:
		return name, err
	case summary.Status == verdict.Failed && errors.As(ended, new(*replay.Failure)):
		return name, ended
	}
	return name, summary.Error
}

// onTrial returns the scenario that this run is to play.
func (w *Work) onTrial(scenario *scenarios.Scenario) *scenarios.Scenario {
	if w.trial == nil {
		return scenario
	}
	candidate := *scenario
	candidate.Steps = w.trial.Steps(scenario.Steps)
	return &candidate
}

// play runs a case's scenario on the running application, or hands that over to healing.
func (w *Work) play(ctx context.Context, scenario *scenarios.Scenario) error {
	if w.trial == nil || w.trial.Play == nil {
		return w.Steps(ctx, scenario)
	}
	app := heal.Application{
		Reader: w.Reader, Journal: w.Journal, Replay: w.stepsFrom, ClosedAt: w.Session.ClosedAt,
		Executor: func(guard executor.Guard) *executor.Executor { return w.Executor(guards{guard, w.restraint()}) },
	}
	if w.Session.Forms != nil {
		app.Forms = w.Session.Forms
	}
	return w.trial.Play(ctx, app, scenario)
}

// guards admits what each of its guards does. Some may be nil.
type guards []executor.Guard

func (all guards) Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	for _, guard := range all {
		if guard == nil {
			continue
		}
		if err := guard.Admit(ctx, step, frame); err != nil {
			return err
		}
	}
	return nil
}

// diagnose says why a finished run failed, or had to be healed.
func (w *Work) diagnose(err error) {
	w.result.Triage = triage.Of(cmp.Or(w.healedFailure, err), w.result.Steps, w.Config.Lang, w.Vault)
	if healing := w.result.Healing; healing != nil {
		w.result.Triage.AfterHealing(healing.Healed, w.Config.Lang)
	}
}
