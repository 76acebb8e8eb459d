package semantic

import (
	"context"
	"errors"
	"strings"
	"testing"

	"oko/scenarios"
	"oko/testclient"
)

func TestSameValue(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"1\u00a0250,50", "1250.5"}, {"1\u00a0250,50", "1 250,50"}, {"45\u00a0000", "45000,00"}, {"2,000", "2"}, {"-0,50", "-0.5"},
			{"01.10.2021 0:00:00", "01.10.2021"}, {"А\u00a0Б", "А Б"}, {"007  ", "007"}, {"  .  .    ", ""},
		},
		false: {
			{"1.10", "1.1"}, {"А Б", "АБ"}, {"000000012", "12"}, {"12", "012"}, {"12 345", "12345"}, {"1\u00a0250,51", "1250.5"}, {"Банк", "банк"},
			{"", "0"}, {"0", ""}, {"01.10.2021 9:00:00", "01.10.2021"}, {"9007199254740993", "9007199254740992"}, {"1000", "1e3"},
		},
	} {
		for _, pair := range pairs {
			if sameValue(pair[0], pair[1]) != want {
				t.Errorf("sameValue(%q, %q) is not %t", pair[0], pair[1], want)
			}
		}
	}
}

func TestAssertField(t *testing.T) {
	const assert = `{"action":"assertField",`
	for step, failure := range map[string]string{
		`"field":{"title":"Сумма"},"expected":"1267.5"}`:                                     "",
		`"field":{"title":"сумма:"},"contains":"1 267"}`:                                     "",
		`"field":{"title":"Сумма"},"expected":"1250,5"}`:                                     "not \"1250,5\"",
		`"field":{"title":"Номер"},"notEmpty":true}`:                                         "has no value",
		`"field":{"title":"Номер"}}`:                                                         "one of expected",
		`"field":{"title":"Количество"},"expected":"12"}`:                                    "a column of the table",
		`"field":{"title":"Контрагенд"},"notEmpty":true}`:                                    `nearest captions are ["Контрагент"`,
		`"field":{"title":"Комментарий"},"expected":"А Б"}`:                                  "",
		`"field":{"title":"Комментарий"},"expected":"АБ"}`:                                   "not \"АБ\"",
		`"table":{},"field":{"title":"Количество"},"expected":"12"}`:                         "",
		`"table":{},"field":{"title":"Сумма"},"expected":"7"}`:                               "2 elements could be the table",
		`"table":{"title":"Услуги"},"field":{"title":"Сумма"},"expected":"7"}`:               "",
		`"table":{"title":"Товары"},"field":{"title":"Сумма"},"expected":"7"}`:               "not \"7\"",
		`"table":{},"row":{"Количество":"2"},"field":{"title":"Сумма"},"expected":"10"}`:     "",
		`"table":{},"row":{"Количество":"1"},"field":{"title":"Сумма"},"expected":"1250.5"}`: "no row has exactly",
		`"table":{},"field":{"title":"Цена"},"notEmpty":true}`:                               `no table with the column "Цена"`,
	} {
		a := newApp()
		expect(t, New(a, a), assert+step, 1-min(len(failure), 1), failure)
	}
}

func TestTypedTextCountsOnlyOnceItIsTheValue(t *testing.T) {
	typeAndAssert := func(field, text, expected string) string {
		return `{"action":"inputText","field":{"title":"` + field + `"},"value":"` + text + `"},
			{"action":"assertField","field":{"title":"` + field + `"},"expected":"` + expected + `"},` + save
	}
	a := newApp()
	if results := expect(t, New(a, a), typeAndAssert("Номер", "AI-1", "AI-1"), 3, ""); !strings.Contains(results[1].Note, "Tab") || a.sent(scenarios.InputText) != 1 {
		t.Errorf("%+v", results)
	}
	a.batches = nil
	expect(t, New(a, a), typeAndAssert("Номер", "AI-2", "AI-1"), 1, `is "AI-2"`)
	expect(t, New(a, a), typeAndAssert("Контрагент", "Банк", "Банк"), 1, `only shows the text "Банк"`)
	if a.sent(scenarios.Click) != 0 {
		t.Error("a click followed a failed check")
	}
}

func TestRows(t *testing.T) {
	const goods = `"table":{"objectName":"Товары"},`
	for step, failure := range map[string]string{
		`"row":{"N":"2","Сумма":"10,00"}}`:                "",
		`"row":{"Количество":"2"}}`:                       "",
		`"row":{"Сумма":"1250.5"}}`:                       "",
		`"row":{"Количество":"1"}}`:                       "no row has exactly",
		`"row":{"Цена":"10,00"}}`:                         `no column "Цена"`,
		`"row":{"Поставщик":"Банк"}}`:                     "no row has",
		`"row":{"Поставщик":"Банк"},"exists":false}`:      "",
		`"row":{"Количество":"1"},"exists":false}`:        "",
		`"row":{"Сумма":"1250.5"},"exists":false}`:        "has a row with",
		`"row":{"Поставщек":"Банк"},"exists":false}`:      `no column "Поставщек"`,
		`"row":{"N":"2","Сумма":"10,00"},"exists":false}`: "has a row with",
	} {
		a := newApp()
		expect(t, New(a, a), `{"action":"assertTableRow",`+goods+step, 1-min(len(failure), 1), failure)
		if a.field("ТоварыСумма").table.allSelected {
			t.Errorf("%s left every row selected", step)
		}
	}
	a := newApp()
	session, table := New(a, a), a.field("ТоварыСумма").table
	expect(t, session, `{"action":"selectTableRow",`+goods+`"row":{"Количество":"1"}}`, 0, "no row has exactly")
	for _, batch := range a.batches {
		if chosen := filter(batch, func(s scenarios.Step) bool { return effectOf(s) == writes && s.Row != nil }); len(chosen) > 0 {
			t.Errorf("an inexact row was chosen: %+v", chosen)
		}
	}
	expect(t, session, `{"action":"inputTableCell","table":{},"row":{"Количество":"2"},"field":{"title":"Сумма"},"value":"5"}`, 1, "")
	if table.rows[0]["Сумма"] == "5" || table.rows[1]["Сумма"] != "5" {
		t.Error(table.rows)
	}
}

