package screen

import (
	"bytes"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/ui"
)

const (
	receipts = "Документ.ПоступлениеТоваровУслуг"
	receipt  = "e1cib/data/" + receipts
)

// localBase is a server in the same goroutine.
type localBase struct{ store *data.Store }

func (b localBase) Load() ([]*data.Object, error) {
	return append([]*data.Object{}, b.store.Objects...), nil
}
func (b localBase) LogError(string) error { return nil }
func (b localBase) Write(o *data.Object, mode data.Mode) (*data.Object, error) {
	return b.store.Write(data.Actor{}, o, mode)
}

// user has only the mouse and the keyboard.
type user struct {
	*testing.T
	*Screen
	clock time.Time
}

func sitDown(t *testing.T, link string, faults ...string) *user {
	t.Helper()
	c, err := config.Load("")
	if err != nil {
		t.Fatal(err)
	}
	setup := &config.Setup{Config: c, Active: faults}
	app := ui.New(setup, localBase{data.NewStore(setup)})
	if err := app.OpenLink(link); err != nil {
		t.Fatal(err)
	}
	u := &user{T: t, Screen: New(app, image.Pt(1024, 768)), clock: time.Now()}
	u.Draw()
	return u
}

func (u *user) element(name string) (found *ui.Element) {
	u.app.Active().Root.Walk(func(e *ui.Element) {
		if e.Name == name {
			found = e
		}
	})
	return found
}

func (u *user) place(name string) image.Rectangle {
	u.Draw()
	return u.Pixels(u.places[u.element(name)])
}

func (u *user) clickAt(p image.Point, count int) {
	u.clock = u.clock.Add(time.Second)
	for range count {
		u.Draw()
		u.Press(p, false, u.clock)
		u.Release()
	}
}

func (u *user) click(name string) { u.clickAt(centre(u.place(name)), 1) }

// keys presses chords; a word that starts with = is typed.
func (u *user) keys(words string) {
	for word := range strings.FieldsSeq(words) {
		if text, typed := strings.CutPrefix(word, "="); typed {
			u.app.Key(ui.Key{Text: text})
			continue
		}
		has := func(modifier string) bool { return strings.Contains(word, modifier+"+") }
		u.app.Key(ui.Key{Name: word[strings.LastIndex(word, "+")+1:], Ctrl: has("ctrl"), Alt: has("alt"), Shift: has("shift")})
	}
}

func (u *user) want(name, text, value string) {
	u.Helper()
	if in := u.element(name).Input; in.Text() != text || in.Presentation() != value {
		u.Errorf("%s shows %q and holds %q, want %q and %q", name, in.Text(), in.Presentation(), text, value)
	}
}

func (u *user) expect(what string, holds bool) {
	u.Helper()
	if !holds {
		u.Errorf("expected that %s; the active form is %q", what, u.app.Active().Title())
	}
}

func TestLeavingAReferenceField(t *testing.T) {
	u := sitDown(t, receipt)
	u.keys("tab =Банк tab")
	u.want("Контрагент", "Банк", "")
	u.expect("several matches open a list", len(u.app.Popup.Items) == 4)
	u.keys("down enter")
	u.want("Контрагент", "Банк Северный", "Банк Северный")
	u.keys("=Нету")
	u.click("Комментарий")
	u.want("Контрагент", "Нету", "Банк Северный")
	u.expect("no match says so", strings.Contains(u.app.Popup.Note, "нет в списке"))
	u.keys("escape escape")
	u.want("Контрагент", "Банк Северный", "Банк Северный")
	u.keys("shift+f4")
	u.want("Контрагент", "", "")

	field := u.place("Контрагент")
	u.clickAt(image.Pt(field.Max.X-32, centre(field).Y), 1)
	u.expect("the list holds the history", u.app.Popup.Items[0].Title == "Банк Северный")
	u.clickAt(image.Pt(field.Min.X+40, field.Max.Y+45), 1) // Показать все
	u.keys("=гран enter enter")
	u.want("Контрагент", "Гранит", "Гранит")
}

func TestEditingRows(t *testing.T) {
	u := sitDown(t, "e1cib/list/"+receipts)
	u.clickAt(centre(u.place("СоздатьПоступлениеТовары")), 2)
	u.expect("a double click does not reach the new form", !u.app.Active().ShowMessages)
	u.click("ТоварыДобавить")
	u.keys("=клей tab =2 enter enter insert =стул enter =1 enter =2000,5 enter insert escape")
	u.want("Всего", "2\u00a0130,50", "2\u00a0130,50")
	u.expect("Esc drops an untouched row", len(u.element("Товары").Grid.Rows) == 2)
	u.clickAt(centre(u.place("ТоварыКоличество")).Add(image.Pt(0, rowHeight)), 2)
	u.keys("=10 down delete")
	u.want("Всего", "650,00", "650,00")
	u.keys("ctrl+enter")
	u.expect("the required fields are listed", u.app.Active().ShowMessages && len(u.app.Active().Messages) == 2)
}

