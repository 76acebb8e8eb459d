package practice

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (b *base) query(text string) answer {
	b.Helper()
	return b.command(`{"command":"Query","text":%s}`, quote(text))
}

func (b *base) idOf(catalog, name string) string {
	b.Helper()
	return b.command(`{"command":"Query","text":"ВЫБРАТЬ ПЕРВЫЕ 2 Ссылка ИЗ %s ГДЕ Наименование = &Text","params":{"Text":%q}}`, catalog, name).at("rows.0.Ссылка.uuid")
}

func TestMetadataCommands(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	capabilities := b.command(`{"command":"capabilities"}`)
	b.want(capabilities, "ok", "true", "service", "CodexTestBridge", "bridgeVersion", "0.8.3", "contractVersion", "2")
	if served := capabilities.at("commands") + capabilities.at("ui.actions"); strings.Contains(served, "ExecuteBSL") || strings.Contains(served, "Html") || !strings.Contains(served, "selectReference") {
		t.Errorf("served: %s", served)
	}
	b.want(b.command(`{"command":"Metadata","sections":"documents, enums"}`), "documents.0.name", "ПоступлениеТоваровУслуг", "enums", "[]", "catalogs", "<nil>")
	b.want(b.command(`{"command":"Describe","kind":"document","name":"ПоступлениеТоваровУслуг"}`), "attributes.0.synonym", "Накладная №", "tableParts.0.attributes.3.name", "Сумма")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	before := b.Snapshot().Digest
	for body, want := range map[string]string{
		``:                                    "400 Unknown command",
		`{"command":"Nope"}`:                  "400 Unknown command: Nope",
		`{`:                                   "500 Ошибка чтения JSON",
		`{"command":"ExecuteBSL","code":"1"}`: "500 ExecuteBSL is not served",
		`{"command":"uiJobGet","jobId":"x"}`:  "500 Codex UI job was not found",
		`{"command":"uiJobGet","jobid":"x"}`:  "500 required property is missing: jobId",
		`{"command":"GetObject","kind":"catalog","name":"Склады","uuid":"1"}`:              "500 object was not found",
		`{"command":"CreateCatalogItem","catalog":"Склады","fields":[]}`:                   "500 property fields has the wrong type",
		`{"command":"CreateCatalogItem","catalog":"Номенклатура","fields":{"Цена":"abc"}}`: "500 Цена",
	} {
		status, a := b.post(body)
		if got := fmt.Sprint(status, " ", a.at("error")); !strings.HasPrefix(got, want) || a.at("ok") != "false" {
			t.Errorf("%s: %s, want %s", body, got, want)
		}
	}
	response, err := http.Get(b.BridgeURL() + "/health")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusUnauthorized || b.Snapshot().Digest != before {
		t.Errorf("status %d without a password, or the data changed", response.StatusCode)
	}
}

func TestJobRecords(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	b.want(b.command(`{"command":"uiJobCreate","jobId":"j","scenario":"{\"steps\":[]}"}`), "ok", "<nil>", "status", "queued", "result", "", "scenario", `{"steps":[]}`)
	b.want(b.command(`{"command":"uiJobSet","jobId":"j","status":"client-restart-request","result":{"a":1}}`),
		"status", "client-restart-reque", "result", "Соответствие", "scenario", `{"steps":[]}`)
	b.want(b.command(`{"command":"uiJobSetScenario","jobId":"j","scenario":"1"}`), "status", "queued", "result", "", "scenario", "1")
	held := b.Snapshot().Jobs
	b.want(b.command(`{"command":"uiJobDelete","jobId":"j"}`), "ok", "true", "jobId", "j")
	if len(held) != 1 || len(b.Snapshot().Jobs) != 0 {
		t.Errorf("jobs %v, then %v", held, b.Snapshot().Jobs)
	}
}

func TestObjectCommands(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	item := b.command(`{"command":"CreateCatalogItem","catalog":"Номенклатура","fields":{"Наименование":"Лампа \"А\"","Лишнее":1}}`).at("ref.uuid")
	doc := b.command(`{"command":"CreateDocument","document":"ПоступлениеТоваровУслуг","fields":{"Дата":{"type":"date","value":"20260131090000"},"Контрагент":"Банк"},
		"tables":{"Товары":[{"Номенклатура":{"type":"CatalogRef","name":"Номенклатура","uuid":%q},"Количество":3,"Цена":1000.25}]}}`, item).at("ref.uuid")
	named := fmt.Sprintf(`"kind":"document","name":"ПоступлениеТоваровУслуг","uuid":%q`, doc)
	b.command(`{"command":"PostDocument","document":"ПоступлениеТоваровУслуг","uuid":%q}`, doc)
	b.command(`{"command":"WriteObject",%s,"fields":{"ОригиналПолучен":true}}`, named)
	b.want(b.command(`{"command":"GetObject",%s}`, named), "ref.presentation", "Поступление товаров 000000004 от 31.01.2026 9:00:00",
		"fields.Всего.presentation", "3\u00a0000,75", "fields.Всего.type", "Число", "fields.Проведен.presentation", "Да", "fields.ОригиналПолучен.presentation", "Да",
		"fields.Контрагент.presentation", "", "tables.Товары.0.Номенклатура.presentation", `Лампа "А"`)
	b.want(b.command(`{"command":"DeleteObject",%s}`, named), "deletionMark", "true")
	b.want(b.command(`{"command":"GetObject",%s,"includeTables":false}`, named), "fields.Проведен.presentation", "Нет", "tables", "<nil>")
	b.want(b.command(`{"command":"EventLog","limit":1,"filter":{"metadata":"Документ."}}`), "count", "1", "events.0.event", "_$Data$_.Unpost")
}

