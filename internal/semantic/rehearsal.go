package semantic

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"oko/scenarios"
	"oko/testclient"
)

// Foresee implements testclient.Foreseeing. The legs are rehearsed, and the back end is told of the calls that
// they would take if all went well. Nothing that is imagined here comes near a verdict.
func (s *Session) Foresee(ctx context.Context, legs []testclient.Leg) error {
	client, foresees := s.client.(testclient.Foreseeing)
	if !foresees {
		return nil
	}
	stage := &imagined{}
	rehearsal := &Session{client: stage, last: s.last, ahead: true, needsTableNames: s.needsTableNames, rehearsing: true}
	if s.server != nil {
		rehearsal.server = stage
	}
	for _, leg := range legs {
		stage.after, stage.form = leg.After, likelyForm(s.last, leg.Steps)
		results, err := rehearsal.Run(ctx, leg.Steps)
		if err != nil || slices.ContainsFunc(results, func(r testclient.Result) bool { return !r.Passed }) {
			break
		}
	}
	s.ahead = len(stage.legs) > 0
	return client.Foresee(ctx, stage.legs)
}

// imagined is an application in which every form opens at once, and every choice is made in a catalogue's
// standard form, from items whose names differ. It notes the calls that it is given.
type imagined struct {
	legs  []testclient.Leg
	after time.Duration
	form  []*element
	// sought is the row that was last searched for.
	sought scenarios.Row
}

const imaginedPicker = "Справочник.Любой.Форма.ФормаВыбора"

func (a *imagined) Run(_ context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	a.legs, a.after = append(a.legs, testclient.Leg{Steps: steps, After: a.after}), 0
	results := make([]testclient.Result, len(steps))
	for i, step := range steps {
		actual, err := json.Marshal(a.answer(step))
		if err != nil {
			return nil, err
		}
		results[i] = testclient.Result{Passed: true, Actual: actual}
	}
	return results, nil
}

// answer gives what planning reads. What only a verdict reads is not needed.
func (a *imagined) answer(step scenarios.Step) any {
	switch {
	case step.Action == scenarios.OpenChoice:
		return imaginedPicker
	case step.Action == scenarios.InspectUI && step.Form == pickerAlias:
		return []*element{imaginedTable(listTable), imaginedField(2, &scenarios.Selector{Title: nameColumn})}
	case step.Action == scenarios.InspectUI && step.Form != "":
		return a.form
	case step.Action == scenarios.AssertElement:
		if i := slices.IndexFunc(a.form, func(e *element) bool { return kindOf(e.Type) == tableKind }); i >= 0 {
			return state{Name: a.form[i].Name}
		}
	case step.Action == scenarios.SelectTableRow:
		a.sought = step.Row
	case step.Action == scenarios.InspectTable:
		return tableDump{Rows: []scenarios.Row{a.sought}}
	}
	return nil
}

// Command answers the count of namesakes with one item.
func (a *imagined) Command(context.Context, json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage(`{"rows": [{}]}`), nil
}

// likelyForm is the last form if that has all that the steps name, and else a form with just that.
func likelyForm(last *layout, steps []scenarios.Step) []*element {
	var (
		fields, tables []*element
		columns        = map[string][]*element{}
		fits           = last != nil
	)
	add := func(list []*element, e *element) []*element {
		if slices.ContainsFunc(list, func(other *element) bool { return other.Name == e.Name }) {
			return list
		}
		return append(list, e)
	}
	for _, step := range steps {
		if step.Action == scenarios.SelectReference {
			step = newChoice(step).owner
		}
		if fits {
			_, err := last.resolve(step)
			fits = err == nil
		}
		if step.Table == nil {
			if step.Field != nil {
				fields = add(fields, imaginedField(1, step.Field))
			}
			continue
		}
		name := cmp.Or(step.Table.ObjectName, step.Table.Title, listTable)
		tables = add(tables, imaginedTable(name))
		if step.Field != nil {
			columns[name] = add(columns[name], imaginedField(2, step.Field))
		}
		for _, title := range slices.Sorted(maps.Keys(step.Row)) {
			columns[name] = add(columns[name], imaginedField(2, &scenarios.Selector{Title: title}))
		}
	}
	if fits {
		return last.elements
	}
	for _, table := range tables {
		fields = append(append(fields, table), columns[table.Name]...)
	}
	return fields
}

func imaginedTable(name string) *element {
	return &element{Level: 1, Type: "table", Name: name, Title: name}
}

func imaginedField(level int, s *scenarios.Selector) *element {
	return &element{Level: level, Type: "field", Name: cmp.Or(s.ObjectName, s.Title), Title: s.Title}
}
