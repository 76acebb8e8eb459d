package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
)

// findingTag marks a scenario that failed when it was recorded.
const findingTag = "finding"

// Planned is a case whose checks were settled before it was tried.
type Planned struct {
	Entry
	// Task is for the acting model, of which only Text, Providers, Allowed, Permit and Answer are read. With no
	// text, the case needs no screen.
	Task Task
	// Purpose is what the saved scenario says that it does.
	Purpose string
	// Checks are made on the last screen, and Server is sent after them.
	Checks []scenarios.Step
	Server *scenarios.ServerScenario
	// Writes says that the steps save or post, or try to, and Negative that the application must refuse them.
	Writes, Negative bool
	Prove            bool
	// Vet says why the model's steps would make the checks prove nothing.
	Vet func(steps []scenarios.Step) error
}

// Record tries a planned case as the next of the series, and saves its scenario if the checks gave a verdict,
// good or bad. Repeats says why a replay would do its work a second time, and is empty if it would not.
func (s *Series) Record(ctx context.Context, p Planned) (summary report.Summary, repeats string) {
	summary = s.next(ctx, p.Entry, func(limited context.Context, w *Work) error {
		if p.Task.Text == "" {
			return w.recordServer(limited, p)
		}
		var t caseTrial
		client := model.New(p.Task.Providers, func(message string) { w.Journal.Notef(journal.Warning, "%s", message) })
		err := w.WithApplication(limited, func(ctx context.Context) error { return w.tryCase(ctx, p, client, &t) })
		w.Spent(client.Usage())
		repeats = t.repeats
		if err != nil && (!t.found || verdict.Of(err).Status != verdict.Failed || limited.Err() != nil || w.touched()) {
			return err
		}
		file, fileErr := w.plannedScenario(p, t.steps, err != nil)
		if fileErr != nil {
			return errors.Join(err, notSaved("the recording is not a valid scenario: %v", fileErr))
		}
		// The replay has a time limit of its own.
		if err == nil {
			return w.keep(ctx, file, t.repeats, Saving{Path: p.Path, Prove: p.Prove})
		}
		return w.keepFinding(ctx, file, err, t.repeats == "" || p.Prove || len(w.Config.Reset) > 0, t.repeats != "")
	})
	return summary, repeats
}

func (w *Work) plannedScenario(p Planned, steps []scenarios.Step, finding bool) (*scenarios.File, error) {
	file, err := w.scenarioOf(Task{Text: p.Purpose, Save: &Saving{Path: p.Path}}, steps)
	if err != nil {
		return nil, err
	}
	ui := file.UI
	ui.Name, ui.Steps = p.Name, append(ui.Steps, p.Checks...)
	if p.Server == nil {
		ui.Tags = p.tags(finding)
	} else {
		file.UI, file.Hybrid = nil, &scenarios.Hybrid{Oko: 1, Name: p.Name, Tags: p.tags(finding), UI: ui, Assert: p.Server}
	}
	return file, nil
}

func (p Planned) tags(finding bool) []string {
	if finding {
		return append(slices.Clip(p.Tags), findingTag)
	}
	return p.Tags
}

// recordServer needs no second run: no model has a hand in the first.
func (w *Work) recordServer(ctx context.Context, p Planned) error {
	scenario := *p.Server
	scenario.Oko, scenario.Name = 1, p.Name
	file := &scenarios.File{Path: p.Path, Server: &scenario}
	err := w.casesOf(file)[0].body(ctx, w)
	if err != nil && (verdict.Of(err).Status != verdict.Failed || ctx.Err() != nil) {
		return err
	}
	if scenario.Tags = p.tags(err != nil); err != nil {
		return w.keepFinding(ctx, file, err, false, false)
	}
	text, _, err := w.writeDraft(file)
	if err == nil {
		err = w.storePlanned(file.Path, text, report.Saved{Proved: true})
	}
	if err != nil {
		return notSaved("%v", err)
	}
	return nil
}

// keepFinding stores the scenario of a case that has failed, and says whether a replay fails too. The failure
// stands whatever comes of that.
func (w *Work) keepFinding(ctx context.Context, file *scenarios.File, failure error, again, reset bool) error {
	saved := report.Saved{Note: lang.Text("it is a finding")}
	text, _, err := w.writeDraft(file)
	if err == nil && again {
		_ = w.prove(ctx, file.Path, text, reset) // its own summary tells a failure from the lack of a verdict
		switch replayed, _ := report.ReadSummary(w.Folder.Path("replay")); replayed.Status {
		case verdict.Failed:
			saved.Note += lang.Text(", and fails in a replay too")
		case verdict.Passed:
			saved.Note += lang.Text(", but a replay passed")
		default:
			saved.Note += lang.Text("; its replay gave no verdict")
		}
	}
	if err == nil {
		err = w.storePlanned(file.Path, text, saved)
	}
	if err != nil {
		return lang.Errorf("%w; its scenario could not be kept: %s", failure, err.Error())
	}
	return failure
}

func (w *Work) storePlanned(path string, text []byte, saved report.Saved) (err error) {
	if saved.Path, err = filepath.Abs(path); err == nil {
		err = store(saved.Path, text, false)
	}
	if err == nil {
		w.result.Saved = &saved
	}
	return err
}
