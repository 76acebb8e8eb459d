// Package plan turns a requirement into test cases, and records each as a scenario.
//
// A model states every case's checks before the case is tried. Code traces their values to the requirement and
// makes them; the model that acts never sees them.
package plan

import (
	"context"
	"errors"
	"os"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/prompt"
	"oko/scenarios"
)

// Options say what to plan, and where.
type Options struct {
	Requirement string
	// Dir gets the plan and its scenarios. An unfinished plan of the same requirement there is resumed.
	Dir string
	// Replace plans anew, in place of the plan in Dir and its scenarios.
	Replace bool
	// Prove asks for a replay even where that does the work twice.
	Prove     bool
	Providers []model.Provider
	// Allowed, Permit and Answer are those of a runner.Task.
	Allowed meaning.Risk
	Permit  func(ctx context.Context, question string) (bool, error)
	Answer  func(ctx context.Context, question string) (string, error)
}

// Result is a suite's summary with an entry for each case, and an account for a person.
type Result struct {
	report.Summary
	Text string
}

const modelFailure = "ModelFailure"

type planner struct {
	Options
	setup  runner.Setup
	series *runner.Series
	state  *state
	// halted is the reason to try no more cases.
	halted string
}

// Run plans and records. A runner.UsageError means that nothing was started; any other error comes with the summary.
func Run(ctx context.Context, s runner.Setup, o Options) (Result, error) {
	if err := errors.Join(checkRequirement(o.Requirement), s.Vault.Admit(o.Requirement)); err != nil {
		return Result{}, runner.UsageError{Cause: err}
	}
	o.Requirement = s.Vault.Mask(tidy(o.Requirement))
	p := &planner{Options: o, setup: s}
	var err error
	if p.state, err = load(o.Dir, o.Requirement, o.Replace); err != nil {
		return Result{}, runner.UsageError{Cause: err}
	}
	name := excerpt.Line(strings.TrimLeft(o.Requirement, "# "), 100)
	if p.series, err = s.BeginSeries(name, runner.Saving{Path: p.state.path("00.yaml"), Overwrite: true}); err != nil {
		return Result{}, err
	}
	var result Result
	if len(p.state.Cases) > 0 && !o.Replace || p.series.Prepare(ctx, lang.Text("planning"), p.plan) {
		p.recordAll(ctx)
		result.Text = p.state.account(s.Config.Lang)
	}
	result.Summary, err = p.series.Finish(ctx)
	return result, err
}

func (p *planner) plan(ctx context.Context, w *runner.Work) error {
	return w.WithApplication(ctx, func(ctx context.Context) error {
		cases, err := draft(ctx, w, p.Options)
		if err == nil {
			err = p.state.replace(p.Requirement, cases)
		}
		if err != nil {
			return err
		}
		return p.state.store(w.Config.Lang)
	})
}

func (p *planner) recordAll(ctx context.Context) {
	p.series.Expect(len(p.state.Cases))
	for _, c := range p.state.Cases {
		if ctx.Err() != nil {
			p.halted = lang.Text("the run was interrupted")
		}
		p.take(ctx, c)
		if err := p.state.store(p.setup.Config.Lang); err != nil && p.halted == "" {
			p.series.Complain("NotSaved", err)
			p.halted = lang.Text("the plan could not be stored")
		}
	}
}

