package testport

import (
	"slices"

	"oko/internal/practice/ui"
	"oko/internal/practice/wording"
)

// Op is one call of the testing interface.
type Op string

// Calls on the application.
const (
	OpLook     Op = "look"
	OpLink     Op = "link"     // Text: the link
	OpNavigate Op = "navigate" // open the form that the client's job asks for
	OpSwitch   Op = "switch"   // Index: how many windows on
	OpQuit     Op = "quit"
)

// Calls on the form or the element with the request's ID.
const (
	OpShow      Op = "show"
	OpClose     Op = "close"
	OpLeave     Op = "leave" // end the editing of a field or a row
	OpFocus     Op = "focus"
	OpPress     Op = "press"
	OpEdit      Op = "edit" // focus a field, or start editing a column's current cell
	OpInput     Op = "input"
	OpAppend    Op = "append"
	OpCancel    Op = "cancel"
	OpDropDown  Op = "dropDown"
	OpPick      Op = "pick" // Index: the drop-down's entry
	OpChoice    Op = "choice"
	OpCreate    Op = "create"
	OpGoTo      Op = "goTo" // Index: the row
	OpChoose    Op = "choose"
	OpSelectAll Op = "selectAll"
	OpSort      Op = "sort"
	OpExpand    Op = "expand"
	OpCollapse  Op = "collapse"
)

// Request is a call.
type Request struct {
	Op    Op
	ID    int
	Index int
	Text  string
}

var (
	errBlocked  = wording.Error("Недоступный пользователю элемент управления")
	errWrongUse = wording.Error("Неподходящий тип элемента управления для вызванного действия")
)

// Apply performs a call on the model. OpNavigate needs the server, and is the caller's.
func Apply(a *ui.App, r Request) error {
	switch r.Op {
	case OpLook:
		return nil
	case OpQuit:
		a.Quit()
		return nil
	case OpSwitch:
		return unless(a.Switch(r.Index), errBlocked)
	case OpLink:
		if len(a.Modals) > 0 {
			return errBlocked
		}
		return a.OpenLink(r.Text)
	}
	e := find(a, r.ID)
	switch {
	case e == nil:
		return wording.Error("UI object was not found: its form has closed")
	case e.Form == a.Commands.Form && len(a.Modals) == 0:
		a.Press(e)
		return nil
	case !e.Visible() || !a.Show(e.Form):
		return errBlocked
	}
	return applyTo(a, e, r)
}

func unless(ok bool, err error) error {
	if ok {
		return nil
	}
	return err
}

func find(a *ui.App, id int) (found *ui.Element) {
	check := func(e *ui.Element) {
		if e.ID == id {
			found = e
		}
	}
	a.Commands.Walk(check)
	for _, f := range a.Forms() {
		check(f.Root)
		f.Root.Walk(check)
	}
	return found
}

func applyTo(a *ui.App, e *ui.Element, r Request) error {
	switch {
	case r.Op == OpShow:
	case r.Op == OpClose:
		a.Close(e.Form)
	case r.Op == OpLeave:
		return unless(e.Form.Leave(), errBlocked)
	case r.Op == OpFocus:
		return focus(a, e)
	case r.Op == OpPress:
		if !slices.Contains([]ui.Kind{ui.Button, ui.Check, ui.Page, ui.Folding}, e.Kind) {
			return errWrongUse
		}
		if !e.Form.Leave() {
			return errBlocked
		}
		a.Press(e)
	case r.Op == OpSort && e.Kind == ui.Column:
		e.Parent.Grid.Sort(e)
	case e.Grid != nil:
		return applyToTable(a, e, r)
	case e.Input != nil && e.Kind != ui.Check:
		return applyToInput(a, e, r)
	default:
		return errWrongUse
	}
	return nil
}

func focus(a *ui.App, e *ui.Element) error {
	if e.Kind == ui.Column {
		g := e.Parent.Grid
		if e.Form.Editing() == e.Input {
			return nil
		}
		return unless(e.Form.Leave() && g.Select(g.Row, slices.Index(g.Columns, e)), errBlocked)
	}
	return unless(e.Form.Focus == e || e.Form.Leave() && a.SetFocus(e), errBlocked)
}

func applyToTable(a *ui.App, e *ui.Element, r Request) error {
	if !e.Form.Leave() || !a.SetFocus(e) {
		return errBlocked
	}
	switch g := e.Grid; r.Op {
	case OpGoTo:
		g.Select(r.Index, g.Column)
	case OpChoose:
		g.Choose()
	case OpSelectAll:
		g.AllSelected = true
	case OpExpand, OpCollapse:
		g.Expand(r.Op == OpExpand)
	default:
		return errWrongUse
	}
	return nil
}

func applyToInput(a *ui.App, e *ui.Element, r Request) error {
	in := e.Input
	if r.Op == OpPick {
		if a.Popup == nil || a.Popup.Owner != e || r.Index < 0 || r.Index >= len(a.Popup.Items) {
			return errBlocked
		}
		a.Pick(r.Index)
		return nil
	}
	if err := focus(a, e); err != nil {
		return err
	}
	if in.Def.ReadOnly || e.Kind == ui.Column && !e.Parent.Grid.Edit() {
		return errBlocked
	}
	switch editor := in.Editor(); {
	case r.Op == OpEdit:
	case r.Op == OpInput:
		editor.SelectAll()
		in.Type(r.Text)
	case r.Op == OpAppend:
		editor.Move(len(editor.Text), false)
		in.Type(r.Text)
	case r.Op == OpCancel:
		in.Cancel()
	case r.Op == OpDropDown && in.Choosable():
		in.DropDown()
	case r.Op == OpChoice && in.Choosable():
		in.OpenChoice()
	case r.Op == OpCreate && in.Choosable():
		in.Create()
	default:
		return errWrongUse
	}
	return nil
}
