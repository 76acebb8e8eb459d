package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"oko/internal/practice/testport"
)

// isCell is the bridge's rule: a table with no choiceForm means a cell, even for a plain field.
func (s *step) isCell() bool { return s.ChoiceTable != nil || s.Table != nil && s.ChoiceForm == nil }

type strategy struct {
	choose func(*manager, context.Context, *step, *testport.Node) error
	strict bool
}

func (s *step) strategies() []strategy {
	exact, typed := strategy{(*manager).pickExact, true}, strategy{(*manager).pickFirst, true}
	form := strategy{(*manager).pickInForm, false}
	auto := []strategy{exact, typed}
	if s.ChoiceForm != nil {
		auto = append(auto, form)
	}
	return map[string][]strategy{
		"": {exact}, "dropdownexact": {exact}, "typeahead": {typed}, "choiceform": {form}, "auto": auto,
	}[strings.ToLower(s.Strategy)]
}

func (m *manager) selectReference(ctx context.Context, s *step) (any, error) {
	n, err := m.fieldOrCell(ctx, s, s.isCell())
	if err != nil {
		return nil, err
	}
	if err := editable(n); err != nil {
		return nil, err
	}
	err = bridgeError("Unsupported reference selection strategy", s.Strategy)
	for _, strategy := range s.strategies() {
		if err = strategy.choose(m, ctx, s, n); err == nil {
			err = cmp.Or(m.finishRow(ctx, s, n), s.checkChoice(m.fresh(n).Value, strategy.strict))
		}
		if err == nil || errors.Is(err, testport.ErrLost) {
			break
		}
	}
	return m.fresh(n).Value, err
}

func (s *step) checkChoice(actual string, strictByDefault bool) error {
	expected := cmp.Or(s.Expected, s.Value)
	if *cmp.Or(s.Strict, &strictByDefault) && expected != nil && string(*expected) != actual {
		return bridgeError("Reference selection mismatch", fmt.Sprintf("expected '%s', actual '%s'", *expected, actual))
	}
	return nil
}

func (m *manager) selectFromDropdown(ctx context.Context, s *step) (any, error) {
	n, err := m.usable(ctx, s, s.Field, testport.TypeField)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(s.Match, "first") {
		err = m.pickFirst(ctx, s, n)
	} else {
		err = m.pickExact(ctx, s, n)
	}
	return m.fresh(n).Value, err
}

// pickExact types nothing, so it sees only what was chosen before.
func (m *manager) pickExact(ctx context.Context, s *step, n *testport.Node) error {
	if s.Value == nil {
		return missing("value")
	}
	if err := m.do(ctx, testport.OpDropDown, n); err != nil {
		return err
	}
	return m.pick(ctx, s, n, slices.Index(m.view.Dropdown, string(*s.Value)))
}

func (m *manager) pickFirst(ctx context.Context, s *step, n *testport.Node) error {
	if s.Value == nil {
		return missing("value")
	}
	if err := m.enter(ctx, n, *s.Value, true); err != nil {
		return err
	}
	return m.pick(ctx, s, n, min(0, len(m.view.Dropdown)-1))
}

func (m *manager) pick(ctx context.Context, s *step, n *testport.Node, entry int) error {
	if entry < 0 {
		return bridgeError("Dropdown value was not found", *s.Value)
	}
	return m.call(ctx, testport.Request{Op: testport.OpPick, ID: n.ID, Index: entry})
}

func (m *manager) pickInForm(ctx context.Context, s *step, n *testport.Node) error {
	wanted, key := s.Table, s.Row
	if s.isCell() {
		wanted, key = s.ChoiceTable, s.ChoiceRow
	}
	if key == nil {
		return missing(map[bool]string{true: "choiceRow", false: "row"}[s.isCell()])
	}
	f, err := m.choiceForm(ctx, s, n)
	if err != nil {
		return err
	}
	table, err := m.inside(ctx, f.Node, *cmp.Or(wanted, &selector{}), testport.TypeTable)
	if err != nil {
		return err
	}
	if err := m.goToRow(ctx, s, table, key); err != nil {
		return err
	}
	return m.do(ctx, testport.OpChoose, table)
}

// choiceForm presses a field's choose button and waits for a form other than the field's own.
func (m *manager) choiceForm(ctx context.Context, s *step, n *testport.Node) (f *testport.Form, err error) {
	if err := m.do(ctx, testport.OpEdit, n); err != nil {
		return nil, err
	}
	owner, wanted := m.view.Active, *cmp.Or(s.ChoiceForm, &selector{})
	if err := m.do(ctx, testport.OpChoice, n); err != nil {
		return nil, err
	}
	err = m.until(ctx, wanted.Timeout.or(defaultTimeout), bridgeError("Testable form was not found", wanted), func() bool {
		f = m.activeForm()
		return f.ID != owner && wanted.matchesForm(f)
	})
	return f, err
}

func (m *manager) openChoice(ctx context.Context, s *step) (any, error) {
	n, err := m.fieldOrCell(ctx, s, s.Table != nil)
	if err != nil {
		return nil, err
	}
	f, err := m.choiceForm(ctx, s, n)
	if err != nil {
		return nil, err
	}
	m.remember(s.SaveAs, f)
	return f.FormName, nil
}

func (m *manager) createReference(ctx context.Context, s *step) (any, error) {
	before := m.view
	if _, err := m.act(ctx, s, s.Field, testport.TypeField, testport.OpCreate); err != nil {
		return nil, err
	}
	f, err := m.newForm(ctx, *s.TargetForm, before)
	if err != nil {
		return nil, err
	}
	return f.FormName, nil
}
