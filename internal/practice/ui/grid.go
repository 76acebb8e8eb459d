package ui

import (
	"slices"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// Grid is the state of a table: a list of objects or a tabular section.
type Grid struct {
	Columns []*Element
	Rows    []Line
	List    bool

	Row, Column int // the current cell; Row is -1 in an empty table
	AllSelected bool
	Editing     bool

	Sorted     *Element
	Descending bool

	// Top and Height are the rows in view. The screen sets Height, and keeps Top within range.
	Top, Height int

	element   *Element
	collapsed map[string]bool
	fresh     bool // the current row was just added and is still untouched
	load      func() []Line
	choose    func()
	reorder   func()
	dropRow   func()
}

// Line is a row of a table.
type Line struct {
	Values           data.Row
	Depth            int
	Folder, Expanded bool
}

func (l Line) id() string { return l.Values[config.Ref] }

func (e *Element) addTable(name, title string) *Grid {
	table := e.add(&Element{Kind: Table, Name: name, Title: title})
	table.Grid = &Grid{element: table, collapsed: map[string]bool{}, Height: 10}
	return table.Grid
}

func (g *Grid) addColumn(name string, def *config.Field, changed func()) {
	column := g.element.add(&Element{Kind: Column, Name: name, Title: def.Title})
	g.Columns = append(g.Columns, column.bind(def, g.values, changed))
}

func (g *Grid) values() data.Row {
	if !g.hasRow() {
		return data.Row{}
	}
	return g.Rows[g.Row].Values
}

func (g *Grid) hasRow() bool { return g.Row >= 0 && g.Row < len(g.Rows) }

func (g *Grid) app() *App { return g.element.Form.app }

// Cell is the text of a cell. A zero is left blank.
func (g *Grid) Cell(row, column int) string {
	def := g.Columns[column].Input.Def
	stored := g.Rows[row].Values[def.Name]
	if stored == "" && def.Type == config.TypeNumber {
		return ""
	}
	return g.app().Present(def, stored)
}

func (g *Grid) refresh() {
	current := g.values()[config.Ref]
	g.Rows = g.load()
	g.Row = min(max(g.Row, 0), len(g.Rows)-1)
	g.goToObject(current)
}

func (g *Grid) goToObject(id string) {
	if i := slices.IndexFunc(g.Rows, func(l Line) bool { return id != "" && l.id() == id }); i >= 0 && i != g.Row {
		g.goTo(i)
	}
}

func (g *Grid) goTo(row int) {
	g.Row, g.AllSelected, g.fresh = min(max(row, 0), len(g.Rows)-1), false, false
	g.Reveal()
}

// Reveal scrolls the current row into view.
func (g *Grid) Reveal() { g.Top = max(0, min(g.Top, g.Row), g.Row-g.Height+1) }

// Select makes a cell current. Within the row being edited, the editing moves with it.
func (g *Grid) Select(row, column int) bool {
	keepEditing := g.Editing && row == g.Row
	if !g.element.Form.settle() {
		return false
	}
	g.element.Form.moveFocus(g.element)
	g.goTo(row)
	if g.Column = column; keepEditing {
		g.Edit()
	}
	return true
}

// Edit starts editing the current cell, if it can be edited.
func (g *Grid) Edit() bool {
	in := g.Columns[g.Column].Input
	if g.Editing = g.hasRow() && !in.Def.ReadOnly; g.Editing {
		in.Editor().SelectAll()
	}
	return g.Editing
}

// Choose does what Enter or a double click does on the current row.
func (g *Grid) Choose() {
	switch in := g.Columns[g.Column].Input; {
	case !g.hasRow():
	case g.List:
		g.app().actions++
		g.choose()
	case in.Def.Type == config.TypeBoolean:
		in.Toggle()
	case !g.Edit():
		g.editNext(1)
	}
}

// editNext moves the editing along the row, and ends it past either end.
func (g *Grid) editNext(step int) {
	for i := g.Column + step; i >= 0 && i < len(g.Columns); i += step {
		if def := g.Columns[i].Input.Def; !def.ReadOnly && def.Type != config.TypeBoolean {
			g.Column = i
			g.Edit()
			return
		}
	}
	g.Editing = false
}

// Sort orders the rows by a column, and reverses the order when it is asked again.
func (g *Grid) Sort(column *Element) {
	if g.element.Form.settle() {
		g.Sorted, g.Descending = column, g.Sorted == column && !g.Descending
		if g.reorder != nil {
			g.reorder()
		}
		g.refresh()
	}
}

func (g *Grid) compare(a, b data.Row) int {
	def := g.Sorted.Input.Def
	if g.Descending {
		a, b = b, a
	}
	return g.app().Compare(def, a[def.Name], b[def.Name])
}

// Expand opens or closes the current row, if it is a group.
func (g *Grid) Expand(open bool) {
	if g.hasRow() && g.Rows[g.Row].Folder {
		g.collapsed[g.Rows[g.Row].id()] = !open
		g.refresh()
	}
}

func (g *Grid) key(k Key) bool {
	if g.Editing {
		return g.editingKey(k)
	}
	rows := map[string]int{
		"up": g.Row - 1, "down": g.Row + 1, "pageup": g.Row - g.Height, "pagedown": g.Row + g.Height,
		"home": 0, "ctrl+home": 0, "end": len(g.Rows), "ctrl+end": len(g.Rows),
	}
	chord, folder := k.chord(), g.hasRow() && g.Rows[g.Row].Folder
	row, moves := rows[chord]
	switch {
	case moves:
		g.goTo(row)
	case folder && (chord == "right" || chord == "ctrl+down" || chord == "left"):
		g.Expand(chord != "left")
	case chord == "left":
		g.Column = max(g.Column-1, 0)
	case chord == "right":
		g.Column = min(g.Column+1, len(g.Columns)-1)
	case chord == "ctrl+a":
		g.AllSelected = true
	case chord == "enter", chord == "f2" && !g.List:
		g.Choose()
	case k.Name == "f4" && g.Edit():
		g.Columns[g.Column].Input.key(k)
	default:
		return g.app().shortcut(g.element, chord)
	}
	return true
}

func (g *Grid) editingKey(k Key) bool {
	f := g.element.Form
	switch chord := k.chord(); chord {
	case "enter", "tab", "shift+tab":
		if f.Editing().commit() {
			g.editNext(k.direction())
		}
	case "shift+f2", "up", "down":
		if f.settle() {
			g.goTo(g.Row + map[string]int{"up": -1, "down": 1}[chord])
		}
	case "escape":
		if g.Editing = false; g.fresh {
			g.dropRow()
		}
	default:
		return g.app().shortcut(g.element, chord)
	}
	return true
}

// typed starts a list's search, or the editing of a cell.
func (g *Grid) typed(text string) {
	f := g.element.Form
	switch {
	case g.List:
		f.moveFocus(f.search())
		f.Focus.Input.Type(text)
	case g.Columns[g.Column].Input.Def.Type == config.TypeBoolean:
		if text == " " {
			g.Choose()
		}
	case g.Edit():
		f.Editing().Type(text)
	}
}
