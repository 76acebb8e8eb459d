package jobs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
)

// work is a case that has been checked.
type work struct {
	name string
	// uploads are files for a folder beside the case's. They go to disk when the job is queued.
	uploads map[string][]byte
	// run returns an error alone if it started nothing.
	run func(ctx context.Context, j *job, s runner.Setup) (Result, error)
}

// setup makes the order's target, and what its cases run on.
func (q *Queue) setup(o *order) (s runner.Setup, release func(), err error) {
	s = runner.Setup{Config: o.config, Vault: o.vault, Restraint: &runner.Restraint{Allowed: o.allowed}}
	if o.allowed == meaning.Harmless || o.config.Server.Limits.Desktops > 1 {
		// Restoring the base is a write, and would pull it from under other jobs.
		s.Config.Reset = nil
	}
	release = func() {}
	var ownLimit time.Duration
	if o.Kind != Review {
		if s.Target, release, err = q.o.Target(o.target.Target, o.userVault); err != nil {
			return s, func() {}, err
		}
		ownLimit = s.Target.TimeLimit()
	}
	s.Config.Limits.Time.Duration = o.timeLimit(ownLimit)
	return s, release, nil
}

// perform runs a job's cases, and returns the state that it ends in.
func (q *Queue) perform(j *job) State {
	log, logErr := os.Create(filepath.Join(j.dir, eventsFile))
	if logErr == nil {
		defer log.Close() //nolint:errcheck // as for its writes
	}
	q.commit(j, func(state *Job) { j.log, state.State, state.Started = log, Running, time.Now().UTC() })

	s, release, err := q.setup(j.order)
	defer release()
	s.Listener, s.Watch, s.Touched = j.hear, j.watch, j.lastTouch
	_, s.Restraint.Permit = j.person()
	s.Suite.Finished = func(scenario report.Summary, _, total int) {
		if total > 1 {
			j.update(func(state *Job) { state.Parts = append(slices.Clip(state.Parts), partOf(scenario)) })
		}
	}
	for i, w := range j.works {
		if j.ctx.Err() != nil {
			return stateAfter(j.ctx)
		}
		s.Out = filepath.Join(j.dir, caseFolder(i))
		result := q.performCase(j, w, s, errors.Join(logErr, err))
		q.commit(j, func(state *Job) {
			result.ID, result.TakenOver = state.Pending[0], !j.touched.IsZero()
			state.Cases, state.Pending, state.Parts, j.touched = append(state.Cases, result), state.Pending[1:], nil, time.Time{}
		})
		if result.Status == verdict.Interrupted && j.ctx.Err() != nil {
			return stateAfter(j.ctx)
		}
	}
	return Finished
}

func stateAfter(ctx context.Context) State {
	if errors.Is(context.Cause(ctx), errCancelled) {
		return Cancelled
	}
	return Interrupted
}

func (q *Queue) performCase(j *job, w work, s runner.Setup, err error) (result Result) {
	defer func() {
		// One caller's case must not take everybody's jobs down with it.
		if fault := recover(); fault != nil {
			q.o.Warn(lang.Errorf("job %s: %v\n%s", j.id, fault, debug.Stack()))
			result = Result{Status: verdict.Broken, Error: verdict.Errorf(verdict.Broken, "InternalError", "Oko itself failed; the server's log says how")}
		}
	}()
	if err == nil {
		result, err = w.run(j.ctx, j, s)
	}
	if result.Status == "" {
		reason := verdict.Of(err)
		if reason.Message = j.vault.Mask(reason.Message); errors.As(err, new(runner.UsageError)) {
			reason.Type = "InvalidCase"
		}
		return Result{Name: excerpt.Line(j.vault.Mask(w.name), 200), Status: reason.Status, Error: reason}
	}
	if err != nil {
		q.o.Warn(lang.Errorf("job %s: %s", j.id, j.vault.Mask(err.Error())))
	}
	result.Name, result.Folder = excerpt.Line(result.Name, 200), s.Out
	return result
}
