package review

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"
	"strings"
	"testing"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/paint"
	practice "oko/internal/practice/screen"
	"oko/internal/practice/ui"
	"oko/perception"
)

var reader = perception.NewReader(perception.ReaderOptions{})

func TestMain(m *testing.M) {
	code := m.Run()
	_ = reader.Close()
	os.Exit(code)
}

func needTesseract(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("tesseract"); err != nil {
		t.Skip("Tesseract is not installed")
	}
}

func needLong(t *testing.T) {
	t.Helper()
	if needTesseract(t); os.Getenv("OKO_LONG") == "" {
		t.Skip("set OKO_LONG=1 to run it")
	}
}

type localBase struct{ store *data.Store }

func (b localBase) Load() ([]*data.Object, error) {
	return append([]*data.Object{}, b.store.Objects...), nil
}
func (b localBase) LogError(string) error { return nil }
func (b localBase) Write(o *data.Object, mode data.Mode) (*data.Object, error) {
	return b.store.Write(data.Actor{}, o, mode)
}

const (
	receipts = "Документ.ПоступлениеТоваровУслуг"
	company  = "data/Справочник.Контрагенты"
)

// shot draws the practice base after a link and some keys. A word that starts with = is typed, with _ for a space.
func shot(t *testing.T, file, link, keys string, faults ...string) *image.RGBA {
	t.Helper()
	c, err := config.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	setup := &config.Setup{Config: c, Active: faults}
	app := ui.New(setup, localBase{data.NewStore(setup)})
	if link != "" {
		app.Follow("e1cib/" + link)
	}
	s := practice.New(app, image.Pt(1000, 560))
	s.Draw()
	for word := range strings.FieldsSeq(keys) {
		if text, typed := strings.CutPrefix(word, "="); typed {
			app.Key(ui.Key{Text: strings.ReplaceAll(text, "_", " ")})
		} else {
			app.Key(ui.Key{Name: strings.TrimPrefix(word, "ctrl+"), Ctrl: strings.HasPrefix(word, "ctrl+")})
		}
	}
	return s.Draw()
}

const (
	white, black, border paint.Color = 0xFFFFFF, 0x333333, 0xA0A0A0
)

// mock is a small drawn form.
type mock struct{ *paint.Canvas }

func newMock(height int) mock {
	m := mock{paint.New(image.Pt(520, height), 1)}
	m.Fill(m.Image.Rect, white)
	return m
}

func (m mock) text(x, y int, text string, colour paint.Color) {
	m.Text(x, y, text, paint.Style{Size: 13, Color: colour})
}

func (m mock) field(y int, label, value string) {
	m.text(20, y, label, black)
	m.Box(image.Rect(230, y-12, 500, y+13), white, border)
	m.text(236, y, value, black)
}

func (m mock) button(x, y int, caption string) {
	m.Rounded(image.Rect(x, y-13, x+100, y+13), white, 0xECECEC, 0xB2B2B2)
	m.text(x+50-m.Width(caption, paint.Style{Size: 13})/2, y, caption, black)
}

// card is a sound form.
func card(total string, buttons ...string) mock {
	m := newMock(200)
	for i, caption := range buttons {
		m.button(20+120*i, 25, caption)
	}
	m.field(70, "Контрагент:", "Ромашка")
	m.field(104, "Основание:", "Договор поставки")
	m.field(138, "Всего:", total)
	return m
}

func paintOver(frame *image.RGBA, r image.Rectangle, c color.Color) *image.RGBA {
	out := clone(frame)
	draw.Draw(out, r, image.NewUniform(c), image.Point{}, draw.Src)
	return out
}
