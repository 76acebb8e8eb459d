package main

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"oko/internal/journal"
	mt "oko/internal/model/modeltest"
	"oko/perception"
)

func scenario(steps ...string) string {
	return "oko: 1\nsteps:\n  - {" + strings.Join(steps, "}\n  - {") + "}\n"
}

func (h *home) routes() string {
	var worker struct {
		ManagerResult struct{ Steps []journal.Step }
	}
	h.readJSON("out/worker.json", &worker)
	var routes []string
	for _, step := range worker.ManagerResult.Steps {
		routes = append(routes, string(step.Route))
	}
	return strings.Join(routes, " ")
}

const openReceipts = "action: openNavigationLink, link: e1cib/list/Документ.ПоступлениеТоваровУслуг"

func TestTablesByTheScreenAndFallingBack(t *testing.T) {
	h := newHome(t)
	h.write("s.yaml", scenario(openReceipts,
		"action: click, button: {title: Создать}",
		"action: click, button: {title: Добавить}",
		"action: selectReference, table: {}, field: {title: Номенклатура}, value: Клей",
		"action: inputTableCell, table: {}, row: {Номенклатура: Клей}, field: {title: Количество}, value: 3",
		"action: assertField, table: {}, row: {Номенклатура: Клей}, field: {title: Сумма}, expected: 195",
		"action: click, button: {title: Закрыть, timeout: 0.5}", // only under «Еще»
		"action: click, button: {title: Провести}, timeout: 0.5"))
	h.start("run", "s.yaml", "--practice").ends(1, "step 8", "is behind the dialog «Данные были изменены")
	if got := h.routes(); got != "testclient screen screen testclient screen testclient testclient screen" {
		t.Error(got)
	}
}

func TestScrollingToARowWithNoBridge(t *testing.T) {
	h := newHome(t)
	rows := make([]string, 60)
	for i := range rows {
		rows[i] = fmt.Sprintf("Товар%d %d", 100+i, 7*i)
	}
	h.write("list.sh", "#!/bin/sh\nzenity --list --width 400 --height 400 --column Название --column Остаток "+strings.Join(rows, " ")+" > got.txt\n")
	h.write("s.yaml", scenario("action: selectTableRow, table: {}, row: {Название: Товар147}, timeout: 1"))
	h.start("run", "s.yaml", "--app", "./list.sh").ends(0)
	h.contains(h.read("got.txt"), "Товар147")
}

func TestAMissingTargetNamesTheNearest(t *testing.T) {
	h := newHome(t)
	h.write("s.yaml", scenario("action: assertText, text: Ошибка, exists: false", "action: click, button: {title: Провести, timeout: 0.5}"))
	h.start("run", "s.yaml", "--app", `zenity --question --text Документ --ok-label "Провести и закрыть"`).ends(1, "step 2", "Провести и закрыть")
	h.contains(h.read("out/worker.json"), `"after": "frames/`)
}

func TestAnErrorDialogIsNoPopUp(t *testing.T) {
	t.Parallel()
	open := []string{"action: openNavigationLink, link: e1cib/list/Справочник.Склады", "action: selectTableRow, table: {}, row: {Наименование: Основной склад}"}
	for words, steps := range map[string][]string{
		"an error that no step expects": open,
		"the step would close":          append(open[:2:2], "action: closeForm"),
		"is behind the dialog":          append(open[:2:2], "action: click, button: {title: Закупки, timeout: 0.5}"),
	} {
		t.Run(words, func(t *testing.T) {
			h := newHome(t)
			h.write("s.yaml", scenario(steps...))
			h.start("run", "s.yaml", "--practice", "--fault", "error-on-open").ends(1, words)
		})
	}
}

func TestAFixedVocabularySetsAReference(t *testing.T) {
	t.Parallel()
	for fault, code := range map[string]int{"scale125": 0, "lost-reference": 1} {
		t.Run(fault, func(t *testing.T) {
			h := newHome(t)
			// UI-TARS 1.5 points in an image whose sides are multiples of 28, as this screen's are.
			click := func(role perception.Role, caption string) mt.Turn {
				return h.aim(role, caption, image.Point{}, "click(start_box='(%[1]d,%[2]d)')")
			}
			h.script(click("", "Закупки"), click("", "Приходные накладные"), click(perception.Button, "Создать"), click(perception.Field, "Контрагент"),
				mt.Say(`Action: type(content='Банк\n')`), mt.Say("Action: finished()"))
			h.write("check.yaml", scenario("action: assertField, field: {title: Контрагент}, expected: Банк"))
			words := map[int]string{0: `passed: select "Банк" in "Контрагент"`, 1: "entered but not chosen"}[code]
			h.start("do", "выбери Банк", "--practice", "--fault", fault, "--family", "ui-tars-1.5", "--screen", "1260x756", "--check", "check.yaml").ends(code, words)
		})
	}
}

func TestTheTwoWitnessesMustAgree(t *testing.T) {
	h := newHome(t)
	h.write("oko.yaml", "waits: {reaction: 2s}\n")
	h.write("s.yaml", scenario(openReceipts, "action: click, button: {title: Создать}",
		"action: inputText, field: {title: Накладная №}, value: "+strings.Repeat("длинный номер ", 8)+"1", "action: pressKey, key: tab",
		"action: assertField, field: {title: Накладная №}, contains: номер 1",
		"action: inputText, field: {title: Контрагент}, value: Вектор", "action: pressKey, key: tab",
		"action: assertField, field: {title: Контрагент}, expected: ''"))
	h.start("run", "s.yaml", "--practice", "--fault", "lost-reference").ends(1, "step 8", `the value is "", and the screen shows «Вектор»`)
}

func TestTextOnTheScreenHidesNoBug(t *testing.T) {
	t.Parallel()
	t.Run("a reference chosen with the mouse and lost", func(t *testing.T) {
		h := newHome(t, say(`OPEN("e1cib/list/Документ.ПоступлениеТоваровУслуг")`), say(`CLICK("Создать")`), say(`CLICK("Контрагент")`, "KEY_PRESS(f4)"),
			say(`DOUBLE_CLICK("Гранит")`), say(`ASSERT_TEXT("Гранит")`), say("DONE()"))
		h.start("do", "выбери", "--practice", "--fault", "lost-reference").ends(1, "is not its value")
	})
	t.Run("a script error", func(t *testing.T) {
		h := newHome(t, say(newStore), say(`DOUBLE_CLICK("Основной склад")`), say("DONE()"))
		h.start("do", "открой", "--practice", "--fault", "error-on-open", "--expect", "Основной склад").ends(1, "an error that no check expects")
	})
}
