package scenarios

import (
	"cmp"
	"errors"
	"reflect"
	"regexp"
	"regexp/syntax"

	"oko/internal/strictyaml"
)

func (l *loader) server(root *node, own bool) {
	finally := root.Get("finally").Items()
	for _, item := range finally {
		if item.Get("command") != nil {
			wrap(item, "request")
		}
	}
	l.values(root, reflect.TypeFor[ServerScenario](), own)
	saved := make(map[string]bool)
	for _, step := range root.Get("steps").Items() {
		l.command(step, own)
		l.placeholders(step.Get("assert"), own)
		for _, assertion := range step.Get("assert").Items() {
			l.assertion(assertion, own)
		}
		l.saveAnswer(step.Get("saveAs"), saved)
	}
	for _, item := range finally {
		l.command(item, own)
	}
}

// saveAnswer refuses an alias twice in one scenario. A later stage may use the name again.
func (l *loader) saveAnswer(alias *node, saved map[string]bool) {
	switch {
	case !alias.IsScalar():
		return
	case alias.Text == "run":
		l.problems.Addf(alias, `the alias "run" is reserved for ${run.id}`)
	case saved[alias.Text]:
		l.problems.Addf(alias, "an earlier step already saves the alias %.60q", alias.Text)
	}
	saved[alias.Text], l.answers[alias.Text] = true, true
}

func (l *loader) command(n *node, own bool) {
	request := n.Get("request")
	if request == nil || isBlank(request) {
		return
	}
	if name := request.Get("command"); name == nil || name.Kind != strictyaml.Text || isBlank(name) {
		l.problems.Addf(request, `"request" must be a mapping with the name of a "command"`)
	}
	l.placeholders(request, own)
	for value := range request.All() {
		if leftBlank(value) {
			l.problems.Addf(value, `a part of the request has no value; write "" or null`)
		}
	}
	for _, path := range n.Get("redactRequest").Items() {
		if own && request.At(path.Text) == nil {
			l.problems.Addf(path, `a path in "redactRequest" names no part of the request`)
		}
	}
}

func (l *loader) assertion(n *node, own bool) {
	if n.Kind != strictyaml.Mapping {
		return
	}
	expected := n.Get("expected")
	switch operator := cmp.Or(textOf(n.Get("operator")), "eq"); operator {
	case "exists", "empty", "notEmpty":
		if expected != nil && (own || string(expected.JSON()) != "true") {
			l.problems.Addf(expected, `%s would ignore "expected"`, operator)
		}
	case "eq", "ne", "gt", "gte", "lt", "lte", "contains", "matches":
		if expected == nil {
			l.problems.Addf(n, `%s needs "expected"`, operator)
		} else {
			l.operand(operator, expected)
		}
	}
}

func (l *loader) operand(operator string, expected *node) {
	isText := expected.Kind == strictyaml.Text
	switch {
	case operator == "eq" || operator == "ne":
	case isText && expected.Text == "":
		l.problems.Addf(expected, "%s with an empty text checks nothing", operator)
	case operator == "contains":
	case operator != "matches":
		if !isText && expected.Kind != strictyaml.Number {
			l.problems.Addf(expected, "%s needs a number or a date", operator)
		}
	case !isText:
		l.problems.Addf(expected, "matches needs a regular expression as text")
	default:
		_, err := regexp.Compile(placeholder.ReplaceAllString(expected.Text, "x"))
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			l.problems.Addf(expected, "matches needs a regular expression in RE2 syntax: %s", fault.Code)
		}
	}
}
