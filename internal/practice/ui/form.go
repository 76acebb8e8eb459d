package ui

import (
	"slices"

	"oko/internal/practice/config"
)

// Kind says what an element is.
type Kind int

// The kinds of element.
const (
	Stack   Kind = iota // a group laid out from top to bottom
	Columns             // a group of fields in two columns
	Folding             // a group under a heading that collapses it
	Bar
	Pages
	Page
	Button
	Label
	Field
	Check
	Search
	Table
	Column
	Sheet
)

// Element is a node of a form.
type Element struct {
	ID          int
	Kind        Kind
	Name, Title string
	Form        *Form
	Parent      *Element
	Children    []*Element

	Default  bool   // the button that Ctrl+Enter presses
	MenuOnly bool   // a button found only under «Еще»
	Shortcut string // such as ctrl+s
	Right    bool   // a field of the right column

	Clipped, Overlaps bool // faults of the caption

	Collapsed bool
	Shown     *Element // the current page
	Input     *Input
	Grid      *Grid
	Sheet     *Spreadsheet

	run     func()
	enabled func() bool
}

// Spreadsheet is the content of a report's field.
type Spreadsheet struct {
	Lines [][]string
	Keys  int // how many columns hold text; numbers follow
	State string
	Top   int
}

// Form is a tab or a modal window.
type Form struct {
	Name     string
	Root     *Element
	Focus    *Element
	Modified bool

	Messages     []string
	ShowMessages bool

	Dialog bool
	Icon   Icon

	app     *App
	caption string
	link    string
	modal   bool
	opener  *Form
	escape  *Element    // a dialog's answer to Esc
	save    func() bool // nil for a form with no data of its own
}

func (a *App) newForm(name, caption string) *Form {
	a.lastID++
	f := &Form{Name: name, caption: caption, app: a}
	f.Root = &Element{ID: a.lastID, Form: f}
	return f
}

// Title is the form's caption, with an asterisk once it is modified.
func (f *Form) Title() string {
	if f.Modified {
		return f.caption + " *"
	}
	return f.caption
}

// Link is the navigation link of a list or of a stored object, and otherwise empty.
func (f *Form) Link() string { return f.link }

func (f *Form) touch() { f.Modified = f.save != nil }

func (e *Element) add(child *Element) *Element {
	a := e.Form.app
	a.lastID++
	child.ID, child.Form, child.Parent = a.lastID, e.Form, e
	if a.Has(config.Moved) && e.Kind == Columns {
		child.Right = !child.Right
		e.Children = slices.Insert(e.Children, 0, child)
	} else {
		e.Children = append(e.Children, child)
	}
	return child
}

func (e *Element) button(name, title, shortcut string, run func()) *Element {
	return e.add(&Element{Kind: Button, Name: name, Title: title, Shortcut: shortcut, run: run})
}

func (e *Element) menuItem(name, title, shortcut string, run func()) *Element {
	item := e.button(name, title, shortcut, run)
	item.MenuOnly = true
	return item
}

func (f *Form) commandBar() *Element {
	return f.Root.add(&Element{Kind: Bar, Name: "ФормаКоманднаяПанель", Title: "Командная панель"})
}

// Walk visits the element's descendants, depth first.
func (e *Element) Walk(visit func(*Element)) {
	for _, child := range e.Children {
		visit(child)
		child.Walk(visit)
	}
}

func (e *Element) find(matches func(*Element) bool) (found *Element) {
	e.Walk(func(child *Element) {
		if found == nil && matches(child) {
			found = child
		}
	})
	return found
}

// Enabled reports whether a button can be pressed now.
func (e *Element) Enabled() bool { return e.enabled == nil || e.enabled() }

// Visible is false inside a collapsed group.
func (e *Element) Visible() bool {
	return e.Parent == nil || !e.Parent.Collapsed && e.Parent.Visible()
}

func (e *Element) onShownPage() bool {
	return e.Parent == nil || (e.Kind != Page || e.Parent.Shown == e) && e.Parent.onShownPage()
}

// Editing is the input that typed text goes to, or nil.
func (f *Form) Editing() *Input {
	switch e := f.Focus; {
	case e == nil || e.Kind == Check:
		return nil
	case e.Grid != nil && e.Grid.Editing:
		return e.Grid.Columns[e.Grid.Column].Input
	default:
		return e.Input
	}
}

// settle commits the text being typed and the row being edited. It fails when the
// text needs the user's attention.
func (f *Form) settle() bool {
	if in := f.Editing(); in != nil && !in.commit() {
		return false
	}
	if f.Focus != nil && f.Focus.Grid != nil {
		f.Focus.Grid.Editing = false
	}
	return true
}

// SetFocus moves the focus as a user does: it stays where text cannot be committed.
func (a *App) SetFocus(e *Element) bool {
	if f := e.Form; f.Focus != e {
		if !f.settle() {
			return false
		}
		f.moveFocus(e)
	}
	return true
}

// Leave ends the form's editing as TestClient does. Text that names no single item stays in
// its field, over the old value. It fails if wrong text raised a dialog.
func (f *Form) Leave() bool {
	if !f.settle() {
		if f.app.Active() != f {
			return false
		}
		f.app.closePopup()
		if grid := f.Focus.Grid; grid != nil {
			f.Editing().Cancel()
			grid.Editing = false
		}
		f.Focus = nil
	}
	return true
}

func (f *Form) moveFocus(e *Element) {
	f.app.closePopup()
	f.Focus = e
	if e.Input != nil {
		e.Input.Editor().SelectAll()
	}
	for ; e != nil; e = e.Parent {
		if e.Kind == Page {
			e.Parent.Shown = e
		}
	}
}

func (f *Form) tabOrder() []*Element {
	var order []*Element
	f.Root.Walk(func(parent *Element) {
		children := []*Element{parent}
		if parent.Kind == Columns {
			children = slices.Concat(parent.Side(false), parent.Side(true))
		} else if parent.Parent.Kind == Columns {
			return
		}
		for _, e := range children {
			editable := e.Kind != Column && e.Input != nil && !e.Input.Def.ReadOnly
			if (editable || e.Kind == Table || e.Kind == Button && f.Dialog) && e.Visible() && e.onShownPage() {
				order = append(order, e)
			}
		}
	})
	return order
}

// Side lists the fields of one column of a group.
func (e *Element) Side(right bool) []*Element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child *Element) bool { return child.Right != right })
}

func (f *Form) advance(step int) {
	if order := f.tabOrder(); len(order) > 0 && f.settle() {
		f.moveFocus(order[(max(slices.Index(order, f.Focus)+step, -1)+len(order))%len(order)])
	}
}

// Press does what a click on a button, a check box, a page's tab or a group's heading does.
func (a *App) Press(e *Element) {
	a.closePopup()
	if e == nil || !e.Enabled() || e != e.Form.escape && e.Name != closeButton && !e.Form.settle() {
		return
	}
	a.actions++
	switch e.Kind {
	case Button:
		e.run()
	case Check:
		e.Form.moveFocus(e)
		e.Input.Toggle()
	case Page:
		e.Form.moveFocus(e)
	case Folding:
		e.Form.moveFocus(e)
		e.Collapsed = !e.Collapsed
	}
}

const closeButton = "ФормаЗакрыть"

func (f *Form) addClose(bar *Element) {
	bar.menuItem(closeButton, "Закрыть", "", func() { f.app.Close(f) })
}

func (f *Form) defaultButton() *Element {
	return f.Root.find(func(e *Element) bool { return e.Default })
}
