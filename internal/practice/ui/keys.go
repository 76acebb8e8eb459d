package ui

// Key is a key press. Name is the key's lower-case Latin name whatever the layout,
// such as s, f4 or enter; Text is what it types, if anything.
type Key struct {
	Name, Text       string
	Ctrl, Alt, Shift bool
}

func (k Key) chord() string {
	chord := k.Name
	if k.Shift {
		chord = "shift+" + chord
	}
	if k.Alt {
		chord = "alt+" + chord
	}
	if k.Ctrl {
		chord = "ctrl+" + chord
	}
	return chord
}

func (k Key) direction() int {
	if k.Shift {
		return -1
	}
	return 1
}

// Key handles a key press, innermost taker first.
func (a *App) Key(k Key) {
	if a.Opening() {
		return
	}
	f := a.Active()
	in := f.Editing()
	switch {
	case a.Section != nil && len(a.Modals) == 0:
		if k.Name == "escape" {
			a.Section = nil
		} else {
			a.windowKey(k)
		}
	case k.Text != "" && !k.Ctrl && !k.Alt:
		a.Popup = nil
		f.typed(k.Text)
	case a.Popup != nil && a.popupKey(k):
	case in != nil && in.dirty && k.Name == "escape":
		in.Cancel()
	case in != nil && in.key(k):
	case f.Focus != nil && f.Focus.Grid != nil && f.Focus.Grid.key(k):
	case f.key(k):
	default:
		a.windowKey(k)
	}
}

func (f *Form) typed(text string) {
	switch e := f.Focus; {
	case f.Editing() != nil:
		f.Editing().Type(text)
	case e == nil:
	case e.Grid != nil:
		e.Grid.typed(text)
	case text == " ":
		f.app.Press(e)
	}
}

func (f *Form) search() *Element {
	return f.Root.find(func(e *Element) bool { return e.Kind == Search })
}

func (f *Form) key(k Key) bool {
	a, chord := f.app, k.chord()
	searching := f.Focus != nil && f.Focus.Kind == Search
	switch {
	case chord == "tab", chord == "shift+tab":
		f.advance(k.direction())
	case f.Dialog && (chord == "left" || chord == "right"):
		f.advance(map[string]int{"left": -1, "right": 1}[chord])
	case searching && (chord == "enter" || chord == "down"):
		f.moveFocus(f.Root.find(func(e *Element) bool { return e.Kind == Table }))
	case searching && chord == "escape" && f.Focus.Input.Value() != "":
		f.Focus.Input.Clear()
	case chord == "enter":
		f.enter()
	case chord == "ctrl+enter":
		a.Press(f.defaultButton())
	case chord == "escape", chord == "ctrl+f4":
		a.Close(f)
	case chord == "ctrl+f" && f.search() != nil:
		f.moveFocus(f.search())
	case chord == "ctrl+shift+z":
		f.ShowMessages = !f.ShowMessages && len(f.Messages) > 0
	default:
		return a.shortcut(f.Root.Children[0], chord)
	}
	return true
}

// enter goes to the next field, and from the last one to the default button.
func (f *Form) enter() {
	order := f.tabOrder()
	switch {
	case f.Focus != nil && f.Focus.Kind == Button:
		f.app.Press(f.Focus)
	case f.Dialog, len(order) == 0, f.Focus == order[len(order)-1]:
		f.app.Press(f.defaultButton())
	default:
		f.advance(1)
	}
}

// shortcut presses the button under scope that has this chord.
func (a *App) shortcut(scope *Element, chord string) bool {
	button := scope.find(func(e *Element) bool { return e.Shortcut == chord && chord != "" })
	if button != nil {
		a.Press(button)
	}
	return button != nil
}

func (a *App) windowKey(k Key) {
	switch chord := k.chord(); {
	case chord == "alt+f4":
		a.Quit()
	case a.Active().Dialog:
	case chord == "f5", chord == "ctrl+shift+r":
		a.reload()
	case chord == "ctrl+f11":
		a.showLink(a.Active())
	case len(a.Modals) > 0:
	case chord == "shift+f11":
		a.askLink()
	case chord == "ctrl+tab", chord == "ctrl+shift+tab":
		a.Switch(k.direction())
	case chord == "alt+1", chord == "alt+2":
		a.toggleSection(a.Commands.Children[0])
	}
}
