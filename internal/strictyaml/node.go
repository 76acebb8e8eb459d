// Package strictyaml reads YAML and JSON into Go values, keeps scalars as they were written, and reports
// every problem with its line. Its messages name keys but never repeat a value, which could be a password.
package strictyaml

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// Kind is the type of a Node.
type Kind int

// The kinds. An unquoted scalar is a Number only if JSON would spell it so: 000000012 is Text.
const (
	Null Kind = iota
	Text
	Number
	Bool
	List
	Mapping
)

// Node is a value of a file, with YAML aliases and merges already expanded.
type Node struct {
	Kind Kind
	// Key is the name under which a mapping holds the node.
	Key string
	// Text is a scalar as written, without its quotes. It is empty for a null that was left blank.
	Text string
	// Children are the items of a list or the members of a mapping, in the order written.
	Children []*Node

	File string
	// Line is that of the key, when the node has one.
	Line int
}

// Get returns a member of a mapping, or nil. It may be called on nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Mapping {
		return nil
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// At follows a path of keys and list indexes, such as "rows.0.Код", and returns nil where it ends early.
func (n *Node) At(path string) *Node {
	for part := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(part); err == nil && index >= 0 && index < len(n.Items()) {
			n = n.Children[index]
		} else {
			n = n.Get(part)
		}
	}
	return n
}

// All yields the node and everything in it, and may be called on nil. It skips what the loop's body puts into the current node.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	children := n.Children
	if !yield(n) {
		return false
	}
	for _, child := range children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Items returns the items of a list, or nil for any other node. It may be called on nil.
func (n *Node) Items() []*Node {
	if n == nil || n.Kind != List {
		return nil
	}
	return n.Children
}

// IsScalar reports whether the node is a text, a number or a boolean. It may be called on nil.
func (n *Node) IsScalar() bool {
	return n != nil && (n.Kind == Text || n.Kind == Number || n.Kind == Bool)
}

// JSON returns the node as compact JSON. Numbers keep their digits, and mappings their order.
func (n *Node) JSON() json.RawMessage {
	var out bytes.Buffer
	n.writeJSON(&out)
	return out.Bytes()
}

func (n *Node) writeJSON(out *bytes.Buffer) {
	switch n.Kind {
	case Null:
		out.WriteString("null")
	case Text:
		writeString(out, n.Text)
	case Number:
		out.WriteString(n.Text)
	case Bool:
		out.Write(bytes.ToLower([]byte(n.Text)))
	case List:
		n.writeChildren(out, '[', ']')
	case Mapping:
		n.writeChildren(out, '{', '}')
	}
}

func (n *Node) writeChildren(out *bytes.Buffer, opening, closing byte) {
	out.WriteByte(opening)
	for i, child := range n.Children {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.Kind == Mapping {
			writeString(out, child.Key)
			out.WriteByte(':')
		}
		child.writeJSON(out)
	}
	out.WriteByte(closing)
}

func writeString(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)    // A string always encodes.
	out.Truncate(out.Len() - 1) // Encode ends with a line break.
}
