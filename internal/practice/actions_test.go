package practice

import (
	"strings"
	"testing"
)

func TestWindowsAndNavigation(t *testing.T) {
	t.Parallel()
	b := started(t)
	const windows = `{"action":"inspectUI"}`
	b.want(b.pass(`{"action":"assertConnected"}`, click("Запасы"), `{"action":"inspectCommandInterface"}`,
		`{"action":"clickCommandInterface","button":{"title":"Склады"}}`, receiptList, `{"action":"previousWindow"}`, windows,
		`{"action":"homeWindow"}`, `{"action":"activateWindow"}`, windows),
		"steps.0.actual", "true", "steps.0.name", "step-1", "steps.1.actual", "<nil>", "steps.2.actual.5.title", "Склады",
		"steps.6.action", "inspectUI", "steps.6.actual.1.title", "Склады", "steps.6.actual.1.active", "true",
		"steps.6.actual.4.formName", "Справочник.Склады.Форма.ФормаСписка", "steps.6.actual.4.active", "<nil>", "steps.9.actual.0.active", "true")

	b.want(b.pass(`{"action":"openForm","metadataKind":"report","metadataName":"ОстаткиТоваров","formName":"ФормаОтчета","targetForm":{"title":"Остатки*"}}`,
		`{"action":"assertSpreadsheet","field":{"title":"Результат"},"stateContains":"не сформирован","expectedRows":0}`,
		`{"action":"invokeFormCommand","command":"СформироватьОтчет"}`, `{"action":"assertSpreadsheet","field":{"title":"Результат"},"expectedRows":8,"expectedColumns":4}`),
		"steps.0.actual", "Отчет.ОстаткиТоваров.Форма.ФормаОтчета", "steps.2.actual.transportStage", "form-button")

	g := strings.Split(b.idOf("Справочник.Контрагенты", "Вектор"), "-")
	b.pass(`{"action":"openNavigationLink","link":"e1cib/data/Catalog.Контрагенты?ref=` + g[3] + g[4] + g[2] + g[1] + g[0] + `","targetForm":{"title":"Вектор (Контрагент)"}}`)

	b.fail("Navigation command was rejected", openList("Справочник.Нет"))
	b.fail("OpenForm failed", `{"action":"openForm","metadataKind":"catalog","metadataName":"Склады","formName":"Нет","targetForm":{"title":"Нет"}}`)
	b.fail("Testable form was not found", `{"action":"waitForm","formName":"Нет","timeout":600}`)
	b.fail("Saved form was not found", `{"action":"activateForm","form":"gone"}`)
	b.fail("Required scenario property", `{"action":"openNavigationLink","link":"e1cib/list/Справочник.Склады"}`)
	b.fail("Unsupported UI action", `{"action":"inputHtml","value":"x"}`)
	b.want(b.fail("UI object was not found", click("Нет такой")), "steps.0.diagnostics.forms.1.tree.1.title", "Создать")
}

func TestOpenFormNeedsTheClientsJob(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	b.startWith(b.args("/TestClient", "-TPort"+b.port))
	b.fail("did not acknowledge OpenForm", `{"action":"openForm","metadataKind":"catalog","metadataName":"Склады","formName":"ФормаСписка","targetForm":{"title":"Склады"}}`)
}

func TestFieldsAndElements(t *testing.T) {
	t.Parallel()
	b := started(t)
	const delivery = `"element":{"title":"Доставка"}`
	b.want(b.pass(newReceipt, input("Накладная №", "A-1"), `{"action":"inputText","field":{"title":"Накл*"},"value":"7","replace":false}`, field("Накладная №", "A-17"),
		`{"action":"setCheckbox","field":{"title":"Оригинал*"}}`, `{"action":"setCheckbox","field":{"title":"Оригинал*"}}`,
		input("Комментарий", "x"), `{"action":"cancelFieldEditing","field":{"title":"Комментарий"}}`,
		`{"action":"waitElement","element":{"title":"Всего"},"readOnly":true}`, `{"action":"assertElement","element":{"title":"Нет"},"exists":false}`,
		input("Срок оплаты", "1.2.2026"), `{"action":"activateElement","element":{"title":"Комментарий"}}`, field("Срок оплаты", "01.02.2026"),
		`{"action":"clickElement","elementType":"group",`+delivery+`}`, `{"action":"assertGroupState","expanded":false,`+delivery+`}`,
		`{"action":"waitForm","title":"Поступление товаров (создание) *"}`, `{"action":"assertButtonState","button":{},"marked":false}`),
		"steps.5.actual", "Да", "steps.7.actual.editText", "", "steps.8.actual.dataRepresentation", "0,00")
	b.fail("is not visible", input("Адрес доставки", "x"))
	b.pass(`{"action":"setGroupExpanded",`+delivery+`}`, input("Адрес доставки", "x"))
	b.fail("is not editable", input("Всего", "1"))
	b.fail("is not enabled", click("Отменить проведение"))
	b.fail("assertion failed", field("Накладная №", "A-1"))
	b.fail("Element state was not reached", `{"action":"assertElement","element":{"title":"Всего"},"readOnly":false}`)
	b.fail("Недоступный пользователю", input("Срок оплаты", "завтра"), input("Комментарий", "x"))
	b.pass(`{"action":"handleDialog","dialogButton":"Отменить ввод"}`, field("Срок оплаты", "01.02.2026"))
}

