package scenarios

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

const needsOwnFormat = `needs "oko: 1" at the top of the scenario`

// values checks a node against the table of fields. Values of a wrong type are left for decoding to report.
func (l *loader) values(n *node, as reflect.Type, own bool) {
	switch as.Kind() {
	case reflect.Pointer:
		// A stage is checked apart, since it may be in another format than its parent.
		if as != reflect.TypeFor[*Scenario]() && as != reflect.TypeFor[*ServerScenario]() {
			l.values(n, as.Elem(), own)
		}
	case reflect.Slice:
		for _, item := range n.Items() {
			l.values(item, as.Elem(), own)
		}
	case reflect.Map:
		l.row(n)
	case reflect.Struct:
		if n.Kind == strictyaml.Mapping {
			l.members(n, as, own)
		}
	}
}

func (l *loader) members(n *node, owner reflect.Type, own bool) {
	for _, field := range strictyaml.Fields(owner) {
		member := n.Get(field.Key)
		if member == nil {
			if field.Required {
				l.problems.Addf(n, "%q is missing", field.Key)
			}
			continue
		}
		switch spec := specOf(owner, field.Key); {
		case isBlank(member) && !meansSomething(member, owner):
			// The bridge takes null and "" for an absent field.
			if leftBlank(member) || own || spec.expects || field.Required {
				l.problems.Addf(member, "%q has no value%s", field.Key, when(mayBeEmptyText(member), lang.Deferf(`; write "" for an empty text`)))
			} else {
				remove(n, member)
			}
		case field.Required && member.Kind == strictyaml.List && len(member.Children) == 0:
			l.problems.Addf(member, "%q is empty", field.Key)
		case spec.ownOnly && !own:
			l.problems.Addf(member, "%q %s", field.Key, lang.Deferf(needsOwnFormat))
		case spec.shape != nil && member.Kind == strictyaml.List:
			if slices.ContainsFunc(member.Children, func(item *node) bool { return isBlank(item) || !spec.shape.pattern.MatchString(item.Text) }) {
				l.problems.Addf(member, "%q must be %s", field.Key, spec.shape.wording)
			}
		case member.IsScalar():
			l.scalar(member, spec, own)
		default:
			l.values(member, field.Type, own)
		}
	}
}

func isBlank(n *node) bool {
	return n.Kind == strictyaml.Null || n.Kind == strictyaml.Text && strings.TrimSpace(n.Text) == ""
}

func leftBlank(n *node) bool      { return n.Kind == strictyaml.Null && n.Text == "" }
func mayBeEmptyText(n *node) bool { return n.Key == "value" || n.Key == "expected" }

// meansSomething tells the blanks that are values: an empty text to enter or expect, and a null in an answer.
func meansSomething(blank *node, owner reflect.Type) bool {
	return mayBeEmptyText(blank) && (blank.Kind == strictyaml.Text || owner == reflect.TypeFor[Assertion]() && !leftBlank(blank))
}

func (l *loader) scalar(n *node, spec fieldSpec, own bool) {
	if !spec.fixed && placeholder.MatchString(n.Text) {
		return
	}
	if spec.enum != "" {
		allowed := strings.Fields(spec.enum)
		if !respell(n, allowed, own) {
			l.problems.Addf(n, "%q cannot be %.60q, only %s%s", n.Key, n.Text, alternatives(allowed), strictyaml.DidYouMean(n.Text, allowed))
		}
	}
	if spec.shape != nil && !spec.shape.pattern.MatchString(n.Text) {
		l.problems.Addf(n, "%q must be %s", n.Key, spec.shape.wording)
	}
	if number := numberOf(n); n.Kind == strictyaml.Number && spec.most != 0 && (number < spec.least || number > spec.most) {
		l.problems.Addf(n, "%q must be from %g to %.0f", n.Key, spec.least, spec.most)
	}
}

// respell reports whether a node is one of the words. The bridge ignores case, so in its files the case is mended.
func respell(n *node, allowed []string, own bool) bool {
	for _, word := range allowed {
		if n.Text == word || !own && strings.EqualFold(n.Text, word) {
			n.Text = word
			return true
		}
	}
	return false
}

func (l *loader) row(n *node) {
	if n.Kind != strictyaml.Mapping {
		return
	}
	if !slices.ContainsFunc(n.Children, func(cell *node) bool { return !isBlank(cell) }) {
		l.problems.Addf(n, "a row needs the text of at least one cell, or else any row matches")
		return
	}
	for _, cell := range n.Children {
		if cell.Kind == strictyaml.Null {
			l.problems.Addf(cell, `%.60q has no value; write "" for an empty text`, cell.Key)
		}
	}
}

var (
	placeholder    = regexp.MustCompile(`\$\{([^{}]+)\}`)
	envPlaceholder = regexp.MustCompile(`\$\{env:[A-Za-z_][A-Za-z0-9_]*\}`)
)

// anyAnswer stands among the saved answers for those of a stage that could not be read. No alias is spelled so.
const anyAnswer = "{}"

// placeholders checks every ${...} under a node.
func (l *loader) placeholders(root *node, own bool) {
	for n := range root.All() {
		if !strings.Contains(n.Text, "${") {
			continue
		}
		rest := envPlaceholder.ReplaceAllString(n.Text, "env")
		if strings.Contains(strings.ToLower(rest), "${env:") {
			l.problems.Addf(n, "write an environment variable as ${env:NAME}, with Latin letters, digits and _")
			continue
		}
		for _, match := range placeholder.FindAllStringSubmatch(rest, -1) {
			alias, _, _ := strings.Cut(match[1], ".")
			switch {
			case l.answers == nil && own:
				l.problems.Addf(n, "outside a hybrid scenario or a suite, the only placeholder is ${env:NAME}")
			case l.answers != nil && !l.answers[alias] && !l.answers[anyAnswer]:
				l.problems.Addf(n, "no earlier server step saves the alias %.60q%s", alias, nearest(alias, l.answers))
			}
		}
	}
}

// nearest suggests a saved alias, unless there are so many that the search would hold up the report.
func nearest(alias string, saved map[string]bool) lang.Message {
	if len(saved) > 100 || len(alias) > 100 {
		return lang.Message{}
	}
	return strictyaml.DidYouMean(alias, slices.Sorted(maps.Keys(saved)))
}

func alternatives(names []string) lang.Message {
	last := len(names) - 1
	return lang.Deferf("%s%q", when(last > 0, lang.Deferf(`"%s" or `, strings.Join(names[:last], `", "`))), names[last])
}

// textOf is "" for an absent node.
func textOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// numberOf is zero for anything but a number.
func numberOf(n *node) float64 {
	number, _ := strconv.ParseFloat(textOf(n), 64)
	return number
}

func isFalse(n *node) bool { return strings.EqualFold(textOf(n), "false") }
