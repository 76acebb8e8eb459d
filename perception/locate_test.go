package perception

import (
	"errors"
	"image"
	"strings"
	"testing"
)

func by(role Role, caption string) Query { return Query{Roles: []Role{role}, Caption: caption} }

func locate(t *testing.T, r *Reader, f *mockup, q Query, place string) Element {
	t.Helper()
	e, err := r.Locate(t.Context(), f.RGBA, q)
	if err != nil {
		t.Errorf("%s: %v", f.name, err)
	} else if !e.Point.In(f.places[place]) {
		t.Errorf("%s: %s gave %s, outside %v", f.name, q, e, f.places[place])
	}
	return e
}

func TestLocateEachRole(t *testing.T) {
	r := newReader(t)
	for _, look := range []theme{lightTheme, darkTheme} {
		f := order(t, look)
		for _, c := range []struct {
			query Query
			place string
			holds func(Element) bool
		}{
			{by(Button, "Провести"), "post", func(e Element) bool { return !e.Default && !e.Covered }},
			{by(Button, "провести и закрыть"), "post and close", func(e Element) bool { return e.Default }},
			{by(Field, "Покупатель:"), "buyer", func(e Element) bool { return e.Choice && e.Value == "Северный ветер" }},
			{Query{Caption: "Всего"}, "total", func(e Element) bool { return e.Role == Field && !e.Choice }},
			{by(Field, "Адрес склада"), "address", func(e Element) bool { return e.Value == "" }},
			{by(Checkbox, "Срочно"), "urgent", func(e Element) bool { return e.Checked }},
			{by(Checkbox, "Оплачен"), "paid", func(e Element) bool { return !e.Checked }},
			{by(Tab, "Товары"), "Товары", func(e Element) bool { return e.Role == Tab }},
			{by(Tab, "Доставка"), "Доставка", func(e Element) bool { return e.Role == Tab }},
			{by(Link, "История изменений"), "history", func(e Element) bool { return e.Role == Link }},
			{by(Cell, "Цена"), "Цена/Товар", func(e Element) bool { return e.Header }},
			{by(Cell, "12"), "Количество/Кабель", func(e Element) bool { return e.Row == 1 && e.Column == "Количество" }},
			{Query{Caption: "36", Row: "Разъем"}, "Цена/Разъем", func(e Element) bool { return e.Row == 2 }},
			{Query{Column: "Количество", RowNumber: -1}, "Количество/Разъем", func(e Element) bool { return e.Caption == "" }},
			{Query{Column: "Цена", RowNumber: 1}, "Цена/Кабель", func(e Element) bool { return e.Caption == "36,00" }},
			{Query{Caption: "Еще", Near: "Добавить"}, "table's more", func(e Element) bool { return e.Role == Button }},
		} {
			if e := locate(t, r, f, c.query, c.place); !c.holds(e) {
				t.Errorf("%s: %s gave %#v", look.name, c.query, e)
			}
		}
	}
}

func TestLocateRefuses(t *testing.T) {
	r, f := newReader(t), order(t, lightTheme)
	for _, q := range []Query{
		by(Button, "Провести и"), by(Button, "закрыть"), by(Button, "Привести"), by(Button, "Покупатель"), by(Field, "Срочно"),
		by(Cell, "13"), by(Cell, "3600"), by(Button, "Северный ветер"), {Column: "Цена", RowNumber: 3},
		{Caption: "Добавить", Dialog: "Вопрос"}, {Caption: "Добавить", Near: "Печать"},
	} {
		e, err := r.Locate(t.Context(), f.RGBA, q)
		if _, ok := errors.AsType[*NotFoundError](err); !ok {
			t.Errorf("%s: got %s, %v", q, e, err)
		}
	}
	if _, err := r.Locate(t.Context(), f.RGBA, by(Button, "Добавит")); err == nil || !strings.Contains(err.Error(), `nearest: button "Добавить" at`) {
		t.Errorf("a miss says %v", err)
	}
	_, err := r.Locate(t.Context(), f.RGBA, by(Button, "Еще"))
	if twins, ok := errors.AsType[*AmbiguousError](err); !ok || len(twins.Candidates) != 2 || strings.Count(err.Error(), `button "Еще" at`) != 2 {
		t.Errorf("twins give %v", err)
	}
	if _, err := r.Locate(t.Context(), f.RGBA, Query{Roles: []Role{Button}}); !errors.Is(err, errEmptyQuery) {
		t.Errorf("an empty query gives %v", err)
	}
}

