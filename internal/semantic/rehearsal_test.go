package semantic

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"oko/scenarios"
	"oko/testclient"
)

// foreseeing is the fake with one manager's memory: aliases outlast a batch, as they do a barrier.
type foreseeing struct {
	*app
	forecast []testclient.Leg
}

func (f *foreseeing) Foresee(_ context.Context, legs []testclient.Leg) error {
	f.forecast = legs
	return nil
}

// foresee returns a session that has been told of the steps.
func foresee(t *testing.T, a *app, text string) (*Session, *foreseeing) {
	t.Helper()
	var steps []scenarios.Step
	if err := json.Unmarshal([]byte("["+text+"]"), &steps); err != nil {
		t.Fatal(err)
	}
	client := &foreseeing{app: a}
	a.keepsAliases, a.aliases = true, map[string]*fakeForm{}
	session := New(client, a)
	if err := session.Foresee(t.Context(), []testclient.Leg{{Steps: steps}}); err != nil || len(a.batches)+len(a.requests) > 0 {
		t.Fatalf("%v; the forecast sent %v and %v", err, a.batches, a.requests)
	}
	return session, client
}

func (f *foreseeing) cameTrue() bool {
	return slices.EqualFunc(f.forecast, f.batches, func(leg testclient.Leg, batch []scenarios.Step) bool { return reflect.DeepEqual(leg.Steps, batch) })
}

const (
	pickBank  = `{"action": "selectReference", "field": {"title": "Контрагент"}, "value": "Банк"}`
	pressPost = `{"action": "click", "button": {"title": "Провести"}}`
)

func TestTheForecastComesTrue(t *testing.T) {
	for text, steps := range map[string]int{
		pickBank + `, {"action": "assertField", "field": {"title": "Контрагент"}, "expected": "Банк"}, ` + pressPost: 3,
		`{"action": "selectReference", "table": {}, "field": {"title": "Поставщик"}, "value": "Банк"},
		 {"action": "inputTableCell", "table": {}, "field": {"title": "Количество"}, "value": "3"}`: 2,
		`{"action": "inputTableCell", "table": {"title": "Товары"}, "row": {"N": "2"}, "field": {"title": "Количество"}, "value": "3"}`: 1,
		`{"action": "selectReference", "field": {"objectName": "Контрагент"}, "value": "Ромашка", "row": {"Код": "004"}}`:               1,
	} {
		session, client := foresee(t, newApp(), text)
		if expect(t, session, text, steps, ""); !client.cameTrue() {
			t.Errorf("%s\nforesaw %v\nsent %v", text, client.forecast, client.batches)
		}
	}
}

func TestAForecastLoosensNothing(t *testing.T) {
	for _, c := range []struct {
		value, failure string
		lose           bool
		chosen         int
	}{{"Ромашка", "ambiguous", false, 0}, {"Бан", "no item", false, 0}, {"Банк", "lost by the application", true, 1}} {
		a := newApp()
		a.loseReferences = c.lose
		text := `{"action": "selectReference", "field": {"title": "Контрагент"}, "value": "` + c.value + `"}, ` + pressPost
		session, _ := foresee(t, a, text)
		if expect(t, session, text, 0, c.failure); a.sent(scenarios.Click) > 0 || a.sent(scenarios.SelectTableRow) != c.chosen || len(a.forms) != 2 {
			t.Errorf("%s: sent %v", c.value, a.batches)
		}
	}
}

func TestNamesAreDroppedOnlyWhereThatIsProved(t *testing.T) {
	const amount = `{"action": "inputTableCell", "table": {"title": "Услуги"}, "field": {"title": "Сумма"}, "value": "9"}`
	t.Run("a table that is not the first, and a title that three fields have", func(t *testing.T) {
		a := newApp()
		session, _ := foresee(t, a, amount)
		if expect(t, session, amount, 1, ""); a.field("УслугиСумма").get() != "9" || a.field("ТоварыСумма").get() == "9" {
			t.Errorf("sent %v", a.batches)
		}
	})
	const count = `{"action": "inputTableCell", "table": {}, "field": {"title": "Количество"}, "value": "9"}`
	for _, nameless := range []string{"ТаблицаУслуг", "no table"} {
		t.Run("a search with no name finds "+nameless, func(t *testing.T) {
			a := newApp()
			a.namelessTable = nameless
			session, _ := foresee(t, a, count)
			expect(t, session, count, 1, "")
			if expect(t, session, count, 1, ""); a.field("ТоварыКоличество").get() != "9" || nameless == "no table" && a.sent(scenarios.AssertElement) != 1 {
				t.Errorf("sent %v", a.batches)
			}
		})
	}
	t.Run("a slow choice form", func(t *testing.T) {
		a := newApp()
		a.slow = true
		session, _ := foresee(t, a, pickBank)
		if expect(t, session, pickBank, 1, ""); a.field("Контрагент").value != "Банк" {
			t.Errorf("sent %v", a.batches)
		}
	})
}
