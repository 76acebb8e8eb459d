package testport

import (
	"oko/internal/practice/ui"
)

// The types of node, as the platform names them in Russian.
const (
	TypeField      = "Тестируемое поле формы"
	TypeButton     = "Тестируемая кнопка формы"
	TypeTable      = "Тестируемая таблица формы"
	TypeGroup      = "Тестируемая группа формы"
	TypeDecoration = "Тестируемая декорация формы"
	TypeAddition   = "Тестируемое дополнение элемента формы"

	TypeCommandGroup  = "Тестируемая группа командного интерфейса"
	TypeCommandButton = "Тестируемая кнопка командного интерфейса"
)

// View is all that TestClient can see at one moment. It has no geometry.
type View struct {
	Title    string
	Forms    []*Form // the home page, which is in the main window, comes first
	Active   int
	Commands *Node
	Dropdown []string // the entries of the open drop-down list
}

// Form is an open form, in a window of its own.
type Form struct {
	*Node
	FormName string
	Link     string `json:",omitempty"` // the window's navigation link
}

// Node is an element.
type Node struct {
	ID                int
	Type, Name, Title string
	Children          []*Node `json:",omitempty"`

	Hidden, Disabled, ReadOnly, Collapsed bool `json:",omitempty"`

	HasValue, Column bool            `json:",omitempty"`
	Value, Text      string          `json:",omitempty"`
	Table            *Table          `json:",omitempty"`
	Sheet            *ui.Spreadsheet `json:",omitempty"`
}

// Table is the content of a table node. A row has one cell for each column among the node's children.
type Table struct {
	Rows        []Row
	Current     int
	AllSelected bool
	Editing     bool
}

// Row is a row that is not hidden in a collapsed group.
type Row struct {
	Cells               []string
	CanExpand, Expanded bool `json:",omitempty"`
}

var nodeTypes = map[ui.Kind]string{
	ui.Stack: TypeGroup, ui.Columns: TypeGroup, ui.Folding: TypeGroup, ui.Bar: TypeGroup, ui.Pages: TypeGroup, ui.Page: TypeGroup,
	ui.Field: TypeField, ui.Check: TypeField, ui.Column: TypeField, ui.Sheet: TypeField,
	ui.Button: TypeButton, ui.Label: TypeDecoration, ui.Search: TypeAddition, ui.Table: TypeTable,
}

// Look describes the application.
func Look(a *ui.App) *View {
	v := &View{Title: a.Title, Active: a.Active().Root.ID, Commands: commandInterface(a)}
	for _, f := range a.Forms() {
		root := describe(f.Root)
		root.Title = f.Title()
		v.Forms = append(v.Forms, &Form{Node: root, FormName: f.Name, Link: f.Link()})
	}
	if p := a.Popup; p != nil && p.Owner.Input != nil {
		for _, item := range p.Items {
			if !item.Link {
				v.Dropdown = append(v.Dropdown, item.Title)
			}
		}
	}
	return v
}

func commandInterface(a *ui.App) *Node {
	panel := func(title string, buttons []*ui.Element) *Node {
		group := &Node{Type: TypeCommandGroup, Title: title}
		for _, e := range buttons {
			group.Children = append(group.Children, &Node{ID: e.ID, Type: TypeCommandButton, Title: e.Title})
		}
		return group
	}
	root := &Node{Children: []*Node{panel("Панель разделов", a.Commands.Children)}}
	if a.Section != nil {
		root.Children = append(root.Children, panel("Меню функций", a.Section.Children))
	}
	return root
}

func describe(e *ui.Element) *Node {
	n := &Node{
		ID: e.ID, Type: nodeTypes[e.Kind], Name: e.Name, Title: e.Title, Column: e.Kind == ui.Column,
		Hidden: !e.Visible(), Disabled: !e.Enabled(), Collapsed: e.Collapsed, ReadOnly: e.Sheet != nil,
	}
	if e.Sheet != nil {
		sheet := *e.Sheet // the view outlives this turn of the client's loop
		n.Sheet = &sheet
	}
	if in := e.Input; in != nil {
		n.HasValue, n.Value, n.Text, n.ReadOnly = true, in.Presentation(), in.Text(), in.Def.ReadOnly
	}
	if g := e.Grid; g != nil {
		n.Table = &Table{Current: g.Row, AllSelected: g.AllSelected, Editing: g.Editing}
		for i, line := range g.Rows {
			row := Row{CanExpand: line.Folder, Expanded: line.Expanded}
			for column := range g.Columns {
				row.Cells = append(row.Cells, g.Cell(i, column))
			}
			n.Table.Rows = append(n.Table.Rows, row)
		}
	}
	for _, child := range e.Children {
		n.Children = append(n.Children, describe(child))
	}
	return n
}
