package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/query"
)

const emptyUUID = "00000000-0000-0000-0000-000000000000"

var uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// output is a value as the bridge returns it: always locale text.
type output struct {
	Type         string `json:"type"`
	Presentation string `json:"presentation"`
	UUID         string `json:"uuid,omitempty"`
}

func (s *Service) output(f *config.Field, stored string) output {
	switch {
	case f.IsRef():
		return output{s.store.Type(f.Type).ItemTitle, s.store.Present(f, stored), cmp.Or(stored, emptyUUID)}
	case f.Type == config.TypeNumber:
		return output{Type: "Число", Presentation: config.FormatNumber(stored)}
	case f.Type == config.TypeBoolean:
		return output{Type: "Булево", Presentation: f.Format(stored)}
	case f.IsDate():
		withTime := config.Field{Type: config.TypeDateTime}
		return output{Type: "Дата", Presentation: withTime.Format(cmp.Or(stored, "00010101000000"))}
	}
	return output{Type: "Строка", Presentation: stored}
}

func (s *Service) outputRow(fields config.Fields, row data.Row) map[string]output {
	values := map[string]output{}
	for _, f := range fields {
		values[f.Name] = s.output(f, row[f.Name])
	}
	return values
}

// input reads a JSON scalar, a date or a reference.
func (s *Service) input(raw json.RawMessage) (query.Value, error) {
	primitive := func(typeName, text string) (query.Value, error) {
		f := &config.Field{Type: typeName, Scale: 10}
		stored, err := f.Parse(text)
		return query.Value{Field: f, Stored: stored}, err
	}
	switch raw[0] {
	case '"', 'n':
		return primitive(config.TypeString, jsonText(raw))
	case 't', 'f':
		return primitive(config.TypeBoolean, string(raw))
	case '{':
	default:
		return primitive(config.TypeNumber, string(raw))
	}
	var typed struct{ Type, Kind, Name, UUID, Value string }
	if err := json.Unmarshal(raw, &typed); err != nil {
		return query.Value{}, err
	}
	kind := strings.TrimSuffix(strings.ToLower(cmp.Or(typed.Type, typed.Kind)), "ref")
	if kind == "date" {
		return primitive(config.TypeDateTime, typed.Value)
	}
	t, err := s.findType(kind + "." + typed.Name)
	if err != nil {
		return query.Value{}, err
	}
	id := strings.ToLower(typed.UUID)
	if !uuidPattern.MatchString(id) {
		return query.Value{}, fmt.Errorf("%q is not a UUID", typed.UUID)
	}
	return query.Value{Field: t.Field(config.Ref), Stored: strings.TrimPrefix(id, emptyUUID)}, nil
}

// fill sets fields from input values. As in the bridge, an unknown name is ignored, and
// as in 1C, a value of another type leaves a reference empty.
func (s *Service) fill(row data.Row, fields config.Fields, values map[string]json.RawMessage) error {
	for name, raw := range values {
		f := fields.Find(name)
		if f == nil || f.Name == config.Ref {
			continue
		}
		v, err := s.input(raw)
		switch {
		case err != nil:
		case f.IsRef() && v.Field.Type == f.Type:
			row[f.Name] = v.Stored
		case f.IsRef():
			row[f.Name] = ""
		default:
			row[f.Name], err = f.Parse(v.Stored)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
