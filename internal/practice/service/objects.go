package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/query"
	"oko/internal/practice/wording"
)

type inputRow = map[string]json.RawMessage

func namedType(r *request) string {
	return required[string](r, "kind") + "." + required[string](r, "name")
}

func typeUnder(r *request, kind string) string { return kind + "." + required[string](r, kind) }

func (s *Service) findType(fullName string) (*config.Type, error) {
	t := s.store.Type(fullName)
	if t == nil {
		return nil, fmt.Errorf("metadata object was not found: %s", fullName)
	}
	return t, nil
}

// find returns a copy of the object that the request's uuid names.
func (s *Service) find(r *request, fullName string) (*config.Type, *data.Object, error) {
	t, err := s.findType(fullName)
	if err != nil {
		return nil, nil, err
	}
	id := required[string](r, "uuid")
	o := s.store.Get(strings.ToLower(id))
	if o == nil || o.Type != t.FullName() {
		return nil, nil, fmt.Errorf("object was not found: %s %s", t.FullName(), id)
	}
	return t, o.Clone(), nil
}

func (s *Service) getObject(r *request) (any, error) {
	t, o, err := s.find(r, namedType(r))
	if err != nil {
		return nil, err
	}
	fields := s.outputRow(t.AllFields(), o.Fields)
	answer := object{"ref": fields[config.Ref], "fields": fields}
	if optional(r, "includeTables", true) {
		tables := map[string][]map[string]output{}
		for _, table := range t.Tables {
			tables[table.Name] = []map[string]output{}
			for _, row := range o.Tables[table.Name] {
				tables[table.Name] = append(tables[table.Name], s.outputRow(table.AllColumns(), row))
			}
		}
		answer["tables"] = tables
	}
	return answer, nil
}

func (s *Service) write(r *request, fullName string) (any, error) {
	t, err := s.findType(fullName)
	if err != nil {
		return nil, err
	}
	o := data.New(t)
	if optional(r, "uuid", "") != "" {
		if _, o, err = s.find(r, fullName); err != nil {
			return nil, err
		}
	}
	if err := s.fill(o.Fields, t.AllFields(), optional[inputRow](r, "fields", nil)); err != nil {
		return nil, err
	}
	for name, rows := range optional[map[string][]inputRow](r, "tables", nil) {
		table := t.Table(name)
		if table == nil {
			return nil, wording.Errorf("Поле объекта не обнаружено (%s)", name)
		}
		if optional(r, "clearTables", true) {
			o.Tables[table.Name] = nil
		}
		for _, values := range rows {
			row := data.Row{}
			if err := s.fill(row, table.Columns, values); err != nil {
				return nil, err
			}
			o.Tables[table.Name] = append(o.Tables[table.Name], row)
		}
	}
	if strings.EqualFold(optional(r, "writeMode", ""), "post") {
		return s.save(r, o, data.Post)
	}
	return s.save(r, o, data.Write)
}

func (s *Service) save(r *request, o *data.Object, mode data.Mode) (object, error) {
	if r.err != nil {
		return nil, r.err
	}
	stored, err := s.store.Write(s.newSession("HTTPServiceConnection"), o, mode)
	if err != nil {
		return nil, err
	}
	return object{"ref": s.output(s.store.Type(o.Type).Field(config.Ref), stored.ID())}, nil
}

func (s *Service) post(r *request) (any, error) {
	_, o, err := s.find(r, typeUnder(r, "document"))
	if err != nil {
		return nil, err
	}
	return s.save(r, o, data.Post)
}

func (s *Service) mark(r *request) (any, error) {
	_, o, err := s.find(r, namedType(r))
	if err != nil {
		return nil, err
	}
	marked := optional(r, "deletionMark", true)
	delete(o.Fields, config.DeletionMark)
	if marked {
		o.Fields[config.DeletionMark] = config.True
	}
	answer, err := s.save(r, o, data.Write)
	if err != nil {
		return nil, err
	}
	answer["deletionMark"] = marked
	return answer, nil
}

func (s *Service) query(r *request) (any, error) {
	params := map[string]query.Value{}
	for name, raw := range optional[inputRow](r, "params", nil) {
		v, err := s.input(raw)
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", name, err)
		}
		params[name] = v
	}
	found, err := query.Run(s.store.Set, cmp.Or(optional(r, "text", ""), optional(r, "query", "")), params)
	if err != nil {
		return nil, err
	}
	rows := []map[string]output{}
	for _, values := range found[:max(0, min(len(found), optional(r, "limit", 100)))] {
		row := map[string]output{}
		for name, v := range values {
			row[name] = s.output(v.Field, v.Stored)
		}
		rows = append(rows, row)
	}
	return object{"rows": rows, "count": len(rows)}, nil
}
