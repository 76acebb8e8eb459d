package perception

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"testing"
)

func form(t testing.TB) *canvas {
	c := newCanvas(t, plainStyle, 520, 460)
	c.text(10, 27, "Всего:")
	c.outline(image.Rect(100, 10, 300, 35))
	c.text(235, 27, "7 300,00")
	for i, cell := range []string{"Красный", "карандаш", "42", "900"} {
		c.outline(image.Rect(10+70*i, 60, 81+70*i, 89))
		c.text(16+70*i, 79, cell)
	}
	for i, line := range []string{"Из-за ошибки этот документ не", "проведен, а сумма заказа равна 21", "500 рублей без учета доставки"} {
		c.text(10, 130+16*i, line)
	}
	for i, item := range []string{"Основной", "склад"} {
		c.text(10, 210+24*i, item)
		c.text(150, 210+24*i, []string{"закрыт", "открыт"}[i])
	}
	c.text(10, 290, "Файл не")
	c.text(80, 290, "записан")
	paint(c.RGBA, image.Rect(0, 320, 520, 346), blue)
	c.ink = white
	c.text(10, 338, "Светлый заголовок")
	return c
}

func TestFindFollowsTheLayout(t *testing.T) {
	r, frame := newReader(t), form(t).RGBA
	cell := image.Rect(80, 60, 151, 89)
	if got := find(t, r, frame, "карандаш"); !got.Line.Box.In(cell) {
		t.Errorf("got %+v, want a box in %v", got, cell)
	}
	var finding sync.WaitGroup
	for text, want := range map[string]bool{
		"Всего: 7 300,00": true, "всего 7300": true, "карандаш": true, "42": true, "900": true,
		"документ не проведен": true, "Светлый заголовок": true, "склад": true,
		"Красный карандаш": false, "42 900": false, "проведен": false, "500 рублей": false, "равна 21": false,
		"Основной склад": false, "склад открыт": false, "записан": false,
	} {
		finding.Go(func() {
			if got, err := r.Find(t.Context(), frame, text); got.Found != want || err != nil {
				t.Errorf("%q: got %+v, %v", text, got, err)
			}
		})
	}
	finding.Wait()
	if got := find(t, r, frame, "Тёмный заголовок"); got.Found || got.Line.Text != "Светлый заголовок" {
		t.Errorf("the nearest miss is %+v", got)
	}
	if got := find(t, r, frame.SubImage(cell).(*image.RGBA), "карандаш"); !got.Found || !got.Line.Box.In(cell) {
		t.Errorf("in a sub-image got %+v", got)
	}
	for _, empty := range []string{"", " \u00a0\n", "\u200b"} {
		if _, err := r.Find(t.Context(), frame, empty); err == nil {
			t.Errorf("%q is accepted", empty)
		}
	}
}

func TestMovedLinesAreNotReadAgain(t *testing.T) {
	r := newReader(t)
	read := func(x int, lines ...string) ([]string, error) {
		c := newCanvas(t, style{"mono", 15, black, white}, 300, 100)
		for i, line := range lines {
			c.text(x, 20+30*i, line)
		}
		got, err := r.Read(t.Context(), c.RGBA)
		var texts []string
		for _, l := range got {
			texts = append(texts, l.Text)
		}
		return texts, err
	}
	want := []string{"Первая строка", "Second row"}
	if got, err := read(1, want...); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	_ = r.Close() // from here on, only the cache can answer
	slices.Reverse(want)
	if got, err := read(57, want...); err != nil || !slices.Equal(got, want) {
		t.Errorf("after moving got %q, %v", got, err)
	}
	if _, err := read(1, "Новое"); err == nil {
		t.Error("a closed reader read new text")
	}
}

func TestUnavailable(t *testing.T) {
	for pkg, command := range map[string][]string{
		"tesseract-ocr":     {"oko-no-such-program"},
		"tesseract-ocr-rus": {"tesseract", "--tessdata-dir", t.TempDir()},
	} {
		r := NewReader(ReaderOptions{Command: command})
		_, readErr := r.Read(t.Context(), form(t).RGBA)
		for _, err := range []error{r.Check(t.Context()), readErr} {
			if missing, ok := errors.AsType[*UnavailableError](err); !ok || missing.Package != pkg {
				t.Errorf("got %v, want the package %s", err, pkg)
			}
		}
		_ = r.Close()
	}
}

func TestReadHonoursItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newReader(t).Read(ctx, form(t).RGBA); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAbsent(t *testing.T) {
	r, frame := newReader(t), form(t).RGBA
	for text, want := range map[string]bool{
		"карандаш": false, "карандаж": false, "Светлый загаловок": false, "Всего 7300": false, "документ не проведен": false,
		"документ проведен": true, "Всего 7800": true, "730": true, "Отказано": true,
	} {
		if got, nearest, err := r.Absent(t.Context(), frame, text); got != want || err != nil || !got && nearest.Box.Empty() {
			t.Errorf("%q: absent is %v, nearest %+v, %v", text, got, nearest, err)
		}
	}
	if absent, _, err := r.Absent(t.Context(), frame, " "); absent || err == nil {
		t.Error("an empty phrase is accepted")
	}
}
