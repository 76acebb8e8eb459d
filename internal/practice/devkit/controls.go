package devkit

import (
	"cmp"
	"slices"

	"oko/internal/practice/testport"
)

func (t thing) isControl() bool { return t.parent != nil }

func (t thing) request(op testport.Op) testport.Request {
	return testport.Request{Op: op, ID: t.node.ID}
}

// usable refuses a control that a person could not work either.
func (t thing) usable(kind, otherwise string) *fault {
	switch {
	case t.Type != kind:
		return denied(otherwise)
	case t.node.Hidden:
		return denied("object is hidden")
	case t.node.Disabled:
		return denied("object is disabled")
	case t.node.ReadOnly:
		return denied("object is read only")
	}
	return nil
}

// act makes a call on a control, and describes what is active after it.
func (s *server) act(t thing, r testport.Request) (object, *fault) {
	before := s.view
	if problem := s.do(r); problem != nil {
		return nil, problem
	}
	w := s.active()
	return t.with(object{
		"window_uri": cmp.Or(w.URI, activeWindow), "form_uri": formOf(w.form).URI,
		"modal_opened": !slices.ContainsFunc(before.Forms, func(f *testport.Form) bool { return f.ID == w.form.ID }),
	}), nil
}

func (s *server) activate(t thing, _ arguments) (any, *fault) {
	if t.isControl() {
		return t, s.do(t.request(testport.OpFocus))
	}
	return t, s.do(t.request(testport.OpShow))
}

func (s *server) click(t thing, _ arguments) (any, *fault) {
	if problem := t.usable("button", "object is not clickable"); problem != nil {
		return nil, problem
	}
	return s.act(t, t.request(testport.OpPress))
}

// input leaves the edit unfinished, and cannot start the editing of a row.
func (s *server) input(t thing, a arguments) (any, *fault) {
	switch problem := t.usable("field", "object is not input field"); {
	case a.Text == nil:
		return nil, invalid("text is required")
	case problem != nil:
		return nil, problem
	case t.node.Column && !t.parent.Table.Editing:
		return nil, failed("Строка таблицы не находится в режиме редактирования")
	}
	return s.edit(t, testport.Request{Op: testport.OpInput, ID: t.node.ID, Text: *a.Text})
}

func (s *server) edit(t thing, r testport.Request) (any, *fault) {
	data, problem := s.act(t, r)
	if after, gone := s.resolve(t.URI); problem == nil && gone == nil {
		data["value"] = s.textOf(after)
	}
	return data, problem
}

func (s *server) pick(t thing, a arguments) (any, *fault) {
	if (a.Present == nil) == (a.Index == nil) {
		return nil, invalid("exactly one of present or index is required")
	}
	if problem := t.usable("field", "object is not selectable field"); problem != nil {
		return nil, problem
	}
	if problem := s.do(t.request(testport.OpDropDown)); problem != nil {
		return nil, problem
	}
	if a.Present != nil {
		a.Index = new(slices.Index(s.view.Dropdown, *a.Present))
	}
	return s.edit(t, testport.Request{Op: testport.OpPick, ID: t.node.ID, Index: *a.Index})
}

func (s *server) close(t thing, _ arguments) (any, *fault) {
	if t.isControl() {
		return nil, denied("control uri is not closable")
	}
	return t, s.do(t.request(testport.OpClose))
}

// textOf prefers the edit text to the value, and gives the caption for want of both.
func (s *server) textOf(t thing) string {
	if s.Repaired && t.node.HasValue {
		return t.node.Value
	}
	return cmp.Or(t.node.Text, t.node.Value, t.Title)
}

func (s *server) value(t thing, _ arguments) (any, *fault) {
	if !t.isControl() {
		return nil, invalid("only control:// uri is supported")
	}
	return object{"value": s.textOf(t), "type": "string"}, nil
}

type row struct {
	Index int               `json:"index"`
	Cells map[string]string `json:"cells"`
}

func (s *server) table(t thing) ([]row, *fault) {
	switch {
	case t.Type != "table":
		return nil, denied("object is not a table")
	case !s.Repaired:
		return nil, failed("Метод объекта не обнаружен (КоличествоСтрок)")
	}
	rows := []row{}
	for i, line := range t.node.Table.Rows {
		rows = append(rows, row{i, map[string]string{}})
		for j, column := range t.node.Children {
			rows[i].Cells[column.Name] = line.Cells[j]
		}
	}
	return rows, nil
}

func (s *server) rows(t thing, _ arguments) (any, *fault) { return s.table(t) }

func (s *server) cell(t thing, a arguments) (any, *fault) {
	rows, problem := s.table(t)
	switch {
	case a.Row == nil:
		return nil, invalid("row is required")
	case problem != nil:
		return nil, problem
	case *a.Row < 0 || *a.Row >= len(rows):
		return nil, failed("Индекс находится за границами")
	}
	return object{"value": rows[*a.Row].Cells[a.Column], "type": "string"}, nil
}

func (s *server) selectRow(t thing, a arguments) (any, *fault) {
	if (a.Row == nil) == (a.Filter == nil) {
		return nil, invalid("exactly one of row or filter is required")
	}
	rows, problem := s.table(t)
	i := slices.IndexFunc(rows, func(r row) bool {
		for column, wanted := range a.Filter {
			if r.Cells[column] != wanted {
				return false
			}
		}
		return a.Row == nil || *a.Row == r.Index
	})
	if i < 0 {
		return nil, cmp.Or(problem, notFound("no row matches filter"))
	}
	return object{"row": i, "uri": t.URI}, s.do(testport.Request{Op: testport.OpGoTo, ID: t.node.ID, Index: i})
}
