package semantic

import (
	"strings"
	"testing"

	"oko/scenarios"
)

func (a *app) typeInto(t *testing.T, session *Session, name, text string, captions ...string) Typed {
	t.Helper()
	a.focus = a.field(name)
	a.focus.text = text
	typed, err := session.CompleteTyped(t.Context(), text, captions)
	if err != nil {
		t.Fatal(err)
	}
	return typed
}

func TestTypedReferenceIsChosen(t *testing.T) {
	for name, c := range map[string]struct {
		field, text string
		captions    []string
		slow        bool
		batches     int
	}{
		"a right caption": {"Контрагент", "Банк", []string{"Контрагент:"}, false, 3},
		"wrong captions":  {"Контрагент", "Банк", []string{"Номер", "Кнтргнт"}, false, 4},
		"a slow form":     {"Контрагент", "Банк", nil, true, 5},
		"a cell":          {"ТоварыПоставщик", "Банк", []string{"Поставщик"}, false, 3},
		"an enumeration":  {"Вид", "Покупка", []string{"Вид"}, false, 4},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp()
			a.slow = c.slow
			typed, field := a.typeInto(t, New(a, a), c.field, c.text, c.captions...), a.field(c.field)
			if typed.Outcome != Chosen || typed.Value != c.text || field.get() != c.text || typed.Title != field.title || typed.Cell != (field.table != nil) {
				t.Fatalf("%+v", typed)
			}
			a.expectBatches(t, c.batches)
			replay := newApp()
			if results, err := New(replay, replay).Run(t.Context(), []scenarios.Step{typed.Step}); err != nil || replay.field(c.field).get() != c.text {
				t.Errorf("the replay gave %+v, %v", results, err)
			}
		})
	}
}

func TestTypedReferenceIsUnresolved(t *testing.T) {
	for text, reason := range map[string]string{"Бан": "named exactly", "Ромашка": "ambiguous", "Банк": "was lost"} {
		a := newApp()
		a.loseReferences = text == "Банк"
		typed := a.typeInto(t, New(a, a), "Контрагент", text)
		if typed.Outcome != Unresolved || !strings.Contains(typed.Reason.String(), reason) || typed.Title != "Контрагент" || len(a.forms) != 2 {
			t.Errorf("%s: %+v", text, typed)
		}
	}
}

func TestTypedPlainTextStays(t *testing.T) {
	for name, text := range map[string]string{"Номер": "AI-1", "Дата": "01.10.2021"} {
		a := newApp()
		session := New(a, a)
		typed := a.typeInto(t, session, name, text, name)
		if typed.Outcome != Plain || typed.Title != name || a.field(name).text != text || a.focus != a.field(name) || a.popupOpen || len(a.forms) != 2 {
			t.Errorf("%s: %+v", name, typed)
		}
		a.batches = nil
		if typed = a.typeInto(t, session, name, text+"1", name); typed.Outcome != Plain {
			t.Errorf("%s again: %+v", name, typed)
		}
		a.expectBatches(t, 1)
	}
	a := newApp()
	if typed := a.typeInto(t, New(a, a), "ТоварыКоличество", "3", "Количество"); typed.Outcome != Plain || !typed.Cell {
		t.Errorf("a number: %+v", typed)
	}
	a.expectBatches(t, 1)
	if typed, err := New(a, a).CompleteTyped(t.Context(), "поиск", nil); err != nil || typed.Outcome != Plain || typed.Title != "" {
		t.Errorf("a search box: %+v, %v", typed, err)
	}
}

func TestTextThatIsAnotherFieldsValueIsStillCompleted(t *testing.T) {
	a := newApp()
	a.field("Номер").value, a.field("Номер").text = "Банк", "Банк"
	if typed := a.typeInto(t, New(a, a), "Контрагент", "Банк", "Номер"); typed.Outcome != Chosen || typed.Title != "Контрагент" {
		t.Errorf("%+v", typed)
	}
}
