package serverrun

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/scenarios"
)

// check is an assertion with its placeholders filled in.
type check struct {
	path, operator string
	expected       *node
	// wording is the assertion as a report may show it.
	wording string
}

func (s *Session) bind(assertions []scenarios.Assertion) ([]check, error) {
	checks := make([]check, len(assertions))
	for i, assertion := range assertions {
		var err error
		if checks[i], err = s.bindOne(assertion); err != nil {
			return nil, err
		}
	}
	return checks, nil
}

func (s *Session) bindOne(assertion scenarios.Assertion) (c check, err error) {
	c.operator = cmp.Or(assertion.Operator, "eq")
	c.wording = assertion.Path + " " + c.operator
	values := filler{answers: s.answers, env: s.expand}
	if c.path, err = values.fillText(assertion.Path); err != nil || assertion.Expected == nil {
		return c, err
	}
	written, err := parse(lang.Text("expected value"), assertion.Expected)
	if err != nil {
		return c, err
	}
	if c.operator == "matches" {
		values.escape = regexp.QuoteMeta
	}
	if c.expected, err = values.fill(written); err != nil {
		return c, err
	}
	shown, err := filler{answers: s.answers, env: asWritten}.fill(written)
	if err == nil {
		c.wording += " " + string(shown.JSON())
	}
	return c, err
}

func (c check) judge(answer *node) error {
	actual := answer.At(c.path)
	if actual == nil {
		return failure("%s: the answer has no such path", c.wording)
	}
	switch holds, doubt := c.holds(actual); {
	case doubt != nil:
		return failure("%s: got %s; %v", c.wording, describe(actual), doubt)
	case !holds:
		return failure("%s: got %s", c.wording, describe(actual))
	}
	return nil
}

// holds returns an error where the comparison has no sure meaning. That fails every operator, ne included.
func (c check) holds(actual *node) (bool, error) {
	switch c.operator {
	case "exists":
		return actual.Kind != strictyaml.Null, nil
	case "empty", "notEmpty":
		empty, doubt := isEmpty(actual)
		return empty == (c.operator == "empty"), doubt
	}
	if c.expected == nil {
		return false, lang.Errorf("nothing is expected")
	}
	switch c.operator {
	case "eq", "ne":
		if actual.Kind != c.expected.Kind && c.expected.Kind != strictyaml.Null {
			return false, mismatch(actual, c.expected)
		}
		return equal(actual, c.expected) == (c.operator == "eq"), nil
	case "gt", "gte", "lt", "lte":
		order, doubt := compare(actual, c.expected)
		return map[string]bool{"gt": order > 0, "gte": order >= 0, "lt": order < 0, "lte": order <= 0}[c.operator], doubt
	case "contains":
		return contains(actual, c.expected)
	case "matches":
		return matches(actual, c.expected)
	}
	return false, lang.Errorf("the operator is unknown")
}

var kindNames = map[strictyaml.Kind]lang.Message{
	strictyaml.Null: lang.Deferf("null"), strictyaml.Text: lang.Deferf("a text"), strictyaml.Number: lang.Deferf("a number"),
	strictyaml.Bool: lang.Deferf("a boolean"), strictyaml.List: lang.Deferf("a list"), strictyaml.Mapping: lang.Deferf("an object"),
}

func mismatch(actual, expected *node) error {
	return lang.Errorf("%s cannot be compared with %s", kindNames[actual.Kind], kindNames[expected.Kind])
}

func describe(n *node) string {
	if len(n.Children) > 0 {
		return lang.Sprintf("%s of size %d", kindNames[n.Kind], len(n.Children))
	}
	return string(n.JSON())
}

// emptyUUID is the identifier of an empty reference.
const emptyUUID = "00000000-0000-0000-0000-000000000000"

