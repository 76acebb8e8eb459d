package ui

import (
	"cmp"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// Input is what a field or a cell edits. Its text and its value are separate things:
// typing changes only the text.
type Input struct {
	Def *config.Field

	element *Element
	row     func() data.Row // where the value lives
	changed func()
	editor  Editor
	dirty   bool // the text is an unfinished edit

	losesChoice bool   // the lost-reference fault
	lostText    string // what is shown in place of the lost value
}

func (e *Element) bind(def *config.Field, row func() data.Row, changed func()) *Element {
	e.Input = &Input{Def: def, element: e, row: row, changed: changed}
	return e
}

func (e *Element) addField(def *config.Field, row func() data.Row, changed func()) *Element {
	kind := Field
	if def.Type == config.TypeBoolean {
		kind = Check
	}
	return e.add(&Element{Kind: kind, Name: def.Name, Title: def.Title, Right: def.Right}).bind(def, row, changed)
}

func (in *Input) app() *App { return in.element.Form.app }

// Value is the stored value.
func (in *Input) Value() string { return in.row()[in.Def.Name] }

// Text is what the field shows.
func (in *Input) Text() string {
	if in.dirty {
		return string(in.editor.Text)
	}
	return cmp.Or(in.lostText, in.app().Present(in.Def, in.Value()))
}

// Presentation is what TestClient reads: for a reference or a date its value, whatever is shown.
func (in *Input) Presentation() string {
	if in.Def.IsRef() || in.Def.IsDate() {
		return in.app().Present(in.Def, in.Value())
	}
	return in.Text()
}

// Editor gives the text with its caret. A value that changed under it comes selected.
func (in *Input) Editor() *Editor {
	if text := in.Text(); text != string(in.editor.Text) {
		in.editor.Text = []rune(text)
		in.editor.SelectAll()
	}
	return &in.editor
}

// Type replaces the selection with text.
func (in *Input) Type(text string) {
	if in.Def.ReadOnly {
		return
	}
	in.Editor().replaceSelection(text)
	in.dirty = true
	in.element.Form.touch()
	switch {
	case in.element.Kind == Search:
		in.set(in.Text())
	case in.Def.IsRef():
		in.suggestSoon()
	}
}

// Cancel drops an unfinished edit.
func (in *Input) Cancel() {
	in.dirty = false
	in.app().closePopup()
}

// Clear empties the value.
func (in *Input) Clear() {
	if !in.Def.ReadOnly {
		in.app().closePopup()
		in.set("")
	}
}

// Toggle flips a boolean.
func (in *Input) Toggle() {
	switch {
	case in.Def.ReadOnly:
	case in.Value() == "":
		in.set(config.True)
	default:
		in.set("")
	}
}

func (in *Input) set(stored string) {
	in.row()[in.Def.Name] = stored
	in.dirty, in.lostText = false, ""
	in.element.Form.touch()
	if in.changed != nil {
		in.changed()
	}
}

// commit turns the text into the value, as leaving the field does.
func (in *Input) commit() bool {
	if !in.dirty {
		return true
	}
	text := in.Text()
	if in.Def.IsRef() && strings.TrimSpace(text) != "" {
		return in.resolve()
	}
	stored, err := in.Def.Parse(text)
	if err != nil {
		in.app().dialog(IconQuestion, "", "В поле введены некорректные данные.", answer{"Продолжить ввод", nil}, answer{"Отменить ввод", in.Cancel})
		return false
	}
	in.app().closePopup()
	in.app().actions++
	in.set(stored)
	return true
}

func (in *Input) erase(step int, wholeWord bool) {
	e := in.Editor()
	if from, to := e.Selection(); from == to && wholeWord {
		e.Move(e.word(step), true)
	} else if from == to {
		e.Move(e.Caret+step, true)
	}
	if e.selected() != "" {
		in.Type("")
	}
}

func (in *Input) key(k Key) bool {
	a := in.app()
	switch k.chord() {
	case "ctrl+a":
		in.Editor().SelectAll()
	case "ctrl+c", "ctrl+insert":
		a.clipboard = in.Editor().selected()
	case "ctrl+x", "shift+delete":
		a.clipboard = in.Editor().selected()
		in.Type("")
	case "ctrl+v", "shift+insert":
		in.Type(a.clipboard)
	case "ctrl+z":
		in.Cancel()
	case "backspace", "shift+backspace", "ctrl+backspace":
		in.erase(-1, k.Ctrl)
	case "delete", "ctrl+delete":
		in.erase(1, k.Ctrl)
	case "shift+f4":
		in.Clear()
	default:
		return in.referenceKey(k) || in.Editor().navigate(k)
	}
	return true
}
