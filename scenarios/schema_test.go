package scenarios

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"oko/internal/strictyaml"
)

const schemaPath = "../schema/scenario.schema.json"

var update = flag.Bool("update", false, "rewrite "+schemaPath)

type schema = jsonschema.Schema

// definitions builds the schema from the Go types and the tables of actions and fields.
type definitions map[string]*schema

func ref(name string) *schema       { return &schema{Ref: "#/definitions/" + name} }
func having(keys ...string) *schema { return &schema{Required: keys} }

func where(key string, value *schema) *schema {
	return &schema{Required: []string{key}, Properties: map[string]*schema{key: value}}
}

func oneOfWords(words ...string) *schema {
	s := new(schema)
	for _, word := range words {
		s.Enum = append(s.Enum, word)
	}
	return s
}

func (d definitions) of(as reflect.Type) *schema {
	switch as.Kind() {
	case reflect.Pointer:
		return d.of(as.Elem())
	case reflect.Struct:
		d.define(as)
		return ref(as.Name())
	case reflect.Slice:
		if as == reflect.TypeFor[json.RawMessage]() {
			return new(schema)
		}
		return &schema{Type: "array", Items: d.of(as.Elem())}
	case reflect.Map:
		return &schema{Type: "object", MinProperties: new(1), AdditionalProperties: d.of(as.Elem())}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	default:
		return &schema{Types: []string{"string", "number", "boolean"}}
	}
}

func (d definitions) define(owner reflect.Type) {
	object := &schema{Type: "object", Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: new(schema)}}
	for _, field := range strictyaml.Fields(owner) {
		property := d.field(field, specOf(owner, field.Key))
		object.Properties[field.Key] = property
		if field.Required {
			object.Required = append(object.Required, field.Key)
			if property.Type == "array" {
				property.MinItems = new(1)
			}
		}
	}
	d[owner.Name()] = object
}

func (d definitions) field(field strictyaml.Field, spec fieldSpec) *schema {
	s := d.of(field.Type)
	switch {
	case spec.enum != "":
		s = oneOfWords(strings.Fields(spec.enum)...)
	case spec.shape != nil && s.Items != nil:
		s.Items.Pattern = spec.shape.pattern.String()
	case spec.shape != nil:
		s = &schema{Type: "string", Pattern: spec.shape.pattern.String()}
	case spec.most != 0:
		s.Minimum, s.Maximum = &spec.least, &spec.most
	case field.Key == "oko":
		s = &schema{Enum: []any{formatVersion}}
	case field.Key == "request":
		s = ref("Request")
	}
	switch {
	case (spec.enum != "" || spec.shape != nil) && !spec.fixed:
		s = &schema{AnyOf: []*schema{s, {Type: "string", Pattern: placeholder.String()}}}
	case field.Key == "dialogButton" || field.Type == reflect.TypeFor[*Scenario]() || field.Type == reflect.TypeFor[*ServerScenario]():
		s = &schema{AnyOf: []*schema{{Type: "string", MinLength: new(1)}, s}}
	case s.Ref != "":
		s = &schema{AllOf: []*schema{s}} // Draft 7 ignores a description beside $ref.
	}
	s.Description = spec.doc
	return s
}

func needing(list string) []*schema {
	var rules []*schema
	for _, group := range choices(list) {
		choice := new(schema)
		for _, key := range group {
			choice.AnyOf = append(choice.AnyOf, having(key))
		}
		if len(group) == 1 {
			choice = choice.AnyOf[0]
		}
		rules = append(rules, choice)
	}
	return rules
}

