package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/report"
	"oko/internal/serverrun"
	"oko/internal/target"
	"oko/internal/uia"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// testCase is what gets a folder and a verdict of its own: a file, or an item of a suite.
type testCase struct {
	name string
	file *scenarios.File
	body func(context.Context, *Work) error
	// index and item are the case's place and name in a suite file.
	index int
	item  string
	tags  []string
	// mayShare is set if the case may take a client over, or leave its own to the next.
	mayShare bool
}

// Run runs those of the scenario files that Setup.Suite chooses, each on a clean application. A UsageError means
// that nothing was started; any other error comes with the summary.
func Run(ctx context.Context, s Setup, files []*scenarios.File) (report.Summary, error) {
	chosen, selection, err := s.choose(files)
	if err = errors.Join(err, s.checkSuite()); err == nil {
		err = s.checkFiles(chosen)
	}
	if err != nil {
		return report.Summary{}, UsageError{err}
	}
	runID := bridge.NewJobID()
	folder, err := s.claim(runID)
	if err != nil {
		return report.Summary{}, err
	}
	if len(files) > 1 || files[0].Suite != nil || s.Suite.Retries > 0 || s.Suite.Shard != (Shard{}) {
		return s.runSuite(ctx, folder, report.Suite{ID: runID, Selection: &selection}, chosen)
	}
	c := s.casesOf(files[0])[0]
	summary, err := s.execute(ctx, folder, s.runOf(c, runID), s.healing(ctx, c.file, c.index, c.body))
	if s.Suite.Finished != nil && summary.Status != "" {
		s.Suite.Finished(summary, 1, 1)
	}
	return summary, err
}

func (s Setup) runOf(c testCase, id string) report.Run {
	run := report.Run{ID: id, Name: c.name, Scenario: c.file.Path, Item: s.Vault.Mask(c.item)}
	for _, tag := range c.tags {
		run.Tags = append(run.Tags, s.Vault.Mask(tag))
	}
	return run
}

func nameOf(name string, file *scenarios.File) string { return cmp.Or(name, filepath.Base(file.Path)) }

func (s Setup) casesOf(file *scenarios.File) []testCase {
	c := testCase{file: file, tags: tagsOf(file)}
	switch {
	case file.UI != nil:
		c.name, c.mayShare = nameOf(file.UI.Name, file), mayShare(&scenarios.Hybrid{UI: file.UI})
		c.body = func(ctx context.Context, w *Work) error {
			w.Journal.Plan(len(file.UI.Steps))
			return w.ui(ctx, file.UI)
		}
	case file.Server != nil:
		c.name = nameOf(file.Server.Name, file)
		c.body = func(ctx context.Context, w *Work) error {
			w.Journal.Doingf(journal.Server, "sending server commands")
			return w.send(ctx, "scenario", w.serverSession().Run, file.Server)
		}
	case file.Hybrid != nil:
		c.name, c.mayShare = nameOf(file.Hybrid.Name, file), mayShare(file.Hybrid)
		c.body = func(ctx context.Context, w *Work) error { return w.hybrid(ctx, w.serverSession(), file.Hybrid) }
	default:
		return s.itemsOf(file)
	}
	return []testCase{c}
}

// itemsOf returns the cases of a suite file. They share their server aliases, so they must run in order.
func (s Setup) itemsOf(file *scenarios.File) []testCase {
	var current *Work
	server := s.serverSession(func(step serverrun.StepReport) { current.serverStep(step) })
	var cases []testCase
	for i, item := range file.Suite.Items {
		cases = append(cases, testCase{
			name: cmp.Or(item.ID, item.UI.Name, fmt.Sprintf("%s, item %d", filepath.Base(file.Path), i+1)),
			file: file, index: i, item: cmp.Or(item.ID, item.UI.Name, strconv.Itoa(i+1)),
			tags: distinct(file.Suite.Tags, item.UI.Tags), mayShare: mayShare(hybridOf(item)),
			body: func(ctx context.Context, w *Work) error {
				current = w
				return w.hybrid(ctx, server, hybridOf(item))
			},
		})
	}
	return cases
}

func hybridOf(item scenarios.SuiteItem) *scenarios.Hybrid {
	return &scenarios.Hybrid{Arrange: item.Before, UI: item.UI, Assert: item.After, Cleanup: item.Finally}
}

func (s Setup) checkFiles(files []*scenarios.File) error {
	var problems []error
	for _, file := range files {
		problems = append(problems, s.checkFile(file))
	}
	if slices.ContainsFunc(files, func(file *scenarios.File) bool { return file.Server == nil }) {
		problems = append(problems, s.checkTarget())
	}
	return errors.Join(problems...)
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
			problems = append(problems, lang.Errorf("server commands need the bridge, and this target has none"))
		}
		if part.UI != nil {
			problems = append(problems, checkUI(part.UI, s.Target))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return lang.Errorf("%s: %w", file.Path, err)
	}
	return nil
}

func checkUI(scenario *scenarios.Scenario, t target.Target) error {
	if err := errors.Join(uia.Check(scenario.UIABeforeSteps), uia.Check(scenario.UIASteps)); err != nil {
		return err
	}
	for i, step := range replay.Routed(scenario) {
		err := executor.Refusal(step, target.HasTestClient(t))
		if err == nil && executor.RouteOf(step) == scenarios.ViaTestClient {
			err = target.Lacks(t, step)
		}
		if err != nil {
			return lang.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}
