// Package explore walks an application that it does not know, maps its screens and reports what is broken.
package explore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"oko/internal/findings"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/testclient/bridge"
)

// Options say where a walk may go and what it may spend. Its time limit is the Setup's.
type Options struct {
	// Include and Exclude hold parts of captions, titles and metadata names. A * stands for any text.
	Include, Exclude []string
	// AllowWrites lets the walk save and post new objects, which it then marks for deletion.
	AllowWrites bool
	// MaxSteps bounds the inputs sent, and MaxTokens the model's cost. Zero is no limit.
	MaxSteps, MaxTokens int
	// Slow is how long a form may take to open. Zero is five seconds.
	Slow time.Duration
	// Goal, which needs Providers, tells a model where to go first and what to try.
	Goal      string
	Providers []model.Provider
	// Previous is the folder of an earlier walk to compare with; by default it is the output folder itself.
	// Resume goes on with what that walk left instead.
	Previous string
	Resume   bool
}

// Result is how a walk ended. The folder of Summary.Artifacts.Report holds findings.json and map.json.
type Result struct {
	Summary report.Summary
	// Text is a few lines for a person: coverage, findings and changes.
	Text string
}

// Run explores the target. A runner.UsageError means that nothing was started; any other error comes with
// the result. Running out of time is a normal end, and the status is failed only if a finding is an error.
func Run(ctx context.Context, s runner.Setup, o Options) (Result, error) {
	old, err := o.check(s)
	if err != nil {
		return Result{}, runner.UsageError{Cause: err}
	}
	o.Slow = cmp.Or(o.Slow, defaultSlow)
	// A form is slow or dead, never both.
	s.Config.Waits.Reaction.Duration = max(s.Config.Waits.Reaction.Duration, o.Slow+time.Second)
	w := &walker{
		atlas: &atlas{Version: atlasVersion, Target: s.Vault.Mask(s.Target.String())}, options: o, tag: tagStart + bridge.NewJobID()[:6],
		include: patternsOf(o.Include), exclude: patternsOf(o.Exclude), required: map[*screen][]string{}, saved: map[*screen]bool{},
	}
	if service := s.Target.Bridge(); service != nil {
		w.base = &base{service: service, events: map[event]int{}}
	}
	var page findings.Report
	summary, err := s.Start(ctx, "explore", func(ctx context.Context, work *runner.Work) (err error) {
		w.work = work
		page, err = w.run(ctx, old)
		return err
	})
	if w.work == nil {
		return Result{Summary: summary}, err
	}
	if summary.Error != nil && summary.Error.Type != foundErrors {
		page.Reason = summary.Error
	}
	// The run's own page and JUnit file tell of steps. The findings take their place.
	if steps, readErr := os.ReadFile(w.work.Folder.Path(report.PageFile)); readErr == nil {
		err = errors.Join(err, w.work.Folder.Write(stepsPage, steps))
	}
	return Result{Summary: summary, Text: w.text(page)}, errors.Join(err, page.Write(w.work.Folder))
}

const (
	defaultSlow = 5 * time.Second
	foundErrors = "Findings"
)

// check finds what is wrong with the options, and loads the earlier walk if there is one.
func (o Options) check(s runner.Setup) (*earlier, error) {
	problems := []error{s.Vault.Admit(o.Goal)}
	for _, problem := range []struct {
		is   bool
		text string
	}{
		{o.MaxSteps < 0 || o.MaxTokens < 0 || o.Slow < 0, lang.Text("--max-steps, --max-tokens and --slow cannot be below zero")},
		{o.Goal != "" && strings.TrimSpace(o.Goal) == "", lang.Text("the goal is empty")},
		{o.Goal != "" && len(o.Providers) == 0, lang.Text("--goal needs a model")},
		{o.Resume && o.Previous+s.Out == "", lang.Text("--resume needs the earlier walk's folder, as --out or --previous")},
		{slices.ContainsFunc(slices.Concat(o.Include, o.Exclude), func(text string) bool { return plain(text) == "" }), lang.Text("an entry of --include or --exclude is empty")},
	} {
		if problem.is {
			problems = append(problems, errors.New(problem.text))
		}
	}
	dir := cmp.Or(o.Previous, s.Out)
	if err := errors.Join(problems...); err != nil || dir == "" {
		return nil, err
	}
	old, err := load(dir, o.Resume)
	if target := s.Vault.Mask(s.Target.String()); err == nil && old.Target != target && o.Previous == "" {
		err = lang.Errorf("it is of %s, and this is %s; --previous takes it nevertheless", old.Target, target)
	}
	switch {
	case err == nil:
		return old, nil
	case o.Resume || o.Previous != "":
		return nil, lang.Errorf("cannot use the earlier walk in %s: %w", dir, err)
	}
	return nil, nil
}

// run walks, confirms, cleans up and writes, and returns the run's verdict.
func (w *walker) run(ctx context.Context, old *earlier) (findings.Report, error) {
	w.began = time.Now()
	w.deadline, _ = ctx.Deadline()
	w.model = model.New(w.options.Providers, func(message string) { w.work.Journal.Notef(journal.Warning, "%s", message) })
	var compared *atlas
	if w.options.Resume {
		w.storing = w.resume(old)
	} else if old != nil {
		compared = old.atlas
	}
	err := w.walk(ctx)
	if w.hands != nil && len(w.Screens) > 0 && (err == nil || errors.Is(err, errSpent)) {
		err = w.confirm(ctx)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = nil
	}
	if (err == nil || errors.Is(err, errSpent)) && len(w.Screens) == 0 {
		err = verdict.Errorf(verdict.Broken, "StartupTimeout", "the time ran out before the application had started")
	}
	w.sweep(ctx)
	w.work.Spent(w.model.Usage())
	page, storeErr := w.conclude(compared)
	if storeErr = errors.Join(storeErr, page.Write(w.work.Folder)); storeErr != nil {
		err = errors.Join(err, verdict.Errorf(verdict.Broken, "ReportFailure", "the results could not be stored: %v", storeErr))
	}
	if count := findings.Count(page.Findings, findings.Error); count > 0 && !errors.Is(err, context.Canceled) {
		if err != nil {
			page.Reason = verdict.Of(errors.New(w.work.Vault.Mask(err.Error())))
		}
		return page, verdict.Errorf(verdict.Failed, foundErrors, "errors found: %d", count)
	}
	return page, cmp.Or(err, w.modelFailure)
}
