package perception

import (
	"image"
	"slices"
	"strings"

	"oko/internal/lang"
)

// Role is the kind of an element.
type Role string

// The roles. Text is whatever is written outside any control.
const (
	Button   Role = "button"
	Field    Role = "field"
	Link     Role = "link"
	Tab      Role = "tab"
	Cell     Role = "cell"
	Checkbox Role = "checkbox"
	Text     Role = "text"
)

var roleWords = lang.Words[Role]{Button, Field, Link, Tab, Cell, Checkbox, Text}

// In is the role's name in one of the languages of Oko's command line.
func (r Role) In(l lang.Language) string { return roleWords.In(l, r) }

// ParseRole returns the role of that name.
func ParseRole(name string) (Role, error) {
	if role := Role(name); slices.Contains(roleWords, role) {
		return role, nil
	}
	return "", lang.Errorf("unknown role %q: use button, field, link, tab, cell, checkbox or text", name)
}

// Element is a control or a line of text, in the frame's coordinates.
type Element struct {
	Role Role
	// Caption is the whole visible caption without a trailing colon, an icon or an arrow:
	// a field's label or placeholder, a cell's text. It is empty for an icon button and an empty cell.
	Caption string
	// Box is where a click is right. A field's leaves out the buttons at its right end.
	Box image.Rectangle
	// Point is where to click. A check box's is in its square.
	Point image.Point
	// Value is the text that a field shows.
	Value string
	// Checked is set for a ticked check box.
	Checked bool
	// Choice is set for a field with a drop-down or selection button at its right end.
	Choice bool
	// Default is set for a button that stands out from its neighbours as the default one.
	Default bool
	// Header is set for a cell that heads a column.
	Header bool
	// Column is the header above a cell.
	Column string
	// Row is a cell's row within its table, counted from 1. A header's is 0.
	Row int
	// Group is the title of the group or frame that holds the element, if any.
	Group string
	// Dialog is the title of the dialog that holds the element, if any.
	Dialog string
	// Popup is set for an entry of a menu or a drop-down list.
	Popup bool
	// Covered is set behind a modal dialog, where a click must be refused.
	Covered bool
}

// String names the element and its place, as errors list it.
func (e Element) String() string { return e.In(lang.English) }

// In is String in one of the languages of Oko's command line.
func (e Element) In(l lang.Language) string {
	parts := []string{l.Sprintf("%s %q at %d,%d", e.Role, e.Caption, e.Point.X, e.Point.Y)}
	if e.Row > 0 {
		parts = append(parts, l.Sprintf("in row %d", e.Row))
	}
	if e.Column != "" && !e.Header {
		parts = append(parts, l.Sprintf("under %q", e.Column))
	}
	if e.Group != "" {
		parts = append(parts, l.Sprintf("in group %q", e.Group))
	}
	if e.Dialog != "" {
		parts = append(parts, l.Sprintf("in dialog %q", e.Dialog))
	}
	if e.Covered {
		parts = append(parts, l.Translate("behind a dialog"))
	}
	return strings.Join(parts, " ")
}

// Dialog is a window in front of the application's main one. A menu or a drop-down list is not a dialog.
type Dialog struct {
	Title string
	// Text is the lines of its message, joined by spaces.
	Text string
	Box  image.Rectangle
}

// Scene is what a frame shows.
type Scene struct {
	// Elements are in reading order.
	Elements []Element
	// Dialogs are ordered from back to front.
	Dialogs []Dialog
}

// At returns the frontmost, smallest element at a point.
func (s Scene) At(p image.Point) (Element, bool) {
	if i := s.indexAt(p); i >= 0 {
		return s.Elements[i], true
	}
	return Element{}, false
}

func (s Scene) indexAt(p image.Point) int {
	best := -1
	for i, e := range s.Elements {
		if !p.In(e.Box) {
			continue
		}
		if best < 0 || s.Elements[best].Covered && !e.Covered ||
			s.Elements[best].Covered == e.Covered && area(e.Box) < area(s.Elements[best].Box) {
			best = i
		}
	}
	return best
}
