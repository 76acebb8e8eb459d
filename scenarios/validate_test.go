package scenarios

import (
	"strings"
	"testing"
)

// refusal checks that a text has exactly one problem, which holds the wanted words, or none if they are "".
func refusal(t *testing.T, text, want string) {
	t.Helper()
	_, err := Parse("f.yaml", []byte(text))
	if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n")) {
		t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
	}
}

const field = "field: {title: А}, "

func TestStepsRefusedEverywhere(t *testing.T) {
	for step, want := range map[string]string{
		"action: done":                                                            "for a model to say",
		"name: a":                                                                 `"action" is missing`,
		"action: closeForm, onPromt: save":                                        `did you mean "onPrompt"?`,
		"action: closeForm, onPrompt: sav":                                        `only "discard", "save" or "cancel"; did you mean "save"?`,
		"action: closeForm, form: doc":                                            `no earlier step saves a form as "doc"`,
		"action: closeForm, timeout: -1":                                          "must be from 0.001 to 86400",
		"action: pause, seconds: 61":                                              "at most 60 seconds",
		"action: waitForm":                                                        "waitForm needs",
		"action: waitForm, title: a, saveAs: док":                                 "Latin letters",
		"action: assertElement, exists: true":                                     `needs "element"`,
		"action: assertElement, element: {timeout: 1}":                            `"element" needs "title" or "objectName"`,
		"action: assertElement, element: {title: a}, expected: b":                 `does not take "expected"`,
		"action: assertElement, element: {title: a}, value: b":                    `does not take "value"`,
		"action: waitElement, element: {title: a}, exists: false, enabled: true":  `would ignore "enabled"`,
		"action: click, button: {title: a}, expected: b":                          `click does not take "expected"`,
		"action: assertTableRow, table: {title: a}, row: {}":                      "any row matches",
		"action: assertTableRow, table: {title: a}, row: {a: ''}":                 "any row matches",
		"action: assertTableRow, table: {title: a}, row: {a: b, c: null}":         `"c" has no value`,
		"action: assertTableRow, table: {title: a}, row: {a: b}, direction: left": "cannot go in the direction",
		"action: assertSpreadsheet, field: {title: a}":                            `needs "expectedRows", `,
		"action: openNavigationLink, kind: catalog, metadataName: a, uuid: '1', targetForm: {title: a}": "must be a UUID",
		"action: openNavigationLink, kind: catalog, uuid: '${env:ID}', targetForm: {title: a}":          `needs "metadataName"`,
		field + "action: assertField":                                                      `needs "expected", "contains" or "notEmpty"`,
		field + "action: assertField, contains: ''":                                        `"contains" has no value`,
		field + "action: assertField, expected: null":                                      `"expected" has no value`,
		field + "action: assertField, notEmpty: false":                                     `"notEmpty"`,
		field + "action: assertField, expected: a, contains: b":                            `would ignore "contains" together with "expected"`,
		field + "action: assertField, expected: a, row: {a: b}":                            `would ignore "row" without "table"`,
		field + "action: assertField, expected: '${env:1}'":                                "${env:NAME}",
		field + "action: assertField, expected: [a]":                                       `"expected" must be text`,
		field + "action: selectReference":                                                  `needs "value"`,
		field + "action: selectReference, value: a, expected: a, strict: false":            "unchecked",
		field + "action: selectReference, strategy: choiceForm, row: {a: b}, strict: true": `needs "value", "expected" or "reference"`,
	} {
		refusal(t, "steps: [{"+step+"}]", want)
		refusal(t, "oko: 1\nsteps: [{"+step+"}]", want)
	}
}

func TestStepsOnlyForTheBridge(t *testing.T) {
	for step, want := range map[string]string{
		"action: nextWindow, timeout: 5":                           `does not take "timeout"`,
		"action: CloseForm":                                        `did you mean "closeForm"?`,
		"action: closeForm, dialogTitle: null":                     "has no value",
		"action: closeForm, onPrompt: save, dialogButton: Да":      `would ignore "dialogButton"`,
		"action: click, title: Создать":                            `needs "button", "field", "element" or "at"`,
		"action: click, button: {title: a, saveAs: b}":             `"button" does not take "saveAs"`,
		"action: assertField, objectName: a, expected: b":          `needs "field"`,
		"action: assertTableRow, row: {a: b}":                      `needs "table"`,
		"action: waitForm, saveAs: a":                              `needs "title"`,
		"action: waitForm, formName: a, title: b":                  `would ignore "title"`,
		"action: pressKey, key: 'yield:4'":                         "unknown key",
		field + "action: inputText, value: '${a.b}'":               "the only placeholder is",
		field + "action: selectReference, value: a, strict: false": "unchecked",
	} {
		refusal(t, "steps: [{"+step+"}]", "")
		refusal(t, "oko: 1\nsteps: [{"+step+"}]", want)
	}
}