func TestReferences(t *testing.T) {
	t.Parallel()
	b := started(t)
	const state, history = `{"action":"assertElement","element":{"title":"Контрагент"}}`, `{"action":"selectReference","field":{"title":"Контрагент"},"value":"Банк"}`
	b.want(b.pass(newReceipt, input("Контрагент", "Банк"), input("Комментарий", "x"), state, field("Контрагент", ""),
		input("Контрагент", "век"), input("Комментарий", "x"), state),
		"steps.3.actual.editText", "Банк", "steps.3.actual.dataRepresentation", "", "steps.7.actual.dataRepresentation", "Вектор")
	b.fail("Dropdown value was not found", history)
	b.want(b.pass(chooseBank, typeAhead("Контрагент", "Гранит"), history), "steps.0.actual", "Банк", "steps.2.actual", "Банк")
	b.fail("Reference selection mismatch", typeAhead("Контрагент", "Бан"))
	b.want(b.pass(`{"action":"selectFromDropdown","field":{"title":"Склад"},"match":"first","value":"Роз"}`,
		`{"action":"selectReference","field":{"title":"Контрагент"},"strategy":"auto","value":"Техносервис"}`,
		`{"action":"openChoice","field":{"title":"Контрагент"},"saveAs":"c"}`,
		`{"action":"selectTableRow","form":"c","row":{"Наименование в программе":"Северн"}}`, `{"action":"waitFormClosed","form":"c"}`, field("Контрагент", "Банк Северный"),
		`{"action":"createReference","field":{"title":"Склад"},"targetForm":{"title":"Склад (создание)"}}`, input("Наименование", "Новый"),
		click("Записать и закрыть"), field("Склад", "Новый")),
		"steps.0.actual", "Розничный склад", "steps.2.actual", "Справочник.Контрагенты.Форма.ФормаВыбора")
	// Without choiceForm the bridge takes the step for a cell, and looks for the table on the document.
	b.fail("UI object was not found", `{"action":"selectReference","field":{"title":"Контрагент"},"strategy":"choiceForm","table":{"objectName":"Список","timeout":0},"row":{"Код":"2"}}`)
}

func TestTabularSectionAndPosting(t *testing.T) {
	t.Parallel()
	b := started(t)
	b.want(b.pass(newReceipt, goods("Полка", "2"), click("Добавить"),
		`{"action":"selectReference","strategy":"choiceForm","table":{},"field":{"title":"Номенклатура"},"choiceTable":{},"choiceRow":{"Наименование":"Клей"}}`,
		`{"action":"inputTableCell","table":{},"row":{"N":2},"field":{"objectName":"ТоварыКоличество"},"value":1.5}`,
		`{"action":"assertField","table":{},"row":{"Номенклатура":"Полка"},"field":{"title":"Сумма"},"expected":"2501"}`, field("Всего", "2598.5"),
		`{"action":"inspectTable"}`, `{"action":"selectAllTableRows"}`, `{"action":"assertSelectedRows","expectedCount":2}`, `{"action":"inspectTable"}`),
		"steps.6.actual", "1,500", "steps.8.actual", "2\u00a0598,50", "steps.9.actual.rows.0.ТоварыЦена", "1\u00a0250,50", "steps.9.actual.rows.1", "<nil>",
		"steps.12.actual.selected.1.Номенклатура", "Клей")
	before := b.Snapshot().Digest
	if b.pass(click("Провести")); b.Snapshot().Digest != before {
		t.Error("a receipt was posted without its required fields")
	}
	b.pass(chooseBank, typeAhead("Склад", "Основной склад"), click("Провести и закрыть"), receiptList,
		`{"action":"assertTableRow","row":{"Номер":"000000004","Контрагент":"Банк"}}`)
	b.want(b.query(`ВЫБРАТЬ Всего, Проведен ИЗ Документ.ПоступлениеТоваровУслуг ГДЕ Контрагент.Наименование = "Банк"`),
		"rows.0.Всего.presentation", "2\u00a0598,5", "rows.0.Проведен.presentation", "Да")
}

func TestListsAndTrees(t *testing.T) {
	t.Parallel()
	b := started(t)
	const folder = `"row":{"Наименование":"Мебель"}`
	b.want(b.pass(openList("Справочник.Номенклатура"), `{"action":"collapseTreeRow",`+folder+`}`,
		`{"action":"assertTreeRowState","expanded":false,"canExpand":true,`+folder+`}`, `{"action":"assertTableRow","row":{"Наименование":"Стул"},"exists":false}`,
		`{"action":"assertTableRow","row":{"Наименование":"Стул"},"expandParents":[{"Наименование":"Мебель"}]}`, `{"action":"expandTreeRow",`+folder+`}`,
		`{"action":"assertTableRow","row":{"нет колонки":"Ноут"}}`, `{"action":"inputText","elementType":"addition","field":{},"value":"ст"}`,
		`{"action":"setTableOrder","column":"Цена"}`, `{"action":"selectAllTableRows"}`, `{"action":"inspectTable"}`),
		"steps.3.actual", "false", "steps.9.actual", "5", "steps.10.actual.rows.0.Наименование", "Ластик", "steps.10.actual.rows.4.Наименование", "Стол письменный")
	b.fail("Table row was not found", `{"action":"selectTableRow","row":{"Наименование":"Диван"}}`)
	b.pass(`{"action":"selectTableRow","row":{"Наименование":"Стул"}}`, field("Группа", "Мебель"))
}

