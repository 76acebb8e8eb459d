package parser

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Full-width punctuation is syntax too.
const (
	openParens  = "(（"
	closeParens = ")）"
	commas      = ",，"
	quotes      = `"'`
)

// cursor is a position in a reply. A copy of it looks ahead.
type cursor struct {
	text string
	pos  int
}

func (c *cursor) rest() string { return c.text[c.pos:] }

func (c *cursor) atEnd() bool { return c.pos == len(c.text) }

func (c *cursor) at(prefix string) bool { return strings.HasPrefix(c.rest(), prefix) }

func (c *cursor) atAny(chars string) bool {
	r, size := utf8.DecodeRuneInString(c.rest())
	return size > 0 && strings.ContainsRune(chars, r)
}

func (c *cursor) atLineEnd() bool { return c.atEnd() || c.atAny("\r\n") }

// line is the rest of the current line.
func (c *cursor) line() string {
	line, _, _ := strings.Cut(c.rest(), "\n")
	return line
}

func (c *cursor) next() string {
	_, size := utf8.DecodeRuneInString(c.rest())
	c.pos += size
	return c.text[c.pos-size : c.pos]
}

func (c *cursor) take(prefix string) bool {
	if !c.at(prefix) {
		return false
	}
	c.pos += len(prefix)
	return true
}

func (c *cursor) takeAny(chars string) bool {
	return c.atAny(chars) && c.next() != ""
}

func (c *cursor) takeWhile(keep func(rune) bool) string {
	start := c.pos
	c.pos = len(c.text) - len(strings.TrimLeftFunc(c.rest(), keep))
	return c.text[start:c.pos]
}

// match consumes a pattern that is anchored with ^, and returns its groups.
func (c *cursor) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(c.rest())
	if groups != nil {
		c.pos += len(groups[0])
	}
	return groups
}

func (c *cursor) word() string {
	return c.takeWhile(func(r rune) bool {
		return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
	})
}

func (c *cursor) skipSpace() { c.takeWhile(unicode.IsSpace) }

// skipBlanks stays on the line.
func (c *cursor) skipBlanks() {
	c.takeWhile(func(r rune) bool { return r != '\n' && r != '\r' && unicode.IsSpace(r) })
}

// skipDecoration passes the Markdown and the stray tokens that models put around an action, on one line.
func (c *cursor) skipDecoration() {
	for c.skipBlanks(); c.takeDecoration(); {
		c.skipBlanks()
	}
}

func (c *cursor) takeDecoration() bool {
	if c.take("```") {
		language := *c
		language.word()
		if language.atAny("\r\n") {
			*c = language
		}
		return true
	}
	return c.takeAny("*`\ufeff") || c.take("[EOS]") || c.take("<|im_end|>") || c.take("<answer>") || c.take("</answer>")
}

// skipFiller passes decoration and line breaks.
func (c *cursor) skipFiller() {
	for c.skipDecoration(); c.takeAny("\r\n"); {
		c.skipDecoration()
	}
}

// endsInside reports whether the text stops before token, or part-way through it.
func (c *cursor) endsInside(token string) bool {
	return len(c.rest()) < len(token) && strings.HasPrefix(token, c.rest())
}
