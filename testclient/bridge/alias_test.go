package bridge

import (
	"slices"
	"strings"
	"testing"

	"oko/testclient"
)

const (
	order     = "Документ.Заказ.Форма.ФормаДокумента"
	saveOrder = `[{"action":"openNavigationLink","link":"l","targetForm":{"title":"Заказ (создание)","saveAs":"doc"}}]`
	useOrder  = `[{"action":"homeWindow"},{"action":"click","form":"doc"},{"action":"nextWindow"}]`
	waitOrder = `[{"action":"homeWindow"},{"action":"waitFormClosed","form":"doc"},{"action":"nextWindow"}]`
)

// runWith runs steps on a client that has orders open under the given titles.
func (r *register) runWith(steps string, titles ...string) []testclient.Result {
	r.t.Helper()
	list := []object{{"type": "window", "active": true}, {"type": "form", "title": "Начальная страница", "formName": "Рабочий стол"}}
	for _, title := range titles {
		list = append(list, object{"type": "form", "title": title, "formName": order})
	}
	r.script = func(p *player) {
		p.perform(func(step wireStep) (any, string) {
			found := slices.Contains(titles, step.Title) || (step.FormName == order && len(titles) > 0)
			switch {
			case step.Action == "inspectUi":
				return list, ""
			case step.Action == "waitForm" && !found:
				return nil, "Testable form was not found"
			case step.Action == "waitFormClosed":
				return nil, "Form was not closed"
			}
			return step.Action, ""
		})
	}
	results, err := r.client.Run(r.t.Context(), parseSteps(r.t, steps))
	if err != nil {
		r.t.Fatal(err)
	}
	return results
}

func assertResults(t *testing.T, results []testclient.Result, passes int, failure string) {
	t.Helper()
	if failure != "" {
		if len(results) != passes+1 || results[passes].Passed || !strings.Contains(results[passes].Error, failure) {
			t.Fatalf("%+v, want %d passes and then %q", results, passes, failure)
		}
		results = results[:passes]
	}
	if len(results) != passes || slices.ContainsFunc(results, func(r testclient.Result) bool { return !r.Passed }) {
		t.Fatalf("%+v, want %d passes", results, passes)
	}
}

func withOrder(t *testing.T) *register {
	r := connected(t, nil)
	assertResults(t, r.runWith(saveOrder, "Заказ (создание)"), 1, "")
	return r
}

func TestAliasIsReboundByItsFormName(t *testing.T) {
	r := withOrder(t)
	assertJSON(t, r.sent(), `[{"action":"openNavigationLink","link":"l","targetForm":{"title":"Заказ (создание)","saveAs":"__doc"}},{"action":"inspectUi"}]`)
	results := r.runWith(useOrder, "Заказ 12 от 01.10.2021")
	assertResults(t, results, 3, "")
	assertJSON(t, string(results[1].Actual), `"click"`)
	assertJSON(t, r.sent(), `[{"action":"inspectUi"},{"action":"waitForm","formName":"`+order+`","saveAs":"__doc","timeout":1},
		{"action":"homeWindow"},{"action":"click","form":"__doc"},{"action":"nextWindow"}]`)
	assertResults(t, r.runWith(waitOrder, "Заказ 12 от 01.10.2021"), 1, "Form was not closed")
}

func TestAliasOfAFormThatHasClosed(t *testing.T) {
	assertResults(t, withOrder(t).runWith(useOrder), 1, "no longer open")
	r := withOrder(t)
	assertResults(t, r.runWith(waitOrder), 3, "")
	// A later form of that name is another form.
	assertResults(t, r.runWith(useOrder, "Заказ (создание)"), 1, "no longer open")
	assertResults(t, connected(t, nil).runWith(useOrder), 1, "no earlier step saved")
}

func TestTwoFormsOfOneName(t *testing.T) {
	t.Run("one opened between batches", func(t *testing.T) {
		r := withOrder(t)
		assertResults(t, r.runWith(useOrder, "Заказ 7", "Заказ (создание)"), 1, "confused")
		assertResults(t, r.runWith(useOrder, "Заказ 7", "Заказ (создание) *"), 3, "")
		if !strings.Contains(r.sent(), `"title":"Заказ (создание) *"`) {
			t.Errorf("not found by its title: %s", r.sent())
		}
		assertResults(t, r.runWith(waitOrder, "Заказ 7"), 3, "")
	})
	t.Run("with one title", func(t *testing.T) {
		r := connected(t, nil)
		r.runWith(saveOrder, "Заказ (создание) *", "Заказ (создание)")
		assertResults(t, r.runWith(useOrder, "Заказ (создание) *", "Заказ (создание)"), 1, "cannot be told")
		if strings.Contains(r.sent(), "click") {
			t.Errorf("the click was sent: %s", r.sent())
		}
	})
	t.Run("a new title is not a closed form", func(t *testing.T) {
		r := connected(t, nil)
		r.runWith(saveOrder, "Заказ 7", "Заказ (создание)")
		assertResults(t, r.runWith(waitOrder, "Заказ 7", "Заказ 8"), 1, "cannot be told")
	})
}
