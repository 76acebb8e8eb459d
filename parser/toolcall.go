package parser

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

const toolCallForm = `a tool call is one JSON object: {"name": "…", "arguments": {…}}`

var (
	toolCallStart = regexp.MustCompile(`^<((?:seed:)?tool_call\w*)>`)
	jsonStart     = regexp.MustCompile(`^(?:\[\s*)?\{\s*"`)
	functionStart = regexp.MustCompile(`^(?:\[\s*)?\{\s*"name"\s*:\s*"\w+"\s*,\s*"arg`)
)

// toolCall reads a <tool_call> element, or a <function=…> element that stands without one.
func (s *scanner) toolCall() bool {
	ahead := s.cursor
	tag := ahead.match(toolCallStart)
	var calls []call
	switch {
	case tag != nil:
		if ahead.skipFiller(); !s.lineStart && !ahead.atEnd() && !ahead.atAny("{[<") {
			return false
		}
		calls, s.err = readToolCallBody(&ahead, "</"+tag[1]+">")
	case s.lineStart && s.at("<function"):
		calls, s.err = readXMLCalls(&ahead)
	default:
		return false
	}
	s.cursor = ahead
	s.acceptToolCalls(calls)
	return true
}

func (s *scanner) acceptToolCalls(calls []call) {
	s.marked = true
	s.anchored = s.anchored || slices.ContainsFunc(calls, func(c call) bool { return !isOwn(c.name) })
	s.accept(calls...)
}

func readToolCallBody(c *cursor, endTag string) ([]call, error) {
	if c.at("<function") {
		calls, err := readXMLCalls(c)
		if c.skipSpace(); err == nil && !c.take(endTag) {
			err = cutShort("the tool call")
		}
		return calls, err
	}
	items, err := readJSONItems(c)
	if err != nil {
		return nil, err
	}
	calls := make([]call, len(items))
	for i, item := range items {
		if calls[i], err = functionCall(item); err != nil {
			return nil, err
		}
	}
	// The end tag may be missing, since the data is complete without it.
	ahead := *c
	if ahead.skipFiller(); ahead.take(endTag) {
		*c = ahead
	} else if ahead.endsInside(endTag) {
		c.pos = len(c.text)
	}
	return calls, nil
}

// bareJSON reads function calls and grounding answers that no tag encloses.
func (s *scanner) bareJSON() bool {
	expected := s.dialect.style == inJSON
	if !expected && !s.lineStart || !jsonStart.MatchString(s.rest()) {
		return false
	}
	start, function := s.pos, functionStart.MatchString(s.rest())
	items, err := readJSONItems(&s.cursor)
	if err != nil && (function || expected && (s.lineStart || s.atEnd())) {
		s.err = err
		return true
	}
	calls, err := s.dialect.jsonCalls(items)
	if s.err = err; len(calls) == 0 {
		s.addProse(start)
		return true
	}
	for i := range calls {
		calls[i].inProse = s.midSentence(start)
	}
	s.acceptToolCalls(calls)
	return true
}

// jsonCalls returns nothing for JSON that is neither function calls nor a grounding answer.
func (d *dialect) jsonCalls(items [][]argument) ([]call, error) {
	var calls []call
	if slices.ContainsFunc(items, d.isFunctionCall) {
		for _, item := range items {
			c, err := functionCall(item)
			if err != nil {
				return nil, err
			}
			calls = append(calls, c)
		}
		return calls, nil
	}
	for _, member := range slices.Concat(items...) {
		if member.name != "" && (member.name == d.boxKey || member.name == d.pointKey) {
			calls = append(calls, call{source: fromGrounding, args: []argument{member}})
		}
	}
	return calls, nil
}

func (d *dialect) isFunctionCall(members []argument) bool {
	name, named := find(members, "name")
	_, hasArguments := find(members, "arguments", "args")
	return named && (hasArguments || len(members) == 1 && d.knows(name.text))
}

// readJSONItems reads an object or a list of objects. After an error the cursor is where the JSON broke.
func readJSONItems(c *cursor) ([][]argument, error) {
	decoder := json.NewDecoder(strings.NewReader(c.rest()))
	var value json.RawMessage
	if err := decoder.Decode(&value); err != nil {
		var syntax *json.SyntaxError
		if !errors.As(err, &syntax) {
			c.pos = len(c.text)
			return nil, cutShort("the JSON")
		}
		c.pos += max(1, int(syntax.Offset)-1)
		return nil, reject(BadArguments, "the JSON is invalid (%v); %s", syntax, toolCallForm)
	}
	c.pos += int(decoder.InputOffset())
	var values []json.RawMessage
	if json.Unmarshal(value, &values) != nil {
		values = []json.RawMessage{value}
	}
	items := make([][]argument, len(values))
	for i, v := range values {
		var err error
		if items[i], err = jsonMembers(v); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// jsonMembers lists an object's members, with any repeats and without the nulls.
func jsonMembers(object []byte) ([]argument, error) {
	invalid := func() error {
		return reject(BadArguments, "%s is not a JSON object; %s", excerpt(string(object)), toolCallForm)
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') || !json.Valid(object) {
		return nil, invalid()
	}
	var members []argument
	for decoder.More() {
		var value json.RawMessage
		token, err := decoder.Token()
		name, ok := token.(string)
		if err != nil || !ok || decoder.Decode(&value) != nil {
			return nil, invalid()
		}
		if member := (argument{name: strings.ToLower(name), text: string(value)}); member.text != "null" {
			member.quoted = json.Unmarshal(value, &member.text) == nil
			members = append(members, member)
		}
	}
	return members, nil
}

func functionCall(members []argument) (call, error) {
	name, ok := find(members, "name")
	if !ok {
		return call{}, reject(BadArguments, "the tool call has no name; %s", toolCallForm)
	}
	if err := checkRepeats(members); err != nil {
		return call{}, err
	}
	// The arguments are an object, or a string that holds one.
	object, _ := find(members, "arguments", "args", "parameters")
	if strings.TrimSpace(object.text) == "" {
		return toolVerb(name.text, nil)
	}
	args, err := jsonMembers([]byte(object.text))
	if err != nil {
		return call{}, err
	}
	return toolVerb(name.text, args)
}

func toolVerb(tool string, args []argument) (call, error) {
	if !slices.Contains(computerTools, strings.ToLower(tool)) {
		return call{name: tool, args: args, source: fromFunction}, nil
	}
	action, ok := find(args, "action")
	if !ok {
		return call{}, reject(BadArguments, `%s needs the argument "action"`, tool)
	}
	return call{name: strings.TrimSpace(action.text), args: args, source: fromComputerTool}, nil
}
