package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/replay"
	"oko/internal/report"
	"oko/internal/serverrun"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// testCase is what gets a folder and a verdict of its own: a file, or an item of a suite.
type testCase struct {
	name string
	file *scenarios.File
	body func(context.Context, *Work) error
}

// Run runs scenario files, each on a fresh start of the application. A UsageError means that nothing was
// started; any other error comes with the summary.
func Run(ctx context.Context, s Setup, files []*scenarios.File) (report.Summary, error) {
	var cases []testCase
	var problems []error
	needsApplication := false
	for _, file := range files {
		cases, problems = append(cases, s.casesOf(file)...), append(problems, s.checkFile(file))
		needsApplication = needsApplication || file.Server == nil
	}
	if needsApplication {
		problems = append(problems, s.checkTarget())
	}
	if len(cases) == 0 {
		problems = append(problems, errors.New("there is no scenario to run"))
	}
	if err := errors.Join(problems...); err != nil {
		return report.Summary{}, UsageError{err}
	}
	runID := bridge.NewJobID()
	folder, err := s.claim(runID)
	if err != nil {
		return report.Summary{}, err
	}
	if c := cases[0]; len(files) == 1 && c.file.Suite == nil {
		return s.execute(ctx, folder, report.Run{ID: runID, Name: c.name, Scenario: c.file.Path}, c.body)
	}
	name := fmt.Sprintf("%d scenarios", len(cases))
	if len(files) == 1 {
		name = nameOf(files[0].Suite.Name, files[0])
	}
	summaries, err := s.runCases(ctx, folder, cases)
	total, totalErr := folder.FinishSuite(runID, s.Vault.Mask(name), len(cases), summaries)
	return total, errors.Join(err, totalErr)
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

func (s Setup) runCases(ctx context.Context, folder *report.Folder, cases []testCase) ([]report.Summary, error) {
	var summaries []report.Summary
	var problems []error
	var failedFast *scenarios.File
	for i, c := range cases {
		if ctx.Err() != nil || c.file == failedFast {
			continue
		}
		name := []rune(unsafeInName.ReplaceAllString(s.Vault.Mask(c.name), "-"))
		var summary report.Summary
		sub, err := folder.Sub(strings.TrimRight(fmt.Sprintf("%03d-%s", i+1, string(name[:min(len(name), 60)])), ".-"))
		if err == nil {
			summary, err = s.execute(ctx, sub, report.Run{ID: bridge.NewJobID(), Name: c.name, Scenario: c.file.Path}, c.body)
		}
		if summary.Status == "" {
			summary = report.Summary{Name: s.Vault.Mask(c.name), Status: verdict.Broken, Error: verdict.Errorf(verdict.Broken, "ReportFailure", "%v", err)}
		} else {
			problems = append(problems, err)
		}
		summaries = append(summaries, summary)
		if summary.Status != verdict.Passed && c.file.Suite != nil && c.file.Suite.FailFast {
			failedFast = c.file
		}
	}
	return summaries, errors.Join(problems...)
}

func nameOf(name string, file *scenarios.File) string { return cmp.Or(name, filepath.Base(file.Path)) }

func (s Setup) casesOf(file *scenarios.File) []testCase {
	switch {
	case file.UI != nil:
		return []testCase{{nameOf(file.UI.Name, file), file, func(ctx context.Context, w *Work) error {
			w.Journal.Plan(len(file.UI.Steps))
			return w.ui(ctx, file.UI)
		}}}
	case file.Server != nil:
		return []testCase{{nameOf(file.Server.Name, file), file, func(ctx context.Context, w *Work) error {
			w.Journal.Doingf(journal.Server, "sending server commands")
			return w.stage("scenario", w.serverSession().Run(ctx, file.Server))
		}}}
	case file.Hybrid != nil:
		return []testCase{{nameOf(file.Hybrid.Name, file), file, func(ctx context.Context, w *Work) error {
			return w.hybrid(ctx, w.serverSession(), file.Hybrid)
		}}}
	}
	// The items of a suite share their server aliases.
	var current *Work
	server := s.serverSession(func(step serverrun.StepReport) { current.serverStep(step) })
	var cases []testCase
	for i, item := range file.Suite.Items {
		name := cmp.Or(item.ID, item.UI.Name, fmt.Sprintf("%s, item %d", filepath.Base(file.Path), i+1))
		cases = append(cases, testCase{name, file, func(ctx context.Context, w *Work) error {
			current = w
			return w.hybrid(ctx, server, hybridOf(item))
		}})
	}
	return cases
}

func hybridOf(item scenarios.SuiteItem) *scenarios.Hybrid {
	return &scenarios.Hybrid{Arrange: item.Before, UI: item.UI, Assert: item.After, Cleanup: item.Finally}
}

// checkFile finds what a valid file needs and this target or environment lacks.
func (s Setup) checkFile(file *scenarios.File) error {
	written, err := json.Marshal(file)
	problems := []error{err, s.Vault.Admit(string(written))}

	var parts []*scenarios.Hybrid
	switch {
	case file.Suite != nil:
		for _, item := range file.Suite.Items {
			parts = append(parts, hybridOf(item))
		}
	case file.Hybrid != nil:
		parts = append(parts, file.Hybrid)
	default:
		parts = append(parts, &scenarios.Hybrid{UI: file.UI, Assert: file.Server})
	}
	hasBridge := s.Target.Bridge() != nil
	for _, part := range parts {
		if cmp.Or(part.Arrange, part.Assert, part.Cleanup) != nil && !hasBridge {
			problems = append(problems, errors.New("server commands need the bridge, and this target has none"))
		}
		if part.UI != nil {
			problems = append(problems, checkUI(part.UI, hasBridge))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	return nil
}

func checkUI(scenario *scenarios.Scenario, hasTestClient bool) error {
	if len(scenario.UIABeforeSteps)+len(scenario.UIASteps) > 0 {
		return errors.New("uiaBeforeSteps and uiaSteps are not supported, and skipping them could pass a test that should fail")
	}
	for i, step := range replay.Routed(scenario) {
		if err := executor.Refusal(step, hasTestClient); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}
