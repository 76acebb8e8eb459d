package agent

import (
	"context"
	"fmt"
	"testing"

	"oko/internal/lang"
	"oko/internal/semantic"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

// fakeForms has one reference field, which knows one item, and a total of 100.
type fakeForms struct {
	batches []int
	title   string
}

func (f *fakeForms) Title(context.Context) (string, error) { return f.title, nil }

func (f *fakeForms) Describe(context.Context) (semantic.Form, error) {
	return semantic.Form{Title: "Накладная"}, nil
}

func (f *fakeForms) CompleteTyped(_ context.Context, typed string, _ []string) (semantic.Typed, error) {
	outcome := map[string]semantic.Outcome{"Банк": semantic.Chosen, "Бан": semantic.Unresolved}[typed]
	if outcome == "" {
		outcome = semantic.Plain
	}
	return semantic.Typed{Outcome: outcome, Title: "Контрагент", Value: typed, Reason: lang.Wording("no such item", lang.Message{})}, nil
}

func (f *fakeForms) Run(_ context.Context, steps []scenarios.Step) (results []testclient.Result, _ error) {
	f.batches = append(f.batches, len(steps))
	for _, step := range steps {
		if step.Expected != nil && *step.Expected != "100" || step.Value != nil && *step.Value != "Банк" {
			return append(results, testclient.Result{Error: "it differs"}), nil
		}
		if step.Action == scenarios.CloseForm {
			f.title = "Список"
		}
		results = append(results, testclient.Result{Passed: true})
	}
	return results, nil
}

func withForms(expect ...string) func(*bench) {
	return func(b *bench) {
		forms := &fakeForms{}
		b.forms, b.client, b.task.Expect = forms, forms, expect
	}
}

func TestSemanticStepsTravelTogether(t *testing.T) {
	b := run(t, withForms(), `SELECT_REFERENCE("Контрагент", "Банк"); ASSERT_FIELD("Всего", "100"); INSPECT(); CLOSE_FORM()`, done)
	if got := fmt.Sprint(b.forms.(*fakeForms).batches); got != "[2 1]" || b.status() != verdict.Passed {
		t.Errorf("batches %s, %v", got, b.reason)
	}
	contains(t, b.model.asked[1], "Накладная", "Check passed")
}

func TestAFailedCheckIsNotClearedByExpectingWhatIsThere(t *testing.T) {
	b := run(t, withForms(), write, `ASSERT_FIELD("Всего", "99")`, `ASSERT_FIELD("Всего", "100")`, done)
	if b.status() != verdict.Failed {
		t.Errorf("%s", b.status())
	}
}

func TestTypingIntoAReference(t *testing.T) {
	for name, c := range map[string]struct {
		replies []string
		inputs  string
		want    verdict.Status
	}{
		"completed, and Enter is spent": {[]string{`TYPE("Банк\n")`}, "type Банк", verdict.Passed},
		"a plain field keeps its keys":  {[]string{`TYPE("7\tБанк\t8\n")`}, "type 7; key tab; type Банк; key tab; type 8; key enter", verdict.Passed},
		"left as text":                  {[]string{`TYPE("Бан\t"); TYPE("8")`}, "type Бан", verdict.Failed},
		"put right":                     {[]string{`TYPE("Бан")`, `SELECT_REFERENCE("Контрагент", "Банк")`}, "type Бан", verdict.Passed},
		"a choice that failed":          {[]string{`SELECT_REFERENCE("Контрагент", "Бан")`}, "", verdict.Failed},
	} {
		if b := run(t, withForms("Редактор"), append(c.replies, done)...); b.inputs() != c.inputs || b.status() != c.want {
			t.Errorf("%s: inputs %q, %s (%v)", name, b.inputs(), b.status(), b.reason)
		}
	}
}

func TestWithNoTestClientASemanticStepIsNotImitated(t *testing.T) {
	b := run(t, nil, `SELECT_REFERENCE("Контрагент", "Банк")`, `ASSERT_FIELD("Контрагент", "Банк")`, done)
	if b.inputs() != "" || b.status() != verdict.Unverified {
		t.Errorf("inputs %q, %s", b.inputs(), b.status())
	}
	contains(t, b.model.asked[1], "needs 1C's TestClient")
}

func TestDiscardingAFormDoesNotMakeItsChecksThoseOfASavedOne(t *testing.T) {
	for title, want := range map[string]verdict.Status{"Накладная *": verdict.Unverified, "Накладная": verdict.Passed} {
		b := run(t, func(b *bench) {
			forms := &fakeForms{title: title}
			b.forms, b.client, b.oneC, b.task.Text = forms, forms, true, "Заполни накладную и запиши"
		}, `KEY_PRESS(ctrl+s)`, `ASSERT_FIELD("Всего", "100"); CLOSE_FORM(); DONE()`)
		if b.status() != want {
			t.Errorf("%s: %s (%v), want %s", title, b.status(), b.reason, want)
		}
	}
}
