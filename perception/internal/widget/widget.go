// Package widget makes controls, tables and dialogs out of a frame's shapes and its lines of text.
package widget

import (
	"image"
	"slices"
	"strings"

	"oko/perception/internal/layout"
	"oko/perception/internal/shape"
)

// Role is a kind of widget. Roles combine into sets.
type Role uint8

// The roles.
const (
	Button Role = 1 << iota
	Field
	Link
	Tab
	Cell
	Checkbox
	Text

	// item is what a caption with no frame may be: a menu, a panel and a bar of flat buttons look alike.
	item = Button | Link | Tab | Cell | Text
)

// Line is a line of text as it was read.
type Line struct {
	Box      image.Rectangle
	Words    []Word
	Baseline int
	XHeight  float64
}

// Word is a word of a line.
type Word struct {
	Text string
	Box  image.Rectangle
	// Line is the index of its line among those given to Arrange.
	Line int
}

// Words are a caption or a value, perhaps of several lines.
type Words []Word

func (w Words) String() string {
	texts := make([]string, len(w))
	for i, word := range w {
		texts[i] = word.Text
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

// Box is the box around the words.
func (w Words) Box() (box image.Rectangle) {
	for _, word := range w {
		box = box.Union(word.Box)
	}
	return box
}

// Widget is a control or a free text.
type Widget struct {
	Role Role
	// Also holds the roles that it could have as well, for all that pixels show.
	Also  Role
	Box   image.Rectangle
	Point image.Point
	// Name is the caption, and Alias a second one: a labelled field's placeholder, or what a drop-down button shows.
	Name, Alias, Value Words
	// Icon is the box of its picture, if it has one.
	Icon image.Rectangle

	Checked, Choice, Default bool
	// Clipped is set when something in front hides a part of it, and Cut when that may be a part of the caption.
	Clipped, Cut bool
	// Popup is set for an entry of a menu or a drop-down list.
	Popup   bool
	Covered bool

	// Row is set in a table or a list, and Column to the header above; a header is its own column.
	Row    *Row
	Column *Widget
	// Group and Dialog are the titles of what holds it.
	Group, Dialog *Widget
}

// Row is a row of a table. A header, a footer and an entry of a popup have the number 0.
type Row struct {
	Number int
	// FromEnd is -1 for the last used row.
	FromEnd int
}

// Dialog is a window in front of the main one.
type Dialog struct {
	Box     image.Rectangle
	Title   Words
	Message Words
}

// Arrange returns the widgets of a picture in reading order, and its dialogs from back to front.
// Icons are those that the reading found among the picture's pieces.
func Arrange(p *shape.Picture, lines []Line, icons []image.Rectangle) ([]*Widget, []Dialog) {
	all := &layer{Picture: p, area: p.Bounds, icons: slices.Clone(p.Icons), checks: slices.Clone(p.Checks)}
	for _, box := range icons {
		all.icons = append(all.icons, shape.Icon{Box: box})
	}
	all.setTexts(lines)
	all.findBoxes()
	layers := all.split()
	for _, l := range layers {
		l.findTables()
		l.findTabs()
		l.findLists()
		l.joinWrapped()
		l.findCheckboxes()
		l.findButtonsAndFields()
		l.findLoose()
	}
	widgets, dialogs := stack(layers)
	layout.SortForReading(widgets, func(w *Widget) image.Rectangle {
		return image.Rect(w.Box.Min.X, w.Point.Y-p.Px(6), w.Box.Max.X, w.Point.Y+p.Px(6))
	})
	return widgets, dialogs
}

// layer is a window, a popup or what lies behind them all. Each step of Arrange takes the parts
// that it understands out of the layer, and adds widgets.
type layer struct {
	*shape.Picture
	area image.Rectangle
	kind kind
	body style

	texts  []*text
	icons  []shape.Icon
	checks []shape.Check
	boxes  []*box
	frames []image.Rectangle
	front  []image.Rectangle // the areas of the layers in front

	title   *Widget
	message Words
	widgets []*Widget
}

func (l *layer) add(w *Widget) *Widget {
	if w.Point == (image.Point{}) {
		w.Point = shape.Centre(w.Box)
	}
	l.widgets = append(l.widgets, w)
	return w
}

// take removes the things whose middle lies in an area, and returns them.
func take[T any](things *[]T, area image.Rectangle, box func(T) image.Rectangle) []T {
	taken := within(*things, area, box)
	*things = slices.DeleteFunc(*things, func(t T) bool { return shape.Centre(box(t)).In(area) })
	return taken
}

func within[T any](things []T, area image.Rectangle, box func(T) image.Rectangle) (inside []T) {
	for _, t := range things {
		if shape.Centre(box(t)).In(area) {
			inside = append(inside, t)
		}
	}
	return inside
}

func textBox(t *text) image.Rectangle        { return t.Box }
func iconBox(i shape.Icon) image.Rectangle   { return i.Box }
func checkBox(c shape.Check) image.Rectangle { return c.Box }
func boxBox(b *box) image.Rectangle          { return b.Rectangle }

func union[T any](things []T, box func(T) image.Rectangle) (all image.Rectangle) {
	for _, t := range things {
		all = all.Union(box(t))
	}
	return all
}

func abs(n int) int { return max(n, -n) }
