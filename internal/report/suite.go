package report

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/internal/verdict"
)

// Suite is a finished run of several scenarios. Its texts are already masked.
type Suite struct {
	ID, Name, Target, TargetTitle string
	Began                         time.Time
	Duration                      time.Duration
	Selection                     *Selection
	// Scenarios has an entry for each one that was to run: a skipped one for those that did not.
	Scenarios []Summary
	Problems  []Problem
	// Preparation is a run that found the scenarios. Only its cost counts.
	Preparation Summary
}

// Problem is something wrong with a suite that is no scenario's fault.
type Problem struct {
	Status  verdict.Status `json:"status"`
	Type    string         `json:"type"`
	Message string         `json:"message"`
}

// Selection says which of the scenarios at the given paths a run took, so that a part is never taken for the whole.
type Selection struct {
	// Found scenarios were at the paths, and Chosen ones were left by the filters, for all the shards together.
	Found  int `json:"found"`
	Chosen int `json:"chosen"`
	// By describes the filters.
	By string `json:"by,omitempty"`
	// Shard counts from 1 to Shards.
	Shard  int `json:"shard,omitempty"`
	Shards int `json:"shards,omitempty"`
	// Digest is the same for the shards of one run.
	Digest string `json:"digest,omitempty"`
}

// Scope says what was left out of a run, and is empty if nothing was.
func (s Summary) Scope() string {
	part := s.Selection
	if part == nil || part.Found == len(s.Scenarios) {
		return ""
	}
	scope := lang.Sprintf("only %d of %d scenarios", len(s.Scenarios), part.Found)
	if part.By != "" {
		scope += ", " + part.By
	}
	if part.Shards > 0 {
		scope += lang.Sprintf(", shard %d of %d", part.Shard, part.Shards)
	}
	return scope
}

const reserveFile = ".oko-reserve"

// Reserve sets room aside for a suite's reports, so that they can be written when the frames have filled the disk.
func (f *Folder) Reserve(scenarios int) error {
	// Zeros would take no room on a file system that compresses.
	ballast := make([]byte, 64<<10+scenarios*8<<10)
	_, _ = rand.Read(ballast) // it never fails
	return f.Write(reserveFile, ballast)
}

// FinishSuite writes the totals and the reports of several scenarios, whose folders are inside this one.
func (f *Folder) FinishSuite(suite Suite) (Summary, error) {
	total := suite.total()
	total.Artifacts = Artifacts{Summary: f.Path(SummaryFile), Report: f.Path(PageFile)}
	// Allure's copies of the frames are large, so they must not take the reserve.
	err := f.writeAllure(total)
	_ = os.Remove(f.Path(reserveFile)) // there may be none
	total.spoil(err)
	return f.conclude(total, err, f.writeSuitePage(total))
}

// severity orders statuses, so that a suite reports its worst. A failure outranks a lack of verdict: it
// is a finding whatever else went wrong.
var severity = map[verdict.Status]int{verdict.Unverified: 1, verdict.Broken: 2, verdict.Failed: 3, verdict.Interrupted: 4}

func (suite Suite) total() Summary {
	total := Summary{
		RunID: suite.ID, Name: suite.Name, Target: suite.Target, TargetTitle: suite.TargetTitle, Status: verdict.Passed,
		StartedAt: suite.Began.UTC(), DurationMs: suite.Duration.Milliseconds(),
		Selection: suite.Selection, Scenarios: suite.Scenarios, Problems: suite.Problems, Counts: map[string]int{},
	}
	total.add(suite.Preparation)
	for _, s := range suite.Scenarios {
		total.add(s)
		total.Counts[string(s.Status)]++
		for _, mark := range s.Marks() {
			total.Counts[mark]++
		}
		if s.Error != nil {
			total.worsen(s.Status, s.Error.Type, s.Name+": "+s.Error.Message)
		}
	}
	for _, problem := range suite.Problems {
		total.worsen(problem.Status, problem.Type, problem.Message)
	}
	passed := total.Counts[string(verdict.Passed)]
	if total.Error == nil && (passed < len(suite.Scenarios) || passed == 0) {
		problem := Problem{verdict.Broken, "NotRun", lang.Text("a scenario that was not run has not passed")}
		total.Problems = append(total.Problems, problem)
		total.worsen(problem.Status, problem.Type, problem.Message)
	}
	if total.Error != nil {
		total.Error.Message = lang.Sprintf("%d of %d scenarios passed; %s", passed, len(suite.Scenarios), total.Error.Message)
	}
	return total
}

func (s *Summary) worsen(status verdict.Status, errorType, message string) {
	if severity[status] > severity[s.Status] {
		s.Status, s.Error = status, verdict.Errorf(status, errorType, "%s", message)
	}
}

// add counts a scenario's cost, with that of its earlier attempts, into a suite's totals.
func (s *Summary) add(scenario Summary) {
	s.Steps += scenario.Steps
	s.ModelCalls += scenario.ModelCalls
	s.TestClientBatches += scenario.TestClientBatches
	s.Tokens.Prompt += scenario.Tokens.Prompt
	s.Tokens.Completion += scenario.Tokens.Completion
	s.Tokens.Estimated = s.Tokens.Estimated || scenario.Tokens.Estimated
	for _, attempt := range scenario.Attempts {
		s.add(attempt)
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

// FolderName names the folder of an attempt at a suite's scenario. Both numbers count from 1.
func FolderName(number int, name string, attempt int) string {
	// Fifty letters of four bytes still make a name that every file system takes.
	safe := []rune(unsafeInName.ReplaceAllString(name, "-"))
	folder := strings.TrimRight(fmt.Sprintf("%03d-%s", number, string(safe[:min(len(safe), 50)])), ".-")
	if attempt > 1 {
		folder += fmt.Sprintf("-attempt-%d", attempt)
	}
	return folder
}

// SuiteName is the name of a suite that has none of its own.
func SuiteName(scenarios int) string {
	if scenarios == 1 {
		return lang.Text("1 scenario")
	}
	return lang.Sprintf("%d scenarios", scenarios)
}
