package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	mt "oko/internal/model/modeltest"
	"oko/perception"
)

const receiptTask = "Создай приходную накладную с номером ${env:NUMBER} от поставщика Банк"

// recordedReceipt has none of the model's dead ends, waits, zooms, coordinates and refused steps.
const recordedReceipt = `oko: 1
name: ` + receiptTask + `
task: ` + receiptTask + `
steps:
  - action: click
    button: {title: Закупки}
  - action: click
    button: {title: Приходные накладные}
  - action: click
    button: {title: Создать}
  - action: inputText
    field: {title: Накладная №}
    value: ${env:NUMBER}
  - action: selectReference
    field: {title: Контрагент}
    value: Банк
  - action: setCheckbox
    field: {title: Оригинал получен}
  - action: click
    button: {title: Добавить}
  - action: selectReference
    field: {title: Номенклатура}
    table: {}
    value: Полка
  - action: inputTableCell
    field: {title: Количество}
    table: {}
    value: '2'
  - action: assertField
    field: {title: Всего}
    expected: 2 501,00
  - action: assertField
    field: {title: Оригинал получен}
    expected: Да
  - action: assertText
    text: ${env:NUMBER}
`

const receiptNumber = "AI-TEST-2608"

func TestRecordTheReceipt(t *testing.T) {
	h := newHome(t)
	h.env = append(h.env, "NUMBER="+receiptNumber)
	h.script(
		h.click("", "Закупки"), h.click("", "Приходные накладные"),
		say("ZOOM(0, 0, 400, 200)"), say(`CLICK("Еще")`), say("KEY_PRESS(esc)"), say("WAIT(0.1)"),
		h.click(perception.Button, "Создать"),
		h.click(perception.Field, "Накладная №", `TYPE("опечатка")`), say("KEY_PRESS(ctrl+a)", `TYPE("${env:NUMBER}")`),
		h.click(perception.Field, "Контрагент", `TYPE("Банк\n")`), say("KEY_PRESS(ctrl+s)"),
		h.click(perception.Checkbox, "Оригинал получен"), h.click(perception.Button, "Добавить"),
		say(`SELECT_CELL("Номенклатура", "Полка")`, `SET_CELL("Количество", "2")`),
		say(`ASSERT_FIELD("Всего", "2 501,00")`, `ASSERT_FIELD("Оригинал получен", "Да")`, "DONE()"))
	summary := h.start("do", receiptTask, "--practice", "--expect", "${env:NUMBER}", "--save", "tests/receipt.yaml").ends(0, "proved by a replay")
	if diff := cmp.Diff(recordedReceipt, h.read("tests/receipt.yaml")); diff != "" || !summary.Saved.Proved {
		t.Error(diff)
	}
	h.contains(h.read("out/replay/summary.json"), `"status": "passed"`, `"modelCalls": 0`, `"testClientBatches": 2`)
	h.nowhere(receiptNumber)
}

func TestTheRecordedReceiptUnderFaults(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags string
		code  int
		words string
	}{
		"harmless":    {"--fault moved --fault scale125 --fault popup --screen 1600x900", 0, "closing a pop-up"},
		"wrong-total": {"--fault wrong-total", 1, `is "2 501,01", not "2 501,00"; the screen shows «2`},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, say("DONE()"))
			h.env = append(h.env, "NUMBER="+receiptNumber)
			h.write("receipt.yaml", recordedReceipt)
			h.write("oko.yaml", "waits: {reaction: 3s}\n")
			h.start(append([]string{"run", "receipt.yaml", "--practice"}, strings.Fields(c.flags)...)...).ends(c.code, c.words, "model calls: 0")
			if len(h.model.Requests()) > 0 {
				t.Error("a replay asked the model")
			}
		})
	}
}

func TestFiftyReplays(t *testing.T) {
	long(t)
	faults := []string{"--fault=moved", "--fault=scale125", "--fault=popup", "--fault=slow", "--screen=1920x1080"}
	for seed := range 80 {
		args, code := []string{"run", "receipt.yaml", "--practice", fmt.Sprint("--seed=", seed)}, 0
		for i, fault := range faults {
			if (seed%31+1)>>i&1 == 1 {
				args = append(args, fault)
			}
		}
		if seed >= 50 {
			args, code = append(args, "--fault="+[]string{"wrong-total", "lost-reference", "dead-button"}[seed%3]), 1
		}
		t.Run(strings.Join(args[3:], " "), func(t *testing.T) {
			h := newHome(t)
			h.env = append(h.env, "NUMBER="+receiptNumber)
			h.write("receipt.yaml", recordedReceipt)
			t.Log("batches:", h.start(args...).ends(code, "model calls: 0").TestClientBatches)
		})
	}
}

