package ui

import (
	"maps"
	"slices"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

// section is the behaviour of a tabular section on its object's form.
type section struct {
	*card
	table *config.Table
	grid  *Grid
}

func (c *card) addSection(page *Element, table *config.Table) {
	g := page.addTable(table.Name, table.Title)
	s := &section{card: c, table: table, grid: g}
	g.load, g.dropRow = s.lines, s.drop
	g.reorder = func() {
		slices.SortStableFunc(s.rows(), g.compare)
		s.replace(s.rows(), g.Row)
	}
	s.addCommands(g.element.add(&Element{Kind: Bar, Name: table.Name + "КоманднаяПанель", Title: "Командная панель"}))
	for _, def := range table.AllColumns() {
		g.addColumn(table.Name+def.Name, def, func() {
			g.fresh = false
			c.FillFrom(def, table.Columns, g.values())
			c.Recalculate(c.object)
		})
	}
	g.Column = 1
	g.refresh()
}

func (s *section) addCommands(bar *Element) {
	g, name := s.grid, s.table.Name
	bar.button(name+"Добавить", "Добавить", "insert", func() {
		if !s.Strikes(config.DeadButton, s.t, name) {
			s.append(data.Row{})
			g.fresh = true
		}
	})
	bar.menuItem(name+"Скопировать", "Скопировать", "f9", func() { s.append(maps.Clone(g.values())) }).enabled = g.hasRow
	bar.menuItem(name+"Удалить", "Удалить", "delete", s.drop).enabled = g.hasRow
	up := bar.menuItem(name+"ПереместитьВверх", "Переместить вверх", "ctrl+shift+up", func() { s.swapWith(g.Row - 1) })
	up.enabled = func() bool { return g.Row > 0 }
	down := bar.menuItem(name+"ПереместитьВниз", "Переместить вниз", "ctrl+shift+down", func() { s.swapWith(g.Row + 1) })
	down.enabled = func() bool { return g.Row < len(g.Rows)-1 }
}

func (s *section) rows() []data.Row { return s.object.Tables[s.table.Name] }

func (s *section) lines() []Line {
	var lines []Line
	for _, row := range s.rows() {
		lines = append(lines, Line{Values: row})
	}
	return lines
}

func (s *section) replace(rows []data.Row, current int) {
	s.object.Tables[s.table.Name] = rows
	s.Recalculate(s.object)
	s.form.touch()
	s.form.moveFocus(s.grid.element)
	s.grid.refresh()
	s.grid.goTo(current)
}

func (s *section) append(row data.Row) {
	s.replace(append(s.rows(), row), len(s.rows()))
	s.grid.Column, s.grid.Sorted = 0, nil
	s.grid.editNext(1)
}

func (s *section) drop() {
	if at := s.grid.Row; s.grid.AllSelected {
		s.replace(nil, 0)
	} else {
		s.replace(slices.Delete(s.rows(), at, at+1), at)
	}
}

func (s *section) swapWith(other int) {
	rows := s.rows()
	rows[s.grid.Row], rows[other] = rows[other], rows[s.grid.Row]
	s.replace(rows, other)
}