// addActions gives Step the rules of every file, and OwnStep those of Oko's own.
func (d definitions) addActions() {
	step, own := d["Step"], new(schema)
	action := step.Properties["action"]
	action.Types = nil
	for _, name := range actionNames {
		spec, spelled := actions[Action(name)], oneOfWords(name)
		if Action(name) == InspectUI {
			spelled = oneOfWords(name, "inspectUI")
		}
		action.AnyOf = append(action.AnyOf, &schema{Enum: spelled.Enum, Description: spec.doc})
		if spec.needs != "" {
			step.AllOf = append(step.AllOf, &schema{If: where("action", spelled), Then: &schema{AllOf: needing(spec.needs)}})
		}
		strict := &schema{
			PropertyNames: &schema{Pattern: "^(" + strings.Join(slices.Compact(slices.Sorted(slices.Values(spec.fields()))), "|") + ")$"},
			AllOf:         needing(spec.ownNeeds),
		}
		for _, group := range choices(spec.exclusive) {
			for i, key := range group {
				for _, other := range group[i+1:] {
					strict.AllOf = append(strict.AllOf, &schema{Not: having(key, other)})
				}
			}
		}
		own.AllOf = append(own.AllOf, &schema{If: where("action", spelled), Then: strict})
	}
	d["OwnStep"] = own
	d["Scenario"].If, d["Scenario"].Then = having("oko"), where("steps", &schema{Items: ref("OwnStep")})
}

func generateSchema() *schema {
	d := definitions{"Request": where("command", &schema{Type: "string", MinLength: new(1), Description: "The name of the command."})}
	d["Request"].Type = "object"
	root := &schema{
		Schema: "http://json-schema.org/draft-07/schema#", Title: "Oko scenario", Type: "object", Definitions: d,
		Description: "A UI, server or hybrid scenario, or a suite. oko validate checks more than this schema can.",
		If:          having("scenarios"), Then: d.of(reflect.TypeFor[Suite]()),
		Else: &schema{
			If: having("ui"), Then: d.of(reflect.TypeFor[Hybrid]()),
			Else: &schema{
				If:   where("steps", &schema{Contains: having("request")}),
				Then: d.of(reflect.TypeFor[ServerScenario]()), Else: d.of(reflect.TypeFor[Scenario]()),
			},
		},
	}
	d.addActions()
	d["ServerScenario"].Properties["finally"].Items = &schema{AnyOf: []*schema{ref("Request"), ref("ServerCommand")}}
	item := d["SuiteItem"]
	item.Properties["scenario"], item.Required, item.OneOf = item.Properties["ui"], nil, []*schema{having("ui"), having("scenario")}
	return root
}

func TestSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(generateSchema(), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(schemaPath, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(schemaPath); err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("%s is stale (%v); run: go test ./scenarios -run SchemaIsCurrent -update", schemaPath, err)
	}
}

func TestSchemaDescribesEveryField(t *testing.T) {
	for name, definition := range generateSchema().Definitions {
		for key, property := range definition.Properties {
			if property.Description == "" && name != "UIAStep" {
				t.Errorf("%s.%s has no description", name, key)
			}
		}
	}
}

// publishedSchema returns a function that validates a YAML or JSON text against the file in schema/.
func publishedSchema(t *testing.T) func(text string) error {
	t.Helper()
	var published schema
	if err := json.Unmarshal([]byte(read(t, schemaPath)), &published); err != nil {
		t.Fatal(err)
	}
	resolved, err := published.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		root, problems := strictyaml.Parse("example", []byte(text))
		if root == nil || problems != nil {
			t.Fatalf("no example: %v", problems)
		}
		var instance any
		if err := json.Unmarshal(root.JSON(), &instance); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(instance)
	}
}

func TestSchemaAcceptsWhatLoads(t *testing.T) {
	validate := publishedSchema(t)
	for _, path := range samples(t) {
		if err := validate(read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaRefuses(t *testing.T) {
	validate := publishedSchema(t)
	for _, text := range []string{
		"steps: []", "steps: [{action: clik}]", "steps: [{action: click, buton: {}}]", "steps: [{action: inputText}]",
		"steps: [{action: closeForm, onPrompt: never}]", "steps: [{action: inspectUi, depth: 0}]",
		"{oko: 1, steps: [{action: click, at: {x: 1, y: 1}, expected: a}]}",
		"{oko: 1, steps: [{action: assertField, field: {title: a}, expected: a, contains: a}]}",
		"{oko: 2, steps: [{action: wait}]}", "steps: [{request: {}}]", "ui: {steps: []}", "scenarios: [{id: a}]",
	} {
		if validate(text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}
