// Package query runs a small part of 1C's query language over the practice base's data.
// Whatever lies outside that part is an error.
package query

import (
	"regexp"
	"strconv"
	"strings"

	"oko/internal/practice/wording"
)

const maxNesting = 100

var (
	tokenPattern = regexp.MustCompile(`//[^\n]*|"(?:[^"]|"")*"|&?[\pL_][\pL\d_]*(?:\.[\pL_][\pL\d_]*)*|-?\d+(?:\.\d+)?|<>|<=|>=|[^\s\x{a0}]`)
	pathPattern  = regexp.MustCompile(`^[\pL_]`)

	// russian maps the English keywords to the Russian ones, which the parser uses.
	russian = map[string]string{
		"SELECT": "ВЫБРАТЬ", "ALLOWED": "РАЗРЕШЕННЫЕ", "TOP": "ПЕРВЫЕ", "COUNT": "КОЛИЧЕСТВО", "AS": "КАК",
		"FROM": "ИЗ", "WHERE": "ГДЕ", "LIKE": "ПОДОБНО", "NOT": "НЕ", "AND": "И", "OR": "ИЛИ", "ORDER": "УПОРЯДОЧИТЬ",
		"BY": "ПО", "ASC": "ВОЗР", "DESC": "УБЫВ", "TRUE": "ИСТИНА", "FALSE": "ЛОЖЬ",
	}
)

type statement struct {
	top           int // negative: all rows
	columns       []column
	source, alias string
	where         *condition
	order         []ordering
}

// column is a field path, or the row count when path is empty.
type column struct{ path, alias string }

type ordering struct {
	path       string
	descending bool
}

// condition is a comparison of the tokens left and right,
// or НЕ, И or ИЛИ over its parts.
type condition struct {
	operator    string
	left, right string
	parts       []*condition
}

// parser keeps its first error and then reads nothing more.
type parser struct {
	tokens []string
	depth  int
	err    error
}

func keyword(token string) string {
	upper := strings.ToUpper(token)
	if word, ok := russian[upper]; ok {
		return word
	}
	return upper
}

func (p *parser) fail() {
	if p.err == nil {
		near := strings.Join(p.tokens[:min(3, len(p.tokens))], " ")
		p.err = wording.Errorf("Синтаксическая ошибка %q (the practice base runs only simple queries)", near)
	}
	p.tokens = nil
}

func (p *parser) accept(words ...string) bool {
	for i, word := range words {
		if i >= len(p.tokens) || keyword(p.tokens[i]) != word {
			return false
		}
	}
	p.tokens = p.tokens[len(words):]
	return true
}

func (p *parser) expect(words ...string) {
	if !p.accept(words...) {
		p.fail()
	}
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.fail()
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) path() string {
	if len(p.tokens) > 0 && !pathPattern.MatchString(p.tokens[0]) {
		p.fail()
	}
	return p.next()
}

func parse(text string) (*statement, error) {
	p := &parser{}
	for _, token := range tokenPattern.FindAllString(text, -1) {
		if !strings.HasPrefix(token, "//") {
			p.tokens = append(p.tokens, token)
		}
	}
	s := &statement{top: -1}
	p.expect("ВЫБРАТЬ")
	p.accept("РАЗРЕШЕННЫЕ")
	if p.accept("ПЕРВЫЕ") {
		var err error
		if s.top, err = strconv.Atoi(p.next()); err != nil || s.top < 0 {
			p.fail()
		}
	}
	for more := true; more; more = p.accept(",") {
		s.columns = append(s.columns, p.column())
	}
	p.expect("ИЗ")
	s.source = p.path()
	if p.accept("КАК") {
		s.alias = p.path()
	}
	if p.accept("ГДЕ") {
		s.where = p.or()
	}
	for more := p.accept("УПОРЯДОЧИТЬ", "ПО"); more; more = p.accept(",") {
		s.order = append(s.order, ordering{path: p.path(), descending: !p.accept("ВОЗР") && p.accept("УБЫВ")})
	}
	if p.accept(";"); len(p.tokens) > 0 {
		p.fail()
	}
	return s, p.err
}

func (p *parser) column() column {
	var c column
	if !p.accept("КОЛИЧЕСТВО", "(", "*", ")") {
		c.path = p.path()
	}
	if p.accept("КАК") {
		c.alias = p.path()
	}
	return c
}

func (p *parser) or() *condition {
	return p.chain("ИЛИ", func() *condition { return p.chain("И", p.term) })
}

func (p *parser) chain(operator string, part func() *condition) *condition {
	c := &condition{operator: operator}
	for more := true; more; more = p.accept(operator) {
		c.parts = append(c.parts, part())
	}
	return c
}

func not(c *condition) *condition { return &condition{operator: "НЕ", parts: []*condition{c}} }

func (p *parser) term() *condition {
	if p.depth++; p.depth > maxNesting {
		p.fail()
	}
	defer func() { p.depth-- }()
	if p.accept("НЕ") {
		return not(p.term())
	}
	if p.accept("(") {
		defer p.expect(")")
		return p.or()
	}
	left := p.next()
	if p.accept("НЕ", "ПОДОБНО") {
		return not(&condition{operator: "ПОДОБНО", left: left, right: p.next()})
	}
	for _, operator := range []string{"=", "<>", "<", ">", "<=", ">=", "ПОДОБНО"} {
		if p.accept(operator) {
			return &condition{operator: operator, left: left, right: p.next()}
		}
	}
	return &condition{operator: "=", left: left, right: "ИСТИНА"}
}
