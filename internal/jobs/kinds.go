package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"oko/internal/explore"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/plan"
	"oko/internal/runner"
)

type kind struct {
	// takes lists the fields of a Case that the kind reads.
	takes   string
	prepare func(*Queue, *order, Case) (work, error)
}

var kinds = map[Kind]kind{
	Do:      {"task expect check save overwrite prove", prepareDo},
	Run:     {"path scenario", prepareRun},
	Plan:    {"task save overwrite prove", preparePlan},
	Explore: {"task include exclude of_job of_case", prepareExplore},
	Review:  {"path images of_job of_case baseline task", prepareReview},
	Save:    {"of_job of_case save overwrite prove", prepareSave},
}

func prepareDo(q *Queue, o *order, c Case) (work, error) {
	task := runner.Task{Text: c.Task, Expect: c.Expect, Allowed: o.allowed}
	var checkErr, saveErr error
	if c.Check != "" {
		task.Check, checkErr = o.inline("check", c.Check)
	}
	save := runner.Saving{Overwrite: c.Overwrite, Prove: c.Prove}
	switch {
	case strings.TrimSpace(c.Task) == "":
		return work{}, lang.Errorf("the task is empty")
	case c.Save != "":
		save.Path, saveErr = q.savePath(o.caller, c.Save, c.Overwrite)
	case c.Overwrite || c.Prove:
		saveErr = lang.Errorf("overwrite and prove go with save")
	}
	return work{name: c.Task, run: func(ctx context.Context, j *job, s runner.Setup) (Result, error) {
		var draft *runner.Draft
		if save.Path == "" {
			save.Later = func(d runner.Draft) { draft = &d }
		}
		task.Providers, task.Save = o.providers, &save
		task.Answer, task.Permit = j.person()
		summary, err := runner.Do(ctx, s, task)
		result := resultOf(summary)
		if result.Passed {
			result.Draft = draft
		}
		return result, err
	}}, errors.Join(checkErr, saveErr, q.needModel(o))
}

// earlier returns the ended case of an earlier job that a case refers to.
func (q *Queue) earlier(o *order, c Case) (Job, Result, error) {
	j, err := q.Get(o.caller, c.OfJob)
	if err != nil {
		return j, Result{}, fmt.Errorf("of_job: %w", err)
	}
	result, ended := j.Case(c.OfCase)
	if !ended || result.Folder == "" {
		return j, result, lang.Errorf("of_case must name a case of that job that has run to its end")
	}
	return j, result, nil
}

func prepareSave(q *Queue, o *order, c Case) (work, error) {
	j, result, err := q.earlier(o, c)
	switch {
	case err != nil:
		return work{}, err
	case result.Draft == nil:
		return work{}, lang.Errorf("only a task that passed, and was not saved at once, has a draft to save")
	case o.target.Name == "":
		if o.target, err = o.caller.target(j.Target); err != nil {
			return work{}, err
		}
	case o.Target == "" && o.target.Name != j.Target:
		return work{}, lang.Errorf("the drafts of one job must come from one target")
	}
	path, err := q.savePath(o.caller, c.Save, c.Overwrite)
	return work{name: c.Save, run: func(ctx context.Context, _ *job, s runner.Setup) (Result, error) {
		summary, err := runner.Keep(ctx, s, *result.Draft, runner.Saving{Path: path, Overwrite: c.Overwrite, Prove: c.Prove})
		return resultOf(summary), err
	}}, err
}

func preparePlan(q *Queue, o *order, c Case) (work, error) {
	if strings.TrimSpace(c.Task) == "" {
		return work{}, lang.Errorf("the task, which is the requirement, is empty")
	}
	dir, err := q.writable(o.caller, cmp.Or(c.Save, plan.DefaultFolder(o.vault.Mask(c.Task))))
	return work{name: c.Task, run: func(ctx context.Context, j *job, s runner.Setup) (Result, error) {
		options := plan.Options{Requirement: c.Task, Dir: dir, Replace: c.Overwrite, Prove: c.Prove, Providers: o.providers, Allowed: o.allowed}
		options.Answer, options.Permit = j.person()
		planned, err := plan.Run(ctx, s, options)
		result := resultOf(planned.Summary)
		result.Text = planned.Text
		return result, err
	}}, errors.Join(err, q.needModel(o))
}

func prepareExplore(q *Queue, o *order, c Case) (work, error) {
	var modelErr, earlierErr error
	var previous Result
	if c.Task != "" {
		modelErr = q.needModel(o)
	}
	if c.OfJob != "" {
		_, previous, earlierErr = q.earlier(o, c)
	}
	return work{name: cmp.Or(c.Task, o.target.Name), run: func(ctx context.Context, _ *job, s runner.Setup) (Result, error) {
		walk, err := explore.Run(ctx, s, explore.Options{
			Include: c.Include, Exclude: c.Exclude, Goal: c.Task, Providers: o.providers, MaxSteps: o.MaxSteps, MaxTokens: s.Config.Limits.Tokens,
			// A walk writes only if the request itself says so.
			AllowWrites: o.Allow != "" && o.allowed > meaning.Harmless, Previous: previous.Folder,
		})
		result := resultOf(walk.Summary)
		result.Text = walk.Text
		return result, err
	}}, errors.Join(modelErr, earlierErr)
}