func isEmpty(n *node) (bool, error) {
	switch n.Kind {
	case strictyaml.Null:
		return true, nil
	case strictyaml.Text:
		if n.Text == emptyUUID {
			return false, lang.Errorf("this is an empty reference; compare it with eq or ne")
		}
		return n.Text == "", nil
	case strictyaml.Number, strictyaml.Bool:
		if n.Text == "false" || equal(n, &node{Kind: strictyaml.Number, Text: "0"}) {
			return false, lang.Errorf("it is neither empty nor filled; compare it with eq or ne")
		}
		return false, nil
	}
	// The bridge wraps each field and cell in an object, even one that holds nothing.
	if shown := n.Get("presentation"); n.Get("type") != nil && shown != nil && textOf(shown) == "" {
		return false, lang.Errorf(`this value shows as empty; add ".presentation" to the path`)
	}
	return len(n.Children) == 0, nil
}

func equal(a, b *node) bool {
	if a == nil || b == nil || a.Kind != b.Kind || len(a.Children) != len(b.Children) {
		return false
	}
	switch a.Kind {
	case strictyaml.Number:
		order, err := compare(a, b)
		return order == 0 && err == nil || a.Text == b.Text
	case strictyaml.List:
		return slices.EqualFunc(a.Children, b.Children, equal)
	case strictyaml.Mapping:
		return !slices.ContainsFunc(a.Children, func(member *node) bool { return !equal(member, b.Get(member.Key)) })
	case strictyaml.Null:
		return true
	}
	return a.Text == b.Text
}

// orderedText is text whose alphabetical order, at equal lengths, is its real order: digits, or an ISO date.
var orderedText = regexp.MustCompile(`^(\d+|\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?)$`)

func compare(a, b *node) (int, error) {
	switch {
	case a.Kind == strictyaml.Number && b.Kind == strictyaml.Number:
		x, xOK := new(big.Rat).SetString(a.Text)
		y, yOK := new(big.Rat).SetString(b.Text)
		if !xOK || !yOK {
			return 0, lang.Errorf("the number is out of range")
		}
		return x.Cmp(y), nil
	case a.Kind != strictyaml.Text || b.Kind != strictyaml.Text:
		return 0, mismatch(a, b)
	case len(a.Text) == len(b.Text) && strings.Count(a.Text, "-") == strings.Count(b.Text, "-") &&
		orderedText.MatchString(a.Text) && orderedText.MatchString(b.Text):
		return strings.Compare(a.Text, b.Text), nil
	}
	return 0, lang.Errorf("texts have an order only as ISO dates or digits of equal length")
}

var errEmptyPart = lang.Errorf("an empty text is part of anything")

func contains(whole, part *node) (bool, error) {
	switch {
	case whole.Kind == strictyaml.List:
		return slices.ContainsFunc(whole.Children, func(item *node) bool { return equal(item, part) }), nil
	case part.Kind != strictyaml.Text:
		return false, mismatch(whole, part)
	case part.Text == "":
		return false, errEmptyPart
	case whole.Kind == strictyaml.Mapping:
		return whole.Get(part.Text) != nil, nil
	case whole.Kind == strictyaml.Text:
		return strings.Contains(whole.Text, part.Text), nil
	}
	return false, mismatch(whole, part)
}

func matches(text, pattern *node) (bool, error) {
	if text.Kind != strictyaml.Text || pattern.Kind != strictyaml.Text {
		return false, mismatch(text, pattern)
	}
	if pattern.Text == "" {
		return false, errEmptyPart
	}
	expression, err := regexp.Compile(forUnicode(pattern.Text))
	if err != nil {
		return false, lang.Errorf("the regular expression is invalid")
	}
	return expression.MatchString(text.Text), nil
}

var (
	// escapeOrSet finds an escape, or a whole set in brackets.
	escapeOrSet = regexp.MustCompile(`\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]`)
	insideSet   = strings.NewReplacer(`\\`, `\\`, `\w`, `\pL\pN\w`, `\s`, `\pZ\s`)
	outsideSet  = map[string]string{`\w`: `[\pL\pN_]`, `\W`: `[^\pL\pN_]`, `\s`: `[\pZ\s]`, `\S`: `[^\pZ\s]`}
)

// forUnicode widens \w and \s from ASCII to what they mean in the bridge's Python worker. 1C's texts are
// Cyrillic, and its numbers hold no-break spaces.
func forUnicode(pattern string) string {
	return escapeOrSet.ReplaceAllStringFunc(pattern, func(part string) string {
		return cmp.Or(outsideSet[part], insideSet.Replace(part))
	})
}
