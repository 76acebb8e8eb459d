package parser

import (
	"regexp"
	"strings"
)

var (
	labelPattern  = regexp.MustCompile(`^(?i)(?:#{1,6} |- )?\**(action[_ ]summary|action|thought|reflection|step[-_ ]?back|observation|memory)\**[ \t]*[:：]`)
	markerPattern = regexp.MustCompile(`^(?i)action\**[ \t]*[:：]`)
)

// label reads the heading of a section, at the start of a line.
func (s *scanner) label() bool {
	start := s.pos
	groups := s.match(labelPattern)
	if groups == nil {
		return false
	}
	name := strings.ToLower(groups[1])
	s.inStepBack = strings.HasPrefix(name, "step")
	switch {
	case name == "action":
		s.marker()
	case name == "observation" && (len(s.calls) > 0 || s.candidateEndsLine):
		// The model has begun to invent results.
		s.stopped = true
	case name == "memory" && s.dialect.style == inBox:
		s.skipMemory()
	case name == "observation", name == "memory":
		s.addProse(start)
	default:
		s.skipDecoration()
		s.lineStart = false
	}
	return true
}

// marker reads what follows an "Action:" that starts a line.
func (s *scanner) marker() {
	s.skipFiller()
	d := s.dialect
	name, ahead := d.callName(s.cursor), s.cursor
	word := ahead.word()
	ahead.skipFiller()
	switch {
	case ahead.atEnd() && (word == "" || d.beginsVerb(word)):
		s.err = d.unfinished()
	case name == "":
	case d.style == afterMarker, d.borrows(name):
		s.marked = true
		s.markedCall(false)
	case d.style == inJSON:
		s.stray = true
		s.mention()
	}
}

func (s *scanner) markedCall(inProse bool) {
	c, err := s.read()
	if err != nil {
		s.err = err
		return
	}
	c.inProse = inProse
	s.anchored = s.anchored || s.dialect.style == afterMarker
	s.accept(c)
}

// inlineMarker reads an "Action:" and its call in the middle of a line.
func (s *scanner) inlineMarker() bool {
	start, ahead := s.pos, s.cursor
	if ahead.match(markerPattern) == nil {
		return false
	}
	ahead.skipFiller()
	name := s.dialect.callName(ahead)
	if name == "" || s.dialect.style != afterMarker && !s.dialect.borrows(name) {
		return false
	}
	s.cursor = ahead
	if start != s.promoted {
		s.addProse(start)
		s.candidate(start)
		return true
	}
	s.markedCall(s.midSentence(start))
	return true
}

// unmarkedCall reads a call that no marker introduces.
func (s *scanner) unmarkedCall() bool {
	d := s.dialect
	if !s.lineStart && d.style != inBox {
		return false
	}
	switch name := d.callName(s.cursor); {
	case name == "":
		return false
	case s.lineStart && (d.borrows(name) || d.style == afterMarker && len(s.calls) > 0):
		s.callOnOwnLine()
	case d.style == inBox:
		return s.unboxedCall(name)
	case d.knows(name) || nativeVerbs.has(name):
		s.stray = true
		s.mention()
	default:
		return false
	}
	return true
}

func (s *scanner) callOnOwnLine() {
	start := s.pos
	c, err := s.read()
	if err != nil {
		s.err = err
		return
	}
	chained := len(s.calls) > 0 && !s.proseSinceCall
	// A FAIL is not explained away, since the DONE before it would then stand.
	if !s.finishLine() && (!chained || !strings.EqualFold(c.name, "fail")) {
		s.addProse(start)
		return
	}
	c.inProse = !chained && s.dialect.style == afterMarker
	s.accept(c)
	s.lastStandsAlone = !chained
}

// candidate passes the call at the cursor, noting that a second pass may promote it.
func (s *scanner) candidate(offset int) {
	s.candidates = append(s.candidates, offset)
	if s.mention() {
		end := s.cursor
		s.candidateEndsLine = s.finishLine() || s.candidateEndsLine
		s.cursor = end
	}
}

// mention passes the call at the cursor as prose, and reports whether it was well formed.
func (s *scanner) mention() bool {
	start := s.pos
	_, err := s.read()
	if err != nil && s.atEnd() {
		// The reply may be cut inside this call's text, which must not be read as actions.
		s.err = err
	}
	if err != nil {
		s.reread += s.pos - start
		s.pos = start
		s.word()
	}
	s.addProse(start)
	return err == nil
}
