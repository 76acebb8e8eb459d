package agent

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"oko/internal/verdict"
)

const (
	write = `TYPE("готово")`
	check = `ASSERT_TEXT("готово")`
	done  = `DONE()`
)

func TestTheModelsOwnChecks(t *testing.T) {
	for name, c := range map[string]struct {
		replies []string
		want    verdict.Status
	}{
		"its word alone":             {[]string{done}, verdict.Unverified},
		"work with no check":         {[]string{write, done}, verdict.Unverified},
		"a check after the edit":     {[]string{write, check, done}, verdict.Passed},
		"all in one reply":           {[]string{write + "; " + check + "; " + done}, verdict.Passed},
		"so on the first frame":      {[]string{write, `ASSERT_TEXT("Редактор")`, done}, verdict.Unverified},
		"typing after the check":     {[]string{write, check, `TYPE("ещё")`, done}, verdict.Unverified},
		"a click after the check":    {[]string{write, check, `CLICK(50, 20)`, done}, verdict.Unverified},
		"Delete after the check":     {[]string{write, check, `KEY_PRESS(delete)`, done}, verdict.Unverified},
		"navigating after the check": {[]string{write, check, `SCROLL(0, 3); KEY_PRESS(tab); KEY_PRESS(ctrl+end); KEY_PRESS(esc)`, done}, verdict.Passed},
		"a check left failing":       {[]string{write, `ASSERT_TEXT("итог")`, check, done}, verdict.Failed},
		"a check put right":          {[]string{check, write, check, done}, verdict.Passed},
		"DONE behind a failed check": {[]string{check + "; " + done, `FAIL("нет")`}, verdict.Failed},
		"FAIL after a good check":    {[]string{write, check, `FAIL("ошибка")`}, verdict.Failed},
		"a question for nobody":      {[]string{`ASK("какой?")`}, verdict.Failed},
		"only prose":                 {[]string{"I am done."}, verdict.Broken},
	} {
		t.Run(name, func(t *testing.T) {
			if b := run(t, nil, c.replies...); b.status() != c.want {
				t.Errorf("%s (%v), want %s", b.status(), b.reason, c.want)
			}
		})
	}
}

func TestAProgramThatWasStillStartingProvesNothing(t *testing.T) {
	b := run(t, func(b *bench) {
		b.model.thinking = func(n int) {
			if n == 1 {
				b.app.show(false, "Главная")
			}
		}
	}, `WAIT(1)`, `KEY_PRESS(tab)`, `ASSERT_TEXT("Главная")`, done)
	if b.status() != verdict.Unverified {
		t.Errorf("%s, want unverified", b.status())
	}
}

func TestClosingIsNoEdit(t *testing.T) {
	for name, c := range map[string]struct {
		click  string
		dialog bool
		shows  string
		want   verdict.Status
	}{
		"a button that closes":        {"CLICK(50, 50)", true, "Список", verdict.Passed},
		"the same word as a value":    {"CLICK(50, 50)", false, "Список", verdict.Unverified},
		"a cross that brings a query": {"CLICK(300, 10)", true, "Сохранить изменения", verdict.Passed},
		"an icon that does more":      {"CLICK(300, 10)", true, "Удалено", verdict.Unverified},
	} {
		b := run(t, func(b *bench) {
			b.app.onInput = func(input string) {
				if strings.HasPrefix(input, "click") {
					b.app.show(c.dialog, c.shows, "Закрыть", "готово")
				}
			}
		}, write, check, c.click, done)
		if b.status() != c.want {
			t.Errorf("%s: %s, want %s", name, b.status(), c.want)
		}
	}
}

func expecting(texts ...string) func(*bench) { return func(b *bench) { b.task.Expect = texts } }

