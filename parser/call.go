package parser

import (
	"regexp"
	"slices"
	"strings"
)

// call is one action as written, before its meaning is checked.
type call struct {
	name   string
	args   []argument
	source source
	// inProse marks a call that may be no more than a mention, and so cannot finish a task.
	inProse bool
}

type source int

const (
	fromText         source = iota // name(…)
	fromBox                        // name(…) between box tokens
	fromFunction                   // a tool call named after its verb
	fromComputerTool               // a tool call whose "action" argument is the verb
	fromGrounding                  // a position with no verb
)

// argument holds a string's decoded text, or any other value as it was written.
type argument struct {
	name, text string
	quoted     bool
}

var (
	argumentName = regexp.MustCompile(`^([A-Za-z_]\w*)\s*=\s*`)
	// afterString is what must follow a quote for it to end a loosely quoted string.
	afterString = regexp.MustCompile(`^\s*(?:[)）]|[,，]\s*(?:[)）]|[A-Za-z_]\w*\s*=))`)
	pointTag    = regexp.MustCompile(`^['"]<point>([^<]*)</point>['"]?`)
	escapes     = map[string]string{"n": "\n", "t": "\t", `\`: `\`, "'": "'", `"`: `"`}
)

// callName returns the name of the call that starts at c, or "" if none does.
func (d *dialect) callName(c cursor) string {
	if c.atAny("0123456789") {
		return ""
	}
	name := c.word()
	if c.atAny(openParens) {
		return name
	}
	// After a space a parenthesis is more often an aside: "Open (the menu)".
	c.skipBlanks()
	if c.takeAny(openParens) && d.knows(name) && (name == strings.ToUpper(name) || c.atAny(quotes+"0123456789")) {
		return name
	}
	return ""
}

// readCall reads name(…) at a place where callName found one.
func (d *dialect) readCall(c *cursor) (call, error) {
	result := call{name: c.word()}
	c.skipBlanks()
	paren := c.next()
	v, _ := d.lookup(result)
	var err error
	if v.unquoted != toComma && !hasArgumentList(*c, v.unquoted) {
		result.args, err = readUnquoted(c, v.unquoted, paren)
	} else {
		result.args, err = d.readArguments(c)
	}
	return result, err
}

// hasArgumentList tells TYPE(text="a") and TYPE("a") from TYPE(a=1).
func hasArgumentList(c cursor, kind unquoted) bool {
	c.skipSpace()
	if named := c.match(argumentName); named != nil {
		name := strings.ToLower(named[1])
		if kind == toLastParen {
			return slices.Contains(textNames, name) && c.atAny(quotes)
		}
		return slices.Contains(textNames, name) || slices.Contains(keyNames, name) || c.atAny(quotes)
	}
	return c.atAny(quotes)
}

func readUnquoted(c *cursor, kind unquoted, paren string) ([]argument, error) {
	var text string
	if kind == toLastParen {
		line := c.line()
		end := strings.LastIndex(line, ")")
		if wide := strings.LastIndex(line, "）"); wide >= 0 && (end < 0 || paren == "（") {
			end = wide
		}
		if end < 0 {
			return nil, cutShort("the call")
		}
		text = line[:end]
		c.pos += end
	} else {
		text = readBalanced(c, openParens, closeParens, "")
	}
	if !c.takeAny(closeParens) {
		return nil, cutShort("the call")
	}
	if text == "" {
		return nil, nil
	}
	return []argument{{text: text}}, nil
}

// readBalanced reads up to the end of the line, a closing bracket that it did not open, or one of stops
// outside brackets.
func readBalanced(c *cursor, opening, closing, stops string) string {
	start := c.pos
	for depth := 0; !c.atLineEnd() && (depth > 0 || !c.atAny(closing+stops)); c.next() {
		if c.atAny(opening) {
			depth++
		} else if c.atAny(closing) {
			depth--
		}
	}
	return strings.TrimSpace(c.text[start:c.pos])
}

func (d *dialect) readArguments(c *cursor) ([]argument, error) {
	var args []argument
	for c.skipSpace(); !c.takeAny(closeParens); c.skipSpace() {
		arg, tagged, err := d.readArgument(c)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
		after := *c
		after.skipDecoration()
		c.skipSpace()
		switch {
		case c.takeAny(commas), c.atAny(closeParens):
		case tagged && after.atLineEnd():
			// Doubao drops the parenthesis after </point>, where the data is already complete.
			*c = after
			return args, nil
		case c.atEnd():
			return nil, cutShort("the call")
		default:
			return nil, reject(BadArguments, `expected a comma or ")" before %s; inside a string, write a quote as \" or \'`, excerpt(c.line()))
		}
	}
	return args, nil
}

// readArgument also reports whether the value was a closed <point> tag.
func (d *dialect) readArgument(c *cursor) (arg argument, tagged bool, err error) {
	if named := c.match(argumentName); named != nil {
		arg.name = strings.ToLower(named[1])
	}
	if !c.atAny(quotes) {
		arg.text = readBalanced(c, openParens+"[{", closeParens+"]}", commas)
		return arg, false, nil
	}
	arg.quoted = true
	if strings.HasSuffix(arg.name, "point") || strings.HasSuffix(arg.name, "box") {
		if point := c.match(pointTag); point != nil {
			arg.text = point[1]
			return arg, true, nil
		}
	}
	arg.text, err = readString(c, d.looseQuotes && arg.name != "")
	return arg, false, err
}

func readString(c *cursor, loose bool) (string, error) {
	quote := c.next()
	var text strings.Builder
	for !c.atEnd() {
		char := c.next()
		if char == quote && (!loose || afterString.MatchString(c.rest())) {
			if loose && closesAgain(*c, quote) {
				return "", reject(BadArguments, `it is unclear where the string ends; inside it, write a quote as \%s`, quote)
			}
			return text.String(), nil
		}
		if char == `\` {
			escaped := c.next()
			if char = escapes[escaped]; char == "" {
				char = `\` + escaped
			}
		}
		text.WriteString(char)
	}
	return "", cutShort("the string")
}

// closesAgain spots type(content='print('a')'), of which only a part would be typed.
func closesAgain(c cursor, quote string) bool {
	if !c.takeAny(closeParens) {
		return false
	}
	before, _, found := strings.Cut(c.line(), quote+")")
	return found && !strings.Contains(before, "="+quote)
}
