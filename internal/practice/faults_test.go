package practice

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// The faults that change only the picture are tested in the screen package.

func TestFunctionalFaults(t *testing.T) {
	t.Parallel()
	const noDialog = `{"action":"assertElement","elementType":"decoration","element":{"title":"{*(*)}: *"},"exists":false}`
	for fault, test := range map[string]struct {
		steps  []string
		marker string
		logged int
	}{
		"renamed":        {[]string{receiptList, click("Создать"), input("Накладная №", "1")}, "UI object was not found", 0},
		"wrong-total":    {[]string{newReceipt, goods("Клей", "2"), field("Всего", "130")}, "actual '130,01'", 0},
		"lost-reference": {[]string{newReceipt, chooseBank, field("Контрагент", "Банк")}, "actual ''", 0},
		"dead-button":    {[]string{newReceipt, goods("Клей", "2")}, "Table row was not found", 0},
		"error-on-open":  {[]string{openList("Справочник.Склады"), `{"action":"selectTableRow","row":{"Код":"1"}}`, noDialog}, "Метод объекта не обнаружен", 1},
		"error-on-post": {
			[]string{newReceipt, chooseBank, typeAhead("Склад", "Основной склад"), click("Провести"), noDialog}, "Поле объекта не обнаружено", 1,
		},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			started(t).pass(test.steps...)
			b := started(t, fault)
			before := b.Snapshot().Digest
			if got := lastError(b.batch(test.steps...)); !strings.Contains(got, test.marker) || b.Snapshot().Digest != before {
				t.Errorf("error %q, want %q and the data unchanged", got, test.marker)
			}
			b.want(b.command(`{"command":"EventLog","level":"error"}`), "count", quote(test.logged))
		})
	}
}

func TestRenamedStillWorks(t *testing.T) {
	t.Parallel()
	started(t, "renamed").pass(receiptList, `{"action":"click","button":{"objectName":"НоваяНакладная","title":"Новый документ"}}`,
		`{"action":"inputText","field":{"objectName":"НомерДокументаПоставщика","title":"Документ поставщика"},"value":"1"}`)
}

func TestLostReferenceLooksChosen(t *testing.T) {
	t.Parallel()
	b := started(t, "lost-reference")
	b.want(b.pass(newReceipt, chooseBank, input("Комментарий", "x"), `{"action":"assertElement","element":{"title":"Контрагент"}}`),
		"steps.1.actual", "", "steps.3.actual.editText", "Банк", "steps.3.actual.dataRepresentation", "")
}

func TestPopupComesOnce(t *testing.T) {
	t.Parallel()
	b := started(t, "popup")
	var dismissed []string
	for range 6 {
		b.queue(`{"closeTestClientOnFinish":false,"startupSettleSeconds":0,"steps":[` + click("Запасы") + `]}`)
		dismissed = append(dismissed, b.manage(patience).at("dismissedStartupDialogs"))
	}
	if dismissed[0] != "[]" || strings.Count(strings.Join(dismissed, ""), "OK") != 1 {
		t.Errorf("dismissed in each batch: %v", dismissed)
	}
}

func TestSlowFormsAreWaitedFor(t *testing.T) {
	t.Parallel()
	b := started(t, "slow")
	result := b.pass(click("Запасы"), click("Склады"), `{"action":"waitForm","formName":"Справочник.Склады.Форма.ФормаСписка"}`)
	if result.at("steps.1.durationMs") == "0" {
		t.Error("the form came within a second")
	}
}

func TestCrashLeavesItsSession(t *testing.T) {
	t.Parallel()
	b := started(t, "crash")
	b.fail("connection was lost", receiptList, click("Создать"))
	if code := b.exitCode(); code == 0 || !slices.Equal(b.Snapshot().Sessions, []string{"1CV8C"}) {
		t.Errorf("exit code %d, sessions %v", code, b.Snapshot().Sessions)
	}
}

func TestHangStopsTheTestPort(t *testing.T) {
	t.Parallel()
	b := started(t, "hang")
	b.pass(receiptList)
	b.queue(batchOf(click("Создать")))
	b.want(b.manage(3*time.Second), "status", "running", "stage", "starting", "step.action", "click", "currentStep", "1")
}