func TestTheUsersChecksDecide(t *testing.T) {
	if b := run(t, expecting("готово", "Редактор"), write, done); b.status() != verdict.Passed {
		t.Errorf("both shown: %v", b.reason)
	}
	b := run(t, expecting("готово", "Проведено"), write, check, done)
	if b.status() != verdict.Failed || strings.Contains(b.model.all, "Проведено") {
		t.Errorf("one missing: %s; the model was told:\n%s", b.status(), b.model.all)
	}
	if b := run(t, expecting("готово"), write, `FAIL("не вышло")`); b.status() != verdict.Failed {
		t.Errorf("FAIL with the text shown: %s", b.status())
	}
	b = run(t, func(b *bench) {
		b.task.Check = func(context.Context) error { return verdict.Errorf(verdict.Failed, "ScenarioFailure", "no") }
	}, write, check, done)
	if b.status() != verdict.Failed {
		t.Errorf("a failing --check: %s", b.status())
	}
}

func TestExpectedTextsMustShareOneScreen(t *testing.T) {
	for late, want := range map[string]verdict.Status{"один два": verdict.Passed, "два": verdict.Failed} {
		b := run(t, func(b *bench) {
			b.task.Expect = []string{"один", "два"}
			b.app.show(false, "один")
			time.AfterFunc(3*time.Second, func() { b.app.show(false, strings.Fields(late)...) })
		}, done)
		if b.status() != want {
			t.Errorf("%q came late: %s, want %s", late, b.status(), want)
		}
	}
}

func TestAnApplicationThatCloses(t *testing.T) {
	closing := func(b *bench) {
		b.app.onInput = func(input string) {
			if input == "key enter" {
				b.app.exit()
			}
		}
	}
	const ok = "KEY_PRESS(enter)"
	for want, b := range map[verdict.Status]*bench{
		verdict.Passed:     run(t, closing, write, check, ok+"; "+done),
		verdict.Unverified: run(t, closing, write, ok, done),
		verdict.Failed:     run(t, func(b *bench) { closing(b); b.task.Expect = []string{"готово"} }, write, ok, done),
	} {
		if b.status() != want {
			t.Errorf("%s (%v), want %s", b.status(), b.reason, want)
		}
	}
	b := run(t, func(b *bench) {
		b.model.thinking = func(n int) {
			if n == 3 {
				time.Sleep(time.Minute)
				b.app.exit()
			}
		}
	}, write, check, done)
	if b.status() != verdict.Failed {
		t.Errorf("closing unasked: %s", b.status())
	}
}

func TestBudgets(t *testing.T) {
	replies := []string{`TYPE("1")`, `TYPE("2")`, `TYPE("3")`, `TYPE("4")`}
	if b := run(t, func(b *bench) { b.task.MaxSteps = 3 }, replies...); b.reason.Type != "StepLimit" || len(b.model.asked) != 3 {
		t.Errorf("%+v after %d requests", b.reason, len(b.model.asked))
	}
	if b := run(t, func(b *bench) { b.task.MaxTokens = 150 }, replies...); b.reason.Type != "TokenLimit" || len(b.model.asked) != 2 {
		t.Errorf("%+v after %d requests", b.reason, len(b.model.asked))
	}
}

func TestSecrets(t *testing.T) {
	b := run(t, func(b *bench) {
		b.task.Text, b.task.Expect = "введи ${env:GIVEN}", []string{"${env:GIVEN}", "${env:CHECKED}"}
	},
		`TYPE("${env:CHECKED}")`, `TYPE("${env:HOME}")`, `TYPE("${env:GIVEN}")`, `ASSERT_TEXT("${env:GIVEN}")`, done)
	if b.inputs() != "type value-of-GIVEN" {
		t.Errorf("inputs: %s", b.inputs())
	}
	contains(t, b.model.all, "holds no placeholder ${env:HOME}", "New text: «${env:GIVEN}»", "Check passed")
	written, _ := json.Marshal([]any{b.record, b.reason})
	if strings.Contains(b.model.all+string(written), "value-of") {
		t.Errorf("a secret got out:\n%s\n%s", b.model.all, written)
	}
}

func TestACheckThatNeverRanIsNoPass(t *testing.T) {
	b := run(t, func(b *bench) {
		b.app.onInput = func(input string) {
			if input == "key ctrl+s" {
				b.app.exit()
			}
		}
	}, `TYPE("текст"); ASSERT_TEXT("текст")`, `KEY_PRESS(ctrl+s); ASSERT_TEXT("Сохранено"); DONE()`)
	if b.status() != verdict.Failed {
		t.Errorf("%s: %v", b.status(), b.reason)
	}
}

