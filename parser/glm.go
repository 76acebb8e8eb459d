package parser

import (
	"regexp"
	"strings"

	"oko/scenarios"
)

const (
	boxStart = "<|begin_of_box|>"
	boxEnd   = "<|end_of_box|>"
)

var glm = dialect{
	style:       inBox,
	looseQuotes: true,
	form:        "write one call from the action space between " + boxStart + " and " + boxEnd,
	verbs: verbs{
		"left_click":        pointing(scenarios.Click, "start_box"),
		"right_click":       pointing(scenarios.RightClick, "start_box"),
		"middle_click":      pointing(scenarios.MiddleClick, "start_box"),
		"left_double_click": pointing(scenarios.DoubleClick, "start_box"),
		"hover":             pointing(scenarios.Move, "start_box"),
		"left_drag":         {params: "start_box, end_box", build: drag},
		"key":               {params: "keys", build: pressKey},
		"type":              {params: "content", build: typeText},
		"scroll":            {params: "start_box, direction, optional step", build: scrollToward},
		"wait":              {build: wait},
		"done":              closingVerbs["done"],
		"fail":              closingVerbs["fail"],
	},
}

// realArguments tells a call from "press the key(s)".
var realArguments = regexp.MustCompile(`^\w+\s*[(（]\s*(?:[)）'"]|\w+\s*=|$)`)

// box reads what stands between the box tokens: calls, a verb with no parentheses, or a position.
func (s *scanner) box() bool {
	if s.dialect.style != inBox || !s.take(boxStart) {
		return false
	}
	s.anchored = true
	var calls []call
	for s.skipFiller(); s.dialect.callName(s.cursor) != ""; s.skipFiller() {
		c, err := s.read()
		if err != nil {
			s.err = err
			return true
		}
		c.source = fromBox
		calls = append(calls, c)
		s.takeAny(";" + commas)
	}
	content, _, closed := strings.Cut(s.rest(), boxEnd)
	if !closed {
		s.err = cutShort("the box")
		return true
	}
	s.pos += len(content) + len(boxEnd)
	switch content = strings.TrimSpace(content); {
	case content == "":
	case s.dialect.knows(content):
		calls = append(calls, call{name: content, source: fromBox})
	case len(calls) == 0 && strings.ContainsAny(content[:1], "[(<-0123456789"):
		calls = append(calls, call{source: fromGrounding, args: []argument{{text: content}}})
	default:
		s.err = s.dialect.noAction(excerpt(content) + " is not a call")
	}
	s.accept(calls...)
	return true
}

// unboxedCall reads a call that lacks the box tokens. The first such call counts if no box follows.
func (s *scanner) unboxedCall(name string) bool {
	start := s.pos
	switch {
	case !s.lineStart && (!s.dialect.knows(name) || !realArguments.MatchString(s.rest())):
		return false
	case start == s.promoted:
		s.markedCall(s.midSentence(start))
		s.lastStandsAlone = true
	default:
		s.candidate(start)
	}
	return true
}

// skipMemory passes the model's notes to itself. They run to the end of its text, which tool calls may follow.
func (s *scanner) skipMemory() {
	if end := strings.Index(s.rest(), "\n<tool_call>"); end >= 0 {
		s.pos += end
	} else {
		s.stopped = true
	}
}
