package semantic

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"oko/scenarios"
)

// The standard names of a choice form's table, and of the column of its items' names.
const (
	listTable  = "Список"
	nameColumn = "Наименование"
)

// picker is the form that a field's choose button has opened.
type picker struct {
	window
	layout *layout
	// saved says that steps go to it by the alias under which it was opened.
	saved bool
}

// openPicker presses the choose button of the owner's field. If no form opens, the picker is nil and the call
// holds the bridge's word on it.
func (r *run) openPicker(ctx context.Context, owner scenarios.Step, form *scenarios.Selector) (*picker, *call, error) {
	step := onTable(owner, scenarios.OpenChoice)
	step.Field, step.ChoiceForm, step.SaveAs = owner.Field, form, pickerAlias
	tree := onAlias(pickerAlias, scenarios.InspectUI)
	tree.Depth = treeDepth
	before, open, after, inspection := r.add(listWindows), r.add(step), r.add(listWindows), r.add(tree)
	if err := r.flush(ctx); err != nil {
		return nil, nil, err
	}
	var (
		opened *picker
		err    error
	)
	if open.ran {
		opened, err = r.identifyPicker(ctx, windowsOf(before), open, after, inspection)
	}
	if err != nil {
		return nil, nil, err
	}
	err = r.current.confirmGuess()
	r.current.guess = nil
	if err == nil && !open.ran {
		err = check(before, open)
	}
	if err != nil {
		return nil, nil, r.closeThen(ctx, opened, err)
	}
	return opened, open, nil
}

// identifyPicker accepts only a form that was not open before. Told nothing of the choice form, the bridge
// settles for any form but the owner, such as the list behind it.
func (r *run) identifyPicker(ctx context.Context, before windows, open, after, inspection *call) (*picker, error) {
	if open.failed() {
		var diagnostics struct{ Forms windows }
		_ = json.Unmarshal(open.result.Diagnostics, &diagnostics)
		if len(before.forms()) == 0 || len(diagnostics.Forms) <= len(before.forms()) {
			return nil, nil
		}
		return r.awaitPicker(ctx, before)
	}
	name, err := read[string](open)
	if err == nil {
		err = check(after)
	}
	if err != nil {
		return nil, err
	}
	isNew := slices.ContainsFunc(windowsOf(after).newSince(before), func(w window) bool { return w.FormName == name })
	unlisted := !slices.ContainsFunc(before, func(w window) bool { return w.FormName == name })
	if !isNew && (!unlisted || (!strings.Contains(name, "Выбор") && !strings.Contains(name, "Choice"))) {
		return r.awaitPicker(ctx, before)
	}
	tree, err := read[[]*element](inspection)
	return &picker{window: window{FormName: name}, layout: newLayout(tree), saved: r.ahead && unlisted}, err
}

// awaitPicker gives a slow choice form its time.
func (r *run) awaitPicker(ctx context.Context, before windows) (*picker, error) {
	r.look = nil
	pause, list, look := r.add(letFormOpen), r.add(listWindows), r.inspect(scenarios.Step{})
	r.look = nil
	if err := r.flush(ctx); err != nil {
		return nil, err
	}
	if err := check(pause, list, look.bind); err != nil {
		return nil, err
	}
	opened := windowsOf(list).newSince(before)
	if len(opened) == 0 {
		return nil, nil
	}
	tree, err := read[[]*element](look.tree)
	return &picker{window: opened[len(opened)-1], layout: newLayout(tree)}, err
}

// step starts a hidden step on the picker. A form with no name is the active one.
func (p *picker) step(action scenarios.Action) scenarios.Step {
	if p.saved {
		return onAlias(pickerAlias, action)
	}
	return scenarios.Step{Action: action, Target: scenarios.Target{FormName: p.FormName}}
}

// closeThen takes the picker away, unless it is a message worth seeing, and then returns the verdict.
func (r *run) closeThen(ctx context.Context, p *picker, verdict error) error {
	_, refused := errors.AsType[*failure](verdict)
	if p == nil || p.isDialog() || (!refused && !errors.Is(verdict, errReplan)) {
		return verdict
	}
	r.add(p.step(scenarios.CloseForm))
	if err := r.flush(ctx); err != nil {
		return err
	}
	return verdict
}

// list returns the picker's table, and the column that holds its items' names if there is one.
func (p *picker) list(selector *scenarios.Selector) (table, names *element, err error) {
	tables := p.layout.tables()
	if namesForm(selector) {
		if table, err = p.layout.table(scenarios.Step{Target: scenarios.Target{Table: selector}}); err != nil {
			return nil, nil, asFailure(err)
		}
		tables = []*element{table}
	}
	if len(tables) == 0 {
		return nil, nil, failf("the field opened the form %q, which has no list to choose from", p.FormName)
	}
	// A tree of folders may stand beside the list.
	if main := filter(tables, func(e *element) bool { return e.Name == listTable || e.Name == "List" }); len(main) > 0 {
		tables = main
	}
	for _, table := range tables {
		if names := p.column(table, nameColumn, "Description", "Представление", "Ссылка"); names != nil {
			return table, names, nil
		}
	}
	return tables[0], nil, nil
}

// column finds a standard attribute's column by its name, which outlasts a change of caption.
func (p *picker) column(table *element, attributes ...string) *element {
	columns := p.layout.fields(table)
	for _, attribute := range attributes {
		for _, matches := range []func(*element) bool{
			func(e *element) bool { return e.Name == attribute || e.Name == table.Name+attribute },
			func(e *element) bool { return fold(e.Title) == fold(attribute) },
			func(e *element) bool { return strings.HasPrefix(fold(e.Title), fold(attribute)+" ") },
		} {
			if i := slices.IndexFunc(columns, matches); i >= 0 {
				return columns[i]
			}
		}
	}
	return nil
}
