package strictyaml

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

func (p *parser) parseYAML(text []byte) *Node {
	loader, err := yaml.NewLoader(bytes.NewReader(text))
	var root *Node
	for err == nil && !p.stopped {
		var document yaml.Node
		if err = loader.Load(&document); err != nil {
			break
		}
		switch node := p.convert(document.Content[0], 0, false); {
		case node.Kind == Null: // A stray "---" holds nothing to lose.
		case root != nil:
			p.stop(document.Line, "a second YAML document starts here; a file holds one")
		default:
			root = node
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		p.stopAtSyntax(text, err)
	}
	return root
}

// stopAtSyntax passes on only those messages of the YAML library that do not quote the text.
func (p *parser) stopAtSyntax(text []byte, err error) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		p.stop(0, "invalid YAML")
		return
	}
	line := syntax.Mark.Line
	if line == 0 {
		line = 1 + bytes.Count(text[:min(syntax.Mark.Index, len(text))], []byte("\n"))
	}
	switch start := syntax.ContextMark.Line; {
	case syntax.Stage != yaml.ReaderStage && syntax.Stage != yaml.ScannerStage && syntax.Stage != yaml.ParserStage:
		p.stop(line, "invalid YAML: an unknown alias or a wrong tag; put text that starts with * or ! in quotes")
	case start > 0 && start != line:
		p.stop(line, "invalid YAML: %s (%s that starts on line %d)", syntax.Message, syntax.ContextMsg, start)
	default:
		p.stop(line, "invalid YAML: %s; indent with spaces, not tabs, and put text with special characters in quotes", syntax.Message)
	}
}

func (p *parser) convert(source *yaml.Node, depth int, aliased bool) *Node {
	node := &Node{File: p.file, Line: source.Line}
	if aliased {
		p.chargeAlias(source)
	}
	if p.stopped {
		return node
	}
	if source.Style&yaml.TaggedStyle != 0 && source.Tag != "!!str" || source.Tag == "!" {
		p.problems.Addf(node, "YAML tags are not supported; put text that starts with ! in quotes")
	}
	switch source.Kind {
	case yaml.AliasNode:
		node = p.convert(source.Alias, depth, true)
		node.Line = source.Line
	case yaml.SequenceNode:
		p.checkDepth(source.Line, depth+1)
		node.Kind = List
		for _, item := range source.Content {
			node.Children = append(node.Children, p.convert(item, depth+1, aliased))
		}
	case yaml.MappingNode:
		p.checkDepth(source.Line, depth+1)
		node.Kind, node.Children = Mapping, p.members(source, depth+1, aliased)
	default:
		node.Kind, node.Text = scalarKind(source), source.Value
	}
	return node
}

func (p *parser) chargeAlias(source *yaml.Node) {
	p.aliasValues++
	p.aliasBytes += len(source.Value)
	if p.aliasValues > MaxAliasValues || p.aliasBytes > MaxAliasBytes {
		p.stop(source.Line, "YAML aliases expand beyond the limit of %d values or %d bytes", MaxAliasValues, MaxAliasBytes)
	}
}

func scalarKind(source *yaml.Node) Kind {
	if source.Style != 0 {
		return Text
	}
	switch source.Value {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if jsonNumber.MatchString(source.Value) {
		return Number
	}
	return Text
}

func (p *parser) members(source *yaml.Node, depth int, aliased bool) []*Node {
	var own, merged []*Node
	for pair := range slices.Chunk(source.Content, 2) {
		key, value := p.convert(pair[0], depth, aliased), p.convert(pair[1], depth, aliased)
		value.Key, value.Line = key.Text, key.Line
		switch {
		case p.stopped:
			return nil
		case key.Kind == List || key.Kind == Mapping:
			p.problems.Addf(key, "a key must be text; put text that starts with { or [ in quotes")
		case source.Style&yaml.FlowStyle != 0 && value.Kind == Null && value.Text == "":
			// YAML reads {sum: 1 250,50} as two members. The second key is part of a value, so it is not shown.
			p.problems.Addf(key, "a key inside { } has no value; put a space after each colon, and text with a comma in quotes")
		case key.Text == "<<" && pair[0].Style == 0:
			merged = append(merged, p.mergedMembers(value)...)
		default:
			own = append(own, value)
		}
	}
	return withDefaults(p.withoutRepeats(own), merged)
}

func (p *parser) mergedMembers(value *Node) []*Node {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Children
	}
	var members []*Node
	for _, source := range sources {
		if source.Kind != Mapping {
			p.problems.Addf(value, "<< merges mappings only")
			continue
		}
		members = append(members, source.Children...)
	}
	return members
}

func withDefaults(members, defaults []*Node) []*Node {
	taken := make(map[string]bool)
	return slices.DeleteFunc(append(members, defaults...), func(member *Node) bool {
		overridden := taken[member.Key]
		taken[member.Key] = true
		return overridden
	})
}
