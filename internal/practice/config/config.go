// Package config describes the application that the practice base shows: its
// sections, objects, starting data and the places where faults strike.
package config

import (
	"cmp"
	"slices"
	"strings"
)

// Kinds of metadata objects, as 1C spells them in full names.
const (
	KindCatalog  = "Справочник"
	KindDocument = "Документ"
	KindReport   = "Отчет"
)

// The platform's standard attributes.
const (
	Ref          = "Ссылка"
	Code         = "Код"
	Description  = "Наименование"
	Parent       = "Родитель"
	IsFolder     = "ЭтоГруппа"
	DeletionMark = "ПометкаУдаления"
	Number       = "Номер"
	Date         = "Дата"
	Posted       = "Проведен"
	LineNumber   = "НомерСтроки"
)

// Config is one application.
type Config struct {
	Name      string          `yaml:"name"`
	Title     string          `yaml:"title"`
	Sections  []Section       `yaml:"sections"`
	Catalogs  []*Type         `yaml:"catalogs"`
	Documents []*Type         `yaml:"documents"`
	Reports   []*Report       `yaml:"reports"`
	Faults    map[string]Site `yaml:"faults"`

	// Source is the text that was parsed; the server hands it to its clients.
	Source []byte `yaml:"-"`
}

// Section is an entry of the sections panel, with the full names of its objects.
type Section struct {
	Title string   `yaml:"title"`
	Items []string `yaml:"items"`
}

// Type is a catalogue or a document.
type Type struct {
	Name             string   `yaml:"name"`
	Title            string   `yaml:"title"`
	ItemTitle        string   `yaml:"itemTitle"`
	DescriptionTitle string   `yaml:"descriptionTitle"`
	Hierarchical     bool     `yaml:"hierarchical"`
	ObjectForm       string   `yaml:"objectForm"`
	CreateButton     string   `yaml:"createButton"`
	Fields           Fields   `yaml:"fields"`
	Tables           []*Table `yaml:"tables"`
	List             []string `yaml:"list"`
	Data             []Seed   `yaml:"data"`

	Kind     string `yaml:"-"`
	Standard Fields `yaml:"-"`
}

// Table is a tabular section.
type Table struct {
	Name    string `yaml:"name"`
	Title   string `yaml:"title"`
	Columns Fields `yaml:"columns"`
}

// Field is an attribute or a column, with its place on the form.
type Field struct {
	Name     string `yaml:"name"`
	Title    string `yaml:"title"`
	Type     string `yaml:"type"`
	Scale    int    `yaml:"scale"`
	Required bool   `yaml:"required"`
	ReadOnly bool   `yaml:"readOnly"`

	From    string   `yaml:"from"`
	Product []string `yaml:"product"`
	Total   string   `yaml:"total"`

	Right  bool   `yaml:"right"`
	Footer bool   `yaml:"footer"`
	Page   string `yaml:"page"`
	Group  string `yaml:"group"`
}

// Fields is an ordered set of fields.
type Fields []*Field

// Seed is an object of the starting data, with its values as a person writes them.
type Seed struct {
	Tables map[string][]map[string]string `yaml:"tables"`
	Fields map[string]string              `yaml:",inline"`
}

// Report sums the rows of one tabular section over the posted documents.
type Report struct {
	Name    string   `yaml:"name"`
	Title   string   `yaml:"title"`
	Source  string   `yaml:"source"`
	Filter  []string `yaml:"filter"`
	GroupBy []string `yaml:"groupBy"`
	Sum     []string `yaml:"sum"`
}

// FullName is the name with its kind, such as Справочник.Имя.
func (t *Type) FullName() string { return t.Kind + "." + t.Name }

// FullName is the name with its kind, such as Отчет.Имя.
func (r *Report) FullName() string { return KindReport + "." + r.Name }

// AllFields lists the standard attributes and then the declared ones.
func (t *Type) AllFields() Fields { return slices.Concat(t.Standard, t.Fields) }

// Field finds a standard or declared attribute, or returns nil.
func (t *Type) Field(name string) *Field { return t.AllFields().Find(name) }

// Table finds a tabular section, or returns nil.
func (t *Type) Table(name string) *Table {
	return named(t.Tables, name, func(t *Table) string { return t.Name })
}

// AllColumns lists the line number and then the declared columns.
func (t *Table) AllColumns() Fields {
	return append(Fields{{Name: LineNumber, Title: "N", Type: TypeNumber, ReadOnly: true}}, t.Columns...)
}

// Find returns the field with this name, or nil.
func (fs Fields) Find(name string) *Field {
	return named(fs, name, func(f *Field) string { return f.Name })
}

// Types lists the catalogues and then the documents.
func (c *Config) Types() []*Type { return slices.Concat(c.Catalogs, c.Documents) }

// Type finds a catalogue or a document by its full name, or returns nil.
func (c *Config) Type(fullName string) *Type {
	return named(c.Types(), russianKind(fullName), (*Type).FullName)
}

// Report finds a report by its full name, or returns nil.
func (c *Config) Report(fullName string) *Report {
	return named(c.Reports, russianKind(fullName), (*Report).FullName)
}

// Member splits Kind.Name.Member into the object, which may be nil, and the member's name.
func (c *Config) Member(path string) (*Type, string) {
	kind, rest, _ := strings.Cut(path, ".")
	name, member, _ := strings.Cut(rest, ".")
	return c.Type(kind + "." + name), member
}

// ReportField finds a column of the report's source, or else an attribute of its document.
func (c *Config) ReportField(r *Report, name string) *Field {
	t, table := c.Member(r.Source)
	return cmp.Or(t.Table(table).Columns.Find(name), t.Field(name))
}

// named ignores case, as 1C does in identifiers.
func named[T any](items []*T, name string, nameOf func(*T) string) *T {
	for _, item := range items {
		if strings.EqualFold(nameOf(item), name) {
			return item
		}
	}
	return nil
}

func russianKind(fullName string) string {
	kinds := map[string]string{"catalog": KindCatalog, "document": KindDocument, "report": KindReport}
	kind, name, _ := strings.Cut(fullName, ".")
	return cmp.Or(kinds[strings.ToLower(kind)], kind) + "." + name
}
