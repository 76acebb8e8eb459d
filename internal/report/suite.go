package report

import (
	"fmt"
	"path/filepath"

	"oko/internal/verdict"
)

// severity orders statuses, so that a suite reports its worst. A failure outranks a lack of verdict: it
// is a finding whatever else went wrong.
var severity = map[verdict.Status]int{verdict.Unverified: 1, verdict.Broken: 2, verdict.Failed: 3, verdict.Interrupted: 4}

type suitePage struct {
	Summary
	Rows   []suiteRow
	Counts map[verdict.Status]int
	NotRun int
}

type suiteRow struct {
	Summary
	// Folder is empty for a scenario that left no files.
	Folder string
}

// FinishSuite writes the totals of several scenarios, each of which has its own folder inside this one.
// Planned is how many there were to run.
func (f *Folder) FinishSuite(runID, name string, planned int, scenarios []Summary) (Summary, error) {
	total := Summary{
		RunID: runID, Name: name, Status: verdict.Passed, Scenarios: scenarios,
		Artifacts: Artifacts{Summary: f.Path(SummaryFile), Report: f.Path(PageFile)},
	}
	page := suitePage{Counts: map[verdict.Status]int{}, NotRun: planned - len(scenarios)}
	for _, s := range scenarios {
		total.add(s)
		page.Counts[s.Status]++
		row := suiteRow{Summary: s}
		if s.Artifacts.Report != "" {
			row.Folder = filepath.Base(filepath.Dir(s.Artifacts.Report))
		}
		page.Rows = append(page.Rows, row)
	}
	passed := page.Counts[verdict.Passed]
	if total.Error == nil && (passed < planned || passed == 0) {
		total.Status, total.Error = verdict.Interrupted, verdict.Errorf(verdict.Interrupted, "Interrupted", "the rest were not run")
	}
	if total.Error != nil {
		total.Error.Message = fmt.Sprintf("%d of %d scenarios passed; %s", passed, planned, total.Error.Message)
	}
	page.Summary = total
	return f.conclude(total, f.render("suite.html", page))
}

// add counts a scenario into a suite's totals.
func (s *Summary) add(scenario Summary) {
	s.DurationMs += scenario.DurationMs
	s.Steps += scenario.Steps
	s.ModelCalls += scenario.ModelCalls
	s.TestClientBatches += scenario.TestClientBatches
	s.Tokens.Prompt += scenario.Tokens.Prompt
	s.Tokens.Completion += scenario.Tokens.Completion
	s.Tokens.Estimated = s.Tokens.Estimated || scenario.Tokens.Estimated
	if severity[scenario.Status] > severity[s.Status] {
		s.Status = scenario.Status
		s.Error = verdict.Errorf(scenario.Status, scenario.Error.Type, "%s: %s", scenario.Name, scenario.Error.Message)
	}
}
