package semantic

import (
	"context"
	"errors"
	"maps"
	"slices"

	"oko/scenarios"
	"oko/testclient"
)

// guess is a step that was sent before its form's layout was known, with the inspection that will tell.
type guess struct {
	look          *look
	written, sent scenarios.Step
}

func byCaption(selector *scenarios.Selector) bool {
	return selector != nil && selector.ObjectName == ""
}

// address turns the captions of a step's table and field into names. It spends a batch on that only when
// there is nothing to guess from; a guess travels with an inspection, and confirmGuess checks it.
func (r *run) address(ctx context.Context, step scenarios.Step) (scenarios.Step, error) {
	field := byCaption(step.Field) && (step.ElementType == "" || step.ElementType == "field")
	if !field && !byCaption(step.Table) {
		return step, nil
	}
	t := r.current
	if t.hint.layout != nil {
		resolved, err := t.hint.layout.resolve(step)
		return resolved, asFailure(err)
	}
	look := r.inspect(step)
	// At a barrier an inspection costs no batch, and a forecast cannot know what a later guess would be.
	mayGuess := !t.hint.inspectFirst && effectOf(t.step) < writes && (!r.ahead || step.Table == nil)
	if probing := r.probeTable(look, step); probing || !look.tree.ran {
		if sent, ok := r.bestGuess(step); ok && mayGuess {
			t.guess = &guess{look, step, sent}
			return sent, nil
		}
		if err := r.flush(ctx); err != nil {
			return step, err
		}
	}
	resolved, err := look.resolve(step)
	if _, missing := errors.AsType[*missingError](err); missing {
		// The form that was meant may still be opening.
		r.look = nil
		r.add(letFormOpen)
		look = r.inspect(step)
		if err := r.flush(ctx); err != nil {
			return step, err
		}
		resolved, err = look.resolve(step)
	}
	if err == nil && r.ahead {
		resolved = look.nameless(step, resolved)
	}
	return resolved, asFailure(err)
}

func (l *look) resolve(step scenarios.Step) (scenarios.Step, error) {
	layout, err := l.layout()
	if err != nil {
		return step, err
	}
	return layout.resolve(step)
}

// asFailure makes a caption that names no one element the step's failure.
func asFailure(err error) error {
	_, missing := errors.AsType[*missingError](err)
	if _, unclear := errors.AsType[unclearError](err); missing || unclear {
		return lackf(testclient.LacksElement, "%s", err)
	}
	return err
}

// bestGuess sends a lone field by its title, unless that misled on the last form. A table needs its name.
func (r *run) bestGuess(step scenarios.Step) (scenarios.Step, bool) {
	if r.last != nil {
		resolved, err := r.last.resolve(step)
		if err == nil && (step.Table != nil || !r.last.reaches(step, resolved)) {
			return resolved, true
		}
	}
	return step, step.Table == nil
}

// reaches says whether the platform, given the sent step, finds the elements of the resolved one.
func (l *layout) reaches(sent, resolved scenarios.Step) bool {
	if sent.Table != nil && (sent.Table.ObjectName != resolved.Table.ObjectName || !maps.Equal(sent.Row, resolved.Row)) {
		return false
	}
	if !byCaption(sent.Field) {
		return sent.Field == nil || *sent.Field == *resolved.Field
	}
	first := l.where(func(e *element) bool { return e.kind == fieldKind && e.Title == sent.Field.Title })
	return len(first) > 0 && first[0].Name == resolved.Field.ObjectName
}

// confirmGuess checks, after the batch, that the step went to the elements that it meant.
func (t *task) confirmGuess() error {
	g := t.guess
	if g == nil {
		return nil
	}
	layout, err := g.look.layout()
	if err != nil {
		return err
	}
	resolved, err := layout.resolve(g.written)
	_, missing := errors.AsType[*missingError](err)
	switch {
	case missing && byCaption(g.sent.Field):
		// The platform's own search has had its say, and it may see more than the tree shows.
		return nil
	case err != nil && !missing:
		return asFailure(err)
	case err == nil && layout.reaches(g.sent, resolved):
		return nil
	case t.edited():
		return failf("the step reached another element than its caption means on this form")
	case missing:
		t.hint.inspectFirst = true
	default:
		t.hint.layout = layout
	}
	return errReplan
}

// edited says whether a call of the step has changed the form.
func (t *task) edited() bool {
	return slices.ContainsFunc(t.calls, func(c *call) bool {
		return c.result.Passed && effectOf(c.step) >= edits && c.step.Action != scenarios.OpenChoice
	})
}
