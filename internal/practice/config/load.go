package config

import (
	"bytes"
	"cmp"
	_ "embed" // the built-in configuration
	"errors"
	"fmt"
	"io"
	"os"

	"go.yaml.in/yaml/v4"
)

const maxFileSize = 1 << 20

//go:embed builtin.yaml
var builtin []byte

// Load reads a configuration file, or the built-in one when path is empty.
func Load(path string) (*Config, error) {
	if path == "" {
		return Parse(builtin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("practice configuration: %w", err)
	}
	defer func() { _ = file.Close() }()
	source, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("practice configuration: %w", err)
	}
	if len(source) > maxFileSize {
		return nil, fmt.Errorf("practice configuration %s is larger than 1 MiB", path)
	}
	c, err := Parse(source)
	if err != nil {
		return nil, fmt.Errorf("practice configuration %s: %w", path, err)
	}
	return c, nil
}

// Parse reads a configuration and reports all its mistakes at once, each with its line.
func Parse(source []byte) (*Config, error) {
	c := &Config{Source: source}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(c); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(source, &root); err != nil {
		return nil, err
	}
	check := checker{Config: c}
	top := place{root.Content[0]}
	if check.noEmptyEntries(top.node); len(check.errs) == 0 {
		c.fillDefaults()
		check.all(top)
	}
	return c, errors.Join(check.errs...)
}

func (c *Config) fillDefaults() {
	c.Title = cmp.Or(c.Title, c.Name)
	for _, t := range c.Catalogs {
		t.becomeCatalog()
	}
	for _, t := range c.Documents {
		t.becomeDocument()
	}
	for _, t := range c.Types() {
		t.Title = cmp.Or(t.Title, t.Name)
		t.ItemTitle = cmp.Or(t.ItemTitle, t.Title)
		t.CreateButton = cmp.Or(t.CreateButton, "ФормаСоздать")
		t.Standard = append(t.Standard,
			&Field{Name: Ref, Type: t.FullName()},
			&Field{Name: DeletionMark, Title: "Пометка удаления", Type: TypeBoolean})
		c.fillFields(t.AllFields())
		for _, table := range t.Tables {
			table.Title = cmp.Or(table.Title, table.Name)
			c.fillFields(table.Columns)
		}
	}
	for _, r := range c.Reports {
		r.Title = cmp.Or(r.Title, r.Name)
	}
}

func (c *Config) fillFields(fields Fields) {
	for _, f := range fields {
		f.Title = cmp.Or(f.Title, f.Name)
		f.Type = cmp.Or(f.Type, TypeString)
		f.ReadOnly = f.ReadOnly || f.Total != "" || len(f.Product) > 0
		if target := c.Type(f.Type); target != nil {
			f.Type = target.FullName()
		}
	}
}

func (t *Type) becomeCatalog() {
	t.Kind = KindCatalog
	t.ObjectForm = cmp.Or(t.ObjectForm, "ФормаЭлемента")
	t.Standard = Fields{{Name: Description, Title: t.DescriptionTitle, Required: true}, {Name: Code, ReadOnly: true}}
	if t.Hierarchical {
		t.Standard = append(t.Standard,
			&Field{Name: Parent, Title: "Группа", Type: t.FullName()},
			&Field{Name: IsFolder, Title: "Это группа", Type: TypeBoolean})
	}
	if len(t.List) == 0 {
		t.List = []string{Description, Code}
	}
}

func (t *Type) becomeDocument() {
	t.Kind = KindDocument
	t.ObjectForm = cmp.Or(t.ObjectForm, "ФормаДокумента")
	t.Standard = Fields{
		{Name: Number, ReadOnly: true, Right: true},
		{Name: Date, Type: TypeDateTime, Required: true, Right: true},
		{Name: Posted, Type: TypeBoolean},
	}
	if len(t.List) == 0 {
		t.List = []string{Date, Number}
	}
}
