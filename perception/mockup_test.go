package perception

import (
	"image"
	"image/color"
	"math"
	"testing"
)

// theme is a look that is neither Taxi's nor GTK's.
type theme struct {
	name                                         string
	percent                                      int
	paper, ink, line, face, shade, accent, amber color.RGBA
}

func grey(shade uint8) color.RGBA { return color.RGBA{shade, shade, shade, 255} }

var (
	lightTheme = theme{"light", 100, white, ink, grey(0xa8), grey(0xf0), grey(0xe4), color.RGBA{0x1a, 0x56, 0xc4, 255}, color.RGBA{0x9a, 0xe0, 0xb0, 255}}
	darkTheme  = theme{"dark", 200, night, grey(0xee), grey(0x70), grey(0x40), grey(0x4c), color.RGBA{0x70, 0xb0, 0xff, 255}, color.RGBA{0x90, 0x50, 0x10, 255}}
)

// mockup draws controls in a theme. Its methods take sizes at 100%, and note where each control is.
type mockup struct {
	*canvas
	theme
	places map[string]image.Rectangle
}

func newMockup(t testing.TB, look theme, w, h int) *mockup {
	c := newCanvas(t, style{"sans", 13 * look.percent / 100, look.ink, look.paper}, w*look.percent/100, h*look.percent/100)
	return &mockup{c, look, map[string]image.Rectangle{}}
}

func (f *mockup) px(n int) int { return n * f.percent / 100 }

func (f *mockup) rect(x, y, w, h int) image.Rectangle {
	return image.Rect(f.px(x), f.px(y), f.px(x+w), f.px(y+h))
}

func (f *mockup) box(r image.Rectangle, fill color.RGBA) image.Rectangle {
	paint(paint(f.RGBA, r, f.line), r.Inset(f.px(1)), fill)
	return r
}

// write puts text in the middle of a line 26 high, cut off at clip.
func (f *mockup) write(x, y int, text string, colour color.RGBA, clip image.Rectangle) image.Rectangle {
	pen := *f.canvas
	pen.RGBA, pen.ink = f.SubImage(clip).(*image.RGBA), colour
	return pen.text(f.px(x), f.px(y+18), text)
}

func (f *mockup) label(x, y int, text string) image.Rectangle {
	return f.write(x, y, text, f.ink, f.Rect)
}

func (f *mockup) width(text string) int {
	return f.write(0, 0, text, f.ink, image.Rectangle{}).Dx() * 100 / f.percent
}

func (f *mockup) button(name string, x, y int, caption string, fill color.RGBA) {
	r := f.box(f.rect(x, y, f.width(caption)+28, 26), fill)
	for line := r.Min.Y + f.px(1); line < r.Max.Y-f.px(1); line++ {
		fade := uint8(12 * (line - r.Min.Y) / r.Dy())
		paint(f.RGBA, image.Rect(r.Min.X+f.px(1), line, r.Max.X-f.px(1), line+1), color.RGBA{fill.R - fade, fill.G - fade, fill.B - min(fade, fill.B), 255})
	}
	f.label(x+14, y, caption)
	f.places[name] = r
}

// glyph fills the pixels of a square for which inside holds, given their place from -1 to 1.
func (f *mockup) glyph(r image.Rectangle, inside func(x, y float64) bool) {
	for y := range r.Dy() {
		for x := range r.Dx() {
			if inside(float64(2*x+1)/float64(r.Dx())-1, float64(2*y+1)/float64(r.Dy())-1) {
				f.SetRGBA(r.Min.X+x, r.Min.Y+y, f.ink)
			}
		}
	}
}

func arrowUp(x, y float64) bool   { return y < 0.1 && math.Abs(x) < y+1 || y >= 0.1 && math.Abs(x) < 0.3 }
func arrowDown(x, y float64) bool { return arrowUp(x, -y) }

func (f *mockup) iconButton(name string, x, y int, icon func(x, y float64) bool) {
	f.button(name, x, y, "", f.theme.face)
	f.glyph(f.rect(x+7, y+6, 14, 14), icon)
}

func (f *mockup) field(name string, x, y, w int, value string) {
	f.places[name] = f.box(f.rect(x, y, w, 26), f.paper)
	f.write(x+5, y, value, f.ink, f.places[name].Inset(f.px(2)))
}

func (f *mockup) choice(name string, x, y, w int, value string) {
	f.field(name, x, y, w, value)
	f.box(f.rect(x+w-1, y, 23, 26), f.paper)
	f.glyph(f.rect(x+w+6, y+11, 8, 4), func(x, y float64) bool { return math.Abs(x) < (1.3-y)/2 })
}

