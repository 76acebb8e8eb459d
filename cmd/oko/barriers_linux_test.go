package main

import (
	"fmt"
	"strings"
	"testing"
)

// postReceipt has its steps behind barriers, and writes in the last of them.
const postReceipt = `oko: 1
name: Проведение
steps:
  - {action: openNavigationLink, link: e1cib/list/Документ.ПоступлениеТоваровУслуг}
  - {action: click, button: {title: Создать}}
  - {action: selectReference, field: {title: Склад}, value: Основной склад}
  - {action: selectReference, field: {title: Контрагент}, value: %s}
  - {action: click, button: {title: Добавить}}
  - {action: selectReference, table: {}, field: {title: Номенклатура}, value: Полка}
  - {action: inputTableCell, table: {}, field: {title: Количество}, value: 2}
  - {action: assertField, field: {title: Всего}, expected: "2 501,00"}
  - {action: click, button: {title: Провести}, via: testclient}
`

func TestNothingIsPostedPastAFailure(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		supplier, words string
		faults          []string
		code            int
	}{
		"sound":       {"Банк", "step 9 passed", nil, 0},
		"ambiguous":   {"Ромашка", "is ambiguous", nil, 1},
		"wrong-total": {"Банк", `is "2 501,01"`, []string{"wrong-total"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "ambiguous" {
				long(t)
			}
			h := newHome(t)
			server := h.base(true, c.faults...)
			before := server.Snapshot().Digest
			h.write("post.yaml", fmt.Sprintf(postReceipt, c.supplier))
			summary := h.start("run", "post.yaml", "--base", "trade").ends(c.code, c.words)
			// A manager that was killed would have left its session.
			if after := server.Snapshot(); (after.Digest != before) != (c.code == 0) || len(after.Sessions) > 0 || name != "ambiguous" && summary.TestClientBatches != 2 {
				t.Errorf("%d batches left %+v", summary.TestClientBatches, after)
			}
		})
	}
}

func TestBarriersCanBeTurnedOff(t *testing.T) {
	h := newHome(t)
	h.write("oko.yaml", "barriers: false\n")
	choice, _, _ := strings.Cut(postReceipt, "  - {action: selectReference, field: {title: Контрагент}")
	h.write("a.yaml", choice+"closeTestClientOnFinish: true\n")
	h.write("b.yaml", lookAtSections)
	// The connection, the link, and two for the choice.
	h.start("run", "a.yaml", "b.yaml", "--practice").ends(0, "Проведение (TestClient batches: 4)", "(TestClient batches: 1)")
	h.contains(h.read("out/report.html"), "batches: 4<", "batches: 1<")
}