func TestStepsOnlyForOko(t *testing.T) {
	for step, want := range map[string]string{
		"action: wait":                        `needs "oko: 1"`,
		"action: click, at: {x: 1, y: 2}":     `needs "oko: 1"`,
		"action: closeForm, via: testclient":  `needs "oko: 1"`,
		"action: openNavigationLink, link: a": `needs "targetForm"`,
	} {
		refusal(t, "steps: [{"+step+"}]", want)
		refusal(t, "oko: 1\nsteps: [{"+step+"}]", "")
	}
}

func TestFilesRefused(t *testing.T) {
	const (
		own     = "oko: 1\nsteps:\n- "
		ui      = "{steps: [{action: pause}]}"
		health  = "request: {command: Health}"
		asserts = "steps:\n- " + health + "\n  assert:\n  - path: a\n    "
	)
	for text, want := range map[string]string{
		"# nothing":                         "the file is empty",
		"- action: pause":                   "not a scenario",
		"oko: 1":                            `"steps" is missing`,
		"steps: []":                         `"steps" is empty`,
		"scenarios: []":                     `"scenarios" is empty`,
		"oko: 2\nnews: 1":                   "needs a newer Oko",
		"oko: 0\nsteps: [{action: pause}]":  `"oko" must be 1`,
		own + "{action: click, at: {x: 1}}": `"y" is missing`,
		own + "{action: click, at: {x: 1, y: 1}, button: {title: a}}":                   `would ignore "button"`,
		own + "{action: click, at: {x: 1, y: 1}, via: testclient}":                      "cannot go to TestClient",
		own + "{action: assertText, text: ' '}":                                         `"text" has no value`,
		own + "{" + field + "action: selectReference, value: a, via: screen}":           "cannot go by the screen",
		own + "{action: closeForm, form: a}\n- {action: waitForm, title: b, saveAs: a}": "no earlier step saves",
		"steps: [{action: click, saveAs: a}, {action: closeForm, form: a}]":             "no earlier step saves",
		"steps: [{action: pause}]\nuiaSteps: [{action: slep}]":                          `did you mean "sleep"?`,

		"steps: [{request: {name: a}}]":                      `the name of a "command"`,
		"steps: [{saveAs: run, " + health + "}]":             "reserved",
		"steps: [&a {saveAs: a, " + health + "}, *a]":        "already saves",
		"steps: [{saveAs: a, request: {command: '${a.b}'}}]": `saves the alias "a"`,
		"steps:\n- " + health + "\n  assert:":                `"assert" has no value`,
		"steps:\n- request:\n    command: a\n    uuid:":      "has no value",
		own + "{" + health + ", redactRequest: [pasword]}":   "names no part",
		asserts:               `eq needs "expected"`,
		asserts + "expected:": `"expected" has no value`,
		asserts + "operator: exists\n    expected: false":     `would ignore "expected"`,
		asserts + "operator: contains\n    expected: ''":      "checks nothing",
		asserts + "operator: gt\n    expected: true":          "needs a number or a date",
		asserts + "operator: matches\n    expected: (?=a)":    "RE2",
		asserts + "operator: equals":                          `cannot be "equals"`,
		"arrange: {steps: [{" + health + "}]}":                `"ui" is missing`,
		"ui: " + ui + "\nassert:":                             `"assert" has no value`,
		"ui: absent.yaml":                                     `cannot read "ui": absent.yaml`,
		"scenarios: [{ui: " + ui + ", scenario: " + ui + "}]": "not both",
		"ui: {steps: [{action: pause, name: '${late.a}'}]}\nassert: {steps: [{saveAs: late, " + health + "}]}": `saves the alias "late"`,
	} {
		refusal(t, text, want)
	}
}

func TestAReferenceThatIsExpectedIsChecked(t *testing.T) {
	const step = "steps: [{" + field + "action: selectReference, strategy: choiceForm, value: a"
	for text, want := range map[string]*bool{step + "}]": nil, step + ", expected: a}]": new(true), "oko: 1\n" + step + "}]": new(true)} {
		file, err := Parse("f.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		same(t, file.UI.Steps[0].Strict, want)
	}
}
