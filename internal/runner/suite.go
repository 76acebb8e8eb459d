package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"oko/internal/journal"
	"oko/internal/junit"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/scenarios"
)

// suiteRun is what the workers of a suite share.
type suiteRun struct {
	Setup
	folder  *report.Folder
	workers int

	// speaking lets listeners hear one thing at a time.
	speaking sync.Mutex
	progress journal.Listener

	mu     sync.Mutex
	queue  []job
	result report.Suite
	done   int
	failed int
	// stopped is set by an interruption that did not come through the context, such as the stop key.
	stopped bool
	// unstored is the first failure to store a scenario's files.
	unstored error
}

// job is one file: its cases, and the place of the first in the suite.
type job struct {
	cases []testCase
	first int
}

func (s Setup) runSuite(ctx context.Context, folder *report.Folder, result report.Suite, files []*scenarios.File) (report.Summary, error) {
	r := &suiteRun{Setup: s, folder: folder, result: result, workers: min(max(1, s.Suite.Workers), len(files))}
	if s.Healing != nil && r.workers > 1 {
		s.Healing.SharedBase = true
	}
	total := 0
	for _, file := range files {
		r.queue = append(r.queue, job{s.casesOf(file), total})
		total += casesIn(file)
	}
	name := report.SuiteName(total)
	if len(files) == 1 && files[0].Suite != nil {
		name = nameOf(files[0].Suite.Name, files[0])
	}
	r.result.Name, r.result.Target = s.Vault.Mask(name), s.Vault.Mask(s.Target.String())
	r.result.TargetTitle = s.targetTitle()
	r.result.Began, r.result.Scenarios = time.Now(), make([]report.Summary, total)
	var err error
	if r.progress, err = folder.Begin(result.ID); err == nil {
		err = folder.Reserve(total * (1 + s.Suite.Retries))
	}
	if err != nil {
		return report.Summary{}, UsageError{err}
	}

	var running sync.WaitGroup
	for number := 1; number <= r.workers; number++ {
		running.Go(func() { r.work(ctx, number) })
	}
	running.Wait()

	r.judge(ctx)
	summary, err := folder.FinishSuite(r.result)
	r.progress(journal.Event{Stage: journal.Stage(summary.Status), Message: summary.Name, At: time.Now().UTC(), RunID: result.ID, Final: true})
	return summary, errors.Join(r.unstored, err)
}

// judge adds what no single scenario's verdict says.
func (r *suiteRun) judge(ctx context.Context) {
	r.result.Duration = time.Since(r.result.Began)
	var skipped, flaky int
	for _, s := range r.result.Scenarios {
		if s.Status == verdict.Skipped {
			skipped++
		}
		if s.Flaky {
			flaky++
		}
	}
	if ctx.Err() != nil && skipped > 0 && !r.stopped {
		r.complain(verdict.Interrupted, "Interrupted", "the run was interrupted")
	}
	if r.Suite.FailOnFlaky && flaky > 0 {
		r.complain(verdict.Failed, "Flaky", lang.Sprintf("%d passed only on a retry, and --fail-on-flaky is set", flaky))
	}
}

func (r *suiteRun) complain(status verdict.Status, problemType, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Problems = append(r.result.Problems, report.Problem{Status: status, Type: problemType, Message: r.Vault.Mask(message)})
}

func (r *suiteRun) next() (j job, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ok = len(r.queue) > 0; ok {
		j, r.queue = r.queue[0], r.queue[1:]
	}
	return j, ok
}

func (r *suiteRun) waiting() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.queue) > 0
}

// whyNot gives the reason to start nothing more, or is empty.
func (r *suiteRun) whyNot(ctx context.Context, failedFast bool) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch limit := r.Suite.MaxFailures; {
	case ctx.Err() != nil, r.stopped:
		return "the run was interrupted"
	case limit > 0 && r.failed >= limit:
		return lang.Sprintf("--max-failures %d was reached", limit)
	case failedFast:
		return lang.Text("an earlier item of its file did not pass, and the file has failFast")
	}
	return ""
}

// without is the summary of a case that has no files.
func (r *suiteRun) without(c testCase, reason *verdict.Error) report.Summary {
	run := r.runOf(c, "")
	return report.Summary{
		Name: r.Vault.Mask(c.name), File: junit.Path(run.Scenario), Item: run.Item, Tags: run.Tags,
		Status: reason.Status, Error: reason, StartedAt: time.Now().UTC(),
	}
}

func (r *suiteRun) record(place int, s report.Summary) {
	r.speaking.Lock()
	defer r.speaking.Unlock()
	r.mu.Lock()
	r.result.Scenarios[place] = s
	r.done++
	if s.Status != verdict.Passed && s.Status != verdict.Skipped {
		r.failed++
	}
	r.stopped = r.stopped || s.Status == verdict.Interrupted
	done := r.done
	r.mu.Unlock()
	if r.Suite.Finished != nil {
		r.Suite.Finished(s, done, len(r.result.Scenarios))
	}
}

// listener passes a case's events on. Where cases run side by side, it says whose they are.
func (r *suiteRun) listener(number int) journal.Listener {
	return func(e journal.Event) {
		if r.workers > 1 {
			e.Message = fmt.Sprintf("#%d %s", number, e.Message)
		}
		r.speaking.Lock()
		defer r.speaking.Unlock()
		if r.Listener != nil {
			r.Listener(e)
		}
		if !e.Final {
			r.progress(e)
		}
	}
}