func TestAPopUpIsRecordedAsOptional(t *testing.T) {
	long(t)
	h := newHome(t)
	next := []string{`CLICK("Закупки")`, `CLICK("Приходные накладные")`, `CLICK("Создать")`, `CLICK("Добавить")`, `CLICK("Дополнительно")`, "DONE()"}
	h.script(mt.Think(func(r mt.Request) string {
		if _, news, _ := strings.Cut(r.Last, "New text:"); strings.Contains(strings.Split(news, "Gone")[0], "новая версия") {
			return `Action: CLICK("OK")`
		}
		action := next[0]
		next = next[min(1, len(next)-1):]
		return "Action: " + action
	}))
	h.start("do", "открой", "--practice", "--fault", "popup", "--expect", "Срок оплаты", "--save", "s.yaml").ends(0, "proved")
	h.contains(h.read("s.yaml"), "  - action: handleDialog\n    text: Доступна новая версия программы\n", "optional: true")
	h.write("s.yaml", h.read("s.yaml")+"dismissNotices: false\n")
	h.start("run", "s.yaml", "--practice").ends(0)
	h.start("run", "s.yaml", "--practice", "--fault", "popup", "--seed", "2").ends(0)
}

func TestAZenityFormIsReplayedAfterReordering(t *testing.T) {
	h := newHome(t)
	form := func(fields ...string) {
		h.write("form.sh", "#!/bin/sh\nzenity --forms --text Анкета --add-entry="+strings.Join(fields, " --add-entry=")+
			" >> got.txt && zenity --info --text Принято\n")
	}
	form("Имя", "Город", "Телефон")
	h.script(h.click(perception.Field, "Имя", `TYPE("Анна\tТверь")`), h.click(perception.Field, "Телефон", `TYPE("0012")`), h.click(perception.Button, "OK"), say("DONE()"))
	h.write("oko.yaml", "reset: [rm, got.txt]\n")
	h.start("do", "заполни", "--app", "./form.sh", "--expect", "Принято", "--save", "form.json").ends(0, "proved")
	form("Телефон", "Имя", "Город")
	h.start("run", "form.json", "--app", "./form.sh", "--screen", "1024x768").ends(0)
	if got := h.read("got.txt"); got != "Анна|Тверь|0012\n0012|Анна|Тверь\n" {
		t.Errorf("the program got\n%s\nfrom\n%s", got, h.read("form.json"))
	}
}

func TestWhatIsNotSaved(t *testing.T) {
	t.Parallel()
	t.Run("a run that did not pass", func(t *testing.T) {
		h := newHome(t, say("DONE()"))
		h.write("s.yaml", "mine")
		h.start("do", "задача", "--app", dialog, "--save", "s.yaml", "--force").ends(4)
		h.contains(h.read("s.yaml"), "mine")
	})
	t.Run("a recording whose replay fails", func(t *testing.T) {
		h := newHome(t, say("DONE()"))
		h.write("oko.yaml", "waits: {reaction: 1s}\n")
		h.write("once.sh", "#!/bin/sh\nif mkdir was; then zenity --info --text Впервые; else zenity --info --text Снова; fi\n")
		h.start("do", "задача", "--app", "./once.sh", "--expect", "Впервые", "--save", "s.yaml", "--prove").ends(3, "its replay did not pass", "recorded.yaml")
		if h.read("s.yaml") != "" || !strings.Contains(h.read("out/recorded.yaml"), "text: Впервые") {
			t.Error("saved, or lost")
		}
	})
	t.Run("over a file that came meanwhile", func(t *testing.T) {
		h := newHome(t)
		h.script(mt.Think(func(mt.Request) string { h.write("s.yaml", "mine"); return "Action: DONE()" }))
		h.start("do", "задача", "--app", dialog, "--expect", "Окно", "--save", "s.yaml").ends(3, "file exists")
		h.contains(h.read("s.yaml"), "mine")
	})
}