func TestSelectingText(t *testing.T) {
	u := sitDown(t, receipt)
	u.click("Комментарий")
	u.keys("=abcdef left shift+left shift+left ctrl+x home ctrl+v end backspace")
	u.want("Комментарий", "deabc", "deabc")
	field := u.place("Комментарий")
	u.Press(centre(field), false, u.clock.Add(time.Hour))
	u.Move(field.Min)
	u.keys("=x")
	u.want("Комментарий", "x", "x")
}

func TestADialogBlocksTheRest(t *testing.T) {
	u := sitDown(t, receipt, config.Scale125)
	add, doc := centre(u.place("ТоварыДобавить")), u.app.Active()
	u.keys("=1 tab escape")
	u.clickAt(add, 1)
	u.click("Button2")
	u.expect("the form stays, with no new row", u.app.Active() == doc && len(u.element("Товары").Grid.Rows) == 0)
}

func TestLists(t *testing.T) {
	u := sitDown(t, "e1cib/list/Справочник.Номенклатура")
	firstRow := centre(u.place("Наименование")).Add(image.Pt(0, rowHeight))
	u.Wheel(firstRow, 2)
	u.clickAt(firstRow, 2)
	u.expect("the wheel moved six rows", u.app.Active().Title() == "Конверт (Номенклатура)")
	u.keys("escape delete enter")
	u.expect("Del marks the item", u.app.Get(u.element("Список").Grid.Rows[6].Values[config.Ref]).Is(config.DeletionMark))
	u.Draw()
	u.ContextMenu(firstRow)
	u.keys("down down down down enter")
	u.expect("the context menu opens the item", u.app.Active().Title() == "Конверт (Номенклатура)")
	u.keys("escape")
	u.click("Наименование")
	u.expect("a second sort reverses", u.element("Список").Grid.Cell(0, 0) == "Техника")
	u.click("ФормаКоманднаяПанель")
	u.keys("up enter")
	u.expect("the last item of «Еще» closes the form", len(u.app.Tabs) == 1)
}

func TestMovedLeavesNothingInPlace(t *testing.T) {
	for _, link := range []string{receipt, "e1cib/list/" + receipts, "e1cib/data/Справочник.Контрагенты"} {
		sound, moved := sitDown(t, link), sitDown(t, link, config.Moved)
		for e := range sound.places {
			if e.Kind == ui.Table || e.Kind == ui.Column || e.Kind == ui.Page || e.Name == "" {
				continue
			}
			if d := centre(sound.place(e.Name)).Sub(centre(moved.place(e.Name))); d.X*d.X+d.Y*d.Y <= 50*50 {
				t.Errorf("%s: %s moved by only %v", link, e.Name, d)
			}
		}
	}
}

func TestVisualFaults(t *testing.T) {
	if got := sitDown(t, receipt, config.Scale125).place("ФормаЗаписать").Dy(); got < 32 || got > 33 {
		t.Errorf("a button is %d pixels high at 125%%", got)
	}
	links := map[string]string{config.Clipped: receipt, config.Overlap: "e1cib/data/Справочник.Контрагенты"}
	for fault := range links {
		for site, link := range links {
			if differs := !bytes.Equal(sitDown(t, link).Image.Pix, sitDown(t, link, fault).Image.Pix); differs != (fault == site) {
				t.Errorf("%s changes %s: %t", fault, link, differs)
			}
		}
	}
}

// An explorer sends any input at any moment, and the sound base must take it all.
func TestRandomInput(t *testing.T) {
	words := strings.Fields(`tab shift+tab enter enter escape escape up down left right insert delete shift+delete f2 f4 f8 f9 ctrl+f9 ctrl+s ctrl+enter
		ctrl+a ctrl+down shift+f4 ctrl+shift+f4 ctrl+shift+up ctrl+shift+down ctrl+tab ctrl+f shift+f11 ctrl+f11 backspace end =Б =с =1 =2`)
	links := []string{receipt, "e1cib/list/" + receipts, "e1cib/list/Справочник.Номенклатура", "e1cib/app/Отчет.ОстаткиТоваров"}
	for seed := range 4 {
		u, random := sitDown(t, links[seed%len(links)]), rand.New(rand.NewPCG(uint64(seed), 0))
		u.Screen = New(u.app, image.Pt(800, 600))
		for range 300 {
			if random.IntN(5) > 0 {
				u.keys(words[random.IntN(len(words))])
			} else if u.Draw(); len(u.regions) > 0 {
				u.clickAt(centre(u.regions[random.IntN(len(u.regions))].Rectangle), 1+random.IntN(5)/4)
			}
			if u.app.Tick(time.Now().Add(time.Duration(random.IntN(2)) * time.Hour)); u.app.Active() == u.app.Tabs[0] {
				u.app.Follow(links[random.IntN(len(links))])
			}
			if in := u.app.Active().Editing(); in != nil && in.Editor().Caret > len(in.Editor().Text) {
				t.Fatalf("seed %d: the caret is outside the text", seed)
			}
		}
	}
}
