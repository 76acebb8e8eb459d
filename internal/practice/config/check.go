package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// place follows the YAML tree beside the decoded values, so that a mistake has a line.
// A step to something that was not written stays at its parent.
type place struct{ node *yaml.Node }

func (p place) key(name string) place {
	for i := 0; p.node.Kind == yaml.MappingNode && i < len(p.node.Content); i += 2 {
		if p.node.Content[i].Value == name {
			return place{p.node.Content[i+1]}
		}
	}
	return p
}

func (p place) item(name string, i int) place {
	if list := p.key(name).node; list.Kind == yaml.SequenceNode && i < len(list.Content) {
		return place{list.Content[i]}
	}
	return p
}

type checker struct {
	*Config
	errs []error
}

func (c *checker) require(ok bool, at place, format string, args ...any) bool {
	if !ok {
		c.errs = append(c.errs, fmt.Errorf("line %d: %s", at.node.Line, fmt.Sprintf(format, args...)))
	}
	return ok
}

func (c *checker) noEmptyEntries(n *yaml.Node) {
	for _, child := range n.Content {
		c.require(n.Kind != yaml.SequenceNode || child.ShortTag() != "!!null", place{child}, "empty list entry")
		c.noEmptyEntries(child)
	}
}

func (c *checker) name(name string, unique bool, at place) {
	if c.require(identifier.MatchString(name), at.key("name"), "name %q is not an identifier", name) {
		c.require(unique, at.key("name"), "name %q is already taken", name)
	}
}

func (c *checker) all(top place) {
	c.name(c.Name, true, top)
	c.require(len(c.Sections) > 0, top, "there are no sections")
	for i, s := range c.Sections {
		at := top.item("sections", i)
		c.require(s.Title != "" && len(s.Items) > 0, at, "a section needs a title and items")
		for j, name := range s.Items {
			c.require(c.Type(name) != nil || c.Report(name) != nil, at.item("items", j), "there is no object %q", name)
		}
	}
	for i, t := range c.Catalogs {
		c.object(t, top.item("catalogs", i))
	}
	for i, t := range c.Documents {
		c.object(t, top.item("documents", i))
	}
	for i, r := range c.Reports {
		c.report(r, top.item("reports", i))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Faults)) {
		c.site(name, top.key("faults").key(name))
	}
}

func (c *checker) object(t *Type, at place) {
	c.name(t.Name, c.Type(t.FullName()) == t, at)
	c.require(t.Kind == KindCatalog || !t.Hierarchical, at.key("hierarchical"), "only a catalogue can be hierarchical")
	for i, f := range t.Fields {
		here := at.item("fields", i)
		c.field(f, t.AllFields(), here)
		if f.Total != "" {
			name, column, _ := strings.Cut(f.Total, ".")
			table := t.Table(name)
			c.require(table != nil && isNumber(table.Columns.Find(column)) && isNumber(f), here.key("total"),
				"total %q needs a number field and a number column, written Table.Column", f.Total)
		}
	}
	for i, table := range t.Tables {
		here := at.item("tables", i)
		c.name(table.Name, t.Table(table.Name) == table && t.Field(table.Name) == nil, here)
		c.require(len(table.Columns) > 0, here, "table %q has no columns", table.Name)
		for j, f := range table.Columns {
			c.field(f, table.AllColumns(), here.item("columns", j))
			c.require(f.Total == "", here.item("columns", j), "a column cannot have a total")
		}
	}
	for i, name := range t.List {
		c.require(t.Field(name) != nil, at.item("list", i), "%s has no field %q", t.FullName(), name)
	}
	for i, seed := range t.Data {
		c.seed(t, seed, at.item("data", i))
	}
}

func isNumber(f *Field) bool { return f != nil && f.Type == TypeNumber }

