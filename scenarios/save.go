package scenarios

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Encode returns the text of a file as a person would write it: JSON if its path ends in .json, else YAML.
// The text is known to load; if it would not, the error is Problems.
func (f *File) Encode() ([]byte, error) {
	var content any
	switch {
	case f.UI != nil:
		content = f.UI
	case f.Server != nil:
		content = f.Server
	case f.Hybrid != nil:
		content = f.Hybrid
	default:
		content = f.Suite
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(content)
	written := text.Bytes()
	if err == nil && !strings.EqualFold(filepath.Ext(f.Path), ".json") {
		written, err = asYAML(written)
	}
	if err == nil {
		_, err = Parse(f.Path, written)
	}
	return written, err
}

func asYAML(document []byte) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	root, err := yamlNode(decoder, "")
	if err != nil {
		return nil, err
	}
	return yaml.Dump(root, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

// inline lists the mappings that read best on one line, besides selectors.
var inline = []string{"at", "to", "row", "choiceRow", "reference", "tags"}

// yamlNode converts the next JSON value, keeping the order of its keys.
func yamlNode(decoder *json.Decoder, key string) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return yamlCollection(decoder, token, key)
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token}
		if strings.ContainsAny(token, "\r\n") {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	default:
		written, err := json.Marshal(token)
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(written)}, err
	}
}

func yamlCollection(decoder *json.Decoder, opening json.Delim, key string) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if opening == '{' {
		node.Kind = yaml.MappingNode
	}
	for decoder.More() {
		childKey := ""
		if node.Kind == yaml.MappingNode && len(node.Content)%2 == 1 {
			childKey = node.Content[len(node.Content)-1].Value
		}
		child, err := yamlNode(decoder, childKey)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, isSelector := selectorIgnores[key]
	hasPicture := slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.Value == "picture" })
	if isSelector && !hasPicture || slices.Contains(inline, key) {
		node.Style = yaml.FlowStyle
	}
	_, err := decoder.Token()
	return node, err
}
