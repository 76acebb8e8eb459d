package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	mt "oko/internal/model/modeltest"
	"oko/internal/report"
	"oko/perception"
)

const (
	totalCase = `{"name": "Итог", "basis": "поле «Всего» равно сумме всех строк", "result": "Всего 360,00.",
		"steps": ["Создай накладную", "Добавь Блокнот, количество 3"], "data": [3], "formulas": ["3 * 120"],
		"checks": [{"action": "assertTableRow", "table": {}, "row": {"Номенклатура": "Блокнот", "Сумма": "360,00"}},
			{"action": "assertField", "field": {"title": "Всего"}, "expected": "360,00"}]}`
	postingCase = `{"name": "Проведение", "basis": "проводится без ошибок", "writes": true, "result": "Накладная проведена.",
		"steps": ["Создай накладную T-01: Вектор, Основной склад, 3 Блокнота", "Нажми «Провести»"], "data": ["T-01"],
		"server": [{"request": {"command": "Query", "params": {"Н": "T-01"},
			"text": "ВЫБРАТЬ Ссылка ИЗ Документ.ПоступлениеТоваровУслуг ГДЕ НомерВходящегоДокумента = &Н И Проведен"},
			"assert": [{"path": "count", "operator": "gte", "expected": 1}]}]}`
	refusalCase = `{"name": "Без контрагента", "basis": "Без контрагента накладная не проводится", "negative": true, "writes": true,
		"steps": ["Создай накладную", "Нажми «Провести»"], "result": "Отказ.",
		"checks": [{"action": "assertText", "text": "Поле \"Контрагент\" не заполнено"}]}`
	priceCase = `{"name": "Цена в справочнике", "basis": "у товара Блокнот хранится цена 120", "result": "Цена 120.",
		"server": [{"request": {"command": "Query", "params": {"Имя": "Блокнот", "Цена": 120},
			"text": "ВЫБРАТЬ Ссылка ИЗ Справочник.Номенклатура ГДЕ Наименование = &Имя И Цена = &Цена"},
			"assert": [{"path": "count", "expected": 1}]}]}`
)

func planOf(cases ...string) mt.Turn {
	return mt.Say("```json\n{\"cases\": [" + strings.Join(cases, ",") + "]}\n```")
}

// planning has the manual's example as receipts.md.
func planning(t *testing.T) *home {
	t.Helper()
	h := newHome(t)
	manual, err := os.ReadFile("../../docs/plan.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```markdown\n")
	example, _, _ = strings.Cut(example, "```")
	h.write("receipts.md", example)
	return h
}

func newReceipt(then ...mt.Turn) []mt.Turn {
	return append([]mt.Turn{say(`OPEN("e1cib/list/Документ.ПоступлениеТоваровУслуг")`), say(`CLICK("Создать")`)}, then...)
}

func addNotebooks(last ...string) []mt.Turn {
	return []mt.Turn{say(`CLICK("Добавить")`), say(`SELECT_CELL("Номенклатура", "Блокнот")`, `SET_CELL("Количество", "3")`), say(last...)}
}

func (h *home) statuses(s report.Summary, want string) {
	h.Helper()
	var got []string
	for _, c := range s.Scenarios {
		got = append(got, string(c.Status))
	}
	if strings.Join(got, " ") != want {
		h.Fatalf("the cases are %v, want %s:\n%s", got, want, h.read("console.txt"))
	}
}

func TestAPlanKeepsTheCaseThatFails(t *testing.T) {
	h := planning(t)
	h.write("oko.yaml", "waits: {reaction: 3s}\n")
	// The planner first expects the wrong total, and the acting model is content with it.
	h.script(slices.Concat(
		[]mt.Turn{planOf(strings.ReplaceAll(totalCase, `"360,00"}]`, `"360,01"}]`), strings.Replace(priceCase, "ГДЕ", "ГДЕ ГДЕ", 1)), planOf(totalCase, refusalCase, priceCase)},
		newReceipt(addNotebooks(`ASSERT_FIELD("Всего", "360,01")`, "DONE()")...))...)
	summary := h.start("plan", "receipts.md", "--practice", "--fault", "wrong-total", "--save", "tests").ends(1, "findings: 1", "Left to record: 1")
	h.statuses(summary, "failed skipped passed")

	requests := h.model.Requests()
	h.contains(requests[0].Text, "Закупки", "НомерВходящегоДокумента «Накладная №»", "table Товары")
	h.contains(requests[1].Last, `"360,01" is not in the requirement`, "the base refuses a query")
	if strings.Contains(requests[2].Text, "360") || summary.ModelCalls != len(requests) {
		t.Errorf("%d calls of %d are counted, and the acting model was told:\n%s", summary.ModelCalls, len(requests), requests[2].Text)
	}
	scenario := h.read("tests/01-итог.yaml")
	if h.contains(scenario, "finding", "expected: 360,00"); strings.Contains(scenario, "360,01") {
		t.Errorf("the scenario expects what the screen showed:\n%s", scenario)
	}
	h.contains(h.read("tests/plan.md"), "## Findings", "360,01", "fails in a replay too", "--allow-writes")
	h.contains(h.read("out/junit.xml"), `tests="3"`, "Цена в справочнике")
}

func TestAPlanResumesAndCatchesFaults(t *testing.T) {
	long(t)
	h := planning(t)
	h.write("oko.yaml", "waits: {reaction: 3s}\n")
	waiting := make(chan struct{})
	h.script(slices.Concat(
		[]mt.Turn{planOf(totalCase, postingCase, refusalCase, priceCase)}, newReceipt(addNotebooks("DONE()")...),
		[]mt.Turn{mt.Think(func(mt.Request) string { close(waiting); return "Thought: wait.\nAction: WAIT(20)" })},
		newReceipt(h.click(perception.Field, "Накладная №", `TYPE("T-01")`), say(`SELECT_REFERENCE("Контрагент", "Вектор")`, `SELECT_REFERENCE("Склад", "Основной склад")`)),
		addNotebooks(`CLICK("Провести")`), []mt.Turn{say("DONE()")},
		newReceipt(say(`CLICK("Провести")`), say("DONE()")))...)
	args := []string{"plan", "receipts.md", "--practice", "--allow-writes", "--prove", "--save", "tests"}
	first := h.start(args...)
	<-waiting
	if err := first.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	h.statuses(first.ends(130), "passed interrupted skipped skipped")
	h.statuses(h.start(args...).ends(0, "recorded: 4, proved: 4"), "passed passed passed passed")
	t.Log(h.read("tests/plan.md"), h.read(filepath.Join("tests", "02-проведение.yaml")))

	h.statuses(h.start("run", "tests", "--practice", "--fault", "wrong-total").ends(1, "model calls: 0"), "failed passed passed passed")
	h.statuses(h.start("run", "tests", "--practice", "--fault", "error-on-post").ends(1), "passed failed passed passed")
}
