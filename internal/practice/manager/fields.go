package manager

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"oko/internal/practice/testport"
)

func editable(n *testport.Node) error {
	if n.ReadOnly {
		return bridgeError("Field is not editable", n.Name)
	}
	return nil
}

func (m *manager) enter(ctx context.Context, n *testport.Node, value text, replace bool) error {
	if err := editable(n); err != nil {
		return err
	}
	op := testport.OpAppend
	if replace {
		op = testport.OpInput
	}
	return m.call(ctx, testport.Request{Op: op, ID: n.ID, Text: string(value)})
}

func (m *manager) inputText(ctx context.Context, s *step) (any, error) {
	n, err := m.usable(ctx, s, s.Field, s.nodeType())
	if err != nil {
		return nil, err
	}
	return nil, m.enter(ctx, n, *s.Value, s.Replace)
}

func (m *manager) cancelEditing(ctx context.Context, s *step) (any, error) {
	n, err := m.act(ctx, s, s.Field, testport.TypeField, testport.OpCancel)
	return elementState(n), err
}

func (m *manager) setCheckbox(ctx context.Context, s *step) (any, error) {
	n, err := m.act(ctx, s, s.Field, testport.TypeField, testport.OpFocus)
	if err != nil {
		return nil, err
	}
	if err = editable(n); err == nil && n.Value != map[bool]string{true: "Да", false: "Нет"}[s.Checked] {
		err = m.do(ctx, testport.OpPress, n)
	}
	return m.fresh(n).Value, err
}

// fieldOrCell finds the step's field, or the column at the step's row.
func (m *manager) fieldOrCell(ctx context.Context, s *step, cell bool) (*testport.Node, error) {
	if !cell {
		return m.usable(ctx, s, s.Field, testport.TypeField)
	}
	table, err := m.tableAt(ctx, s)
	if err != nil {
		return nil, err
	}
	if table.Table.Current < 0 {
		return nil, bridgeError("Table row was not found", "the table is empty")
	}
	return m.inside(ctx, table, s.target(s.Field), testport.TypeField)
}

// finishRow commits a cell's row, unless the step says otherwise.
func (m *manager) finishRow(ctx context.Context, s *step, n *testport.Node) error {
	if !n.Column || !s.FinishRow {
		return nil
	}
	return m.do(ctx, testport.OpLeave, n)
}

func (m *manager) assertField(ctx context.Context, s *step) (any, error) {
	n, err := m.fieldOrCell(ctx, s, s.Table != nil)
	if err != nil {
		return nil, err
	}
	if err := m.do(ctx, testport.OpFocus, n); err != nil {
		return nil, err
	}
	actual := m.fresh(n).Value
	return actual, cmp.Or(m.finishRow(ctx, s, n), s.check(actual))
}

func (s *step) check(actual string) error {
	switch {
	case s.Expected != nil:
		if normalise(string(*s.Expected)) != normalise(actual) {
			return expect("Field", string(*s.Expected), actual)
		}
	case s.Contains != nil:
		return expectContains("Field", *s.Contains, actual)
	case !s.NotEmpty:
		return missing("expected|contains|notEmpty")
	case strings.TrimSpace(actual) == "":
		return bridgeError("Field assertion failed", "the field is empty")
	}
	return nil
}

func expectContains(what string, part text, actual string) error {
	if strings.Contains(actual, string(part)) {
		return nil
	}
	return fmt.Errorf("%s assertion failed: expected to contain '%s', actual '%s'", what, part, actual)
}

// normalise is the bridge's rule for numbers, which it applies to any text.
func normalise(text string) string {
	text = strings.ReplaceAll(strings.Join(strings.FieldsFunc(text, unicode.IsSpace), ""), ",", ".")
	if strings.Contains(text, ".") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func (m *manager) assertSpreadsheet(ctx context.Context, s *step) (any, error) {
	n, err := m.element(ctx, s, s.Field, testport.TypeField)
	if err != nil {
		return nil, err
	}
	if n.Sheet == nil {
		return nil, bridgeError("Spreadsheet assertion failed", n.Name+" is not a spreadsheet field")
	}
	rows, columns := len(n.Sheet.Lines), 0
	if rows > 0 {
		columns = len(n.Sheet.Lines[0])
	}
	return object{"rows": rows, "columns": columns, "state": n.Sheet.State}, cmp.Or(
		expectIfGiven("Spreadsheet rows", s.ExpectedRows, rows),
		expectIfGiven("Spreadsheet columns", s.ExpectedColumns, columns),
		expectContains("Spreadsheet state", *cmp.Or(s.StateContains, new(text)), n.Sheet.State))
}
