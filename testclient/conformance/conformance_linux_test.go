package conformance

import (
	"errors"
	"os"
	"testing"

	"oko/internal/onec"
	"oko/internal/semantic"
	"oko/internal/verdict"
	"oko/testclient"
	"oko/testclient/clientmcp"
)

const (
	newReceipt = `openNavigationLink, link: e1cib/data/Документ.ПоступлениеТоваровУслуг, targetForm: {title: "Поступление товаров*", saveAs: doc}`
	discard    = `closeForm, onPrompt: discard, waitClosed: true`
)

func long(t *testing.T) {
	if os.Getenv("OKO_LONG") == "" {
		t.Skip("set OKO_LONG=1 to run it")
	}
}

// neverPasses requires a failure from the bridge, which reads values, and no verdict from the devkit, which cannot.
func (c client) neverPasses(line string) {
	c.Helper()
	if c.backEnd == onec.BridgeBackEnd {
		c.fails("", "", line)
		return
	}
	results, err := c.run(line)
	if reason := verdict.Of(c.Explain(c.Context(), err)); len(results) > 0 || reason == nil || reason.Status != verdict.Unverified {
		c.Fatalf("%s: %d results and %v, want none and unverified", line, len(results), err)
	}
}

func TestAReferenceCountsOnlyWithAValue(t *testing.T) {
	onBoth(t, func(c client) {
		results := c.passes(newReceipt, `selectReference, field: {title: Склад}, value: Основной склад`, `assertField, field: {title: Склад}, contains: Основной`)
		if got := string(results[2].Actual); got != `"Основной склад"` {
			c.Errorf("the check read %s", got)
		}
		c.neverPasses(`selectReference, field: {title: Контрагент}, value: Банк`)
		c.neverPasses(`assertField, field: {title: Контрагент}, expected: Банк`)
		c.passes(discard)
	})
}

func TestFields(t *testing.T) {
	long(t)
	onBoth(t, func(c client) {
		c.passes(newReceipt, `inputText, form: doc, field: {title: "накладная №:"}, value: "A-1 <b> %2F"`,
			`assertField, field: {objectName: НомерВходящегоДокумента}, expected: "A-1 <b> %2F"`,
			`assertField, field: {title: Комментарий}, expected: ""`,
			`setCheckbox, field: {title: Оригинал получен}`, `setCheckbox, field: {title: Оригинал получен}`,
			`assertField, field: {title: Оригинал получен}, expected: Да`,
			`inputText, field: {title: Срок оплаты}, value: 01.10.2026`, `assertField, field: {title: Срок оплаты}, expected: 01.10.2026`,
			`assertElement, element: {title: Склад}`, `assertElement, element: {objectName: Нет}, exists: false, timeout: 1`)
		c.fails("", "A-1", `assertField, field: {title: Накладная №}, expected: A-2`, discard)
		c.fails("", "no value", `assertField, field: {title: Комментарий}, notEmpty: true`)
		c.fails("", "", `assertField, field: {title: Комментарий}, expected: Комментарий`)
		if results, err := c.run(`assertElement, element: {title: Склад}, exists: false, timeout: 1`); err != nil || results[0].Passed {
			c.Errorf("a field that is there was found absent, or not judged: %v", err)
		}
		c.fails(testclient.LacksElement, "Склат", `assertField, field: {title: Склат}, notEmpty: true, timeout: 1`)
		// Text that names no item stays in the field.
		c.passes(`inputText, field: {title: Склад}, value: Нет такого`)
		c.neverPasses(`assertField, field: {title: Склад}, expected: Нет такого`)
	})
}

