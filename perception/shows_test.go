package perception

import (
	"image"
	"testing"
)

func TestShows(t *testing.T) {
	r, f := newReader(t), newMockup(t, lightTheme, 330, 420)
	for i, row := range [][2]string{
		{"amount", "1 500,00"}, {"date", "01.10.2021 0:00:00"}, {"name", "Банк Северный"}, {"empty", ""}, {"one", "1"},
		{"cut", "Отгрузить после оплаты счета покупателем"}, {"elided", "Отгрузить по…"}, {"password", ""}, {"selected", ""}, {"caret", ""},
		{"code", "AI-TEST-2608"},
	} {
		f.label(10, 10+34*i, "Значение:")
		f.field(row[0], 100, 10+34*i, 170, row[1])
	}
	for i := range 5 {
		f.glyph(f.rect(106+9*i, 258, 7, 7), func(x, y float64) bool { return x*x+y*y < 1 })
	}
	paint(f.RGBA, f.rect(104, 286, f.width("Ромашка")+2, 18), blue)
	f.write(105, 282, "Ромашка", white, f.Rect)
	paint(f.RGBA, f.rect(105, 321, 1, 16), black)

	for _, c := range []struct {
		field, value string
		want         Agreement
	}{
		{"amount", "1500", Agrees}, {"amount", "1500.0", Agrees}, {"amount", "1500,01", Differs}, {"amount", "500", Differs},
		{"amount", "150000", Differs}, {"amount", "-1500", Differs}, {"amount", "1499,999", Unknown},
		{"date", "01.10.2021", Agrees}, {"date", "2021-10-01", Agrees}, {"date", "02.10.2021", Differs}, {"date", "0110", Unknown},
		{"name", "банк северный", Agrees}, {"name", "Банк", Differs}, {"name", "Банк Северный филиал", Differs}, {"name", "", Differs},
		{"empty", "", Agrees}, {"empty", "Банк", Differs}, {"empty", "0", Unknown},
		{"caret", "", Agrees}, {"caret", "Банк", Differs},
		{"one", "1", Agrees},
		{"cut", "Отгрузить после оплаты счета покупателем", Unknown}, {"cut", "Позвонить заранее и уточнить время доставки", Differs},
		{"elided", "Отгрузить после оплаты", Unknown}, {"elided", "Отгрузить по", Unknown},
		{"password", "секрет", Unknown},
		{"selected", "Ромашка", Agrees}, {"selected", "Гранит", Differs},
		{"code", "AI-TEST-2608", Agrees},
	} {
		got, shown, err := r.Shows(t.Context(), f.RGBA, Element{Role: Field, Box: f.places[c.field]}, c.value)
		if err != nil || got != c.want {
			t.Errorf("%s against %q: got %d for %q, %v; want %d", c.field, c.value, got, shown, err, c.want)
		}
	}
	if got, _, err := r.Shows(t.Context(), f.RGBA, Element{Box: f.places["code"]}, "AI-TEST-2603"); err != nil || got == Agrees {
		t.Errorf("another digit gives %d, %v", got, err)
	}
	if got, _, err := r.Shows(t.Context(), f.RGBA, Element{Box: image.Rect(280, 390, 330, 415)}, "Банк"); err != nil || got != Unknown {
		t.Errorf("a place with no field gives %d, %v", got, err)
	}
}
