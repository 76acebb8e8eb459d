package parser

import (
	"regexp"
	"strings"
)

const reasoningTag = `(think|thinking|thought|gui_think|think_never_used_\w*)`

var (
	reasoningStart = regexp.MustCompile(`^<` + reasoningTag + `>`)
	reasoningEnd   = regexp.MustCompile(`^</` + reasoningTag + `>`)
	// reasoningEdge finds the start of a block, or its end on a line of its own.
	reasoningEdge = regexp.MustCompile(`(?m)<` + reasoningTag + `>|^[ \t]*</` + reasoningTag + `>[ \t\r]*$`)
)

// reasoning passes a reasoning block, or the end of one that the server's chat template opened.
func (s *scanner) reasoning() bool {
	ahead := s.cursor
	if ahead.match(reasoningEnd) != nil {
		// In mid-line, a space or punctuation after the tag shows a sentence about it.
		mentioned := ahead.atAny(" .,;:)»`" + quotes)
		if ahead.skipBlanks(); mentioned && !s.lineStart && !ahead.atLineEnd() {
			return false
		}
		s.restartAt(ahead.pos)
		return true
	}
	tag := ahead.match(reasoningStart)
	if tag == nil || !s.lineStart {
		return false
	}
	_, after, closed := strings.Cut(ahead.rest(), "</"+tag[1]+">")
	if !closed {
		s.err = cutShort("the reasoning block")
	}
	s.pos, s.reasoned = len(s.text)-len(after), true
	return true
}

// resumeAfterReasoning reports whether what stopped the scan at offset lay in a reasoning block with no
// start tag, and if so moves past that block.
func (s *scanner) resumeAfterReasoning(offset int) bool {
	if s.reasoned {
		return false
	}
	edge := reasoningEdge.FindStringIndex(s.text[offset:])
	if edge == nil || !strings.Contains(s.text[offset+edge[0]:offset+edge[1]], "</") {
		return false
	}
	s.restartAt(offset + edge[1])
	return true
}

func (s *scanner) restartAt(offset int) {
	var fresh findings
	if s.reasoned {
		// Otherwise a run of end tags would lift the bounds on work.
		fresh.reads, fresh.reread = s.reads, s.reread
	}
	s.pos, s.findings = offset, fresh
	s.lineStart, s.reasoned, s.stopped, s.err = true, true, false, nil
}
