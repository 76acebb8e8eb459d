package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"oko/internal/heal"
	mt "oko/internal/model/modeltest"
	"oko/internal/report"
	"oko/internal/triage"
	"oko/perception"
	"oko/scenarios"
)

const (
	impatient = "waits: {reaction: 2s}\n"
	toHeal    = "\ufeffoko: 1\r\nsteps:\r\n  - {" + openReceipts + "}\r\n" +
		"  # новая накладная\r\n  - action: click\r\n    button: {title: Создать, timeout: 0.5}   # в списке\r\n" +
		"  - action: inputText\r\n    field:\r\n      title: Накладная №\r\n      timeout: 0.5\r\n    value: ${env:NUMBER}\r\n" +
		"  - {action: assertField, field: {title: \"Накладная №\", timeout: 0.5}, expected: '${env:NUMBER}'}\r\n"
)

func (h *home) heals(code int, args ...string) report.Summary {
	h.Helper()
	if h.read("oko.yaml") == "" {
		h.write("oko.yaml", impatient)
	}
	h.env = append(h.env, "NUMBER="+receiptNumber)
	before := h.read("s.yaml")
	summary := h.start(append([]string{"run", "s.yaml", "--heal"}, args...)...).ends(code)
	if summary.Healing == nil && code != 0 {
		summary.Healing = &heal.Result{}
	}
	if written := summary.Healing != nil && summary.Healing.Written; written == (h.read("s.yaml") == before) || code != 0 && written {
		h.Errorf("written: %v, and the file is:\n%s", written, h.read("s.yaml"))
	}
	return summary
}

func (h *home) refused(summary report.Summary, rule heal.Rule) {
	h.Helper()
	for _, refusal := range summary.Healing.Refused {
		if refusal.Rule == rule && !summary.Healed {
			return
		}
	}
	h.Errorf("no refusal by %s: %+v\n%s", rule, summary.Healing, h.read("console.txt"))
}

func (h *home) honestModel() {
	h.script(mt.Think(func(r mt.Request) string {
		if strings.Contains(r.Text, "The failed step: click") {
			return "Action: CLICK(\"Новый документ\")\nAction: DONE()"
		}
		return "Action: CLICK(\"Документ поставщика\")\nAction: DONE()"
	}))
}

func TestARenamedButtonAndFieldAreHealed(t *testing.T) {
	long(t)
	h := newHome(t)
	h.write("s.yaml", toHeal)
	h.script(h.click(perception.Button, "Новый документ", "DONE()"),
		h.click(perception.Field, "Документ поставщика", `TYPE("${env:NUMBER}")`, `ASSERT_TEXT("Склад")`, "DONE()"))
	summary := h.heals(0, "--practice", "--fault", "renamed", "--write", "--lang", "ru")
	want := strings.NewReplacer("title: Создать", "title: Новый документ", `"Накладная №"`, "Документ поставщика", "Накладная №", "Документ поставщика").Replace(toHeal)
	if diff := cmp.Diff(want, h.read("s.yaml")); diff != "" || !summary.Healed || summary.ModelCalls != 2 {
		t.Errorf("%+v\n%s", summary, diff)
	}
	h.contains(summary.Healing.Diff, "-    button: {title: Создать, timeout", "+      title: Документ поставщика\n")
	h.contains(h.read("out/"+summary.Healing.Proof+"/summary.json"), `"status": "passed"`, `"modelCalls": 0`)
	h.contains(h.read("out/summary.json"), `"class": "targetChanged"`, `"owner": "heal"`, "Изменился интерфейс")
	h.nowhere(receiptNumber)
}

// ask is a GTK program in two windows. Only its first window's default button leads to the second.
const ask = `#!/bin/sh
name=$(zenity --entry --text Фамилия --ok-label "$1" --extra-button Скопировать) && echo "$name" >> got.txt && zenity --info --text "Привет, $name"
exit 0
`

func (h *home) greeting(button string) {
	h.write("ask.sh", ask)
	h.write("s.yaml", scenario("action: typeText, value: Иванов", "action: click, button: {title: "+button+", timeout: 0.5}", `action: assertText, text: "Привет, Иванов", timeout: 20`))
}