func TestADialogCovers(t *testing.T) {
	r, f := newReader(t), prompt(t, lightTheme)
	scene, err := r.Scan(t.Context(), f.RGBA)
	if err != nil || len(scene.Dialogs) != 1 || scene.Dialogs[0].Title != "Вопрос" || scene.Dialogs[0].Text != "Сохранить изменения?" {
		t.Fatalf("got %+v, %v", scene.Dialogs, err)
	}
	if e := locate(t, r, f, by(Button, "Добавить"), "add"); !e.Covered {
		t.Errorf("%s is not covered", e)
	}
	if e := locate(t, r, f, by(Button, "Провести"), "prompt's post"); e.Covered || e.Dialog != "Вопрос" {
		t.Errorf("got %s", e)
	}
	if e, ok := scene.At(f.places["yes"].Min.Add(image.Pt(5, 5))); !ok || e.Caption != "Да" || !e.Default {
		t.Errorf("at the first button is %#v", e)
	}
}

func TestAMenuHidesOnlyWhatIsUnderIt(t *testing.T) {
	r, f := newReader(t), order(t, lightTheme)
	f.menu(90, 4, "Скопировать", "Добавить")
	if e := locate(t, r, f, by(Button, "Добавить"), "menu/Добавить"); e.Dialog != "" {
		t.Errorf("got %s", e)
	}
	if e := locate(t, r, f, by(Checkbox, "Срочно"), "urgent"); e.Covered {
		t.Errorf("got %s", e)
	}
	// All that shows of «Провести и закрыть» is its first word.
	if e, err := r.Locate(t.Context(), f.RGBA, by(Button, "Провести")); err == nil {
		t.Errorf("got %s", e)
	}
}

func TestIdentifySurvivesAnotherLook(t *testing.T) {
	r, recorded, replayed := newReader(t), order(t, lightTheme), order(t, darkTheme)
	for place, want := range map[string]string{
		"post":              `button "Провести"`,
		"buyer":             `field "Покупатель"`,
		"paid":              `checkbox "Оплачен"`,
		"table's more":      `button "Еще" near "Добавить"`,
		"Количество/Разъем": `cell under "Количество" in the row of "Разъем"`,
		"up":                "button like the picture",
		"down":              "button like the picture",
	} {
		box := recorded.places[place]
		q, _, err := r.Identify(t.Context(), recorded.RGBA, box.Min.Add(box.Max).Div(2))
		if err != nil || q.String() != want {
			t.Errorf("%s: got %s, %v; want %s", place, q, err, want)
			continue
		}
		locate(t, r, replayed, q, place)
	}
	_, _, err := r.Identify(t.Context(), recorded.RGBA, image.Pt(480, 20))
	if _, ok := errors.AsType[*NotFoundError](err); !ok {
		t.Errorf("a bare place gives %v", err)
	}
}

func TestScanKeepsASubImagesCoordinates(t *testing.T) {
	r, f := newReader(t), order(t, lightTheme)
	f.RGBA = f.SubImage(image.Rect(330, 40, 640, 116)).(*image.RGBA)
	locate(t, r, f, by(Field, "Всего"), "total")
	for _, size := range []int{0, 1, 40} {
		if scene, err := r.Scan(t.Context(), filled(size, size, white)); err != nil || len(scene.Elements) > 0 {
			t.Errorf("a blank frame of %d gives %v, %v", size, scene, err)
		}
	}
}

// Smoothing for an LCD gives every letter coloured fringes, which must not pass for icons or links.
func TestLocateThroughColourFringes(t *testing.T) {
	large := lightTheme
	large.percent = 300
	r, f := newReader(t), order(t, lightTheme)
	f.RGBA = subpixel(order(t, large).RGBA)
	locate(t, r, f, by(Button, "Провести"), "post")
	locate(t, r, f, by(Field, "Покупатель"), "buyer")
	locate(t, r, f, by(Link, "История изменений"), "history")
	locate(t, r, f, Query{Column: "Цена", Row: "Кабель"}, "Цена/Кабель")
}
