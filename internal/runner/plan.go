package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"oko/internal/journal"
	"oko/internal/junit"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// Series is a suite whose cases are known only once it is under way. They run one after another.
type Series struct{ run *suiteRun }

// Entry names a case of a series.
type Entry struct {
	Name string
	// Path is its scenario's file, which need not exist yet.
	Path string
	Tags []string
}

// BeginSeries claims the folder of a series that will save scenarios as save says. The error is a UsageError.
func (s Setup) BeginSeries(name string, save Saving) (*Series, error) {
	if err := errors.Join(s.checkTarget(), s.checkSaving(save)); err != nil {
		return nil, UsageError{err}
	}
	result := report.Suite{ID: bridge.NewJobID(), Name: s.Vault.Mask(name), Target: s.Vault.Mask(s.Target.String()), Began: time.Now()}
	result.TargetTitle = s.targetTitle()
	folder, err := s.claim(result.ID)
	if err != nil {
		return nil, err
	}
	r := &suiteRun{Setup: s, folder: folder, result: result, workers: 1}
	if r.progress, err = folder.Begin(result.ID); err != nil {
		return nil, UsageError{err}
	}
	return &Series{r}, nil
}

// Prepare runs the work that finds the cases. It is an entry of the suite only if it does not succeed.
func (s *Series) Prepare(ctx context.Context, name string, body func(context.Context, *Work) error) bool {
	summary := s.execute(ctx, 0, Entry{Name: name}, body)
	if summary.Status == verdict.Passed {
		s.run.result.Preparation = summary
		return true
	}
	s.run.result.Scenarios = []report.Summary{summary}
	return false
}

// Expect says how many cases there are. Each of them is then given once, in order.
func (s *Series) Expect(cases int) {
	s.run.result.Scenarios = make([]report.Summary, cases)
	s.run.unstored = cmp.Or(s.run.unstored, s.run.folder.Reserve(cases))
}

// Replay runs a scenario file as the next case.
func (s *Series) Replay(ctx context.Context, e Entry, file *scenarios.File) report.Summary {
	return s.next(ctx, e, func(ctx context.Context, w *Work) error {
		if err := w.Setup.checkFile(file); err != nil {
			return err
		}
		return w.casesOf(file)[0].body(ctx, w)
	})
}

// Add enters the next case without running it. A nil reason is a pass that an earlier run has shown.
func (s *Series) Add(e Entry, reason *verdict.Error, saved *report.Saved) {
	summary := s.unrun(e, reason)
	summary.Saved = saved
	s.run.record(s.run.done, summary)
}

// Complain records what is wrong with the series and is no case's fault.
func (s *Series) Complain(problemType string, err error) {
	s.run.complain(verdict.Broken, problemType, err.Error())
}

// Finish writes the reports. An error comes with the summary, and is about storing the results.
func (s *Series) Finish(ctx context.Context) (report.Summary, error) {
	r := s.run
	r.judge(ctx)
	summary, err := r.folder.FinishSuite(r.result)
	r.progress(journal.Event{Stage: journal.Stage(summary.Status), Message: summary.Name, At: time.Now().UTC(), RunID: r.result.ID, Final: true})
	return summary, errors.Join(r.unstored, err)
}

func (s *Series) next(ctx context.Context, e Entry, body func(context.Context, *Work) error) report.Summary {
	summary := s.execute(ctx, s.run.done+1, e, body)
	s.run.record(s.run.done, summary)
	return summary
}

func (s *Series) execute(ctx context.Context, number int, e Entry, body func(context.Context, *Work) error) (summary report.Summary) {
	setup := s.run.Setup
	setup.Listener = s.run.listener(number)
	folder, err := s.run.folder.Sub(report.FolderName(number, setup.Vault.Mask(e.Name), 1))
	if err == nil {
		summary, err = setup.execute(ctx, folder, report.Run{ID: bridge.NewJobID(), Name: e.Name, Scenario: e.Path, Tags: e.Tags}, body)
	}
	if s.run.unstored = cmp.Or(s.run.unstored, err); summary.Status == "" {
		return s.unrun(e, verdict.Errorf(verdict.Broken, "ReportFailure", "the results could not be stored: %v", err))
	}
	return summary
}

func (s *Series) unrun(e Entry, reason *verdict.Error) report.Summary {
	summary := report.Summary{Name: s.run.Vault.Mask(e.Name), File: junit.Path(e.Path), Tags: e.Tags, Status: verdict.Passed, StartedAt: time.Now().UTC()}
	if reason != nil {
		summary.Status, summary.Error = reason.Status, verdict.Errorf(reason.Status, reason.Type, "%s", s.run.Vault.Mask(reason.Message))
	}
	return summary
}
