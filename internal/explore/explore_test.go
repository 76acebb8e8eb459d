package explore

import (
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"oko/desktop"
	"oko/internal/runner"
	"oko/perception"
	"oko/scenarios"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func white() *image.RGBA {
	frame := image.NewRGBA(image.Rect(0, 0, 900, 600))
	paint(frame, frame.Rect, 255)
	return frame
}

func paint(frame *image.RGBA, box image.Rectangle, grey uint8) {
	draw.Draw(frame, box, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}

func element(role perception.Role, caption string, x, y int) perception.Element {
	box := image.Rect(x, y, x+7*len([]rune(caption))+8, y+20)
	return perception.Element{Role: role, Caption: caption, Box: box, Point: box.Min.Add(box.Max).Div(2)}
}

// form is a 1C form under its tab, with fields that all show one value.
func form(title, value string, fields ...string) *view {
	elements := []perception.Element{
		element(perception.Text, "Торговля (1С:Предприятие)", 10, 5), element(perception.Tab, "Начальная страница", 10, 40),
		element(perception.Tab, title, 200, 40), element(perception.Text, title, 200, 80), element(perception.Button, "Записать", 200, 120),
	}
	for i, caption := range fields {
		field := element(perception.Field, caption, 200, 160+30*i)
		field.Value = value
		elements = append(elements, field)
	}
	return viewOf(white(), perception.Scene{Elements: elements}, nil)
}

func TestAScreenIsKnownWhateverItsData(t *testing.T) {
	for _, c := range []struct {
		a, b *view
		same bool
	}{
		{form("Банк (Контрагент)", "Банк", "Город"), form("Вектор (опт) (Контрагент) *", "Вектор", "Город"), true},
		{form("Заказ 000012 от 01.10.2021", "1", "Склад"), form("Заказ УТ-0007 от 02.03.2024 9:00:00", "2", "Склад"), true},
		{form("Заказ (создание)", "", "Наименование"), form("Заказ (создание) *", "5", "Наименованне"), true},
		{form("Заказ (создание)", "", "Склад"), form("Заказ 000012 от 01.10.2021", "", "Склад"), false},
		{form("Банк (Контрагент)", "Банк", "Город"), form("Банк (Партнер)", "Банк", "Город"), false},
		{form("Стул (Товар)", "Стул", "Группа", "Цена"), form("Мебель (Товар)", "Мебель", "Группа"), false},
		{form("Договоры (архив)", ""), form("Заказы (архив)", ""), false},
	} {
		if got := c.a.likeness(c.b.shape) == 1; got != c.same {
			t.Errorf("%q and %q are the same: %v", c.a.title, c.b.title, got)
		}
	}
	same(t, form("Заказ (создание)", "").subject(), form("Заказ 000012 от 01.10.2021", "").subject())
}

func TestASectionsOnlyCommand(t *testing.T) {
	command := element(perception.Text, "Описи", 170, 120)
	command.Group = "Учет"
	v := viewOf(white(), perception.Scene{Elements: []perception.Element{element(perception.Text, "Учет", 170, 80), command}}, nil)
	same(t, v.Marks, []mark{{"Описи", command.Box}})
}

func TestAMovedFocusIsNoReaction(t *testing.T) {
	before, focused, drawn, typed := form("Заказ", "", "Склад"), form("Заказ", "", "Склад"), form("Заказ", "", "Склад"), form("Заказ", "1", "Склад")
	for _, v := range []*view{focused, typed} {
		paint(v.frame, v.front[len(v.front)-1].Box.Inset(-2), 0)
	}
	paint(drawn.frame, image.Rect(500, 400, 520, 420), 0)
	same(t, []bool{differs(before, focused), differs(before, drawn), differs(before, typed)}, []bool{false, true, true})
}

func TestGreyedCommands(t *testing.T) {
	frame, button := white(), element(perception.Button, "Создать", 10, 10)
	paint(frame, button.Box.Inset(7), 0xA0)
	faint := greyed(frame, button)
	paint(frame, button.Box.Inset(7), 0x33)
	same(t, []bool{faint, greyed(frame, button)}, []bool{true, false})
}

func TestAMenuThatLooksLikeATable(t *testing.T) {
	windows := []desktop.Window{{Title: "Book", Bounds: image.Rect(0, 0, 900, 600)}}
	under, frame := viewOf(white(), perception.Scene{}, windows), white()
	paint(frame, image.Rect(10, 24, 300, 120), 100)
	scene := perception.Scene{Elements: []perception.Element{
		element(perception.Tab, "File", 10, 0), element(perception.Cell, "Properties", 20, 30), element(perception.Cell, "Ctrl+N", 200, 30),
		element(perception.Cell, "1 old.book", 20, 60), element(perception.Cell, "Assets", 400, 30),
	}}
	v := viewOf(frame, withMenus(scene, frame, under, windows[0].Bounds, true), windows)
	same(t, v.shape, shape{Layer: menu, Over: window, Name: "Book", Marks: []mark{{"Properties", scene.Elements[1].Box}}})
	same(t, viewOf(frame, withMenus(scene, frame, under, windows[0].Bounds, false), windows).Layer, window)
}

// shop has a section, its list and the list's item form. The list has a shorter way to it too.
func shop() *walker {
	steps := func(n int) []scenarios.Step { return make([]scenarios.Step, n) }
	named := func(name string) shape { return shape{Layer: window, Name: name} }
	return &walker{work: &runner.Work{}, oneC: true, atlas: &atlas{Version: atlasVersion, Complete: true, Screens: []*screen{
		{ID: 0, shape: named("Начало"), Picture: "screens/000.png", Moves: []*move{
			{Kind: press, Caption: "Закупки", Key: "a", Tried: true, To: new(1), Steps: steps(1)},
			{Kind: openLink, Caption: "Склады", Detail: "Справочник.Склады", Key: "b", Tried: true, To: new(2), Steps: steps(1)},
		}},
		{ID: 1, shape: named("Закупки"), Picture: "screens/001.png", Moves: []*move{{Kind: press, Caption: "Склады", Key: "c", Tried: true, To: new(2), Steps: steps(1)}}},
		{ID: 2, shape: named("Склады"), Parent: 1, Picture: "screens/002.png", Moves: []*move{{Kind: openRow, Key: "d", Tried: true, To: new(3), Steps: steps(2)}}},
		{ID: 3, shape: form("Юг (Склад)", "Юг", "Адрес").shape, Parent: 2, Picture: "screens/003.png"},
	}}}
}

func TestShortestWay(t *testing.T) {
	w := shop()
	same(t, []int{len(w.shortest(w.Screens[3])), w.distance(w.Screens[3], w.Screens[1])}, []int{3, 2})
}

func TestWhatIsNeverPressed(t *testing.T) {
	for want, captions := range map[reason][]string{
		"":      {"Создать", "Справочники", "Справка-расчет амортизации", "Ошибки обмена", "Price Database", "Sprint"},
		writes:  {"Провести и закрыть", "Очистить журнал", "Да", "Check & Repair All", "Save As..."},
		deletes: {"Пометить на удаление / Снять пометку", "Delete Account"},
		quits:   {"Выход", "Завершить работу", "Quit"},
		prints:  {"Печать", "Print Checks...", "Page Setup"},
		leaves:  {"Справка", "Help", "Online Banking Setup", "Экспорт в Excel"},
	} {
		for _, caption := range captions {
			w := shop()
			if w.oneC = caption[0] > 'z'; w.judge(w.Screens[2], &move{Kind: press, Caption: caption}) != want {
				t.Errorf("%s is not %q", caption, want)
			}
		}
	}
}

func TestIncludeAndExclude(t *testing.T) {
	for _, c := range []struct {
		include, exclude []string
		screen           int
		caption          string
		want             reason
	}{
		{[]string{"склад"}, nil, 0, "Продажи", ""},
		{[]string{"склад"}, nil, 1, "Заказы", notIncluded},
		{[]string{"склад"}, nil, 3, "Еще", ""},
		{[]string{"зак*ки"}, []string{"СКЛАДЫ"}, 3, "Еще", excluded},
		{nil, []string{"(+"}, 3, "Еще", ""},
	} {
		w := shop()
		w.include, w.exclude = patternsOf(c.include), patternsOf(c.exclude)
		same(t, w.judge(w.Screens[c.screen], &move{Kind: press, Caption: c.caption}), c.want)
	}
}

func TestChangesSinceAnEarlierWalk(t *testing.T) {
	old, w := shop(), shop()
	same(t, w.changesSince(old.atlas), nil)
	old.Findings = []*finding{{Kind: deadCommand, Key: "Добавить", Text: "dead", Ways: [][]scenarios.Step{{}}}}
	w.Findings = []*finding{{Kind: crashed, Key: "Склады", Text: "crash"}}
	w.Screens[3].shape, w.Screens[1].Name = form("Юг (Склад)", "Юг", "Телефон").shape, "Снабжение"
	same(t, w.changesSince(old.atlas), []string{
		"New screen: Снабжение", "… (Склад) now has «Телефон»", "… (Склад) no longer has «Адрес»", "Screen gone: Закупки", "New finding: crash", "No longer found: dead",
	})
	w.Complete = false
	same(t, w.changesSince(old.atlas)[5], "Not seen by this partial walk: dead")
}

func TestADamagedMapIsRefused(t *testing.T) {
	for want, damage := range map[string]func(*atlas){
		"":                     func(*atlas) {},
		"version is 9":         func(a *atlas) { a.Version = 9 },
		"screen 1 is damaged":  func(a *atlas) { a.Screens[1].Parent = 3 },
		"screen 2 is damaged":  func(a *atlas) { a.Screens[2].Picture = "../../x.png" },
		"findings are damaged": func(a *atlas) { a.Made = []*made{{Tag: "%"}} },
	} {
		a, dir := shop().atlas, t.TempDir()
		damage(a)
		text, _ := json.Marshal(a)
		if err := os.WriteFile(filepath.Join(dir, mapFile), text, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := load(dir, false); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

type server func(request string) string

func (s server) Command(_ context.Context, request json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage(s(string(request))), nil
}

func TestOnlyFreshScriptErrorsCount(t *testing.T) {
	const script = `{"comment": "{Документ.Заказ.МодульОбъекта(7)}: Деление на 0"}`
	events := script
	w := &walker{base: &base{events: map[event]int{}, service: server(func(string) string { return `{"events": [` + events + `]}` })}}
	var counts []int
	for _, more := range []string{"", "", "," + script, `,{"comment": "Нет связи"}`, `,{"comment": "{Модуль.А(1)}: Б", "application": "BackgroundJob"}`} {
		events += more
		fresh, err := w.freshErrors(t.Context(), true)
		same(t, err, nil)
		counts = append(counts, len(fresh))
	}
	same(t, counts, []int{1, 0, 1, 0, 0})
}
