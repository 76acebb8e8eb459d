package guard

import (
	"context"
	"errors"
	"image"
	"slices"
	"testing"

	"oko/executor"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// fixed shows one scene. Its unframed lines are read, but not recognised as elements.
type fixed struct {
	perception.Scene
	unframed []perception.Line
}

func (f fixed) Scan(context.Context, *image.RGBA) (perception.Scene, error) { return f.Scene, nil }

func (f fixed) Read(context.Context, *image.RGBA) ([]perception.Line, error) {
	lines := slices.Clone(f.unframed)
	for _, e := range f.Elements {
		if e.Caption != "" && e.Role != perception.Field {
			lines = append(lines, perception.Line{Text: e.Caption, Box: e.Box.Inset(7)})
		}
	}
	return lines, nil
}

func element(role perception.Role, caption string, x, y int) perception.Element {
	return perception.Element{Role: role, Caption: caption, Box: image.Rect(x-40, y-13, x+40, y+13), Point: image.Pt(x, y)}
}

func asking(text string, buttons ...string) fixed {
	f := fixed{Scene: perception.Scene{Dialogs: []perception.Dialog{{Text: text, Box: image.Rect(0, 200, 600, 400)}}}}
	for i, caption := range buttons {
		f.Elements = append(f.Elements, element(perception.Button, caption, 100+100*i, 350))
	}
	return f
}

func TestRisks(t *testing.T) {
	custom := element(perception.Button, "Отгрузить", 500, 20)
	custom.Default = true
	form := fixed{Scene: perception.Scene{Elements: []perception.Element{
		element(perception.Button, "Записать", 100, 20), element(perception.Button, "", 200, 20), element(perception.Button, "Печать", 300, 20),
		element(perception.Button, "OK", 400, 20), custom, element(perception.Field, "Записать в журнал", 100, 100), element(perception.Cell, "Стол", 100, 150),
	}}}
	list := fixed{Scene: perception.Scene{Elements: form.Elements[6:]}}
	menu := fixed{unframed: []perception.Line{{Text: "Пометить на удаление", Box: image.Rect(100, 100, 200, 112)}}}
	save, remove, notice := asking("Сохранить изменения?", "Да", "Нет", ""), asking("Удалить «Стол»?", "Да", "Нет"), asking("Обмен завершен", "OK")
	for _, c := range []struct {
		on   fixed
		step string
		want meaning.Risk
	}{
		{form, "click, at: {x: 100, y: 20}", meaning.Writes}, {form, "click, at: {x: 59, y: 8}", meaning.Writes},
		{form, "click, at: {x: 200, y: 20}", meaning.Writes}, {form, "click, at: {x: 300, y: 20}", meaning.Harmless},
		{form, "click, at: {x: 400, y: 20}", meaning.Writes}, {form, "click, at: {x: 500, y: 20}", meaning.Writes},
		{form, "click, at: {x: 100, y: 100}", meaning.Harmless}, {form, "move, at: {x: 100, y: 20}", meaning.Harmless},
		{form, "drag, at: {x: 100, y: 150}, to: {x: 100, y: 180}", meaning.Writes},
		{form, "pressKey, key: enter", meaning.Writes}, {list, "pressKey, key: enter", meaning.Harmless}, {form, "pressKey, key: tab", meaning.Harmless},
		{form, "pressKey, key: space", meaning.Writes}, {form, "pressKey, key: alt+з", meaning.Writes},
		{list, "pressKey, key: S+Control", meaning.Writes}, {list, "pressKey, key: ctrl+shift+Ь", meaning.Writes}, {list, "pressKey, key: del", meaning.Deletes},
		{list, "closeForm, onPrompt: save", meaning.Writes}, {list, "closeForm, onPrompt: discard", meaning.Harmless},
		{list, "closeForm, dialogButton: Да", meaning.Writes}, {list, "click, button: {objectName: Button0}", meaning.Writes},
		{list, "invokeFormCommand, command: Удалить", meaning.Deletes}, {list, "clickElement, element: {title: Провести}", meaning.Writes},
		{list, "openNavigationLink, link: E1CIB/Command/Обмен", meaning.Writes}, {list, "openNavigationLink, link: e1cib/list/Справочник.Склады", meaning.Harmless},
		{form, `inputText, field: {title: a}, value: "a\nb"`, meaning.Writes},
		{menu, "click, at: {x: 260, y: 104}", meaning.Deletes}, {menu, "click, at: {x: 150, y: 140}", meaning.Harmless},
		{save, "click, at: {x: 100, y: 350}", meaning.Writes}, {save, "click, at: {x: 200, y: 350}", meaning.Harmless},
		{save, "click, at: {x: 300, y: 350}", meaning.Writes}, {save, "typeText, value: д", meaning.Writes}, {save, "pressKey, key: esc", meaning.Harmless},
		{remove, "click, at: {x: 100, y: 350}", meaning.Deletes}, {remove, "pressKey, key: enter", meaning.Deletes}, {remove, "handleDialog, dialogButton: Да", meaning.Deletes},
		{notice, "click, at: {x: 100, y: 350}", meaning.Harmless}, {notice, "pressKey, key: enter", meaning.Harmless},
	} {
		file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{action: "+c.step+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		for allowed := meaning.Harmless; allowed <= meaning.Deletes; allowed++ {
			g := New(c.on, allowed)
			err := g.Admit(t.Context(), file.UI.Steps[0], nil)
			if errors.As(err, new(*executor.RefusedError)) != (c.want > allowed) || (g.Writes() > 0) != (err == nil && c.want > meaning.Harmless) {
				t.Errorf("%s, with %d allowed: %v, and %d writes", c.step, allowed, err, g.Writes())
			}
		}
	}
}

func TestAPersonPermitsOneStep(t *testing.T) {
	g, answers := New(fixed{}, meaning.Harmless), []bool{true, false}
	g.Permit = func(context.Context, string) (answer bool, _ error) {
		answer, answers = answers[0], answers[1:]
		return answer, nil
	}
	save := scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: "ctrl+s"}}
	if first, second := g.Admit(t.Context(), save, nil), g.Admit(t.Context(), save, nil); first != nil || second == nil || g.Writes() != 1 {
		t.Errorf("%v, then %v", first, second)
	}
}
