package strictyaml

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

func (p *parser) parseJSON(text []byte) *Node {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		p.stop(1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), "invalid JSON: %v", syntax)
		return nil
	}
	reader := jsonReader{parser: p, text: text, tokens: json.NewDecoder(bytes.NewReader(text)), line: 1}
	reader.tokens.UseNumber()
	return reader.value(0)
}

// jsonReader turns the tokens of valid JSON into nodes, counting lines as it goes.
type jsonReader struct {
	*parser
	text   []byte
	tokens *json.Decoder
	offset int64
	line   int
}

func (r *jsonReader) next() json.Token {
	token, err := r.tokens.Token()
	if err != nil {
		r.stop(r.line, "invalid JSON: %v", err)
	}
	end := r.tokens.InputOffset()
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end
	return token
}

func (r *jsonReader) value(depth int) *Node {
	token := r.next()
	node := &Node{File: r.file, Line: r.line}
	switch token := token.(type) {
	case nil:
		node.Text = "null"
	case string:
		node.Kind, node.Text = Text, token
	case json.Number:
		node.Kind, node.Text = Number, token.String()
	case bool:
		node.Kind, node.Text = Bool, strconv.FormatBool(token)
	case json.Delim:
		r.checkDepth(r.line, depth+1)
		if token == '[' {
			node.Kind, node.Children = List, r.children(r.value, depth+1)
		} else {
			node.Kind, node.Children = Mapping, r.withoutRepeats(r.children(r.member, depth+1))
		}
	}
	return node
}

func (r *jsonReader) member(depth int) *Node {
	key := r.value(depth)
	node := r.value(depth)
	node.Key, node.Line = key.Text, key.Line
	return node
}

func (r *jsonReader) children(read func(depth int) *Node, depth int) []*Node {
	var children []*Node
	for !r.stopped && r.tokens.More() {
		children = append(children, read(depth))
	}
	r.next()
	return children
}
