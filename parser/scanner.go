package parser

import (
	"slices"
	"strings"
	"unicode"
)

// maxReads bounds the calls that a pass reads, mentions included. Each may look to the end of its line,
// so without a bound the time would be quadratic.
const maxReads = 5 * MaxSteps

// findings is what a pass has seen since the reasoning ended.
type findings struct {
	calls             []call
	stepBack, thought []byte
	inStepBack        bool

	// candidates are the offsets of calls that count only if there is nothing better.
	candidates []int
	// candidateEndsLine is set once a candidate has looked like an action rather than a mention.
	candidateEndsLine bool
	// anchored is set by an action in the family's own form, and marked by any tool call or any call after
	// a marker that starts a line.
	anchored, marked bool
	// stray is set by a call on its own line that lacks the family's form.
	stray bool
	// proseSinceCall is set by words after the last call, and lastStandsAlone if nothing introduced it.
	proseSinceCall, lastStandsAlone bool
	// reads counts calls, and reread the bytes of malformed mentions, which are scanned again as prose.
	reads, reread int
}

// scanner walks a reply once from left to right. Each call is consumed whole, so nothing in its strings
// is ever taken for syntax.
type scanner struct {
	cursor
	findings
	dialect *dialect
	// promoted is the offset of the candidate that counts, or -1.
	promoted int
	// lineStart holds while the line has had no prose.
	lineStart bool
	// reasoned is set once a reasoning block has closed.
	reasoned bool
	// stopped is set where the rest of the reply is not to be read.
	stopped bool
	err     error
}

// scan finds the calls and the prose of a reply.
func scan(reply string, d *dialect) (findings, error) {
	found, err := scanPass(reply, d, -1)
	if n := len(found.candidates); err == nil && n > 0 && !found.anchored {
		switch {
		case d.style == inBox, n == 1 && !found.marked:
			found, err = scanPass(reply, d, found.candidates[0])
		case !found.marked:
			err = d.noAction("several actions are named inside sentences")
		}
	}
	if err != nil {
		return findings{}, err
	}
	if len(found.calls) == 0 || found.stray && !found.anchored {
		return findings{}, d.noAction("the reply has no action in the required form")
	}
	if found.lastStandsAlone && found.proseSinceCall {
		found.calls[len(found.calls)-1].inProse = true
	}
	found.calls, err = settleGrounding(found.calls)
	return found, err
}

func scanPass(reply string, d *dialect, promoted int) (findings, error) {
	s := scanner{cursor: cursor{text: reply}, dialect: d, promoted: promoted, lineStart: true}
	for {
		if s.lineStart {
			s.skipFiller()
		}
		if s.atEnd() {
			return s.findings, nil
		}
		start := s.pos
		s.advance()
		if (s.err != nil || s.stopped) && !s.resumeAfterReasoning(start) {
			return s.findings, s.err
		}
	}
}

// advance consumes one element of the reply.
func (s *scanner) advance() {
	switch {
	case s.lineStart && s.cutAtLineStart():
		s.err = s.dialect.unfinished()
	case s.at("<") && (s.reasoning() || s.toolCall() || s.box()):
	case s.atAny("{[") && s.bareJSON():
	case s.lineStart && s.label():
	case s.atAny("aA") && s.inlineMarker():
	case s.unmarkedCall():
	default:
		start := s.pos
		if s.word() == "" {
			s.next()
		}
		s.addProse(start)
	}
}

// cutAtLineStart reports whether the reply ends in what could only have become another action.
func (s *scanner) cutAtLineStart() bool {
	const longest = 32
	if len(s.rest()) > longest {
		return false
	}
	tail := strings.Join(strings.Fields(s.rest()), "")
	begins := func(token string) bool { return strings.HasPrefix(token, tail) }
	if slices.ContainsFunc([]string{"<tool_call", "<seed:tool_call", "<function=", boxStart, "[{", "{", "Action"}, begins) {
		return true
	}
	return len(s.calls) > 0 && !s.proseSinceCall && s.dialect.beginsVerb(tail)
}

// addProse records the text from start to the cursor.
func (s *scanner) addProse(start int) {
	text := s.text[start:s.pos]
	section := &s.thought
	if s.inStepBack {
		section = &s.stepBack
	}
	*section = append(*section, text...)
	s.lineStart = text == "\n"
	if strings.IndexFunc(text, unicode.IsLetter) >= 0 {
		s.proseSinceCall = true
	}
}

func tidy(prose []byte) string {
	text := strings.NewReplacer("\r\n", "\n", "</answer>", "", "[EOS]", "").Replace(string(prose))
	return strings.TrimSpace(text)
}

// read reads the call at the cursor.
func (s *scanner) read() (call, error) {
	if s.reads++; s.reads > maxReads || s.reread > MaxReplyBytes {
		s.err = tooManySteps()
		return call{}, s.err
	}
	return s.dialect.readCall(&s.cursor)
}

// accept records calls that end at the cursor.
func (s *scanner) accept(calls ...call) {
	s.lineStart = s.finishLine()
	for _, c := range calls {
		c.inProse = c.inProse || !s.lineStart
		s.calls = append(s.calls, c)
	}
	s.proseSinceCall, s.lastStandsAlone = false, false
}

// finishLine passes the punctuation or the comment after a call. It stays put and reports false if the
// sentence goes on.
func (s *scanner) finishLine() bool {
	c := s.cursor
	c.skipDecoration()
	c.takeAny(".。;；" + commas)
	c.skipDecoration()
	if c.at("#") || c.at("//") {
		c.pos += len(c.line())
	}
	if !c.atLineEnd() && !c.atAny("<{") && !labelPattern.MatchString(c.rest()) && s.dialect.callName(c) == "" {
		return false
	}
	s.cursor = c
	return true
}

// midSentence reports whether the words before offset lead on into it.
func (s *scanner) midSentence(offset int) bool {
	before := strings.TrimRight(s.text[:offset], " \t*`")
	return !s.lineStart && strings.TrimRight(before, "\n.!。！>") == before
}
