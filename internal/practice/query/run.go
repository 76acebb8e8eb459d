package query

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/wording"
)

// Value is a stored value with the field that gives its type.
type Value struct {
	Field  *config.Field
	Stored string
}

// operand is a field path, a parameter or a literal, bound to the source.
type operand struct {
	field *config.Field
	read  func(data.Row) string
}

type run struct {
	data.Set
	*statement
	params map[string]Value
	fields config.Fields
}

// Run executes a query and returns its rows by column name.
func Run(set data.Set, text string, params map[string]Value) ([]map[string]Value, error) {
	s, err := parse(text)
	if err != nil {
		return nil, err
	}
	r := &run{Set: set, statement: s, params: params}
	rows, err := r.sourceRows()
	if err != nil {
		return nil, err
	}
	if s.where != nil {
		holds, err := r.bindCondition(s.where)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row data.Row) bool { return !holds(row) })
	}
	if err := r.sort(rows); err != nil {
		return nil, err
	}
	return r.project(rows)
}

func (r *run) sourceRows() ([]data.Row, error) {
	t, member := r.Member(r.source)
	if t == nil || member != "" && t.Table(member) == nil {
		return nil, wording.Errorf("Таблица не найдена %q", r.source)
	}
	var rows []data.Row
	if member == "" {
		r.fields = t.AllFields()
		for _, o := range r.Of(t) {
			rows = append(rows, o.Fields)
		}
		return rows, nil
	}
	table := t.Table(member)
	r.fields = append(table.AllColumns(), t.Field(config.Ref))
	for _, o := range r.Of(t) {
		for _, row := range o.Tables[table.Name] {
			row = maps.Clone(row)
			row[config.Ref] = o.ID()
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (r *run) sort(rows []data.Row) error {
	for _, o := range slices.Backward(r.order) {
		if i := slices.IndexFunc(r.columns, func(c column) bool { return strings.EqualFold(c.alias, o.path) }); i >= 0 {
			o.path = r.columns[i].path
		}
		key, err := r.bindPath(o.path)
		if err != nil {
			return err
		}
		slices.SortStableFunc(rows, func(a, b data.Row) int {
			if o.descending {
				a, b = b, a
			}
			return r.Compare(key.field, key.read(a), key.read(b))
		})
	}
	return nil
}

func (r *run) project(rows []data.Row) ([]map[string]Value, error) {
	if slices.ContainsFunc(r.columns, func(c column) bool { return c.path == "" }) {
		if len(r.columns) > 1 {
			return nil, errors.New("the practice base does not group rows: КОЛИЧЕСТВО(*) must be the only column")
		}
		count := Value{&config.Field{Type: config.TypeNumber}, strconv.Itoa(len(rows))}
		return []map[string]Value{{cmp.Or(r.columns[0].alias, "Поле1"): count}}, nil
	}
	if r.top >= 0 {
		rows = rows[:min(r.top, len(rows))]
	}
	result := make([]map[string]Value, len(rows))
	for i := range result {
		result[i] = map[string]Value{}
	}
	for _, c := range r.columns {
		cell, err := r.bindPath(c.path)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			result[i][cmp.Or(c.alias, strings.Join(r.steps(c.path), ""))] = Value{cell.field, cell.read(row)}
		}
	}
	return result, nil
}

// steps splits a path and drops the source's alias from it.
func (r *run) steps(path string) []string {
	steps := strings.Split(path, ".")
	if len(steps) > 1 && strings.EqualFold(steps[0], r.alias) {
		return steps[1:]
	}
	return steps
}

func (r *run) bindPath(path string) (operand, error) {
	english := map[string]string{
		"ref": config.Ref, "code": config.Code, "description": config.Description, "parent": config.Parent,
		"isfolder": config.IsFolder, "deletionmark": config.DeletionMark, "number": config.Number,
		"date": config.Date, "posted": config.Posted, "linenumber": config.LineNumber,
	}
	var chain config.Fields
	fields := r.fields
	for _, name := range r.steps(path) {
		f := cmp.Or(fields.Find(name), fields.Find(english[strings.ToLower(name)]))
		if f == nil {
			return operand{}, wording.Errorf("Поле не найдено %q", path)
		}
		chain, fields = append(chain, f), nil
		if f.IsRef() {
			fields = r.Type(f.Type).AllFields()
		}
	}
	return operand{chain[len(chain)-1], func(row data.Row) string {
		stored := row[chain[0].Name]
		for _, f := range chain[1:] {
			o := r.Get(stored)
			if o == nil {
				return ""
			}
			stored = o.Fields[f.Name]
		}
		return stored
	}}, nil
}

func (r *run) bindOperand(token string) (operand, error) {
	constant := func(f *config.Field, stored string) (operand, error) {
		return operand{f, func(data.Row) string { return stored }}, nil
	}
	switch word := keyword(token); {
	case token[0] == '&':
		for name, v := range r.params {
			if strings.EqualFold(name, token[1:]) {
				return constant(v.Field, v.Stored)
			}
		}
		return operand{}, wording.Errorf("Не задано значение параметра %q", token[1:])
	case token[0] == '"' && len(token) > 1:
		return constant(&config.Field{Type: config.TypeString}, strings.ReplaceAll(token[1:len(token)-1], `""`, `"`))
	case word == "ИСТИНА":
		return constant(&config.Field{Type: config.TypeBoolean}, config.True)
	case word == "ЛОЖЬ":
		return constant(&config.Field{Type: config.TypeBoolean}, "")
	}
	if _, err := strconv.ParseFloat(token, 64); err == nil && !pathPattern.MatchString(token) {
		return constant(&config.Field{Type: config.TypeNumber}, token)
	}
	return r.bindPath(token)
}

type predicate func(data.Row) bool

func (r *run) bindCondition(c *condition) (predicate, error) {
	if c.parts == nil {
		return r.bindComparison(c)
	}
	var parts []predicate
	for _, part := range c.parts {
		bound, err := r.bindCondition(part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, bound)
	}
	return func(row data.Row) bool {
		some := func(want bool) bool {
			return slices.ContainsFunc(parts, func(p predicate) bool { return p(row) == want })
		}
		switch c.operator {
		case "И":
			return !some(false)
		case "ИЛИ":
			return some(true)
		}
		return !some(true)
	}, nil
}

func (r *run) bindComparison(c *condition) (predicate, error) {
	left, leftErr := r.bindOperand(c.left)
	right, rightErr := r.bindOperand(c.right)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return nil, err
	}
	sameType := left.field.Type == right.field.Type || left.field.IsDate() && right.field.IsDate()
	if !sameType || c.operator == "ПОДОБНО" && left.field.Type != config.TypeString {
		return nil, wording.Errorf("Неверные параметры в операции сравнения: %s %s %s", c.left, c.operator, c.right)
	}
	return func(row data.Row) bool {
		a, b := left.read(row), right.read(row)
		if c.operator == "ПОДОБНО" {
			pattern := strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(b))
			matches, _ := regexp.MatchString("(?is)^"+pattern+"$", a) // a quoted pattern is valid
			return matches
		}
		order := strings.Compare(a, b) // two references with one name still differ
		if !left.field.IsRef() {
			order = r.Compare(left.field, a, b)
		}
		return strings.Contains(c.operator, []string{"<", "=", ">"}[order+1])
	}, nil
}
