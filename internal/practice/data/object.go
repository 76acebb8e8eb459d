// Package data holds the objects of the practice base and the rules that apply to them
// on both the server and the client.
package data

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"oko/internal/practice/config"
)

// Row maps field names to values in their stored form.
type Row map[string]string

// Object is a catalogue item or a document.
type Object struct {
	Type   string
	Fields Row
	Tables map[string][]Row
}

// New returns an empty object that has not been written.
func New(t *config.Type) *Object {
	return &Object{Type: t.FullName(), Fields: Row{}, Tables: map[string][]Row{}}
}

// ID is the object's UUID, empty until it is written.
func (o *Object) ID() string { return o.Fields[config.Ref] }

// Is reads a boolean attribute.
func (o *Object) Is(field string) bool { return o.Fields[field] == config.True }

// Clone returns a deep copy.
func (o *Object) Clone() *Object {
	clone := &Object{Type: o.Type, Fields: maps.Clone(o.Fields), Tables: map[string][]Row{}}
	for name, rows := range o.Tables {
		for _, row := range rows {
			clone.Tables[name] = append(clone.Tables[name], maps.Clone(row))
		}
	}
	return clone
}

// Set is the base's data at one moment. Its objects are shared: clone one to change it.
type Set struct {
	*config.Setup
	Objects []*Object
}

// Get finds an object by its UUID, or returns nil.
func (s Set) Get(id string) *Object {
	if i := s.index(id); i >= 0 {
		return s.Objects[i]
	}
	return nil
}

func (s Set) index(id string) int {
	return slices.IndexFunc(s.Objects, func(o *Object) bool { return o.ID() == id })
}

// Of lists the objects of one type, oldest first.
func (s Set) Of(t *config.Type) []*Object {
	name := t.FullName()
	return slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool { return o.Type != name })
}

// Present shows a value as a field of a form does.
func (s Set) Present(f *config.Field, stored string) string {
	if !f.IsRef() || stored == "" {
		return f.Format(stored)
	}
	o := s.Get(stored)
	if o == nil {
		return "<Объект не найден> (" + LinkRef(stored) + ")"
	}
	return s.Name(o)
}

// Name is the presentation of an object.
func (s Set) Name(o *Object) string {
	t := s.Type(o.Type)
	if t.Kind == config.KindCatalog {
		return o.Fields[config.Description]
	}
	return fmt.Sprintf("%s %s от %s", t.ItemTitle, o.Fields[config.Number], t.Field(config.Date).Format(o.Fields[config.Date]))
}

// Compare orders two values of a field: numbers by size, and text and references by alphabet.
func (s Set) Compare(f *config.Field, a, b string) int {
	switch {
	case f.Type == config.TypeNumber:
		return config.Rat(a).Cmp(config.Rat(b))
	case f.IsRef():
		a, b = s.Present(f, a), s.Present(f, b)
	}
	return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
}

// LinkRef gives a UUID the form that it has in an e1cib link.
func LinkRef(id string) string {
	g := strings.Split(id, "-")
	if len(g) != 5 {
		return id
	}
	return g[3] + g[4] + g[2] + g[1] + g[0]
}

// Recalculate numbers the rows and works out the products and the totals.
func (s Set) Recalculate(o *Object) {
	t := s.Type(o.Type)
	for _, table := range t.Tables {
		for i, row := range o.Tables[table.Name] {
			row[config.LineNumber] = strconv.Itoa(i + 1)
			multiply(table.Columns, row)
		}
	}
	for _, f := range t.Fields {
		if f.Total != "" {
			o.Fields[f.Name] = f.Round(s.total(t, f, o))
		}
	}
	multiply(t.Fields, o.Fields)
}

func (s Set) total(t *config.Type, f *config.Field, o *Object) *big.Rat {
	tableName, columnName, _ := strings.Cut(f.Total, ".")
	table, sum := t.Table(tableName), new(big.Rat)
	for _, row := range o.Tables[table.Name] {
		sum.Add(sum, config.Rat(row[table.Columns.Find(columnName).Name]))
	}
	if sum.Sign() != 0 && s.Strikes(config.WrongTotal, t, f.Name) {
		lastDigit := config.Rat("1e-" + strconv.Itoa(f.Scale))
		sum.Add(sum, lastDigit)
	}
	return sum
}

func multiply(fields config.Fields, row Row) {
	for _, f := range fields {
		if len(f.Product) == 0 {
			continue
		}
		product := big.NewRat(1, 1)
		for _, name := range f.Product {
			product.Mul(product, config.Rat(row[fields.Find(name).Name]))
		}
		row[f.Name] = f.Round(product)
	}
}

// FillFrom copies into row the attributes that follow the reference just chosen, such as a price.
func (s Set) FillFrom(chosen *config.Field, siblings config.Fields, row Row) {
	source := s.Get(row[chosen.Name])
	for _, f := range siblings {
		if name, attribute, _ := strings.Cut(f.From, "."); source != nil && strings.EqualFold(name, chosen.Name) {
			row[f.Name] = source.Fields[s.Type(source.Type).Field(attribute).Name]
		}
	}
}

// Unfilled words a message for each required value that is empty.
func (s Set) Unfilled(o *Object) []string {
	t := s.Type(o.Type)
	var messages []string
	for _, f := range t.AllFields() {
		if f.Required && strings.TrimSpace(o.Fields[f.Name]) == "" && (!o.Is(config.IsFolder) || f.Name == config.Description) {
			messages = append(messages, `Поле "`+f.Title+`" не заполнено`)
		}
	}
	for _, table := range t.Tables {
		for i, row := range o.Tables[table.Name] {
			for _, f := range table.Columns {
				if f.Required && row[f.Name] == "" {
					messages = append(messages, fmt.Sprintf(`Не заполнена колонка "%s" в строке %d списка "%s"`, f.Title, i+1, table.Title))
				}
			}
		}
	}
	return messages
}