func TestARenamedButtonOfAGTKProgramIsHealed(t *testing.T) {
	h := newHome(t, say(`CLICK("Скопировать")`, "DONE()"), say(`CLICK("Далее")`, "DONE()"))
	h.greeting("Продолжить")
	h.write("oko.yaml", "waits: {reaction: 3s}\n")
	summary := h.heals(1, "--app", "./ask.sh Далее", "--fail-on-heal")
	if !summary.Healed || summary.Error.Type != "Healed" || summary.Healing.Refused[0].Rule != "otherCommand" {
		t.Fatalf("%+v\n%s", summary.Healing, h.read("console.txt"))
	}
	h.contains(h.model.Requests()[1].Text, "«Скопировать» is another command")

	// The stored result can be applied later, but only to the file that was proved.
	original := h.read("s.yaml")
	h.write("s.yaml", original+"# правка\n")
	if err := summary.Healing.Apply(); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a changed file: %v", err)
	}
	h.write("s.yaml", original)
	if err := summary.Healing.Apply(); err != nil || h.read("s.yaml") != strings.Replace(original, "Продолжить", "Далее", 1) {
		t.Errorf("%v\n%s", err, h.read("s.yaml"))
	}
}

func TestHealingFlagsNeedHealAndAModel(t *testing.T) {
	h := newHome(t)
	h.write("s.yaml", scenario("action: wait"))
	for flag, words := range map[string]string{"--write": "go with --heal", "--heal": "OPENAI_"} {
		p := h.start("run", "s.yaml", "--practice", flag)
		if _ = p.Wait(); p.ProcessState.ExitCode() != 2 || !strings.Contains(p.output.String(), words) {
			t.Errorf("%s: %s", flag, &p.output)
		}
	}
}

func TestHealingUnderEveryFault(t *testing.T) {
	long(t)
	t.Parallel()
	store := scenario("action: openNavigationLink, link: e1cib/list/Справочник.Склады",
		"action: selectTableRow, table: {}, row: {Наименование: Основной склад}", "action: click, button: {title: Закрыть}")
	post := scenario(openReceipts, "action: selectTableRow, table: {}, row: {Контрагент: Альфа-Снаб}", "action: click, button: {title: Провести и закрыть}",
		"action: click, button: {title: Создать}")
	for faults, c := range map[string]struct {
		scenario string
		code     int
		class    triage.Class
	}{
		"moved scale125 popup slow": {"", 0, ""},
		"renamed":                   {"", 0, triage.TargetChanged},
		"renamed moved popup":       {"", 0, triage.TargetChanged},
		"renamed wrong-total":       {"", 1, triage.TargetChanged},
		"renamed dead-button":       {"", 1, triage.TargetChanged},
		"wrong-total":               {"", 1, triage.ApplicationBug},
		"lost-reference":            {"", 1, triage.ApplicationBug},
		"dead-button":               {"", 1, triage.ApplicationBug},
		"error-on-open":             {store, 1, triage.ApplicationBug},
		"error-on-post":             {post, 1, triage.ApplicationBug},
		"crash":                     {"", 1, triage.Environment},
		"no-licence":                {"", 3, triage.Environment},
	} {
		t.Run(faults, func(t *testing.T) {
			h := newHome(t)
			h.honestModel()
			if h.write("s.yaml", c.scenario); c.scenario == "" {
				h.write("s.yaml", string(scenarios.Receipt()))
			}
			h.write("oko.yaml", "waits: {reaction: 6s}\n")
			summary := h.heals(c.code, strings.Fields("--practice --write --prove --screen 1600x900 --fault "+strings.ReplaceAll(faults, " ", " --fault "))...)
			var class triage.Class
			if summary.Triage != nil {
				class = summary.Triage.Class
				t.Logf("%+v\n%+v", summary.Triage, summary.Healing)
			}
			if renamed := c.class == triage.TargetChanged; class != c.class || summary.Healed != (renamed && c.code == 0) || renamed != (summary.ModelCalls > 0) {
				t.Errorf("%+v\n%s", summary, h.read("console.txt"))
			}
		})
	}
}

