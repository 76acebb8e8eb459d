package heal

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"oko/executor"
	"oko/internal/meaning"
	"oko/internal/replay"
	"oko/perception"
	"oko/scenarios"
)

// screens reads frames that stand for given scenes.
type screens struct {
	executor.Reader
	scenes map[*image.RGBA]perception.Scene
}

func (s screens) Scan(_ context.Context, frame *image.RGBA) (perception.Scene, error) {
	return s.scenes[frame], nil
}

func (screens) Read(context.Context, *image.RGBA) ([]perception.Line, error) { return nil, nil }

func (s screens) Find(_ context.Context, frame *image.RGBA, text string) (perception.Match, error) {
	return perception.Match{Found: slices.ContainsFunc(s.scenes[frame].Elements, func(e perception.Element) bool { return e.Caption == text })}, nil
}

// sceneOf reads "role:caption=value, ...". A dialog covers what comes before it, and a list is a field with a button.
func sceneOf(text string) perception.Scene {
	var scene perception.Scene
	for i, part := range strings.Split(text, ", ") {
		role, rest, _ := strings.Cut(part, ":")
		caption, value, _ := strings.Cut(rest, "=")
		e := perception.Element{Role: perception.Role(role), Caption: caption, Value: value, Box: image.Rect(0, 40*i, 100, 40*i+20), Point: image.Pt(50, 40*i+10)}
		switch role {
		case "dialog":
			for j := range scene.Elements {
				scene.Elements[j].Covered = true
			}
			scene.Dialogs = append(scene.Dialogs, perception.Dialog{Text: caption, Box: image.Rect(0, 40*i, 500, 900)})
			continue
		case "list":
			e.Role, e.Choice = perception.Field, true
		case "header":
			e.Role, e.Header, e.Column = perception.Cell, true, caption
		}
		scene.Elements = append(scene.Elements, e)
	}
	return scene
}