// take gives a case its entry in the series.
func (p *planner) take(ctx context.Context, c *testCase) {
	e := runner.Entry{Name: c.Name, Path: p.state.path(c.File)}
	if c.Negative {
		e.Tags = []string{"negative"}
	}
	skip := func(why string) { p.series.Add(e, verdict.Errorf(verdict.Skipped, "NotRun", "not run: %s", why), nil) }
	switch {
	case c.Refused != nil:
		p.series.Add(e, verdict.Errorf(verdict.Broken, "CaseRefused", "the model's plan of this case cannot be used: %s", strings.Join(c.Refused, "; ")), nil)
	case p.halted != "":
		skip(p.halted)
	case p.state.recorded(c):
		p.revisit(ctx, e, c)
	case p.Allowed == meaning.Harmless && (serverWrites(c.Server) || c.Writes && p.Permit == nil && p.setup.Target.Bridge() != nil):
		c.Outcome = outcome{Status: verdict.Skipped, Note: lang.Text("it writes to the base, which takes --allow-writes")}
		skip(c.Outcome.Note)
	default:
		if err := p.record(ctx, e, c); err != nil {
			p.series.Add(e, verdict.Errorf(verdict.Broken, "CaseRefused", "%v", err), nil)
		}
	}
}

// record returns an error only if it has started nothing.
func (p *planner) record(ctx context.Context, e runner.Entry, c *testCase) (err error) {
	if exists(e.Path) {
		return lang.Errorf("%s is not the plan's own file; move it away to have the case recorded", e.Path)
	}
	// A resumed plan comes from a file, and perhaps from another target.
	j := judge{requirement: p.Requirement, given: givenCases(p.Requirement), bridge: p.setup.Target.Bridge() != nil, writes: p.Allowed > meaning.Harmless}
	if err := errors.Join(j.vet(c)...); err != nil {
		return err
	}
	planned := runner.Planned{
		Entry: e, Purpose: strings.Join(c.Steps, "\n"), Checks: c.Checks, Writes: c.Writes, Negative: c.Negative, Prove: p.Prove,
		Task: runner.Task{Providers: p.Providers, Allowed: p.Allowed, Permit: p.Permit, Answer: p.Answer},
		Vet:  func(steps []scenarios.Step) error { return c.vetRecording(p.Requirement, steps) },
	}
	if len(c.Server) > 0 {
		planned.Server = &scenarios.ServerScenario{Steps: c.Server}
	}
	if c.onScreen() {
		if planned.Task.Text, err = prompt.Acting(prompt.Case{Name: c.Name, Steps: c.Steps, Negative: c.Negative}); err != nil {
			return err
		}
	}
	summary, repeats := p.series.Record(ctx, planned)
	c.Outcome = outcome{Status: summary.Status, Reason: summary.Error, Repeats: repeats != "" || serverWrites(c.Server)}
	if saved := summary.Saved; saved != nil {
		content, _ := os.ReadFile(saved.Path) // a file that has gone is recorded again
		c.Outcome.Digest, c.Outcome.Proved, c.Outcome.Note = digest(content), saved.Proved, saved.Note
	}
	p.heed(summary)
	return nil
}

func (p *planner) heed(summary report.Summary) {
	switch {
	case summary.Status == verdict.Interrupted:
		p.halted = lang.Text("the run was interrupted")
	case summary.Error != nil && summary.Error.Type == modelFailure:
		p.halted = lang.Text("the model cannot be asked")
	}
}

// revisit replays a case that an earlier run has recorded, so that its verdict is today's. One that would do its
// work again, or whose file somebody has changed, keeps the verdict that it had.
func (p *planner) revisit(ctx context.Context, e runner.Entry, c *testCase) {
	o := &c.Outcome
	content, _ := os.ReadFile(e.Path) // an unreadable file has another digest
	file, err := scenarios.Parse(e.Path, content)
	if err != nil || o.Repeats || digest(content) != o.Digest {
		if o.Reason != nil {
			o.Reason.Status = o.Status
		}
		p.series.Add(e, o.Reason, &report.Saved{Path: e.Path, Proved: o.Proved, Note: lang.Text("this is the verdict of the run that recorded it")})
		return
	}
	summary := p.series.Replay(ctx, e, file)
	if p.heed(summary); summary.Status != verdict.Interrupted {
		o.Status, o.Reason, o.Proved, o.Note = summary.Status, summary.Error, summary.Status == verdict.Passed, ""
	}
}