func TestClosingForms(t *testing.T) {
	t.Parallel()
	b := started(t)
	const count = "ВЫБРАТЬ КОЛИЧЕСТВО(*) КАК N ИЗ Документ.ПоступлениеТоваровУслуг"
	b.fail("Form was not closed", newReceipt, input("Комментарий", "x"), `{"action":"closeForm","timeout":0}`)
	b.fail("Недоступный пользователю", `{"action":"activateForm","title":"Поступление*"}`)
	b.want(b.pass(`{"action":"handleDialog","dialogButton":{"objectName":"Button2"}}`, `{"action":"handleDialog","dialogButton":"Да","optional":true,"timeout":0}`,
		`{"action":"closeForm","onPrompt":"discard"}`), "steps.0.actual", "clicked", "steps.1.actual", "false")
	b.want(b.query(count), "rows.0.N.presentation", "3")
	b.pass(newReceipt, input("Комментарий", "x"), `{"action":"closeForm","onPrompt":"save"}`)
	b.want(b.query(count), "rows.0.N.presentation", "4")

	b.fail("assertion failed", receiptList, `{"action":"waitForm","saveAs":"__kept"}`, newReceipt, `{"action":"waitForm","saveAs":"doc"}`, input("Комментарий", "x"), field("Комментарий", "y"))
	b.want(b.pass(`{"action":"inspectUi"}`), "steps.0.actual.1.title", "Приходные накладные", "steps.0.actual.2.type", "form")
}

func TestInputRequests(t *testing.T) {
	t.Parallel()
	b := started(t)
	var asked []string
	b.worker = func(request answer) (string, any) {
		asked = append(asked, request.at("action")+" "+request.at("key")+" "+request.at("elementName"))
		return "uia-response", map[string]any{"status": "uia-response", "requestId": request.at("requestId"), "ok": len(asked) == 1, "error": "no mouse"}
	}
	b.fail("no mouse", receiptList, `{"action":"pressKey","key":"yield:4"}`, `{"action":"click","clickMode":"uia","button":{"title":"Создать"}}`)
	if got := strings.Join(asked, "|"); got != "pressKey yield:4 <nil>|invokeElement <nil> СоздатьПоступлениеТовары" {
		t.Errorf("requests: %s", got)
	}
}

func TestSuiteWithHooks(t *testing.T) {
	t.Parallel()
	b := started(t)
	b.worker = func(request answer) (string, any) {
		replacement := decode(t, batchOf(`{"action":"inspectUi"}`)).value
		return "server-hook-response", map[string]any{"ok": request.at("definition") == "go", "scenario": replacement, "id": request.at("hookId")}
	}
	b.command(`{"command":"uiSuiteJobCreate","jobId":%q,"failFast":true,"scenarios":[
		{"id":"a","scenario":%s,"finally":"go"},{"id":"b","before":"go"},{"id":"c","scenario":%[2]s,"before":"refuse"},{"id":"d","scenario":%[2]s}]}`, jobID, batchOf(newReceipt))
	b.want(b.manage(patience), "status", "failed", "count", "3", "scenarios.0.status", "passed", "scenarios.0.finally.id", "1:finally",
		"scenarios.1.steps.0.actual.1.type", "form", "scenarios.2.scenarioId", "c", "scenarios.2.ok", "false", "scenarios.2.steps", "<nil>")
	if code := b.exitCode(); code != 0 || len(b.Snapshot().Sessions) != 0 {
		t.Errorf("exit code %d, sessions %v", code, b.Snapshot().Sessions)
	}
}

func TestBadJob(t *testing.T) {
	t.Parallel()
	b := started(t)
	for _, scenario := range []string{"{", `{"steps":[]}`} {
		b.queue(scenario)
		b.want(b.manage(patience), "ok", "false", "status", "failed", "steps", "<nil>")
	}
}

func TestAnotherConfiguration(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{ConfigFile: "testdata/library.yaml", Faults: []string{"wrong-total"}}).start()
	b.pass(click("Фонд"), click("Выдачи"), click("Создать"), input("Читатель", "Школа"), click("Добавить"),
		`{"action":"selectReference","table":{},"field":{"title":"Книга"},"strategy":"typeAhead","value":"Словарь"}`,
		`{"action":"inputTableCell","table":{},"field":{"title":"Штук"},"value":"2"}`, field("Итого", "2401"), click("Провести и закрыть"),
		click("Фонд"), click("Выданное"), click("Сформировать"), `{"action":"assertSpreadsheet","field":{"title":"Результат"},"expectedRows":3,"expectedColumns":2}`)
}
