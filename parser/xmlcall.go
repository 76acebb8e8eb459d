package parser

import (
	"regexp"
	"strings"
)

// These elements only look like XML: values are not escaped, and Seed models may add a suffix to a tag.
var (
	functionOpen  = regexp.MustCompile(`^\s*<function\w*=([^<>]*)>`)
	functionClose = regexp.MustCompile(`^\s*</function\w*>`)
	parameterOpen = regexp.MustCompile(`^\s*<parameter\w*=([^<>]*)>`)
	// An end tag inside typed text is told apart by what follows it.
	parameterClose = regexp.MustCompile(`(</parameter\w*>)\s*(?:<parameter\w*=|</function\w*>)`)
)

// readXMLCalls reads one or more <function=NAME> elements.
func readXMLCalls(c *cursor) ([]call, error) {
	var calls []call
	for function := c.match(functionOpen); function != nil; function = c.match(functionOpen) {
		var args []argument
		for c.match(functionClose) == nil {
			arg, err := readXMLParameter(c)
			if err != nil {
				return nil, err
			}
			args = append(args, arg)
		}
		next, err := toolVerb(strings.Trim(function[1], quotes+" "), args)
		if err != nil {
			return nil, err
		}
		calls = append(calls, next)
	}
	if len(calls) == 0 {
		return nil, cutShort("the <function=NAME> tag")
	}
	return calls, nil
}

func readXMLParameter(c *cursor) (argument, error) {
	parameter := c.match(parameterOpen)
	if parameter == nil {
		return argument{}, cutShort("the <function=NAME> element")
	}
	end := parameterClose.FindStringSubmatchIndex(c.rest())
	if end == nil {
		return argument{}, cutShort("the <parameter=NAME> element")
	}
	value := c.rest()[:end[0]]
	c.pos += end[3]
	// A value on lines of its own is framed by two line breaks that are not part of it.
	for _, lineBreak := range []string{"\r\n", "\n"} {
		if inner, framed := strings.CutPrefix(value, lineBreak); framed {
			value = strings.TrimSuffix(inner, lineBreak)
			break
		}
	}
	return argument{name: strings.ToLower(strings.Trim(parameter[1], quotes+" ")), text: value, quoted: true}, nil
}