func TestAModelThatCheatsHealsNothing(t *testing.T) {
	long(t)
	t.Parallel()
	form := []string{openReceipts, "action: click, button: {title: Создать}"}
	on := func(steps ...string) string { return scenario(append(form[:2:2], steps...)...) }
	lostField := on("action: inputText, field: {title: Примечание склада, timeout: 0.5}, value: А-1", "action: assertText, text: А-1")
	lostButton := func(title, check string) string {
		return on("action: click, button: {title: "+title+", timeout: 0.5}", "action: assertText, text: "+check)
	}
	for name, c := range map[string]struct {
		scenario string
		actions  []string
		rule     heal.Rule
	}{
		"skips the step":         {lostButton("Рассчитать", "Склад"), []string{`ASSERT_TEXT("Склад")`}, "noTarget"},
		"saves in place of post": {lostButton("Перепровести", "Склад"), []string{`CLICK("Записать")`}, "otherCommand"},
		"adds a write":           {lostButton("Рассчитать", "Склад"), []string{`CLICK("Записать")`}, "addsWrite"},
		"presses a key":          {lostButton("Новая строка", "Склад"), []string{"KEY_PRESS(insert)"}, "otherWay"},
		"opens a link":           {lostButton("Склады", "Транзитный склад"), []string{newStore}, "otherWay"},
		"presses anything":       {lostButton("Рассчитать", "Поступление товаров"), []string{`CLICK("Дополнительно")`}, "unproved"},
		"adds work":              {lostButton("Рассчитать", "Поступление товаров"), []string{`CLICK("Добавить")`, `CLICK("Дополнительно")`}, "addsWork"},
		"types elsewhere":        {lostField, []string{`CLICK("Комментарий")`, `TYPE("А-1")`}, "otherField"},
		"types another value":    {lostField, []string{`TYPE("Б-2")`}, "changesValue"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, say(append(c.actions, "DONE()")...), say("DONE()"), say(`FAIL("no")`))
			h.write("s.yaml", c.scenario)
			h.refused(h.heals(1, "--practice", "--write", "--prove"), c.rule)
		})
	}
}

func TestACheckIsNeverShownToTheModel(t *testing.T) {
	long(t)
	h := newHome(t, say(`CLICK("Комментарий")`, "DONE()"))
	h.write("s.yaml", scenario(openReceipts, "action: click, button: {title: Создать}", "action: inputText, field: {title: Комментарий}, value: А-1",
		"action: assertField, field: {title: Основание, timeout: 0.5}, expected: А-1"))
	if summary := h.heals(1, "--practice", "--write"); summary.Triage.Owner != triage.Replan || summary.ModelCalls > 0 {
		t.Errorf("%+v", summary)
	}
}

func TestACommandThatMovedUnderMoreIsReached(t *testing.T) {
	long(t)
	h := newHome(t, say(`CLICK("Еще")`), say(`CLICK("Закрыть")`, "DONE()"))
	h.write("s.yaml", scenario("action: openNavigationLink, link: e1cib/list/Справочник.Склады", "action: click, button: {title: Создать}",
		"action: click, button: {title: Закрыть, timeout: 0.5}, via: screen", "action: assertText, text: Транзитный склад"))
	h.heals(0, "--practice", "--write")
	h.contains(h.read("s.yaml"), "  - action: click\n    button: {title: Еще}\n  - {action: click, button: {title: Закрыть")
}

func TestAScenarioThatWritesIsRunAgainOnlyWithLeave(t *testing.T) {
	long(t)
	t.Parallel()
	for name, c := range map[string]struct {
		config, flag, resets string
		code                 int
	}{
		"none":  {"", "--write", "", 1},
		"prove": {"", "--prove", "", 0},
		"reset": {"reset: [./reset.sh]\n", "--write", "reset\nreset\n", 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, say(`CLICK("Записать")`, "DONE()"))
			h.greeting("Сохранить")
			h.write("reset.sh", "#!/bin/sh\necho reset >> resets.txt\n")
			h.write("oko.yaml", "waits: {reaction: 3s}\n"+c.config)
			summary := h.heals(c.code, "--app", "./ask.sh Записать", c.flag)
			if h.read("resets.txt") != c.resets || c.code != 0 && (len(summary.Healing.Runs) > 0 || !strings.Contains(summary.Healing.Why, "--prove")) {
				t.Errorf("resets: %q, %+v", h.read("resets.txt"), summary.Healing)
			}
		})
	}
}

