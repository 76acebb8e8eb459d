package semantic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"oko/scenarios"
	"oko/testclient"
)

// object is JSON built by hand, so that the fake shares no type with the code that it tests.
type object = map[string]any

type fakeField struct {
	name, title, value, text string
	catalogue, popup, opaque bool
	options                  []string
	table                    *fakeTable
}

type fakeTable struct {
	name, page  string
	rows        []scenarios.Row
	current     int
	allSelected bool
}

type fakeForm struct {
	name, title string
	fields      []*fakeField
	// target is the field that a choice form fills.
	target *fakeField
}

// app is a client with the bridge's loose ways: it matches rows by substring, takes a column for a field,
// and settles for any other form as the choice form.
type app struct {
	forms, arriving []*fakeForm
	aliases         map[string]*fakeForm
	focus           *fakeField
	partners        []scenarios.Row
	popupOpen       bool

	slow, loseReferences bool
	serverErr            error
	keepsAliases         bool
	// namelessTable is what a search with no name finds.
	namelessTable string
	// cutAfter ends the next batch with errLost after so many steps.
	cutAfter int

	batches  [][]scenarios.Step
	requests []string
}

var errLost = errors.New("lost")

func newApp() *app {
	goods := &fakeTable{name: "Товары", page: "Товары (2)", rows: []scenarios.Row{
		{"N": "1", "Поставщик": "", "Количество": "12,000", "Сумма": "1\u00a0250,50"},
		{"N": "2", "Поставщик": "", "Количество": "2,000", "Сумма": "10,00"},
	}}
	services := &fakeTable{name: "ТаблицаУслуг", page: "Услуги", rows: []scenarios.Row{{"Сумма": "7,00"}}}
	receipt := &fakeForm{name: "Документ.Поступление.Форма.ФормаДокумента", title: "Поступление (создание)", fields: []*fakeField{
		{name: "Номер", title: "Номер"},
		{name: "Дата", title: "Дата", popup: true},
		{name: "Контрагент", title: "Контрагент", catalogue: true},
		{name: "Вид", title: "Вид", options: []string{"Покупка"}},
		{name: "ТоварыНомерСтроки", title: "N", table: goods},
		{name: "ТоварыПоставщик", title: "Поставщик", table: goods, catalogue: true},
		{name: "ТоварыКоличество", title: "Количество", table: goods},
		{name: "ТоварыСумма", title: "Сумма", table: goods},
		{name: "УслугиСумма", title: "Сумма", table: services},
		{name: "СуммаДокумента", title: "Сумма", value: "1\u00a0267,50"},
		{name: "Комментарий", title: "Комментарий", opaque: true, text: "А Б"},
	}}
	a := &app{namelessTable: goods.name, forms: []*fakeForm{{name: "Документ.Поступление.Форма.ФормаСписка", title: "Поступления"}, receipt}}
	for i, name := range []string{"Банк Восток", "Банк", "Ромашка", "Ромашка", "БАНК"} {
		a.partners = append(a.partners, scenarios.Row{"Наименование в программе": name, "Код": "00" + string(rune('1'+i))})
	}
	return a
}

func (a *app) field(name string) *fakeField {
	return a.forms[1].find(&scenarios.Selector{ObjectName: name}, nil)
}

func (a *app) active() *fakeForm { return a.forms[len(a.forms)-1] }

func (a *app) open(form *fakeForm) {
	if a.slow {
		a.arriving = append(a.arriving, form)
	} else {
		a.forms = append(a.forms, form)
	}
}

func (a *app) close(form *fakeForm) {
	a.forms = slices.DeleteFunc(a.forms, func(f *fakeForm) bool { return f == form })
}

func (a *app) sent(action scenarios.Action) int {
	return len(filter(slices.Concat(a.batches...), func(s scenarios.Step) bool { return s.Action == action }))
}

func (a *app) Command(_ context.Context, request json.RawMessage) (json.RawMessage, error) {
	a.requests = append(a.requests, string(request))
	var command struct {
		UUID   string
		Params struct{ Text string }
	}
	_ = json.Unmarshal(request, &command)
	answer, rows := object{}, []object{}
	for _, partner := range a.partners {
		ref := object{"presentation": partner["Наименование в программе"], "uuid": "u" + partner["Код"]}
		if ref["uuid"] == command.UUID {
			answer["ref"] = ref
		}
		if strings.EqualFold(partner["Наименование в программе"], command.Params.Text) {
			rows = append(rows, object{"Ссылка": ref, "Код": object{"presentation": partner["Код"]}})
		}
	}
	answer["rows"] = rows
	text, _ := json.Marshal(answer)
	return text, a.serverErr
}

