package phrase

import (
	"strings"
	"testing"
)

func resembled(t *testing.T, text string, rows ...*Row) bool {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	_, ok := p.Resembles(rows)
	return ok
}

func TestResemblance(t *testing.T) {
	for _, c := range []struct{ phrase, misread, other string }{
		{"Документ проведен", "Докумеит провелен|Документпроведен|Док умент, провден|яДокумент проведен|AOKyMeHT npoBegeH",
			"Документ не проведен|Документ непроведен|Документ записан|Документ"},
		{"Документ не проведен", "Документ ве проведен|Документ непроведен|Документ е проведен", "Документ проведен"},
		{"Ошибка", "Ошибха|Ошбка|Ошиибка|@Ошибка|fОшибха|Owu6ka|Ошибка1", "Ошибочный|не ошибка|Обшивка"},
		{"проведен", "провелен", "не проведен|не был проведен|непроведен|проведение"},
		{"saved", "savcd", "not saved|unsaved"},
		{"Вид", "Bua|яВид|Видv", "Видео|Код"},
		{"Home", "Ноте", "Help"},
		{"1500", "15ОО|l500|1 500,00|я1500|1 5 00", "1600|15000|1 500 000|21 500|-1500|150|15,00|1500,50"},
		{"Итого 1500", "Итого: 1 500,00|Итото — 1500", "Итого 1501|Итого 15000|Итого -1500|Итого 11500"},
		{"Заказ 2", "Закаэ 2", "Заказ 3|Заказ 12|Заказы|Заказ 21"},
		{"AI-TEST-2608", "Al-TEST -2608|А!-ТЕЗТ-2608", "AI-TEST-2603"},
	} {
		for screen := range strings.SplitSeq(c.misread, "|") {
			if !resembled(t, c.phrase, rowOf("тут "+screen+" там")) {
				t.Errorf("%q is not suspected in %q", c.phrase, screen)
			}
		}
		for screen := range strings.SplitSeq(c.other, "|") {
			if resembled(t, c.phrase, rowOf("тут "+screen+" там")) {
				t.Errorf("%q is suspected in %q", c.phrase, screen)
			}
		}
	}
}

func TestResemblanceAcrossReadingsAndRows(t *testing.T) {
	label := rowOf("Всего")
	label.Value = rowOf("1 500,00")
	if !resembled(t, "Всего 1500", label) {
		t.Error("a label that lost its colon hides its value")
	}
	if !resembled(t, "1500", rowOf("1600", "1500")) {
		t.Error("a later reading of the digits is ignored")
	}
	if resembled(t, "Документ проведен", rowOf("Документ не проведен", "Документ ве проведен")) {
		t.Error("a later reading removed a negation")
	}
}