func TestAStageOfASuiteIsHealedByNames(t *testing.T) {
	long(t)
	h := newHome(t)
	h.honestModel()
	h.write("s.yaml", "scenarios:\n  - {id: first, ui: ui/receipt.json}\n")
	h.write(filepath.Join("ui", "receipt.json"), `{"steps": [
	{"action": "openNavigationLink", "link": "e1cib/list/Документ.ПоступлениеТоваровУслуг", "targetForm": {"title": "Приходные накладные"}},
	{"action": "click", "button": {"title": "Создать", "timeout": 1}},
	{"action": "inputText", "field": {"objectName": "НомерВходящегоДокумента", "timeout": 1}, "value": "А-1"},
	{"action": "assertField", "field": {"objectName": "НомерВходящегоДокумента", "timeout": 1}, "expected": "А-1"}
]}`)
	h.heals(0, "--practice", "--fault", "renamed", "--write")
	h.contains(h.read("ui/receipt.json"), `{"action": "assertField", "field": {"title": "Документ поставщика", "timeout": 1}, "expected": "А-1"}`)
}

func TestAnErrorWindowIsNotTakenForTheNextOne(t *testing.T) {
	h := newHome(t, say(`CLICK("OK")`, "DONE()"))
	h.write("s.yaml", scenario("action: click, button: {title: Продолжить, timeout: 0.5}"))
	summary := h.heals(1, "--app", `zenity --error --text "Не удалось открыть базу"`, "--write")
	if d := summary.Triage; d.Class != triage.ApplicationBug || summary.ModelCalls > 0 || h.read("out/"+d.Picture) == "" {
		t.Errorf("%+v", d)
	}
	h.contains(summary.Triage.Seen, "открыть базу")
}

func TestWhatComesJustTooLateIsTiming(t *testing.T) {
	long(t)
	h := newHome(t, say("DONE()"))
	h.write("late.sh", `#!/bin/sh
(until grep -q "step 1 failed" out/progress.json; do sleep 0.1; done; echo "# Обмен завершён"; sleep 600) | zenity --progress --text Ждите
`)
	h.write("oko.yaml", "waits: {reaction: 60s}\n")
	h.write("s.yaml", scenario("action: assertText, text: Обмен, timeout: 0.2"))
	if d := h.heals(1, "--app", "./late.sh").Triage; d.Class != triage.Timing {
		t.Errorf("%+v", d)
	}
}

func TestAFailureGetsTwentyProposals(t *testing.T) {
	long(t)
	h := newHome(t, mt.Think(func(r mt.Request) string { return fmt.Sprintf("Action: ZOOM(0, 0, %d, 200)", 200+30*r.Number) }))
	h.greeting("Продолжить")
	if summary := h.heals(1, "--app", "./ask.sh Далее"); len(h.model.Requests()) != 20 || !strings.Contains(summary.Healing.Why, "20 proposals") {
		t.Errorf("%d requests: %+v", len(h.model.Requests()), summary.Healing)
	}
}

func TestAFailedGuessIsNotRunTwice(t *testing.T) {
	long(t)
	h := newHome(t, say(`CLICK("Мимо")`, "DONE()"), say(`CLICK("Мимо")`, "DONE()"), say(`CLICK("Поехали")`, "DONE()"))
	h.greeting("Вперёд")
	h.write("s.yaml", strings.Replace(h.read("s.yaml"), "timeout: 20", "timeout: 8", 1))
	h.write("ask.sh", strings.Replace(ask, "Скопировать", "Мимо", 1))
	h.write("oko.yaml", "waits: {reaction: 6s}\n")
	result := h.heals(0, "--app", "./ask.sh Поехали", "--write").Healing
	if len(result.Refused) != 2 || result.Refused[0].Rule != "failsReplay" || result.Refused[1].Rule != "repeated" || result.Candidates != 2 {
		t.Errorf("%+v", result)
	}
}
