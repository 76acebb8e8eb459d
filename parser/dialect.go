package parser

import (
	"maps"
	"slices"
	"strings"

	"oko/internal/family"
	"oko/scenarios"
)

// style is the way in which a family sets its own actions apart from prose.
type style int

const (
	afterMarker style = iota // Action: name(…)
	inBox                    // <|begin_of_box|>name(…)<|end_of_box|>
	inJSON                   // tool calls and grounding answers
)

// dialect is the action language of a family.
type dialect struct {
	style style
	verbs verbs
	// looseQuotes lets a named string hold its own quote unescaped.
	looseQuotes bool
	// boxKey and pointKey name the position in a JSON grounding answer, and yFirst gives its order.
	boxKey, pointKey string
	yFirst           bool
	// form tells the model how an action is written.
	form string
}

var dialects = map[family.Family]*dialect{
	family.Native:   &native,
	family.UITARS10: &uiTARS,
	family.UITARS15: &uiTARS,
	family.Doubao:   &uiTARS,
	family.Qwen25VL: &qwen,
	family.Qwen3VL:  &qwen,
	family.GLMV:     &glm,
	family.Gemini:   &gemini,
}

// verb is one action of a language.
type verb struct {
	// params lists the arguments for an error message.
	params   string
	build    func(*arguments) []scenarios.Step
	unquoted unquoted
}

// unquoted says how far a verb's text runs when it has no quotes.
type unquoted int

const (
	toComma unquoted = iota
	toMatchingParen
	toLastParen
)

// verbs is keyed by lower-case name.
type verbs map[string]verb

// tables lists where a call's verb is looked up, in order. A tool call follows the schema of its tool,
// which need not be that of the family.
func (d *dialect) tables(c call) []verbs {
	switch c.source {
	case fromComputerTool:
		return []verbs{ownVerbs, qwenVerbs, closingVerbs}
	case fromFunction:
		return []verbs{ownVerbs, d.verbs, closingVerbs, geminiVerbs, qwenVerbs}
	default:
		return []verbs{ownVerbs, d.verbs, closingVerbs}
	}
}

func (d *dialect) lookup(c call) (verb, bool) {
	for _, table := range d.tables(c) {
		if v, ok := table[strings.ToLower(c.name)]; ok {
			return v, true
		}
	}
	return verb{}, false
}

func (d *dialect) names(c call) []string {
	all := verbs{}
	for _, table := range d.tables(c) {
		maps.Copy(all, table)
	}
	return slices.Sorted(maps.Keys(all))
}

func (d *dialect) knows(name string) bool {
	_, ok := d.lookup(call{name: name})
	return ok
}

// borrows reports whether name is a verb that Oko adds to the family's language.
func (d *dialect) borrows(name string) bool {
	return isOwn(name) || closingVerbs.has(name) && !d.verbs.has(name)
}

// beginsVerb reports whether word, in one case throughout, is the start of a verb that is written as text.
func (d *dialect) beginsVerb(word string) bool {
	return slices.ContainsFunc(d.names(call{}), func(name string) bool {
		return (d.style == afterMarker || d.borrows(name)) && (strings.HasPrefix(name, word) || strings.HasPrefix(strings.ToUpper(name), word))
	})
}

func (v verbs) has(name string) bool {
	_, ok := v[strings.ToLower(name)]
	return ok
}

func isOwn(name string) bool { return ownVerbs.has(name) }

func (d *dialect) unfinished() error {
	return reject(Truncated, "the reply ends before its last action is complete; %s", d.form)
}

func (d *dialect) noAction(problem string) error {
	return reject(NoAction, "%s; %s", problem, d.form)
}