func (c *checker) field(f *Field, siblings Fields, at place) {
	c.name(f.Name, siblings.Find(f.Name) == f, at)
	primitives := []string{TypeString, TypeNumber, TypeBoolean, TypeDate, TypeDateTime}
	c.require(slices.Contains(primitives, f.Type) || c.Type(f.Type) != nil, at.key("type"),
		"type %q is neither an object of this file nor one of %s", f.Type, strings.Join(primitives, ", "))
	c.require(f.Scale >= 0 && f.Scale <= 10, at.key("scale"), "scale must be from 0 to 10")
	for _, name := range f.Product {
		c.require(isNumber(siblings.Find(name)) && isNumber(f), at.key("product"), "product needs number fields, and %q or %q is not one", f.Name, name)
	}
	if f.From != "" {
		name, attribute, _ := strings.Cut(f.From, ".")
		var source *Field
		if ref := siblings.Find(name); ref != nil && c.Type(ref.Type) != nil {
			source = c.Type(ref.Type).Field(attribute)
		}
		c.require(source != nil && source.Type == f.Type, at.key("from"), "from %q is not Reference.Attribute of type %s", f.From, f.Type)
	}
}

func (c *checker) seed(t *Type, seed Seed, at place) {
	c.values(seed.Fields, t.AllFields(), at)
	if name := seed.Fields[Parent]; t.Hierarchical && name != "" {
		if parent := c.SeedIndex(t, name); parent >= 0 {
			isFolder, _ := t.Field(IsFolder).Parse(t.Data[parent].Fields[IsFolder]) // reported with that item
			c.require(isFolder == True, at.key(Parent), "%q is not a group", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(seed.Tables)) {
		if table := t.Table(name); c.require(table != nil, at.key("tables").key(name), "%s has no table %q", t.FullName(), name) {
			for i, row := range seed.Tables[name] {
				c.values(row, table.Columns, at.key("tables").item(name, i))
			}
		}
	}
}

func (c *checker) values(values map[string]string, fields Fields, at place) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		f, text := fields.Find(name), values[name]
		if !c.require(f != nil && f.Name != Ref, at.key(name), "there is no field %q", name) {
			continue
		}
		if target := c.Type(f.Type); target != nil {
			c.require(c.SeedIndex(target, text) >= 0, at.key(name), "%q must name exactly one item of %s", text, f.Type)
		} else {
			_, err := f.Parse(text)
			c.require(err == nil, at.key(name), "%v", err)
		}
	}
}

// SeedIndex finds the one starting item with this description, code or number, or returns -1.
func (c *Config) SeedIndex(t *Type, text string) int {
	matches := func(s Seed) bool {
		return text != "" && slices.Contains([]string{s.Fields[Description], s.Fields[Code], s.Fields[Number]}, text)
	}
	i := slices.IndexFunc(t.Data, matches)
	if slices.ContainsFunc(t.Data[i+1:], matches) {
		return -1
	}
	return i
}

func (c *checker) report(r *Report, at place) {
	c.name(r.Name, c.Report(r.FullName()) == r, at)
	t, table := c.Member(r.Source)
	if !c.require(t != nil && t.Kind == KindDocument && t.Table(table) != nil, at.key("source"), "source %q is not a document's tabular section", r.Source) {
		return
	}
	c.require(len(r.GroupBy) > 0, at, "a report needs groupBy")
	for _, name := range slices.Concat(r.Filter, r.GroupBy) {
		c.require(c.ReportField(r, name) != nil, at, "%s has no field %q", r.Source, name)
	}
	for _, name := range r.Sum {
		c.require(isNumber(c.ReportField(r, name)), at.key("sum"), "%s has no number field %q", r.Source, name)
	}
}

func (c *checker) site(fault string, at place) {
	rule, known := siteRules[fault]
	if !c.require(known, at, "%q is not a fault that has a place; those are %s", fault, strings.Join(slices.Sorted(maps.Keys(siteRules)), ", ")) {
		return
	}
	site := c.Faults[fault]
	t, member := c.Member(site.At)
	c.require(t != nil && rule.fits(t, member), at.key("at"), "%q is not %s", site.At, rule.wants)
	if fault == Renamed {
		c.require(!slices.Contains([]string{site.Name, site.Title, site.ButtonName, site.ButtonTitle}, ""), at, "renamed needs name, title, buttonName and buttonTitle")
	}
}
