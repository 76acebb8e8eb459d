package service

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"oko/internal/practice/config"
)

// request is a command's body. Field names are case-sensitive, which rules out a struct.
// It keeps the first field that was missing or of the wrong type.
type request struct {
	fields map[string]json.RawMessage
	err    error
}

func (r *request) has(name string) bool {
	return r.fields[name] != nil && string(r.fields[name]) != "null"
}

func optional[T any](r *request, name string, value T) T {
	if r.has(name) {
		if err := json.Unmarshal(r.fields[name], &value); err != nil && r.err == nil {
			r.err = fmt.Errorf("property %s has the wrong type: %w", name, err)
		}
	}
	return value
}

func required[T any](r *request, name string) T {
	if !r.has(name) && r.err == nil {
		r.err = fmt.Errorf("required property is missing: %s", name)
	}
	var zero T
	return optional(r, name, zero)
}

// list reads an array of strings or one string with commas.
func (r *request) list(name string) []string {
	if bytes.HasPrefix(r.fields[name], []byte("[")) {
		return optional[[]string](r, name, nil)
	}
	return strings.FieldsFunc(optional(r, name, ""), func(c rune) bool { return c == ',' || c == ' ' })
}

// object is a JSON answer; the bridge's answers have no shape in common.
type object = map[string]any

type command func(*Service, *request) (any, error)

func commands() map[string]command {
	return map[string]command{
		"Health":            func(s *Service, _ *request) (any, error) { return s.health(), nil },
		"Capabilities":      (*Service).capabilities,
		"Metadata":          (*Service).metadata,
		"Describe":          (*Service).describe,
		"Query":             (*Service).query,
		"EventLog":          (*Service).eventLog,
		"GetObject":         (*Service).getObject,
		"WriteObject":       func(s *Service, r *request) (any, error) { return s.write(r, namedType(r)) },
		"CreateCatalogItem": func(s *Service, r *request) (any, error) { return s.write(r, typeUnder(r, "catalog")) },
		"CreateDocument":    func(s *Service, r *request) (any, error) { return s.write(r, typeUnder(r, "document")) },
		"PostDocument":      (*Service).post,
		"DeleteObject":      (*Service).mark,
		"uiJobCreate":       (*Service).jobCreate,
		"uiSuiteJobCreate":  (*Service).suiteCreate,
		"uiJobGet":          (*Service).jobGet,
		"uiJobSet":          (*Service).jobSet,
		"uiJobSetScenario":  (*Service).jobSetScenario,
		"uiJobDelete":       (*Service).jobDelete,
	}
}

// refused are the real bridge's commands that need a real 1C.
var refused = []string{"executebsl", "callcommonmodule", "renderexternalprintform", "renderexternalreport", "uijobpreparetaskexecutionform"}

func (s *Service) bridge(body []byte) (int, any) {
	failure := func(status int, text string) (int, any) { return status, object{"ok": false, "error": text} }
	r := &request{}
	if len(bytes.TrimSpace(body)) > 0 {
		if err := json.Unmarshal(body, &r.fields); err != nil {
			return failure(http.StatusInternalServerError, "Ошибка чтения JSON: "+err.Error())
		}
	}
	name := optional(r, "command", "")
	if slices.Contains(refused, strings.ToLower(name)) {
		return failure(http.StatusInternalServerError, name+" is not served by the practice base")
	}
	for known, run := range commands() {
		if !strings.EqualFold(known, name) {
			continue
		}
		reply, err := run(s, r)
		if r.err != nil {
			err = r.err
		}
		if err != nil {
			return failure(http.StatusInternalServerError, err.Error())
		}
		if answer, ok := reply.(object); ok { // a job record has no ok
			answer["ok"] = true
		}
		return http.StatusOK, reply
	}
	return failure(http.StatusBadRequest, "Unknown command: "+name)
}

func (s *Service) health() object {
	return object{"service": "CodexTestBridge", "metadataName": s.store.Config.Name, "serverTime": config.FormatTime(time.Now())}
}

func (s *Service) capabilities(*request) (any, error) {
	answer := s.health()
	maps.Copy(answer, object{
		"bridgeVersion": "0.8.3", "contractVersion": 2, "variant": "full",
		"commands": slices.Sorted(maps.Keys(commands())),
		"ui": object{
			"actions": s.actions, "worker": true, "referenceByUuid": true,
			"tableCells": true, "agentInspect": true, "warmBatch": true, "suite": true,
		},
	})
	return answer, nil
}

type entry struct {
	Name       string  `json:"name"`
	Synonym    string  `json:"synonym"`
	Attributes []entry `json:"attributes,omitempty"`
}

func (s *Service) metadata(r *request) (any, error) {
	wanted := r.list("sections")
	answer := object{"metadataName": s.store.Config.Name, "configurationSynonym": s.store.Title}
	for section, types := range map[string][]*config.Type{
		"catalogs": s.store.Catalogs, "documents": s.store.Documents,
		"enums": nil, "informationRegisters": nil, "accumulationRegisters": nil,
	} {
		if len(wanted) > 0 && !containsFold(wanted, section) {
			continue
		}
		entries := []entry{}
		for _, t := range types {
			entries = append(entries, entry{Name: t.Name, Synonym: synonym(t)})
		}
		answer[section] = entries
	}
	return answer, nil
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, text) })
}

func synonym(t *config.Type) string {
	if t.Kind == config.KindDocument {
		return t.ItemTitle
	}
	return t.Title
}

func (s *Service) describe(r *request) (any, error) {
	t, err := s.findType(namedType(r))
	if err != nil {
		return nil, err
	}
	attributes := func(fields config.Fields) []entry {
		entries := []entry{}
		for _, f := range fields {
			entries = append(entries, entry{Name: f.Name, Synonym: f.Title})
		}
		return entries
	}
	tables := []entry{}
	for _, table := range t.Tables {
		tables = append(tables, entry{table.Name, table.Title, attributes(table.Columns)})
	}
	return object{"object": entry{Name: t.Name, Synonym: synonym(t)}, "attributes": attributes(t.Fields), "tableParts": tables}, nil
}
