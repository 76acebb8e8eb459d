package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"oko/internal/practice/testport"
	"oko/internal/practice/wording"
)

var errNoRow = wording.Error("Table row was not found")

func columnsOf(table *testport.Node) []*testport.Node {
	return slices.DeleteFunc(slices.Clone(table.Children), func(n *testport.Node) bool { return !n.Column })
}

// findRow first searches exactly from the current row, then walks from the top matching substrings.
// In that walk a key that names no column matches any. It returns -1 if there is no such row.
func findRow(table *testport.Node, key rowKey, direction string) int {
	columns, rows, current := columnsOf(table), table.Table.Rows, table.Table.Current
	matches := func(row testport.Row, exact bool) bool {
		for name, want := range key {
			cells := row.Cells
			if i := slices.IndexFunc(columns, func(c *testport.Node) bool { return c.Name == name || c.Title == name }); i >= 0 {
				cells = cells[i : i+1]
			} else if exact {
				return false
			}
			if !slices.ContainsFunc(cells, func(cell string) bool {
				return cell == string(want) || !exact && strings.Contains(cell, string(want))
			}) {
				return false
			}
		}
		return true
	}
	for i := max(current, 0); direction != "up" && i < len(rows); i++ {
		if matches(rows[i], true) {
			return i
		}
	}
	for i := current; direction != "down" && i >= 0; i-- {
		if matches(rows[i], true) {
			return i
		}
	}
	return slices.IndexFunc(rows, func(row testport.Row) bool { return matches(row, false) })
}

func (m *manager) goToRow(ctx context.Context, s *step, table *testport.Node, key rowKey) error {
	goTo := func(key rowKey) error {
		i := findRow(m.fresh(table), key, strings.ToLower(s.Direction))
		if i < 0 {
			return fmt.Errorf("%w: %v", errNoRow, map[string]text(key))
		}
		return m.call(ctx, testport.Request{Op: testport.OpGoTo, ID: table.ID, Index: i})
	}
	for _, parent := range s.ExpandParents {
		if err := goTo(parent); err != nil {
			return err
		}
		if err := m.do(ctx, testport.OpExpand, table); err != nil {
			return err
		}
	}
	return goTo(key)
}

// tableAt activates the step's table and goes to its row, if it names one.
func (m *manager) tableAt(ctx context.Context, s *step) (*testport.Node, error) {
	table, err := m.act(ctx, s, s.Table, testport.TypeTable, testport.OpFocus)
	if err != nil || s.Row == nil {
		return table, err
	}
	err = m.goToRow(ctx, s, table, s.Row)
	return m.fresh(table), err
}

func selectedRows(t *testport.Table) []testport.Row {
	if t.AllSelected || t.Current < 0 {
		return t.Rows
	}
	return t.Rows[t.Current : t.Current+1]
}

func (m *manager) inspectTable(ctx context.Context, s *step) (any, error) {
	table, err := m.act(ctx, s, s.Table, testport.TypeTable, testport.OpFocus)
	if err != nil {
		return nil, err
	}
	var children []object
	for _, n := range table.Children {
		children = append(children, object{"name": n.Name, "title": n.Title})
	}
	rows, selected := []object{}, []object{}
	for _, row := range selectedRows(table.Table) {
		byName, byTitle := object{}, object{}
		for i, column := range columnsOf(table) {
			byName[column.Name], byTitle[column.Title] = row.Cells[i], row.Cells[i]
		}
		rows, selected = append(rows, byName), append(selected, byTitle)
	}
	return object{"columns": children, "rows": rows, "selected": selected}, nil
}

func (m *manager) selectRow(ctx context.Context, s *step) (any, error) {
	table, err := m.tableAt(ctx, s)
	if err == nil && s.Select {
		err = m.do(ctx, testport.OpChoose, table)
	}
	return true, err
}

func (m *manager) assertRow(ctx context.Context, s *step) (any, error) {
	_, err := m.tableAt(ctx, s)
	if err != nil && !errors.Is(err, errNoRow) {
		return nil, err
	}
	if found := err == nil; found != s.Exists {
		return nil, errors.Join(expect("Table row", s.Exists, found), err)
	}
	return s.Exists, nil
}

func (m *manager) selectAllRows(ctx context.Context, s *step) (any, error) {
	table, err := m.act(ctx, s, s.Table, testport.TypeTable, testport.OpSelectAll)
	if err != nil {
		return nil, err
	}
	return len(selectedRows(table.Table)), nil
}

func (m *manager) assertSelectedRows(ctx context.Context, s *step) (any, error) {
	table, err := m.element(ctx, s, s.Table, testport.TypeTable)
	if err != nil {
		return nil, err
	}
	count := len(selectedRows(table.Table))
	return count, expect("Selected rows", s.ExpectedCount, count)
}

func (m *manager) setOrder(ctx context.Context, s *step) (any, error) {
	table, err := m.act(ctx, s, s.Table, testport.TypeTable, testport.OpFocus)
	if err != nil {
		return nil, err
	}
	column := selector{Title: s.Column}.under(table, testport.TypeField)
	if column == nil {
		return nil, bridgeError("UI object was not found", "column "+s.Column)
	}
	return s.Column, m.do(ctx, testport.OpSort, column)
}

func (m *manager) inputCell(ctx context.Context, s *step) (any, error) {
	n, err := m.fieldOrCell(ctx, s, true)
	if err != nil {
		return nil, err
	}
	if err := m.enter(ctx, n, *s.Value, s.Replace); err != nil {
		return nil, err
	}
	err = m.finishRow(ctx, s, n)
	return m.fresh(n).Value, err
}

func expandRow(open bool) func(*manager, context.Context, *step) (any, error) {
	op := testport.OpCollapse
	if open {
		op = testport.OpExpand
	}
	return func(m *manager, ctx context.Context, s *step) (any, error) {
		table, err := m.tableAt(ctx, s)
		if err != nil {
			return nil, err
		}
		if !table.Table.Rows[table.Table.Current].CanExpand {
			return nil, bridgeError("Tree row cannot be expanded", s.Row)
		}
		return true, m.do(ctx, op, table)
	}
}

func (m *manager) assertTreeRow(ctx context.Context, s *step) (any, error) {
	table, err := m.tableAt(ctx, s)
	if err != nil {
		return nil, err
	}
	row := table.Table.Rows[table.Table.Current]
	return object{"expanded": row.Expanded, "canExpand": row.CanExpand}, cmp.Or(
		expectIfGiven("Tree row expanded", s.Expanded, row.Expanded),
		expectIfGiven("Tree row canExpand", s.CanExpand, row.CanExpand))
}