func TestChoices(t *testing.T) {
	long(t)
	onBoth(t, func(c client) {
		c.passes(newReceipt, `selectReference, field: {title: Склад}, value: Розничный склад, strategy: typeAhead`,
			`click, button: {title: Добавить}`, `selectReference, table: {}, field: {title: Номенклатура}, value: Чайник`,
			`inputTableCell, table: {}, field: {title: Количество}, value: 3`,
			`assertField, table: {}, field: {title: Номенклатура}, expected: Чайник`, `assertField, field: {title: Всего}, expected: 5700`)
		c.fails(testclient.LacksData, "Основной", `selectReference, field: {title: Склад}, value: Основной, timeout: 2`)
		c.passes(`assertField, field: {title: Склад}, expected: Розничный склад`, discard,
			`openNavigationLink, link: e1cib/data/Документ.ПоступлениеТоваровУслуг`,
			`activateElement, element: {title: Дополнительно}, elementType: group`)
		c.fails(testclient.LacksData, "ambiguous", `selectReference, field: {title: Перевозчик}, value: Ромашка`)
		c.passes(`selectReference, field: {title: Перевозчик}, value: Ромашка, choiceRow: {Наименование в программе: Ромашка, Город: Самара}`,
			`openChoice, field: {title: Перевозчик}, choiceForm: {title: Контрагенты}`, `closeForm, waitClosed: true`, discard)
	})
}

func TestFormsAndDialogs(t *testing.T) {
	long(t)
	onBoth(t, func(c client) {
		c.passes(`assertConnected`, `openNavigationLink, link: e1cib/list/Справочник.Склады, targetForm: {formName: Справочник.Склады.Форма.ФормаСписка, saveAs: list}`,
			`click, form: list, button: {title: Создать}`, `waitForm, title: "Склад (создание)", saveAs: card`,
			`inputText, form: card, field: {title: Адрес}, value: Тупик`, `activateForm, form: list`, `activateForm, form: card`,
			`handleDialog, dialogButton: OK, optional: true, timeout: 1, via: testclient`,
			`closeForm, form: card, onPrompt: cancel, waitClosed: false`, `assertField, form: card, field: {title: Адрес}, expected: Тупик`,
			`closeForm, form: card, waitClosed: false`, `handleDialog, dialogButton: Нет`, `waitFormClosed, form: card`,
			`closeForm, form: list, waitClosed: true`)
		c.fails(testclient.LacksForm, "", `waitForm, title: Склады, timeout: 1`)
	})
}

func TestRejectedTextIsNoValue(t *testing.T) {
	long(t)
	onBoth(t, func(c client) {
		c.passes(newReceipt, `activateElement, element: {title: Срок оплаты}`)
		must(c.T, c.Desktop.Type(c.Context(), "31.02.2026\t"))
		must(c.T, c.Desktop.Sync(c.Context()))
		results, err := c.run(`assertField, formName: Документ.ПоступлениеТоваровУслуг.Форма.ФормаДокументаТовары, field: {title: Срок оплаты}, expected: 31.02.2026`)
		refuted := c.backEnd == onec.BridgeBackEnd && err == nil && !results[0].Passed
		if !refuted && !errors.As(err, new(*clientmcp.UnprovedError)) {
			c.Errorf("%+v, %v", results, err)
		}
	})
}

func TestTypedText(t *testing.T) {
	long(t)
	onBoth(t, func(c client) {
		c.passes(newReceipt)
		for _, want := range []struct {
			field, text string
			outcome     semantic.Outcome
		}{{"Комментарий", "Срочно", semantic.Plain}, {"Склад", "Основной склад", semantic.Chosen}, {"Склад", "Дальний", semantic.Unresolved}} {
			c.passes(`activateElement, element: {title: ` + want.field + `}`)
			must(c.T, c.Desktop.Press(c.Context(), []string{"ctrl", "a"}))
			must(c.T, c.Desktop.Type(c.Context(), want.text))
			must(c.T, c.Desktop.Sync(c.Context()))
			if got, err := c.Forms.CompleteTyped(c.Context(), want.text, nil); err != nil || got.Outcome != want.outcome {
				c.Fatalf("%s: %+v, %v; want %s", want.text, got, err, want.outcome)
			}
		}
		form, err := c.Forms.Describe(c.Context())
		must(c.T, err)
		for _, field := range form.Fields {
			if field.Title == "Комментарий" && *field.Value == "Срочно" && len(form.Tables) == 1 {
				return
			}
		}
		c.Errorf("the description lacks the comment or the table:\n%s", form)
	})
}