func TestInspectionsAreSparedAndChecked(t *testing.T) {
	a := newApp()
	session := New(a, a)
	const cell = `{"action":"assertField","table":{},"field":{"title":"Количество"},"expected":"12"}`
	expect(t, session, cell, 1, "")
	a.expectBatches(t, 2)
	expect(t, session, cell+`,{"action":"assertField","field":{"title":"Сумма"},"notEmpty":true},`+cell, 3, "")
	a.expectBatches(t, 1)
	// The remembered layout is wrong for a form whose table has another name, or that has a second such column.
	a.field("ТоварыСумма").table.name = "Запасы"
	expect(t, session, cell, 1, "")
	a.field("УслугиСумма").title = "Количество"
	expect(t, session, cell, 0, "2 elements could be")
}

func TestEditThatHitAColumnFails(t *testing.T) {
	a := newApp()
	session := New(a, a)
	const edit = `{"action":"inputText","field":{"title":"Сумма"},"value":"5"},` + save
	if expect(t, session, edit, 0, "another element"); a.sent(scenarios.Click) != 0 {
		t.Error("the click was sent")
	}
	if expect(t, session, edit, 2, ""); a.field("СуммаДокумента").text != "5" {
		t.Error("the second try missed the field")
	}
}

func TestTimeoutsAreFilledInOnACopy(t *testing.T) {
	a := newApp()
	click := scenarios.Step{Action: scenarios.Click, Target: scenarios.Target{Button: &scenarios.Selector{Title: "Записать"}}}
	link := scenarios.Step{Action: scenarios.OpenNavigationLink, Opening: scenarios.Opening{Link: "e1cib/list/Справочник.Склады"}}
	if _, err := New(a, a).Run(t.Context(), []scenarios.Step{click, link}); err != nil {
		t.Fatal(err)
	}
	if batch := a.batches[0]; batch[0].Button.Timeout != findTimeout || batch[2].TargetForm.Timeout != openTimeout || click.Button.Timeout != 0 {
		t.Errorf("%+v", batch)
	}
	a.expectBatches(t, 1)
}

func TestSlowAndMissingForms(t *testing.T) {
	const link = `{"action":"openNavigationLink","link":"e1cib/list/Справочник.Склады"`
	a := newApp()
	a.slow = true
	if expect(t, New(a, a), link+"}", 1, ""); a.sent(scenarios.OpenNavigationLink) != 1 || a.active().title != "Склады" {
		t.Error("the link was not run exactly once")
	}
	expect(t, New(a, a), `{"action":"openNavigationLink","link":"e1cib/list/Справочник.Нет"}`, 0, "opened no form")
	expect(t, New(a, a), `{"action":"openNavigationLink","link":"e1cib/data/Справочник.Склады?ref=1"}`, 0, "opened no form")
	a.arriving = []*fakeForm{{name: "Ф", title: "Форма"}}
	expect(t, New(a, a), `{"action":"waitForm","formName":"Ф"},{"action":"waitForm","formName":"Нет"}`, 1, "not found")
}

type silentClient struct{}

func (silentClient) Run(context.Context, []scenarios.Step) ([]testclient.Result, error) {
	return nil, nil
}

func TestBackEndErrors(t *testing.T) {
	check := scenarios.Step{Action: scenarios.AssertTableRow}
	check.Table, check.Row = &scenarios.Selector{ObjectName: "Товары"}, scenarios.Row{"N": "1"}
	steps := []scenarios.Step{{Action: scenarios.AssertConnected}, check}
	a := newApp()
	a.cutAfter = 2
	if results, err := New(a, a).Run(t.Context(), steps); !errors.Is(err, errLost) || len(results) != 1 {
		t.Errorf("a row that was not read back: %+v, %v", results, err)
	}
	if results, err := New(silentClient{}, nil).Run(t.Context(), steps); err == nil || len(results) != 0 {
		t.Errorf("no results: %+v, %v", results, err)
	}
}

func TestTitle(t *testing.T) {
	a := newApp()
	if title, err := New(a, a).Title(t.Context()); err != nil || title != "Поступление (создание)" {
		t.Errorf("%q, %v", title, err)
	}
	a.expectBatches(t, 1)
}

func TestDescribe(t *testing.T) {
	a := newApp()
	a.field("Контрагент").text = "Банк"
	form, err := New(a, a).Describe(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	a.expectBatches(t, 2)
	for _, want := range []string{
		`Form "Поступление (создание)" Документ.Поступление.Форма.ФормаДокумента`, `Buttons: ["Записать"]`, `Field "Сумма" = "1 267,50"`,
		`Field "Контрагент" = "", shows the text "Банк", which is not its value`, `"Количество" = "12,000"`,
	} {
		if !strings.Contains(form.String(), want) {
			t.Errorf("no %s in\n%s", want, form)
		}
	}
	for range 500 {
		form.Fields = append(form.Fields, Field{Title: strings.Repeat("я\n", 500)})
	}
	if size := len([]rune(form.String())); size > mostFormRunes {
		t.Errorf("%d characters", size)
	}
}