func (f *mockup) checkbox(name string, x, y int, caption string, checked bool) {
	f.places[name] = f.box(f.rect(x, y+6, 15, 15), f.paper)
	if checked {
		f.glyph(f.rect(x+2, y+8, 11, 11), func(x, y float64) bool { return math.Abs(y-0.65+1.2*math.Abs(x+0.25)) < 0.28 })
	}
	f.label(x+22, y, caption)
}

func (f *mockup) link(name string, x, y int, caption string) {
	f.places[name] = f.write(x, y, caption, f.accent, f.Rect)
	paint(f.RGBA, f.rect(x, y+20, f.width(caption), 1), f.accent)
}

// tabs draws a page whose first tab is open.
func (f *mockup) tabs(x, y, w, h int, captions ...string) {
	f.box(f.rect(x, y+26, w, h), f.paper)
	for i, caption := range captions {
		width := f.width(caption) + 24
		f.places[caption] = f.box(f.rect(x, y, width, 27), f.shade)
		if i == 0 {
			paint(f.RGBA, f.rect(x+1, y+1, width-2, 26), f.paper)
		}
		f.label(x+12, y, caption)
		x += width - 1
	}
}

// table names each cell by its header and the first text of its row.
func (f *mockup) table(x, y, h int, rows ...[]string) {
	const width = 130
	f.box(f.rect(x, y, width*len(rows[0])+1, h), f.paper)
	for i, cells := range rows {
		for j, text := range cells {
			fill := f.paper
			if i == 0 {
				fill = f.theme.face
			}
			f.places[rows[0][j]+"/"+cells[0]] = f.box(f.rect(x+width*j, y+28*i, width+1, 29), fill)
			f.label(x+width*j+8, y+28*i+1, text)
		}
	}
}

func (f *mockup) dialog(x, y, w, h int, title string) {
	f.box(f.rect(x, y, w, h), f.paper)
	f.label(x+12, y+4, title)
	f.glyph(f.rect(x+w-24, y+12, 10, 10), func(x, y float64) bool { return math.Abs(math.Abs(x)-math.Abs(y)) < 0.22 })
}

func (f *mockup) menu(x, y int, entries ...string) {
	r := f.rect(x, y, 200, 26*len(entries)+8)
	for spread := 4; spread > 0; spread-- {
		paint(f.RGBA, r.Inset(-f.px(spread)), grey(uint8(int(f.paper.R)-7*(5-spread))))
	}
	f.box(r, f.paper)
	for i, entry := range entries {
		f.places["menu/"+entry] = f.label(x+10, y+4+26*i, entry)
	}
}

// order draws a document with one control of each kind, and some twins.
func order(t testing.TB, look theme) *mockup {
	f := newMockup(t, look, 640, 420)
	f.button("post and close", 10, 10, "Провести и закрыть", look.amber)
	f.button("post", 175, 10, "Провести", look.face)
	f.iconButton("up", 280, 10, arrowUp)
	f.iconButton("down", 318, 10, arrowDown)
	f.button("more", 560, 10, "Еще", look.face)
	f.label(10, 48, "Покупатель:")
	f.choice("buyer", 110, 48, 180, "Северный ветер")
	f.label(340, 48, "Всего:")
	f.field("total", 400, 48, 120, "1 500,00")
	f.label(10, 82, "Комментарий:")
	f.field("comment", 110, 82, 150, "Отгрузить после оплаты счета")
	f.checkbox("urgent", 340, 82, "Срочно", true)
	f.checkbox("paid", 440, 82, "Оплачен", false)
	f.tabs(10, 120, 620, 205, "Товары", "Доставка")
	f.button("add", 20, 156, "Добавить", look.face)
	f.button("table's more", 560, 156, "Еще", look.face)
	f.table(20, 192, 140, []string{"Товар", "Количество", "Цена"}, []string{"Кабель", "12", "36,00"}, []string{"Разъем", "", "36,00"})
	f.label(10, 356, "Адрес склада")
	f.field("address", 10, 382, 250, "")
	f.link("history", 400, 382, "История изменений")
	return f
}

// prompt puts a question over the order.
func prompt(t testing.TB, look theme) *mockup {
	f := order(t, look)
	f.dialog(150, 215, 340, 130, "Вопрос")
	f.label(170, 255, "Сохранить изменения?")
	f.button("yes", 230, 305, "Да", look.amber)
	f.button("no", 290, 305, "Нет", look.face)
	f.button("prompt's post", 360, 305, "Провести", look.face)
	return f
}