func (a *app) Run(_ context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	if a.batches = append(a.batches, steps); !a.keepsAliases {
		a.aliases = map[string]*fakeForm{}
	}
	var results []testclient.Result
	for i, step := range steps {
		if i == a.cutAfter && i > 0 {
			return results, errLost
		}
		actual, err := a.perform(step)
		if err != nil {
			var forms []object
			for _, form := range a.forms {
				forms = append(forms, object{"formName": form.name, "tree": form.tree()})
			}
			diagnostics, _ := json.Marshal(object{"forms": forms})
			return append(results, testclient.Result{Error: err.Error(), Diagnostics: diagnostics}), nil
		}
		text, _ := json.Marshal(actual)
		results = append(results, testclient.Result{Passed: true, Actual: text, DurationMs: 1000})
	}
	return results, nil
}

func (a *app) perform(step scenarios.Step) (any, error) {
	if step.Action == scenarios.Pause || step.NewForm {
		a.forms, a.arriving = append(a.forms, a.arriving...), nil
	}
	if step.Table != nil && step.Table.ObjectName == "" && step.Table.Title == "" {
		step.Table = &scenarios.Selector{ObjectName: a.namelessTable}
	}
	form := a.active()
	if step.Form != "" {
		form = a.aliases[step.Form]
	} else if step.FormName != "" || step.Title != "" {
		form = append(filter(a.forms, func(f *fakeForm) bool { return f.name == step.FormName || f.title == step.Title }), nil)[0]
	}
	switch {
	case form == nil:
		return nil, errors.New("Testable form was not found")
	case step.ElementType == "table":
		if !slices.ContainsFunc(form.fields, func(f *fakeField) bool { return f.table != nil && f.table.name == a.namelessTable }) {
			return nil, errNoElement
		}
		return object{"exists": true, "name": a.namelessTable}, nil
	case step.Field != nil || step.Element != nil:
		return a.onField(form, step)
	case step.Table != nil:
		return a.onTable(form, step)
	}
	switch step.Action {
	case scenarios.WaitForm:
		a.aliases[step.SaveAs] = form
	case scenarios.CloseForm:
		a.close(form)
	case scenarios.WaitFormClosed:
		if slices.Contains(a.forms, form) {
			return nil, errors.New("form was not closed")
		}
	case scenarios.PressKey:
		if !a.focus.catalogue {
			a.focus.value = a.focus.text
		}
	case scenarios.OpenNavigationLink:
		if strings.HasSuffix(step.Link, "Склады") {
			a.open(&fakeForm{name: "Справочник.Склады.Форма.ФормаСписка", title: "Склады"})
		}
	case scenarios.InspectUI:
		if step.Form != "" {
			return form.tree(), nil
		}
		list := []object{{"type": "window", "title": a.active().title, "active": true}}
		for _, f := range a.forms {
			list = append(list, object{"type": "form", "title": f.title, "formName": f.name})
		}
		return list, nil
	}
	return true, nil
}

func (f *fakeForm) tree() []object {
	tree := []object{{"level": 1, "type": "Тестируемая кнопка формы", "name": "ФормаЗаписать", "title": "Записать"}}
	var table *fakeTable
	for _, field := range f.fields {
		level := 1
		if field.table != nil {
			if level = 3; field.table != table {
				table = field.table
				tree = append(tree, object{"level": 1, "type": "Тестируемая группа формы", "name": "Страница" + table.name, "title": table.page},
					object{"level": 2, "type": "Тестируемая таблица формы", "name": table.name})
			}
		}
		tree = append(tree, object{"level": level, "type": "Тестируемое поле формы", "name": field.name, "title": field.title})
	}
	return tree
}

func (f *fakeForm) find(selector, table *scenarios.Selector) *fakeField {
	return append(filter(f.fields, func(field *fakeField) bool {
		return cmp.Or(selector.ObjectName, field.name) == field.name && cmp.Or(selector.Title, field.title) == field.title &&
			(table == nil || (field.table != nil && field.table.name == table.ObjectName))
	}), nil)[0]
}

func (f *fakeField) get() string {
	if f.table != nil {
		return f.table.rows[f.table.current][f.title]
	}
	return f.value
}

func (a *app) assign(field *fakeField, value string) {
	field.text, a.forms[1].title = value, "Поступление (создание) *"
	switch {
	case a.loseReferences && field.catalogue:
	case field.table != nil:
		field.table.rows[field.table.current][field.title] = value
	default:
		field.value = value
	}
}

var errNoElement = errors.New("UI object was not found")

