// Package recorder turns what a model did into the scenario that a person would have written.
package recorder

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// Reader is the part of a *perception.Reader that recording needs.
type Reader interface {
	executor.Reader
	Identify(ctx context.Context, frame *image.RGBA, at image.Point) (perception.Query, perception.Element, error)
}

// longWait is a wait that replay's own patience may not cover.
const longWait = 3 * time.Second

// Recorder follows one task. It keeps the frames of one step only.
type Recorder struct {
	reader Reader
	task   string
	// pending waits for the next step, whose first frame shows what came of this one late.
	pending      *executor.Evidence
	pendingSince time.Time
	// waited is how long the model has waited after the pending step, and patience how long before it.
	waited, patience time.Duration
	pointer          *scenarios.Point
	moves            []move
}

// move is a step of the scenario, with what tidying needs to know of it.
type move struct {
	scenarios.Step
	// from and to are the text on the screen around it.
	from, to string
	// role is that of the element under the pointer, if one was recognised.
	role     perception.Role
	mayWrite bool
}

// New returns a recorder for a task.
func New(reader Reader, task string) *Recorder { return &Recorder{reader: reader, task: task} }

// Add takes note of a step that has run.
func (r *Recorder) Add(ctx context.Context, e executor.Evidence) error {
	if e.Step.Action == scenarios.Wait && r.pending != nil {
		r.waited = time.Since(r.pendingSince)
	}
	if e.Failure != nil || e.Step.Action == scenarios.Wait {
		return nil //nolint:nilerr // a step that failed is left out
	}
	err := r.flush(ctx, e.Before)
	r.pending, r.pendingSince = &e, time.Now()
	r.patience, r.waited = r.waited, 0
	return err
}

// patient gives a step that the model had to wait for twice that time on replay.
func (r *Recorder) patient(m move) move {
	_, named := executor.QueryOf(m.Step)
	if r.patience > longWait && (named || m.Action.IsCheck()) && !m.Optional {
		m.Timeout = math.Ceil(2 * r.patience.Seconds())
	}
	return m
}

// flush records the pending step. Outcome is the screen that it finally led to.
func (r *Recorder) flush(ctx context.Context, outcome *image.RGBA) error {
	if r.pending == nil {
		return nil
	}
	e := *r.pending
	r.pending = nil
	if e.Step.Action.IsCheck() {
		r.keep(r.patient(move{Step: portable(e.Step)}))
		return nil
	}
	risk, err := guard.RiskOf(ctx, r.reader, e)
	if err != nil {
		return err
	}
	m := move{Step: portable(e.Step), mayWrite: risk > meaning.Harmless}
	if m.from, err = r.textOf(ctx, e.Before); err != nil {
		return err
	}
	if m.to, err = r.textOf(ctx, outcome); err != nil {
		return err
	}
	if at := e.Point(); at != nil {
		r.pointer = at
	}
	idle := perception.Diff(e.Before, outcome).None() && !m.mayWrite
	switch step := e.Step; {
	case e.Route == scenarios.ViaTestClient || step.Action == scenarios.PressKey || step.Action == scenarios.SelectTableRow:
	case step.Action == scenarios.TypeText:
		err = r.nameField(ctx, &m, e)
	case step.Action == scenarios.Move && m.from == m.to, idle && !isLastOf(e, outcome):
		return nil
	case step.Action == scenarios.Scroll:
		m.At = r.pointer
	case step.Action != scenarios.Drag && r.pointer != nil:
		err = r.nameTarget(ctx, &m, e, image.Pt(r.pointer.X, r.pointer.Y))
	}
	r.keep(r.patient(m))
	return err
}

// isLastOf reports whether a step closed the application, so that no frame follows it.
func isLastOf(e executor.Evidence, outcome *image.RGBA) bool { return outcome == e.Before }

// portable takes from a step what only its run needed.
func portable(step scenarios.Step) scenarios.Step {
	step.Via, step.Timeout = "", 0
	if step.TargetForm != nil && *step.TargetForm == (scenarios.Selector{}) {
		step.TargetForm = nil
	}
	return step
}

func (r *Recorder) textOf(ctx context.Context, frame *image.RGBA) (string, error) {
	lines, err := r.reader.Read(ctx, frame)
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n"), err
}

// Finish returns the steps, and a warning for each that still depends on the layout.
func (r *Recorder) Finish(ctx context.Context) (steps []scenarios.Step, warnings []string, err error) {
	if r.pending != nil {
		err = r.flush(ctx, r.pending.After)
	}
	for i, m := range withoutNeedlessScrolls(withoutDeadEnds(r.moves, r.task)) {
		if steps = append(steps, m.Step); m.At != nil {
			warnings = append(warnings, lang.Sprintf("step %d, %s, is tied to a place on the screen: nothing there has a name", i+1, m.Step))
		}
	}
	return steps, warnings, err
}