func scenarioOf(t *testing.T, steps ...string) *scenarios.File {
	t.Helper()
	file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{"+strings.Join(steps, "}, {")+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func click(title string) string { return "action: click, button: {title: " + title + "}" }

func input(title string) string {
	return "action: inputText, value: А-1, field: {title: " + title + "}"
}

// lossOf makes the second step the failed one, after a first whose target was a button.
func lossOf(t *testing.T, steps ...string) loss {
	t.Helper()
	scenario := scenarioOf(t, steps...).UI
	acted := &executor.Evidence{Step: scenario.Steps[0], Target: &perception.Element{Role: perception.Button, Caption: "?"}}
	return loss{scenario: scenario, index: 1, oneC: true, failure: &replay.Failure{Index: 1, Acted: acted}}
}

// clicks reads "scene > caption" for each move.
func clicks(texts ...string) (screens, []move) {
	reader := screens{scenes: map[*image.RGBA]perception.Scene{}}
	var moves []move
	for _, text := range texts {
		shown, caption, _ := strings.Cut(text, " > ")
		m := move{Step: scenarios.Step{Action: scenarios.Click}, scene: sceneOf(shown), before: &image.RGBA{}}
		m.element = m.scene.Elements[slices.IndexFunc(m.scene.Elements, func(e perception.Element) bool { return e.Caption == caption })]
		if m.Button = (&scenarios.Selector{Title: caption}); m.element.Role == perception.Field || m.element.Role == perception.Checkbox {
			m.Field, m.Button = m.Button, nil
		}
		reader.scenes[m.before], moves = m.scene, append(moves, m)
	}
	return reader, moves
}

func ruleOf(err error) Rule {
	if why, ok := errors.AsType[*reason](err); ok {
		return why.rule
	}
	if err != nil {
		return Rule(err.Error())
	}
	return ""
}

func TestWhatMayReplaceALostTarget(t *testing.T) {
	const (
		open    = "action: click, button: {title: Открыть}"
		check   = "action: assertText, text: Итог 5"
		form    = "button:Провести, field:Номер, list:Склад, field:Комментарий, field:Автор=Иванов"
		control = Rule("accepted, subject to a control run")
	)
	for name, c := range map[string]struct {
		steps, moves []string
		want         Rule
	}{
		"a synonym":                       {[]string{open, click("Создать")}, []string{"button:Новый документ > Новый документ"}, ""},
		"a synonym of a name":             {[]string{open, "action: click, button: {objectName: ФормаЗаписать}"}, []string{"button:Сохранить > Сохранить"}, ""},
		"an unknown caption":              {[]string{open, click("Рассчитать")}, []string{"button:Пересчёт > Пересчёт"}, control},
		"moved under More":                {[]string{open, click("Провести")}, []string{"button:Еще > Еще", "button:Еще, text:Провести > Провести"}, ""},
		"moved to a tab":                  {[]string{open, click("Расчёт")}, []string{form + ", tab:Прочее > Прочее", form + ", tab:Прочее, button:Расчёт > Расчёт"}, control},
		"a command that stands beside it": {[]string{open, click("Заполнить")}, []string{"button:Подобрать > Подобрать"}, control},
		"quit for close":                  {[]string{open, click("Закрыть")}, []string{"button:Выход > Выход"}, control},
		"OK for apply":                    {[]string{open, click("Применить")}, []string{"button:ОК > ОК"}, otherCommand},
		"save for post":                   {[]string{open, click("Провести")}, []string{"button:Записать > Записать"}, otherCommand},
		"post and close for post":         {[]string{open, click("Провести")}, []string{"button:Провести и закрыть > Провести и закрыть"}, otherCommand},
		"anything for post":               {[]string{open, click("Провести")}, []string{"button:В работу > В работу"}, otherCommand},
		"save as for save":                {[]string{open, click("Сохранить")}, []string{"button:Сохранить как > Сохранить как"}, otherCommand},
		"another thing is saved":          {[]string{open, click("Сохранить файл")}, []string{"button:Сохранить список > Сохранить список"}, otherCommand},
		"copy for create":                 {[]string{open, click("Создать")}, []string{"button:Скопировать > Скопировать"}, otherCommand},
		"another printed form":            {[]string{open, click("Счёт покупателю")}, []string{"button:Акт покупателю > Акт покупателю"}, otherCommand},
		"another number":                  {[]string{open, click("Этап 1")}, []string{"button:Этап 2 > Этап 2"}, otherCommand},
		"past the obvious heir":           {[]string{open, click("Создать")}, []string{"button:Новый, button:Шаблон > Шаблон"}, otherCommand},
		"past the target itself":          {[]string{open, click("Создать")}, []string{"button:Создать, button:Создать, button:Новый > Новый"}, otherCommand},
		"another step's button":           {[]string{open, click("Расчёт"), click("Итоги")}, []string{"button:Итоги > Итоги"}, otherCommand},
		"a guess after a write":           {[]string{click("Провести"), click("Создать")}, []string{"button:Добавить > Добавить"}, otherCommand},
		"a write for a read":              {[]string{open, click("Расчёт")}, []string{"button:Записать > Записать"}, addsWrite},
		"a deletion for a write":          {[]string{open, click("Записать")}, []string{"button:Удалить > Удалить"}, addsWrite},
		"an added write":                  {[]string{open, click("Расчёт")}, []string{"button:Записать > Записать", "button:Записать, button:Расчёт > Расчёт"}, addsWrite},
		"an added command":                {[]string{open, click("Расчёт")}, []string{"button:Заполнить > Заполнить", "button:Заполнить, button:Расчёт > Расчёт"}, addsWork},
		"an added tick":                   {[]string{open, click("Расчёт")}, []string{"checkbox:Вручную > Вручную", "checkbox:Вручную, button:Расчёт > Расчёт"}, addsWork},
		"a needless step":                 {[]string{open, click("Расчёт")}, []string{"button:Авто, button:Пересчёт > Авто", "button:Авто, button:Пересчёт > Пересчёт"}, addsWork},
		"a dead command again":            {[]string{click("Далее 2"), click("Расчёт")}, []string{"button:Еще, text:Далее 2 > Далее 2", "button:Еще, button:Расчёт > Расчёт"}, addsWork},
		"a walk to another form":          {[]string{open, click("Расчёт")}, []string{form + ", link:Отчёты > Отчёты", "button:Расчёт > Расчёт"}, addsWork},
		"away from a failed write":        {[]string{click("Провести"), click("Расчёт")}, []string{form + ", tab:Список > Список", form + ", tab:Список, button:Расчёт > Расчёт"}, addsWork},
		"a step that fills a field": {[]string{open, click("Расчёт")},
			[]string{"button:Авто, field:Всего=0 > Авто", "button:Авто, field:Всего=5, button:Расчёт > Расчёт"}, fakesCheck},
		"a step that shows the text": {[]string{open, click("Расчёт"), check},
			[]string{"button:Авто > Авто", "button:Авто, text:Итог 5, button:Расчёт > Расчёт"}, fakesCheck},
		"an error is closed first": {[]string{open, click("Расчёт")}, []string{"dialog:Деление на 0, button:Ясно > Ясно", "button:Расчёт > Расчёт"}, hidesDialog},
		"an error is the target":   {[]string{open, click("Расчёт")}, []string{"dialog:Деление на 0, button:Ясно > Ясно"}, hidesDialog},
		"another entry of a list":  {[]string{"action: click, field: {title: Контрагент}", click("Банк")}, []string{"text:Банк Северный > Банк Северный"}, changesValue},
		"a row for a button":       {[]string{open, click("Банк")}, []string{"cell:Ромашка > Ромашка"}, changesValue},

		"the only possible field":    {[]string{open, input("Накладная №")}, []string{form + ", field:Документ поставщика > Документ поставщика"}, control},
		"the same words":             {[]string{open, input("Имя")}, []string{"field:Город, field:Ваше имя > Ваше имя"}, ""},
		"a standard field":           {[]string{open, input("Накладная №")}, []string{form + " > Комментарий"}, otherField},
		"one of two possible fields": {[]string{open, input("Накладная №")}, []string{"field:Адрес, field:Основание > Основание"}, otherField},
		"a field that holds a value": {[]string{open, input("Накладная №")}, []string{"field:Адрес, field:Основание=А-1 > Основание"}, otherField},
		"a reference for a text":     {[]string{open, input("Накладная №")}, []string{"list:Проект > Проект"}, otherField},
		"a sibling field":            {[]string{open, input("Дата начала")}, []string{"field:Дата окончания > Дата окончания"}, otherField},
		"another step's field":       {[]string{open, input("Адрес"), input("Город")}, []string{"field:Город > Город"}, otherField},
		"a field on another tab":     {[]string{open, input("Адрес")}, []string{"tab:Прочее > Прочее", "tab:Прочее, field:Город > Город"}, otherField},
		"the only possible column": {[]string{open, "action: inputTableCell, table: {}, value: 1, field: {title: Мест}"},
			[]string{"header:Цена, header:Коробок > Коробок"}, control},
		"a standard column": {[]string{open, "action: inputTableCell, table: {}, value: 1, field: {title: Мест}"},
			[]string{"header:Цена, header:Коробок > Цена"}, otherField},
	} {
		reader, moves := clicks(c.moves...)
		r, err := lossOf(t, c.steps...).judge(t.Context(), reader, moves)
		got := ruleOf(err)
		if err == nil && r.needsControl {
			got = control
		}
		if got != c.want || err == nil && len(r.Before) != len(moves)-1 {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestARenameMayNotEmptyACheckOfAbsence(t *testing.T) {
	for _, check := range []string{
		"action: assertText, text: Создать, exists: false", "action: assertElement, element: {title: Создать}, exists: false",
		"action: assertTableRow, table: {}, row: {Создать: Да}, exists: false",
	} {
		if lossOf(t, click("Открыть"), click("Создать"), check).hopeless() == nil {
			t.Errorf("%s would pass for no reason", check)
		}
	}
}

func TestWhatIsNotEvenSent(t *testing.T) {
	const bar = "button:Записать, button:Провести документ, button:Удалить, button:Еще"
	for name, c := range map[string]struct {
		lost, scene string
		inputs      []string
		want        Rule
	}{
		"the step's own write":  {"Провести", bar, []string{"Еще", "Провести документ"}, ""},
		"that write twice":      {"Провести", bar, []string{"Провести документ", "Провести документ"}, addsWrite},
		"another write":         {"Провести", bar, []string{"Записать"}, otherCommand},
		"a deletion":            {"Провести", bar, []string{"Удалить"}, addsWrite},
		"a write for a read":    {"Расчёт", bar, []string{"Записать"}, addsWrite},
		"a key":                 {"Добавить", bar, []string{"insert"}, otherWay},
		"the key that posts":    {"Провести", bar, []string{"ctrl+enter"}, otherWay},
		"closing an error":      {"Расчёт", bar + ", dialog:Деление на 0, button:ОК", []string{"ОК"}, hidesDialog},
		"closing it with a key": {"Расчёт", bar + ", dialog:Деление на 0, button:ОК", []string{"esc"}, hidesDialog},
	} {
		frame, scene := &image.RGBA{}, sceneOf(c.scene)
		var got Rule
		w := watch{
			loss: lossOf(t, click("Открыть"), click(c.lost)), reader: screens{scenes: map[*image.RGBA]perception.Scene{frame: scene}},
			refused: func(why error) { got = ruleOf(why) },
		}
		var err error
		for _, caption := range c.inputs {
			step := scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: caption}}
			for _, e := range scene.Elements {
				if e.Caption == caption {
					step = scenarios.Step{Action: scenarios.Click, Pointer: scenarios.Pointer{At: &scenarios.Point{X: e.Point.X, Y: e.Point.Y}}}
				}
			}
			err = w.Admit(t.Context(), step, frame)
		}
		if got != c.want || errors.As(err, new(*executor.RefusedError)) != (c.want != "") {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestWhichStepsMayWrite(t *testing.T) {
	for step, want := range map[string][2]meaning.Risk{
		click("Создать"):  {meaning.Harmless, meaning.Harmless},
		click("Далее"):    {meaning.Harmless, meaning.Harmless},
		click("Провести"): {meaning.Writes, meaning.Writes},
		click("Удалить"):  {meaning.Deletes, meaning.Deletes},
		click("ОК"):       {meaning.Writes, meaning.Harmless},
		"action: click, button: {objectName: ФормаСоздать}": {meaning.Harmless, meaning.Harmless},
		"action: click, button: {objectName: Команда1}":     {meaning.Writes, meaning.Harmless},
		"action: click, at: {x: 1, y: 1}":                   {meaning.Writes, meaning.Harmless},
		"action: pressKey, key: ctrl+s":                     {meaning.Writes, meaning.Writes},
		"action: closeForm, onPrompt: save":                 {meaning.Writes, meaning.Writes},
		"action: closeForm, onPrompt: discard":              {meaning.Harmless, meaning.Harmless},
	} {
		parsed := scenarioOf(t, step).UI.Steps[0]
		if got := [2]meaning.Risk{riskOf(parsed, true), riskOf(parsed, false)}; got != want {
			t.Errorf("%s: in 1C and elsewhere %v, want %v", step, got, want)
		}
	}
}
