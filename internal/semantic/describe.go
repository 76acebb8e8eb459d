package semantic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"oko/scenarios"
)

const (
	// Each reading costs about a second on a real base.
	mostFieldsRead = 40
	mostTablesRead = 4
	mostTextRunes  = 80
	mostLineRunes  = 600
	mostFormRunes  = 4000
)

// Form is what the active form holds. Title and Name are empty when the window list does not give them.
type Form struct {
	Title   string   `json:"title"`
	Name    string   `json:"name"`
	Fields  []Field  `json:"fields"`
	Buttons []string `json:"buttons"`
	Tables  []Table  `json:"tables"`
}

// Field is a visible field outside any table. Value is nil when it was not read.
type Field struct {
	Title    string  `json:"title"`
	Name     string  `json:"name"`
	Value    *string `json:"value,omitempty"`
	EditText string  `json:"editText,omitempty"`
}

// Table is a table with its columns' captions, and its current row if that was read.
type Table struct {
	Title   string        `json:"title"`
	Name    string        `json:"name"`
	Columns []string      `json:"columns"`
	Row     scenarios.Row `json:"row,omitempty"`
}

// Describe reads the active form in two batches. Reading a table moves the focus to it.
func (s *Session) Describe(ctx context.Context) (Form, error) {
	r := s.newRun()
	list, look := r.add(listWindows), r.inspect(scenarios.Step{})
	if err := r.flush(ctx); err != nil {
		return Form{}, err
	}
	layout, err := look.layout()
	if err != nil {
		return Form{}, err
	}
	fields, tables := layout.fields(nil), layout.tables()
	readings := map[*element]*call{}
	for _, field := range fields[:min(len(fields), mostFieldsRead)] {
		readings[field] = r.peek(field.selector(nil))
	}
	for _, table := range tables[:min(len(tables), mostTablesRead)] {
		readings[table] = r.add(scenarios.Step{Action: scenarios.InspectTable, Target: scenarios.Target{Table: table.selector(nil)}})
	}
	if err := r.flush(ctx); err != nil {
		return Form{}, err
	}
	active, _ := windowsOf(list).active()
	form := Form{Title: active.Title, Name: active.FormName}
	for _, e := range layout.elements {
		form.include(layout, e, readings[e])
	}
	return form, nil
}

// Title reads the active window's title in one batch, and leaves the focus where it is.
func (s *Session) Title(ctx context.Context) (string, error) {
	r := s.newRun()
	list := r.add(listWindows)
	err := r.flush(ctx)
	active, _ := windowsOf(list).active()
	return active.Title, err
}

// peek queues a reading of a field of the active form that does not wait for it.
func (r *run) peek(field *scenarios.Selector) *call {
	return r.add(scenarios.Step{Action: scenarios.AssertElement, Target: scenarios.Target{Element: field}})
}

// include adds an element, with whatever of it could be read.
func (f *Form) include(layout *layout, e *element, reading *call) {
	if reading == nil {
		reading = &call{}
	}
	switch {
	case e.kind == buttonKind && e.Title != "" && !slices.Contains(f.Buttons, e.Title):
		f.Buttons = append(f.Buttons, e.Title)
	case e.kind == fieldKind && e.table == nil:
		if field, _ := read[state](reading); field.Visible == nil || *field.Visible {
			f.Fields = append(f.Fields, Field{e.caption(), e.Name, field.Value, field.editText()})
		}
	case e.kind == tableKind:
		table := Table{Title: e.caption(), Name: e.Name}
		for _, column := range layout.fields(e) {
			table.Columns = append(table.Columns, column.caption())
		}
		if current, err := currentRow(reading); err == nil {
			table.Row = scenarios.Row{}
			for column, text := range current.shown {
				table.Row[column] = cellText(text)
			}
		}
		f.Tables = append(f.Tables, table)
	}
}

// String describes the form for a prompt, in at most 4000 characters. The application's texts are quoted.
func (f Form) String() string {
	lines := []string{strings.TrimSpace("Form " + quote(f.Title) + " " + f.Name)}
	for _, table := range f.Tables {
		var cells []string
		for _, column := range table.Columns {
			cell := quote(column)
			if text, found := table.Row[column]; found {
				cell += " = " + quote(text)
			}
			cells = append(cells, cell)
		}
		lines = append(lines, fmt.Sprintf("Table %s, columns and current row: %s", quote(table.Title), strings.Join(cells, ", ")))
	}
	if len(f.Buttons) > 0 {
		lines = append(lines, fmt.Sprintf("Buttons: %q", f.Buttons))
	}
	for _, field := range f.Fields {
		lines = append(lines, field.line())
	}
	for i, line := range lines {
		lines[i] = clip(line, mostLineRunes)
	}
	return clip(strings.Join(lines, "\n"), mostFormRunes)
}

func (f Field) line() string {
	line := "Field " + quote(f.Title)
	if f.Value != nil {
		line += " = " + quote(*f.Value)
	}
	if (state{Value: f.Value, EditText: &f.EditText}).uncommitted() {
		line += ", shows the text " + quote(f.EditText) + ", which is not its value"
	}
	return line
}

func quote(text string) string { return fmt.Sprintf("%q", clip(plainText(text), mostTextRunes)) }

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
