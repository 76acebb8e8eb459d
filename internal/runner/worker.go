package runner

import (
	"cmp"
	"context"

	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/testclient/bridge"
)

// worker runs files one after another, on a desktop and a client of its own.
type worker struct {
	*suiteRun
	number int
	warmth warmth
}

func (r *suiteRun) work(ctx context.Context, number int) {
	k := &worker{suiteRun: r, number: number}
	defer k.cool(ctx)
	for j, ok := r.next(); ok; j, ok = r.next() {
		failedFast := false
		for i, c := range j.cases {
			var summary report.Summary
			if why := r.whyNot(ctx, failedFast); why != "" {
				summary = r.without(c, verdict.Errorf(verdict.Skipped, "NotRun", "not run: %s", why))
			} else {
				k.warmth.wanted = i+1 < len(j.cases) || r.waiting()
				summary = k.run(ctx, c, j.first+i+1)
				failedFast = summary.Status != verdict.Passed && c.file.Suite != nil && c.file.Suite.FailFast
			}
			r.record(j.first+i, summary)
		}
	}
}

// run makes attempts at a case until one passes or none is left.
func (k *worker) run(ctx context.Context, c testCase, number int) report.Summary {
	var earlier []report.Summary
	for {
		summary := k.attempt(ctx, c, number, earlier)
		if summary.Status != verdict.Passed || summary.Healed {
			k.cool(ctx)
		}
		if summary.Status == verdict.Passed || summary.Status == verdict.Interrupted || len(earlier) == k.Suite.Retries || k.whyNot(ctx, false) != "" {
			return summary
		}
		summary.Attempts = nil
		earlier = append(earlier, summary)
	}
}

func (k *worker) attempt(ctx context.Context, c testCase, number int, earlier []report.Summary) report.Summary {
	s := k.Setup
	s.Listener = k.listener(number)
	if k.number > 1 {
		// A watcher has one screen.
		s.Watch = nil
	}
	if len(earlier) < s.Suite.Retries {
		// What a retry may cure is not for a model to repair.
		s.Healing = nil
	}
	share := c.mayShare && !s.Suite.Fresh
	if !share {
		k.cool(ctx)
	}
	run := s.runOf(c, bridge.NewJobID())
	run.Worker, run.Attempts = k.number, earlier
	body := s.healing(ctx, c.file, c.index, c.body)

	var summary report.Summary
	folder, err := k.folder.Sub(report.FolderName(number, s.Vault.Mask(c.name), len(earlier)+1))
	if err == nil {
		summary, err = s.execute(ctx, folder, run, func(ctx context.Context, w *Work) error {
			if share {
				w.warmth = &k.warmth
			}
			return body(ctx, w)
		})
	}
	if summary.Status == "" {
		summary = k.without(c, verdict.Errorf(verdict.Broken, "ReportFailure", "the results could not be stored: %v", err))
		summary.Attempts = earlier
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.unstored = cmp.Or(k.unstored, err)
	return summary
}

// cool closes the client that the worker has kept.
func (k *worker) cool(ctx context.Context) {
	if err := k.warmth.drop(ctx); err != nil {
		k.complain(verdict.Broken, "CleanupFailure", lang.Sprintf("the clean-up after a shared client failed: %v", err))
	}
}