func TestQueries(t *testing.T) {
	t.Parallel()
	b := serve(t, Options{})
	const count, from = "ВЫБРАТЬ КОЛИЧЕСТВО(*) КАК X ИЗ ", "ВЫБРАТЬ Код ИЗ Справочник.Склады "
	for text, want := range map[string]string{
		count + `Справочник.Контрагенты ГДЕ Наименование = "Ромашка"`:                                         "2",
		count + `Справочник.Контрагенты ГДЕ Наименование ПОДОБНО "банк%" И НЕ Поставщик`:                      "1",
		count + `Справочник.Номенклатура ГДЕ ЭтоГруппа ИЛИ Цена > 20000 И (Цена <> 41000)`:                    "5",
		count + `Документ.ПоступлениеТоваровУслуг.Товары КАК Т ГДЕ Т.Ссылка.Номер <= "000000002"`:             "4",
		`select top 1 T.Description as X from Catalog.Номенклатура as T order by T.Цена desc, Code`:           "Ноутбук",
		`ВЫБРАТЬ Количество КАК X ИЗ Документ.ПоступлениеТоваровУслуг.Товары УПОРЯДОЧИТЬ ПО X УБЫВ; // конец`: "100",
	} {
		b.want(b.query(text), "rows.0.X.presentation", want)
	}
	b.want(b.command(`{"command":"Query","query":%q,"limit":2}`, from), "count", "2")
	if id := b.idOf("Справочник.Склады", `" ИЛИ ИСТИНА //`); id != "<nil>" {
		t.Errorf("a parameter was read as query text: %s", id)
	}
	for _, text := range []string{
		"", from + "ГДЕ", from + "ГДЕ Код = &P", from + "ГДЕ Код = 1", from + `ГДЕ Код = "`, from + "ГДЕ Нет = 1", from + "СГРУППИРОВАТЬ ПО Код",
		from + "ГДЕ " + strings.Repeat("(", 9999), "ВЫБРАТЬ Код ИЗ Справочник.Нет", "ВЫБРАТЬ СУММА(Цена) ИЗ Справочник.Номенклатура",
	} {
		if status, _ := b.post(`{"command":"Query","text":` + quote(text) + `}`); status != http.StatusInternalServerError {
			t.Errorf("%.60s: status %d", text, status)
		}
	}
}

func TestValidate(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("testdata/library.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ old, replacement, fault, want string }{
		{"name: Библиотека\n", "\ufeffname: Библиотека\r\n", "slow", ""},
		{"", "", "slwo", "the faults are moved, renamed"},
		{"", "", "hang", "set faults.hang.at"},
		{string(source), "", "slow", "empty"},
		{"itemTitle: Книга", "itemTitel: Книга", "slow", "line 7"},
		{"Отчет.Выданное", "Отчет.Нет", "slow", `line 4: there is no object "Отчет.Нет"`},
		{"type: Справочник.Книги", "type: Справочник.Нет", "slow", `line 23: type "Справочник.Нет"`},
		{"Залог: 500", "Залог: много", "slow", `line 11: "много"`},
		{"Книги.Сумма", "Книги.Книга", "slow", "line 19: total"},
		{"- {name: Залог, type: number}", "-", "slow", "line 9: empty list entry"},
		{"Выдача.Итого", "Выдача.Читатель", "slow", "line 30:"},
	} {
		path := filepath.Join(t.TempDir(), "base.yaml")
		if err := os.WriteFile(path, []byte(strings.Replace(string(source), test.old, test.replacement, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Validate(Options{ConfigFile: path, Faults: []string{test.fault}})
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%q: %v, want %q", test.replacement, err, test.want)
		}
	}
	if err := Validate(Options{Faults: Faults()}); err != nil || len(Faults()) != 15 {
		t.Errorf("the built-in base does not have 15 faults: %v", err)
	}
}
