package semantic

import (
	"errors"
	"strings"
	"testing"

	"oko/scenarios"
	"oko/testclient/bridge"
)

const (
	choosePartner = `{"action":"selectReference","field":{"title":"Контрагент"},`
	chooseBank    = choosePartner + `"value":"Банк"}`
	chooseInCell  = `{"action":"selectReference","table":{},"field":{"title":"Поставщик"},"row":{"N":"2"},"value":"Банк"}`
	save          = `{"action":"click","button":{"title":"Записать"}}`
)

func TestChoosesTheExactItem(t *testing.T) {
	a := newApp()
	results := expect(t, New(a, a), `{"action":"inputText","field":{"title":"Номер"},"value":"7"},`+chooseBank+
		`,{"action":"assertField","field":{"title":"Контрагент"},"expected":"Банк"}`, 3, "")
	if a.field("Контрагент").value != "Банк" || string(results[1].Actual) != `"Банк"` || results[1].Note != "" {
		t.Errorf("%+v", results[1])
	}
	a.expectBatches(t, 2)
	const query = `{"command":"Query","text":"ВЫБРАТЬ ПЕРВЫЕ 20 Ссылка ИЗ Справочник.Контрагенты ГДЕ Наименование = \u0026Text","params":{"Text":"Банк"}}`
	if len(a.requests) != 1 || a.requests[0] != query {
		t.Error(a.requests)
	}
}

func TestChoiceVariants(t *testing.T) {
	for name, c := range map[string]struct{ step, value, note string }{
		"on a form named by title": {choosePartner + `"title":"Поступление (создание)","value":"Банк"}`, "Банк", ""},
		"by drop-down":             {choosePartner + `"strategy":"typeAhead","value":"Банк"}`, "Банк", ""},
		"by the name's row":        {choosePartner + `"strategy":"choiceForm","choiceForm":{},"table":{"objectName":"Список"},"row":{"Наименование":"Банк"}}`, "Банк", ""},
		"a namesake by its code":   {choosePartner + `"value":"Ромашка","choiceRow":{"Код":"004"}}`, "Ромашка", ""},
		"by a row alone":           {choosePartner + `"row":{"Код":"003"}}`, "Ромашка", ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp()
			result := expect(t, New(a, a), c.step, 1, "")[0]
			if a.field("Контрагент").value != c.value || result.Note != c.note || len(a.forms) != 2 {
				t.Errorf("%+v with %d forms", result, len(a.forms))
			}
		})
	}
}

func TestReferenceSinglesOutANamesake(t *testing.T) {
	a := newApp()
	expect(t, New(a, a), choosePartner+`"reference":{"kind":"catalog","metadataName":"Контрагенты","uuid":"u004"}}`, 1, "")
	picks := filter(a.batches[len(a.batches)-1], func(s scenarios.Step) bool { return s.Action == scenarios.SelectTableRow })
	if len(picks) != 1 || picks[0].Row["Код"] != "004" {
		t.Errorf("%+v", picks)
	}
}

func TestRefusedChoicesChangeNothing(t *testing.T) {
	for step, failure := range map[string]string{
		`"value":"Ромашка"}`:                        "ambiguous: 2 items of Справочник.Контрагенты",
		`"value":"Ромашка","strategy":"typeAhead"}`: "ambiguous: 2 items",
		`"row":{"Наименование":"Ромашка"}}`:         "ambiguous: 2 items",
		`"value":"Бан"}`:                            `named exactly "Бан"`,
		`"row":{"Код":"00"}}`:                       "no row has exactly",
		`"value":""}`:                               "needs a field, and a value",
	} {
		a := newApp()
		expect(t, New(a, a), choosePartner+step+","+save, 0, failure)
		if a.field("Контрагент").value != "" || a.sent(scenarios.Click) != 0 || len(a.forms) != 2 {
			t.Errorf("%s left %q and %d forms", step, a.field("Контрагент").value, len(a.forms))
		}
	}
}

func TestLostReferenceStopsEveryWrite(t *testing.T) {
	for _, choice := range []string{chooseBank, chooseInCell} {
		for _, write := range []string{save, `{"action":"pressKey","key":"ctrl+s"}`, `{"action":"executeCommand","command":"c"}`, `{"action":"closeForm","onPrompt":"save"}`} {
			a := newApp()
			a.loseReferences = true
			expect(t, New(a, a), choice+`,{"action":"assertConnected"},`+write, 0, `has no value after it; the field only shows the text "Банк"`)
			if last := a.batches[len(a.batches)-1]; last[len(last)-1].Action != scenarios.AssertConnected {
				t.Errorf("%s was sent", write)
			}
		}
	}
}

func TestChoiceInACell(t *testing.T) {
	a := newApp()
	expect(t, New(a, a), chooseInCell+","+save, 2, "")
	if rows := a.field("ТоварыПоставщик").table.rows; rows[0]["Поставщик"] != "" || rows[1]["Поставщик"] != "Банк" {
		t.Error(rows)
	}
}

func TestSlowChoiceFormIsNotMistakenForTheListBehind(t *testing.T) {
	a := newApp()
	a.slow = true
	if expect(t, New(a, a), chooseBank, 1, ""); a.field("Контрагент").value != "Банк" {
		t.Error("nothing was chosen")
	}
}

func TestUniquenessThatCannotBeEstablished(t *testing.T) {
	a, refusing, enumeration := newApp(), newApp(), newApp()
	refusing.serverErr = &bridge.CommandError{Message: "нет прав"}
	for want, result := range map[string]string{
		"no server":         expect(t, New(a, nil), chooseBank, 1, "")[0].Note,
		"нет прав":          expect(t, New(refusing, refusing), chooseBank, 1, "")[0].Note,
		"not made in a cat": expect(t, New(enumeration, enumeration), `{"action":"selectReference","field":{"title":"Вид"},"value":"Покупка"}`, 1, "")[0].Note,
	} {
		if !strings.Contains(result, want) {
			t.Errorf("the note %q lacks %q", result, want)
		}
	}
	// With nobody to count, the row is read before it is chosen.
	if expect(t, New(a, nil), choosePartner+`"value":"Восток"}`, 0, "no row has exactly"); a.field("Контрагент").value != "Банк" {
		t.Error("a wrong item was chosen")
	}
}

func TestBrokenServerGivesNoVerdict(t *testing.T) {
	a := newApp()
	a.serverErr = &bridge.UnavailableError{Cause: "down"}
	step := scenarios.Step{Action: scenarios.SelectReference}
	step.Field, step.Value = &scenarios.Selector{Title: "Контрагент"}, new("Банк")
	if results, err := New(a, a).Run(t.Context(), []scenarios.Step{step}); !errors.Is(err, a.serverErr) || len(results) != 0 {
		t.Errorf("%+v, %v", results, err)
	}
}
