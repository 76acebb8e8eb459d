// Package serverrun executes server scenarios: commands for the bridge's HTTP service, checks of its
// answers, and the clean-up of what they created.
package serverrun

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Commander sends one request to the bridge. A *bridge.CommandError fails the step; any other error
// leaves it without a verdict.
type Commander interface {
	Command(ctx context.Context, request json.RawMessage) (json.RawMessage, error)
}

// Options configures a Session.
type Options struct {
	// Expand gives the value of one ${env:NAME} placeholder that a scenario's author wrote. It never sees
	// the server's data. Without it, such a placeholder is an error.
	Expand func(placeholder string) (string, error)
	// OnStep, if set, is called after each step.
	OnStep func(StepReport)
}

const (
	// inFlightGrace lets a request finish after a cancellation, since its answer may name a new object.
	inFlightGrace = 5 * time.Second
	// Each clean-up command has a deadline of its own, so that one that hangs does not starve the rest.
	cleanupCommandTimeout = 30 * time.Second
	cleanupTimeout        = 2 * time.Minute
)

// Session runs stages that share aliases and ${run.id}. It is not safe for concurrent use.
type Session struct {
	commander Commander
	options   Options
	runID     string
	answers   answers
	// deferred holds the clean-ups of Arrange, oldest first.
	deferred []teardown
}

// NewSession returns a session with a fresh ${run.id}.
func NewSession(commander Commander, options Options) *Session {
	id := newUUID()
	return &Session{commander: commander, options: options, runID: id, answers: answers{"run": mapping("id", id)}}
}

// Run performs a scenario, then its clean-up and its "finally", even after a failure or a cancellation.
func (s *Session) Run(ctx context.Context, scenario *scenarios.ServerScenario) Report {
	report, leftovers := s.perform(ctx, scenario)
	report.Cleanup = s.tearDown(ctx, leftovers)
	status, err := report.Status, report.Err
	if i := slices.IndexFunc(report.Cleanup, func(entry CleanupReport) bool { return !entry.OK }); i >= 0 && err == nil {
		status, err = CleanupFailed, lang.Errorf("clean-up: %w", report.Cleanup[i].Err)
	}
	report.finish(status, err)
	return report
}

// RunAlways is Run for a stage that itself cleans up. It goes on after a cancellation, under its own deadline.
func (s *Session) RunAlways(ctx context.Context, scenario *scenarios.ServerScenario) Report {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	return s.Run(ctx, scenario)
}

// Arrange performs a scenario and leaves its clean-up and its "finally" to Close, also when it fails.
func (s *Session) Arrange(ctx context.Context, scenario *scenarios.ServerScenario) Report {
	report, leftovers := s.perform(ctx, scenario)
	s.deferred = append(s.deferred, leftovers)
	return report
}

// Close cleans up after every Arrange since the last Close, newest first, even if ctx is cancelled.
// The aliases remain, so a suite may call it after each of its items.
func (s *Session) Close(ctx context.Context) []CleanupReport {
	deferred := s.deferred
	s.deferred = nil
	return s.tearDown(ctx, deferred...)
}

// stage is one scenario as it runs.
type stage struct {
	*Session
	report    Report
	deletions []request
}

func (s *Session) perform(ctx context.Context, scenario *scenarios.ServerScenario) (Report, teardown) {
	run := stage{Session: s, report: Report{
		SchemaVersion: 1, RunID: s.runID, Name: scenario.Name, StartedAt: time.Now().UTC(),
		Steps: []StepReport{}, Cleanup: []CleanupReport{}, Outputs: map[string]json.RawMessage{}, CreatedObjects: []Object{},
	}}
	err := run.steps(ctx, scenario.Steps)
	run.report.finish(statusOf(err), err)

	// An alias that this stage did not get to save must not go on meaning an earlier stage's object.
	for _, step := range scenario.Steps {
		if run.report.Outputs[step.SaveAs] == nil {
			delete(s.answers, step.SaveAs)
		}
	}
	leftovers := teardown{finally: scenario.Finally, answers: maps.Clone(s.answers)}
	if scenario.Cleanup == nil || *scenario.Cleanup {
		leftovers.deletions = run.deletions
	}
	return run.report, leftovers
}

func (s *stage) steps(ctx context.Context, steps []scenarios.ServerStep) error {
	if len(steps) == 0 {
		return lang.Errorf("the server scenario %q has no steps", s.report.Name)
	}
	for i, step := range steps {
		if ctx.Err() != nil {
			return verdict.Cause(ctx, ctx.Err())
		}
		started := time.Now()
		report := StepReport{Index: i + 1, Name: cmp.Or(step.Name, fmt.Sprint("step-", i+1)), SaveAs: step.SaveAs}
		err := s.step(ctx, step, &report)
		report.Status, report.Error, report.DurationMs = statusOf(err), errorText(err), time.Since(started).Milliseconds()
		s.report.Steps = append(s.report.Steps, report)
		if s.options.OnStep != nil {
			s.options.OnStep(report)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", report.Name, err)
		}
	}
	return nil
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It cannot fail.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

type node = strictyaml.Node

// mapping builds an object of texts from keys and values in turn.
func mapping(pairs ...string) *node {
	object := &node{Kind: strictyaml.Mapping}
	for pair := range slices.Chunk(pairs, 2) {
		object.Children = append(object.Children, &node{Kind: strictyaml.Text, Key: pair[0], Text: pair[1]})
	}
	return object
}

func parse(what string, text json.RawMessage) (*node, error) {
	root, problems := strictyaml.Parse(what+".json", text)
	switch {
	case problems != nil:
		return nil, lang.Errorf("the %s cannot be read: %s", what, problems[0].Message)
	case root == nil:
		return nil, lang.Errorf("the %s is empty", what)
	}
	return root, nil
}

// textOf is "" for anything but a scalar.
func textOf(n *node) string {
	if !n.IsScalar() {
		return ""
	}
	return n.Text
}
