package ui

import "slices"

const maxTextLength = 4096

// Editor is one line of text with a caret and a selection.
type Editor struct {
	Text   []rune
	Caret  int
	anchor int
}

// Selection gives the selected range, empty when there is only a caret.
func (e *Editor) Selection() (from, to int) { return min(e.Caret, e.anchor), max(e.Caret, e.anchor) }

// SelectAll selects the whole text.
func (e *Editor) SelectAll() { e.anchor, e.Caret = 0, len(e.Text) }

// Move puts the caret at a position, extending the selection or dropping it.
func (e *Editor) Move(to int, extend bool) {
	e.Caret = max(0, min(to, len(e.Text)))
	if !extend {
		e.anchor = e.Caret
	}
}

func (e *Editor) selected() string {
	from, to := e.Selection()
	return string(e.Text[from:to])
}

func (e *Editor) replaceSelection(text string) {
	from, to := e.Selection()
	runes := []rune(text)
	runes = runes[:max(0, min(len(runes), maxTextLength-len(e.Text)+to-from))]
	e.Text = slices.Replace(e.Text, from, to, runes...)
	e.Move(from+len(runes), false)
}

// word finds the start of the previous word or of the next one.
func (e *Editor) word(step int) int {
	i := e.Caret + step
	for i > 0 && i < len(e.Text) && (e.Text[i-1] != ' ' || e.Text[i] == ' ') {
		i += step
	}
	return i
}

// navigate handles the keys that move the caret.
func (e *Editor) navigate(k Key) bool {
	from, to := e.Selection()
	step := map[string]int{"left": -1, "right": 1}[k.Name]
	switch {
	case k.Name == "home":
		e.Move(0, k.Shift)
	case k.Name == "end":
		e.Move(len(e.Text), k.Shift)
	case step == 0:
		return false
	case k.Ctrl:
		e.Move(e.word(step), k.Shift)
	case from == to || k.Shift:
		e.Move(e.Caret+step, k.Shift)
	case step < 0:
		e.Move(from, false)
	default:
		e.Move(to, false)
	}
	return true
}
