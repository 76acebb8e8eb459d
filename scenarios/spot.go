package scenarios

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"oko/internal/strictyaml"
)

// spot is a value of a file with its place in the text, in bytes. End is negative where it cannot be told.
type spot struct {
	start, end int
	kind       strictyaml.Kind
	// flow is set for a list or a mapping in brackets.
	flow bool
	// name is the key under which a mapping holds the value, and key is where that is written.
	name     string
	key      *spot
	children []*spot
}

// at follows keys and list indexes. It does not follow an alias, whose text belongs to another place too.
func (s *spot) at(path ...string) *spot {
	for _, part := range path {
		if s == nil {
			break
		}
		i := slices.IndexFunc(s.children, func(child *spot) bool { return child.name == part })
		if i < 0 {
			return nil
		}
		s = s.children[i]
	}
	return s
}

// spotsOf maps a text that is known to parse.
func spotsOf(text string) (*spot, error) {
	if json.Valid([]byte(text)) {
		return jsonSpot(json.NewDecoder(strings.NewReader(text)), text)
	}
	var document yaml.Node
	loader, err := yaml.NewLoader(strings.NewReader(text))
	for err == nil && (len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode) {
		err = loader.Load(&document)
	}
	if err != nil {
		return nil, err
	}
	lineStarts := []int{0}
	for line := range bytes.Lines([]byte(text)) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	return yamlSpot(document.Content[0], text, lineStarts), nil
}

func jsonSpot(tokens *json.Decoder, text string) (*spot, error) {
	s := &spot{start: len(text) - len(strings.TrimLeft(text[tokens.InputOffset():], " \t\r\n,:")), kind: strictyaml.Text}
	token, err := tokens.Token()
	if opening, ok := token.(json.Delim); ok {
		if s.kind, s.flow = strictyaml.List, true; opening == '{' {
			s.kind = strictyaml.Mapping
		}
		for tokens.More() {
			var key *spot
			name := strconv.Itoa(len(s.children))
			if s.kind == strictyaml.Mapping {
				if key, err = jsonSpot(tokens, text); err != nil {
					return nil, err
				}
				_ = json.Unmarshal([]byte(text[key.start:key.end]), &name) // a key is a string
			}
			child, err := jsonSpot(tokens, text)
			if err != nil {
				return nil, err
			}
			child.name, child.key = name, key
			s.children = append(s.children, child)
		}
		_, err = tokens.Token()
	}
	s.end = int(tokens.InputOffset())
	return s, err
}

func yamlSpot(n *yaml.Node, text string, lineStarts []int) *spot {
	s := &spot{start: lineStarts[min(n.Line, len(lineStarts))-1], end: -1, kind: strictyaml.Text, flow: n.Style&yaml.FlowStyle != 0}
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[s.start:])
		s.start += size
	}
	if rest, anchored := strings.CutPrefix(text[s.start:], "&"+n.Anchor); anchored && n.Anchor != "" {
		s.start = len(text) - len(strings.TrimLeft(rest, " \t"))
	}
	switch n.Kind {
	case yaml.SequenceNode:
		s.kind = strictyaml.List
		for i, item := range n.Content {
			child := yamlSpot(item, text, lineStarts)
			child.name, s.children = strconv.Itoa(i), append(s.children, child)
		}
	case yaml.MappingNode:
		s.kind = strictyaml.Mapping
		last := s.start
		for pair := range slices.Chunk(n.Content, 2) {
			child := yamlSpot(pair[1], text, lineStarts)
			child.name, child.key = pair[0].Value, yamlSpot(pair[0], text, lineStarts)
			s.children, last = append(s.children, child), child.end
		}
		if closing := strings.IndexByte(text[max(last, 0):], '}'); s.flow && last >= 0 && closing >= 0 {
			s.end = last + closing + 1
		}
	default:
		if length := writtenLength(n, text[s.start:]); length > 0 {
			s.end = s.start + length
		}
	}
	return s
}

// writtenLength measures a scalar or an alias at the start of a text. It is zero for a folded one.
func writtenLength(n *yaml.Node, text string) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return len("*" + n.Value)
	case n.Style == yaml.DoubleQuotedStyle, n.Style == yaml.SingleQuotedStyle:
		for i := 1; i < len(text); i++ {
			if text[0] == '"' && text[i] == '\\' || text[0] == '\'' && strings.HasPrefix(text[i:], "''") {
				i++
			} else if text[i] == text[0] {
				return i + 1
			}
		}
	case n.Style == 0 && strings.HasPrefix(text, n.Value):
		return len(n.Value)
	}
	return 0
}
