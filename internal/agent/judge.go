package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
)

// judge gives the verdict on a task that the model calls done.
func (a *agent) judge(ctx context.Context) error {
	if len(a.proof.unchosen) > 0 {
		return verdict.Errorf(verdict.Failed, "ReferenceNotChosen", "a reference was entered but not chosen in %s", listed(a.proof.unchosen))
	}
	if a.task.JudgedLater {
		return a.faultOnTheWay()
	}
	if len(a.task.Expect) == 0 && a.task.Check == nil {
		return cmp.Or(a.unexpectedFault(ctx), a.proof.verdict())
	}
	if a.closed && len(a.task.Expect) > 0 {
		return verdict.Errorf(verdict.Failed, "CheckFailed", "the application has closed, so no final screen shows %q", a.task.Expect[0])
	}
	// Only the user's checks can say that an error is what the task was for.
	a.proof.read = nil
	if err := a.expectAll(ctx); err != nil {
		return err
	}
	if a.task.Check != nil {
		// The check sees the last screen, but not what was closed on the way to it.
		if err := a.task.Check(ctx); err != nil || a.task.CheckSeesScreen {
			return cmp.Or(err, a.faultOnTheWay())
		}
	}
	return cmp.Or(a.unexpectedFault(ctx), a.neverSaved(ctx))
}

// expectAll requires the user's texts on one and the same screen.
func (a *agent) expectAll(ctx context.Context) error {
	evidence, failures, err := a.expectEach(ctx, 0)
	if err == nil && len(failures) == 0 && len(evidence) > 1 && !perception.Diff(evidence[0].After, a.frame).None() {
		// The screen changed while a text was awaited, and may have lost an earlier one.
		evidence, failures, err = a.expectEach(ctx, noWait)
	}
	for _, e := range evidence {
		a.Journal.Add(journal.Entry{Evidence: e, Author: journal.ByUser})
		a.proof.read, err = append(a.proof.read, e.Box), errors.Join(err, a.Record(ctx, e))
	}
	if err == nil && len(failures) > 0 {
		return verdict.Errorf(verdict.Failed, "CheckFailed", "%s", a.Vault.MaskReading(strings.Join(failures, "; ")))
	}
	return err
}

// noWait is a timeout, in seconds, that allows one look.
const noWait = 0.001

func (a *agent) expectEach(ctx context.Context, timeout float64) (evidence []executor.Evidence, failures []string, err error) {
	for i, text := range a.task.Expect {
		step := scenarios.Step{Action: scenarios.AssertText}
		step.Text, step.Timeout = text, timeout
		a.Journal.Begin(step, i)
		result, err := a.Executor.Perform(ctx, []scenarios.Step{step}, nil)
		if err != nil {
			return evidence, failures, err
		}
		evidence, a.frame = append(evidence, result[0]), result[0].After
		if result[0].Failure != nil {
			failures, timeout = append(failures, result[0].Failure.Error()), noWait
		}
	}
	return evidence, failures, nil
}
