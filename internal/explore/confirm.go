package explore

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"oko/internal/findings"
	"oko/internal/journal"
	"oko/internal/meaning"
	"oko/internal/replay"
	"oko/internal/review"
	"oko/internal/serverrun"
	"oko/internal/verdict"
	"oko/scenarios"
)

// stepTime is about what a step of a replay takes.
const stepTime = time.Second

func (w *walker) replayTime(f *finding) time.Duration {
	took := w.startTime() + time.Duration(len(f.Ways[0])+3)*stepTime
	switch waits := w.hands.Waits(); f.Kind {
	case hung:
		return took + waits.Busy
	case deadCommand, slowForm:
		return took + waits.Reaction
	}
	return took
}

// scenarioOf puts what the application's start needs before some steps.
func (a *atlas) scenarioOf(name string, steps []scenarios.Step, oneC bool) *scenarios.Scenario {
	steps = slices.Concat(a.Prelude, steps)
	if first := &steps[0]; !oneC && (first.Button != nil || first.Element != nil || first.Field != nil || first.Text != "") {
		first.Timeout = max(first.Timeout, a.patience())
	}
	return &scenarios.Scenario{Oko: 1, Name: excerptOf(name), Steps: steps}
}

// reproduction is a way to a finding and then a check, which fails while the fault is there.
func (w *walker) reproduction(f *finding, way []scenarios.Step) *scenarios.Scenario {
	check := scenarios.Step{Action: scenarios.AssertReview, Expectation: scenarios.Expectation{Finding: string(f.Kind)}}
	switch f.Kind {
	case crashed, hung, scriptError:
		// Looking at the screen is enough to meet a crash or a hang.
		check.Finding = string(review.ErrorDialog)
	case deadCommand:
		check = scenarios.Step{Action: scenarios.AssertReaction}
	case slowForm:
		check = scenarios.Step{Action: scenarios.AssertReaction, Timing: scenarios.Timing{Timeout: w.options.Slow.Seconds()}}
	}
	return w.scenarioOf(f.Text, append(slices.Clone(way), check), w.oneC)
}

// fileOf returns a finding's scenario. One for an error that only the log shows asks the log.
func (w *walker) fileOf(f *finding, path string) *scenarios.File {
	scenario := w.reproduction(f, f.Ways[0])
	if f.Kind != scriptError {
		return &scenarios.File{Path: path, UI: scenario}
	}
	line, _, _ := strings.Cut(f.Logged, "\n")
	query, _ := json.Marshal(serverrun.Command{"command": "EventLog", "level": "error", "minutes": 1, "comment": line}) // only strings and a number
	return &scenarios.File{Path: path, Hybrid: &scenarios.Hybrid{Oko: 1, Name: scenario.Name, UI: scenario, Assert: &scenarios.ServerScenario{
		Steps: []scenarios.ServerStep{{
			ServerCommand: scenarios.ServerCommand{Request: query}, Assert: []scenarios.Assertion{{Path: "count", Expected: json.RawMessage("0")}},
		}},
	}}}
}

// confirm replays each finding on a fresh start, errors first, while there is time.
func (w *walker) confirm(ctx context.Context) error {
	w.finishing = true
	weight := func(f *finding) int {
		return slices.Index([]findings.Severity{findings.Error, findings.Warning, findings.Note}, f.severityIf(confirmed))
	}
	for _, f := range slices.SortedStableFunc(slices.Values(w.Findings), func(a, b *finding) int { return weight(a) - weight(b) }) {
		if f.Replay != notReplayed || f.Saves != nil && !w.options.AllowWrites {
			continue
		}
		for _, way := range f.Ways {
			if time.Until(w.deadline) < w.replayTime(f) {
				break
			}
			w.work.Journal.Doingf(journal.Running, "replaying %s in %d steps", f.Kind, len(way))
			again, err := w.replays(ctx, f, way)
			if err != nil {
				return err
			}
			if f.Replay = notRepeated; again {
				f.Replay, f.Ways = confirmed, [][]scenarios.Step{way}
				break
			}
		}
	}
	// Waiting in vain once proves nothing: the machine may have been busy.
	w.Findings = slices.DeleteFunc(w.Findings, func(f *finding) bool {
		return f.Replay == notRepeated && (f.Kind == deadCommand || f.Kind == slowForm)
	})
	return nil
}

// severityIf returns a finding's severity after a replay. What one sighting leaves uncertain, a second settles.
func (f *finding) severityIf(replayed outcome) findings.Severity {
	if replayed == confirmed && (f.Kind == scriptError || f.Promised) {
		return findings.Error
	}
	return f.Severity
}

// replays reports whether a finding's scenario fails, and for the finding's reason.
func (w *walker) replays(ctx context.Context, f *finding, way []scenarios.Step) (again bool, err error) {
	scenario := w.reproduction(f, way)
	err = w.withApplication(ctx, func(ctx context.Context, _ time.Time) error {
		if _, err := w.freshErrors(ctx, true); err != nil {
			return err
		}
		var object *made
		if f.Saves != nil {
			object = new(*f.Saves)
			w.Made = append(w.Made, object)
			w.allow(meaning.Writes)
		}
		err := replay.Run(ctx, scenario, replay.Options{
			Executor: w.hands, Reader: w.work.Reader, Journal: w.work.Journal, Vault: w.work.Vault, Review: w.work.Review,
		})
		w.allow(meaning.Harmless)
		failure, failed := errors.AsType[*replay.Failure](err)
		if err != nil && !failed {
			return err
		}
		ran := !failed || failure.Index == len(scenario.Steps)-1
		again = failed && ran && deathOf(err) == "" && f.Kind != crashed && f.Kind != hung
		logged, err := w.freshErrors(ctx, true)
		if f.Kind == scriptError {
			again = slices.ContainsFunc(logged, func(text string) bool { return f.is(&finding{Logged: text}) })
		}
		if w.forgetIf(!ran, object); err == nil && ran && object != nil {
			if err = w.look(ctx); err == nil {
				_, err = w.unmake(ctx, object)
			}
		}
		return err
	})
	if kind, reason := deathOf(err), verdict.Of(err); ctx.Err() == nil && (kind != "" || reason != nil && reason.Status == verdict.Failed) {
		return kind == f.Kind, nil
	}
	return again, err
}