func TestATaskThatSaysToSaveIsProvedOnlyOnceSaved(t *testing.T) {
	const save = `KEY_PRESS(ctrl+s)`
	for name, c := range map[string]struct {
		oneC, refuses bool
		replies       []string
		want          verdict.Status
	}{
		"saved":                     {replies: []string{write, save, check, done}, want: verdict.Passed},
		"never saved":               {replies: []string{write, check, done}, want: verdict.Unverified},
		"the saving is turned down": {refuses: true, replies: []string{write, save, check, done}, want: verdict.Unverified},
		"saved when told":           {replies: []string{write, check, save, check, done}, want: verdict.Passed},
		"1C, saved":                 {oneC: true, replies: []string{write, save, check, done}, want: verdict.Passed},
		"1C, discarded":             {oneC: true, replies: []string{write, `KEY_PRESS(esc)`, check, done}, want: verdict.Unverified},
	} {
		t.Run(name, func(t *testing.T) {
			b := run(t, func(b *bench) {
				b.task.Text, b.oneC = "Напиши «готово» и сохрани", c.oneC
				b.app.onInput = func(input string) {
					if b.title = "*Заметка"; input == "key esc" || input == "key ctrl+s" && !c.refuses {
						b.title = "Заметка"
					}
				}
			}, c.replies...)
			if b.status() != c.want {
				t.Errorf("%s (%v), want %s", b.status(), b.reason, c.want)
			}
		})
	}
}

func TestAnErrorOfTheProgramCannotBeClickedAway(t *testing.T) {
	const fault, away = "Поле объекта не обнаружено", `KEY_PRESS(esc)`
	for name, c := range map[string]struct {
		message string
		replies []string
		want    verdict.Status
	}{
		"a fault":                 {fault, []string{`KEY_PRESS(f5)`, away, write, check, done}, verdict.Failed},
		"a fault that is checked": {fault, []string{`KEY_PRESS(f5)`, `ASSERT_TEXT("` + fault + `")`, away, write, check, done}, verdict.Passed},
		"a refusal":               {"Не удалось открыть файл", []string{`KEY_PRESS(f5)`, away, write, check, done}, verdict.Passed},
	} {
		b := run(t, func(b *bench) {
			b.app.onInput = func(input string) {
				switch input {
				case "key f5":
					b.app.show(true, c.message)
				case "key esc":
					b.app.show(false, "Редактор")
				}
			}
		}, c.replies...)
		if b.status() != c.want {
			t.Errorf("%s: %s (%v), want %s", name, b.status(), b.reason, c.want)
		}
	}
}

func TestTheModelIsToldWhichEditOutdatedItsChecks(t *testing.T) {
	contains(t, run(t, nil, write, check, `KEY_PRESS(delete)`, done).model.asked[3], "your checks came before an edit (press delete)")
}

func TestTheUsersChecksDoNotHideAnErrorThatWasClickedAway(t *testing.T) {
	const fault = "Поле объекта не обнаружено"
	scenario := func(b *bench) {
		b.task.Check, b.task.CheckSeesScreen = func(context.Context) error { return nil }, true
	}
	for name, c := range map[string]struct {
		checks func(*bench)
		second string
	}{
		"--expect":                       {expecting("готово"), `WAIT(1)`},
		"--check":                        {scenario, `WAIT(1)`},
		"a plan or a repair":             {func(b *bench) { b.task.JudgedLater = true }, `ASSERT_TEXT("` + fault + `")`},
		"--expect, and the model's word": {expecting("готово"), `ASSERT_TEXT("` + fault + `")`},
	} {
		b := run(t, func(b *bench) {
			c.checks(b)
			b.app.onInput = func(input string) {
				switch input {
				case "key f5":
					b.app.show(true, fault)
				case "key esc":
					b.app.show(false, "Редактор")
				}
			}
		}, `KEY_PRESS(f5)`, c.second, `KEY_PRESS(esc)`, write, done)
		if b.status() != verdict.Failed || b.reason.Type != "UnexpectedError" {
			t.Errorf("%s: %s (%v)", name, b.status(), b.reason)
		}
	}
}
