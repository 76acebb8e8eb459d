package serverrun

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/scenarios"
)

var placeholder = regexp.MustCompile(`\$\{[^{}]+\}`)

const envOpening = "${env:"

// answers holds the saved answers by alias.
type answers map[string]*node

func (a answers) lookUp(written string) (*node, error) {
	alias, path, hasPath := strings.Cut(written[2:len(written)-1], ".")
	value := a[alias]
	if value == nil {
		return nil, failure("%s: no step has saved %q", written, alias)
	}
	if hasPath {
		value = value.At(path)
	}
	if value == nil {
		return nil, failure("%s: the saved answer has no such path", written)
	}
	return value, nil
}

// filler fills in placeholders in a single pass, so that what it puts in is never read as one.
type filler struct {
	answers answers
	env     func(placeholder string) (string, error)
	// escape, if set, is applied to each text that is put in.
	escape func(string) string
}

func asWritten(placeholder string) (string, error) { return placeholder, nil }

// fill returns a filled-in copy. A text that is exactly one alias takes the type of its value.
func (f filler) fill(written *node) (*node, error) {
	filled := clone(written)
	for n := range filled.All() {
		if n.Kind != strictyaml.Text || n.Text == "" {
			continue
		}
		var err error
		if placeholder.FindString(n.Text) != n.Text || strings.HasPrefix(n.Text, envOpening) || f.escape != nil {
			n.Text, err = f.fillText(n.Text)
		} else {
			err = f.replace(n)
		}
		if err != nil {
			return nil, err
		}
	}
	return filled, nil
}

func (f filler) replace(n *node) error {
	value, err := f.answers.lookUp(n.Text)
	if err == nil {
		n.Kind, n.Text, n.Children = value.Kind, value.Text, clone(value).Children
	}
	return err
}

func (f filler) fillText(text string) (string, error) {
	var first error
	filled := placeholder.ReplaceAllStringFunc(text, func(written string) string {
		value, err := f.textFor(written)
		first = cmp.Or(first, err)
		if f.escape != nil {
			return f.escape(value)
		}
		return value
	})
	return filled, first
}

func (f filler) textFor(written string) (string, error) {
	if strings.HasPrefix(written, envOpening) {
		return f.env(written)
	}
	switch value, err := f.answers.lookUp(written); {
	case err != nil:
		return "", err
	case value.Kind == strictyaml.Null:
		return "", failure("%s is null, so it has no text", written)
	case value.Kind == strictyaml.Text:
		return value.Text, nil
	default:
		return string(value.JSON()), nil
	}
}

func clone(n *node) *node {
	twin := *n
	twin.Children = slices.Clone(n.Children)
	for i, child := range twin.Children {
		twin.Children[i] = clone(child)
	}
	return &twin
}

// Substitute returns a copy of a UI stage with the saved answers put in as text. The stage's own
// ${env:NAME} placeholders stay for the moment of input; data that would make a new one is refused.
func (s *Session) Substitute(scenario *scenarios.Scenario) (*scenarios.Scenario, error) {
	text, err := json.Marshal(scenario)
	if err != nil {
		return nil, err
	}
	root, err := parse(lang.Text("UI stage"), text)
	if err != nil {
		return nil, err
	}
	for n := range root.All() {
		if n.Kind == strictyaml.Text {
			if err := s.substituteText(n); err != nil {
				return nil, err
			}
		}
	}
	substituted := new(scenarios.Scenario)
	if err := json.Unmarshal(root.JSON(), substituted); err != nil {
		return nil, err
	}
	return substituted, nil
}

func (s *Session) substituteText(n *node) error {
	ownVariables := 0
	filled, err := filler{answers: s.answers, env: func(written string) (string, error) {
		ownVariables++
		return written, nil
	}}.fillText(n.Text)
	switch {
	case err != nil || filled == n.Text:
		return err
	case strings.Count(filled, envOpening) != ownVariables:
		return failure("%s: the server's data would be read as an environment variable", n.Text)
	case strings.TrimSpace(filled) == "" && n.Key != "value" && n.Key != "expected":
		// An empty title, cell or "contains" matches anything.
		return failure("%s is empty, but %q needs a text", n.Text, n.Key)
	}
	n.Text = filled
	return nil
}
