package runner

import (
	"context"
	"errors"
	"slices"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/guard"
	"oko/internal/recorder"
	"oko/internal/report"
	"oko/scenarios"
)

// Driven is a running application whose steps a caller decides.
type Driven struct {
	*agent.Guided
	Work *Work
}

// Ending says how a driven run is kept.
type Ending struct {
	// Task says what the steps achieve.
	Task string
	Save Saving
}

// CheckEnding finds what would keep an ending from being saved, while the application is still open.
func (d Driven) CheckEnding(e Ending) error {
	return errors.Join(d.Work.Vault.Admit(e.Task), d.Work.checkSaving(e.Save))
}

var inspections = []scenarios.Action{scenarios.InspectUI, scenarios.InspectTable, scenarios.InspectCommandInterface}

// Drive lends the application to drive, under the write guard of s.Restraint, for as long as it likes. Its error
// is the verdict; with none, the steps are saved as its Ending says. The errors of Drive are those of Start.
func Drive(ctx context.Context, s Setup, task string, drive func(context.Context, Driven) (Ending, error)) (report.Summary, error) {
	return s.Start(ctx, task, func(_ context.Context, w *Work) error {
		var ending Ending
		var recorded recording
		err := w.WithApplication(ctx, func(ctx context.Context) error {
			watch, tape := guard.New(w.Reader, s.Restraint.Allowed), recorder.New(w.Reader, task)
			guided, err := agent.Guide(ctx, w.guidedOptions(watch, tape))
			if err == nil {
				ending, err = drive(ctx, Driven{guided, w})
			}
			if err == nil {
				recorded, err = w.finishRecording(ctx, tape, watch)
			}
			return err
		})
		if err != nil {
			return err
		}
		return w.save(ctx, Task{Text: ending.Task, Save: &ending.Save}, recorded)
	})
}

func (w *Work) guidedOptions(watch *guard.Guard, tape *recorder.Recorder) agent.Options {
	o := agent.Options{
		Executor: w.Executor(nil), Reader: w.Reader, Journal: w.Journal, Vault: w.Vault, ClosedAt: w.Session.ClosedAt, OneC: w.Session.OneC,
		Record: func(ctx context.Context, e executor.Evidence) error {
			if slices.Contains(inspections, e.Step.Action) {
				return nil
			}
			return tape.Add(ctx, e)
		},
	}
	if w.Session.OneC {
		o.Executor = w.Executor(watch)
	}
	if w.Session.Forms != nil {
		o.Forms = w.Session.Forms
	}
	return o
}