func (a *app) onField(form *fakeForm, step scenarios.Step) (any, error) {
	field := form.find(cmp.Or(step.Field, step.Element), step.Table)
	if field == nil {
		return nil, errNoElement
	}
	switch step.Action {
	case scenarios.AssertElement, scenarios.WaitElement:
		state := object{"exists": true, "name": field.name, "editText": field.text}
		if !field.opaque {
			state["dataRepresentation"] = field.get()
		}
		return state, nil
	case scenarios.InputText, scenarios.InputTableCell:
		field.text, a.focus, a.popupOpen = *step.Value, field, false
		if field.table != nil && step.FinishRow == nil {
			a.assign(field, *step.Value)
		}
	case scenarios.SelectReference:
		if !field.catalogue && !slices.Contains(field.options, *step.Value) {
			return nil, errors.New("dropdown selection failed")
		}
		a.assign(field, *step.Value)
	case scenarios.OpenChoice:
		if a.popupOpen = field.popup; field.catalogue {
			list := &fakeTable{name: "Список", rows: a.partners}
			a.open(&fakeForm{name: "Справочник.Контрагенты.Форма.ФормаВыбора", title: "Контрагенты", target: field, fields: []*fakeField{
				{name: "Код", title: "Код", table: list}, {name: "Наименование", title: "Наименование в программе", table: list},
			}})
		} else if !field.popup {
			return nil, errors.New("choice form was not opened")
		}
		others := filter(a.forms, func(f *fakeForm) bool { return f != form })
		a.aliases[step.SaveAs] = others[len(others)-1]
		return others[len(others)-1].name, nil
	}
	return cmp.Or(field.text, field.get()), nil
}

func (t *fakeTable) seek(want scenarios.Row) bool {
	exact := func(row scenarios.Row, key string) bool { return row[key] == want[key] }
	loose := func(row scenarios.Row, key string) bool {
		text, found := row[key]
		if !found {
			text = strings.Join(slices.Collect(maps.Values(row)), "\n")
		}
		return strings.Contains(text, want[key])
	}
	for _, matches := range []func(scenarios.Row, string) bool{exact, loose} {
		for i, row := range t.rows {
			if len(filter(slices.Collect(maps.Keys(want)), func(key string) bool { return matches(row, key) })) == len(want) {
				t.current, t.allSelected = i, false
				return true
			}
		}
	}
	return false
}

func (a *app) onTable(form *fakeForm, step scenarios.Step) (any, error) {
	columns := filter(form.fields, func(f *fakeField) bool { return f.table != nil && f.table.name == step.Table.ObjectName })
	if len(columns) == 0 {
		return nil, errNoElement
	}
	table := columns[0].table
	switch step.Action {
	case scenarios.SelectAllTableRows:
		table.allSelected = true
	case scenarios.AssertTableRow:
		if table.seek(step.Row) {
			return nil, errors.New("table row assertion failed")
		}
	case scenarios.SelectTableRow:
		row := scenarios.Row{}
		for key, text := range step.Row {
			if i := slices.IndexFunc(columns, func(f *fakeField) bool { return f.name == key }); i >= 0 {
				key = columns[i].title
			}
			row[key] = text
		}
		if !table.seek(row) {
			return nil, errors.New("Table row was not found")
		}
		if form.target != nil && (step.Select == nil || *step.Select) {
			a.assign(form.target, table.rows[table.current]["Наименование в программе"])
			a.close(form)
		}
	case scenarios.InspectTable:
		return table.dump(columns), nil
	}
	return true, nil
}

func (t *fakeTable) dump(columns []*fakeField) object {
	selected := t.rows
	if !t.allSelected {
		selected = t.rows[t.current : t.current+1]
	}
	header, rows := []object{}, make([]object, len(selected))
	for i := range rows {
		rows[i] = object{}
	}
	for _, column := range columns {
		header = append(header, object{"name": column.name, "title": column.title})
		for i, row := range selected {
			rows[i][column.name] = row[column.title]
		}
	}
	return object{"columns": header, "rows": rows, "selected": selected}
}

// expect runs steps, written as the members of a JSON array. It requires so many passes, and then the
// failure if one is given.
func expect(t *testing.T, session *Session, text string, passes int, failure string) []testclient.Result {
	t.Helper()
	var steps []scenarios.Step
	if err := json.Unmarshal([]byte("["+text+"]"), &steps); err != nil {
		t.Fatal(err)
	}
	results, err := session.Run(t.Context(), steps)
	good, rest := 0, ""
	for _, result := range results {
		if rest += result.Error; result.Passed {
			good++
		}
	}
	if err != nil || good != passes || len(results) != passes+min(len(failure), 1) || !strings.Contains(rest, failure) {
		t.Fatalf("%s\ngave %d passes of %d, %q, %v\nwant %d and %q", text, good, len(results), rest, err, passes, failure)
	}
	return results
}

func (a *app) expectBatches(t *testing.T, want int) {
	t.Helper()
	if len(a.batches) != want {
		t.Errorf("%d batches, want %d", len(a.batches), want)
	}
	a.batches = nil
}
