// Package triage says why a run did not pass and who should act, from typed evidence alone. It asks no model.
package triage

import (
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

// Class is the cause of a failure.
type Class string

// The classes.
const (
	ApplicationBug Class = "applicationBug"
	TargetChanged  Class = "targetChanged"
	Timing         Class = "timing"
	TestData       Class = "testData"
	Environment    Class = "environment"
	// Undecided is for a model's work, where the evidence does not tell its mistake from the application's.
	Undecided Class = "undecided"
)

// Owner is what should happen next.
type Owner string

// The owners: heal the step, plan again from that step, or stop and report.
const (
	Heal   Owner = "heal"
	Replan Owner = "replan"
	Report Owner = "report"
)

// Diagnosis is a failure as a tester should read it. Its texts are masked, and in the run's language.
type Diagnosis struct {
	Class Class `json:"class"`
	Owner Owner `json:"owner"`
	// Title is the class in words.
	Title string `json:"title"`
	// Step is the number of the failed step in the run's timeline, or zero.
	Step     int    `json:"step,omitempty"`
	Expected string `json:"expected"`
	Seen     string `json:"seen"`
	// Picture is a frame in the run's folder, such as frames/0007.png. It is empty if there was no screen.
	Picture string `json:"picture,omitempty"`
	Advice  string `json:"advice"`
}

// Lines returns the diagnosis as plain text.
func (d *Diagnosis) Lines(l lang.Language) []string {
	return []string{
		d.Title,
		l.Sprintf("Expected: %s", d.Expected),
		l.Sprintf("Seen: %s", d.Seen),
		l.Sprintf("What to do: %s", d.Advice),
	}
}

// AfterHealing replaces the advice to try healing, once that has been done.
func (d *Diagnosis) AfterHealing(healed bool, l lang.Language) {
	switch {
	case d == nil || d.Owner != Heal:
	case healed:
		d.Advice = l.Sprintf("Read the diff, and keep it if the application was meant to change so.")
	default:
		d.Advice = l.Sprintf("Read why it was not healed. If the element should still be there, report it; otherwise edit the step.")
	}
}

// Of diagnoses the error that ended a run with these steps. It is nil for a pass and for an interrupted run.
func Of(err error, steps []journal.Step, l lang.Language, vault *secret.Vault) *Diagnosis {
	reason := verdict.Of(err)
	if reason == nil || reason.Status == verdict.Interrupted {
		return nil
	}
	w := words{l}
	found, expected, seen := ofReason(reason), w.goal(reason), reason.In(l)
	d := &Diagnosis{}
	for _, step := range steps {
		if step.After != "" {
			d.Picture = step.After
		}
		// A task goes on after a failed step, and a clean-up stage after a failed scenario.
		if step.Status == verdict.Failed && (d.Step == 0 || step.Route != "server") {
			d.Step = step.Index
		} else if step.Route != "server" && step.Status == verdict.Passed && !step.Check {
			d.Step = 0
		}
	}
	if failure, ok := errors.AsType[*replay.Failure](err); ok {
		found, expected, seen = ofFailure(failure), w.expected(failure.Evidence.Step), w.seen(failure)
	} else if errors.As(err, new(*FixtureError)) && reason.Status == verdict.Failed {
		found = noFixtures
	}
	if slices.ContainsFunc(steps, func(step journal.Step) bool { return step.Author == journal.ByModel }) {
		found = afterModel(found)
	}
	d.Class, d.Owner, d.Title, d.Advice = found.class, found.owner, w.title(found.class), found.advice.In(l)
	d.Expected, d.Seen = excerpt.Line(vault.Mask(expected), 600), excerpt.Line(vault.MaskReading(seen), 1000)
	return d
}

// FixtureError marks a failure in preparing a scenario's data.
type FixtureError struct{ Cause error }

func (e *FixtureError) Error() string { return e.Cause.Error() }

func (e *FixtureError) Unwrap() error { return e.Cause }

// Healable reports whether a failed step belongs to healing.
func Healable(f *replay.Failure) bool { return ofFailure(f).owner == Heal }

func ofReason(reason *verdict.Error) finding {
	if found, known := byType[reason.Type]; known {
		return found
	}
	if reason.Status == verdict.Broken {
		return brokenMachine
	}
	return wrongResult
}

// afterModel weakens what follows only from steps that are known to be right. A check that fails after a model's
// work may show no more than that the model went wrong, and a task's check is never healed.
func afterModel(found finding) finding {
	if found == wrongResult || found.owner == Heal {
		return notAchieved
	}
	return found
}

// ofFailure puts every sign of a bug before the signs of a change: a missing target is how most bugs show.
func ofFailure(f *replay.Failure) finding {
	failed, ok := errors.AsType[*executor.FailedError](f.Evidence.Failure)
	step := f.Evidence.Step
	surprise := f.Dialog != nil && !f.Expected
	switch {
	case !ok:
		return cannotRun
	case surprise && f.Dialog.Objects():
		return errorShown
	case f.Late:
		return late
	case f.Ignored != nil:
		return deadCommand
	case failed.Covered:
		return newDialog
	case step.Action == scenarios.HandleDialog && (failed.Lacks == testclient.LacksForm || step.Text != "" && !f.Expected):
		// A warning that no longer comes is a loss, not a rename.
		return wrongResult
	case step.Action.IsCheck():
		if failed.Lacks == testclient.LacksElement && step.Field != nil {
			return checkLost
		}
		return wrongResult
	case failed.Lacks == testclient.LacksData, failed.Lacks == testclient.LacksElement && aimsAtData(f.Evidence):
		return noData
	case failed.Lacks == testclient.LacksForm:
		return noForm
	case failed.Lacks != testclient.LacksElement:
		return stepRefused
	case surprise && step.Field != nil:
		return newDialog
	}
	return targetLost
}

// aimsAtData reports whether a step's target is a row, which the screen tells by its data.
func aimsAtData(e executor.Evidence) bool {
	target := e.Step.Element
	return e.Route == scenarios.ViaScreen && len(e.Step.Row) > 0 || target != nil && (target.Role == "cell" || target.Column != "" || target.Row != "")
}
