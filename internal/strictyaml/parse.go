package strictyaml

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
)

// The limits on a text.
const (
	// MaxDepth is how deep lists and mappings may nest.
	MaxDepth = 64
	// MaxAliasValues and MaxAliasBytes bound what all the YAML aliases of a text may expand to.
	MaxAliasValues = 100_000
	MaxAliasBytes  = 4 << 20
)

// Parse reads YAML or JSON. A file named *.json must be JSON. The node is nil when the text is empty or
// cannot be read to its end; after lesser problems, such as a repeated key, it is still returned.
func Parse(file string, text []byte) (*Node, Problems) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	p := parser{file: file}
	var root *Node
	// YAML parsers refuse some valid JSON, and read some broken JSON as something else.
	if json.Valid(text) || strings.EqualFold(filepath.Ext(file), ".json") {
		root = p.parseJSON(text)
	} else {
		root = p.parseYAML(text)
	}
	if p.stopped {
		return nil, p.problems
	}
	return root, p.problems
}

type parser struct {
	file     string
	problems Problems
	stopped  bool

	aliasValues, aliasBytes int
}

// stop records a problem after which the rest of the text cannot be trusted.
func (p *parser) stop(line int, format string, args ...any) {
	if !p.stopped {
		p.problems = append(p.problems, problemf(p.file, line, format, args...))
	}
	p.stopped = true
}

func (p *parser) checkDepth(line, depth int) {
	if depth > MaxDepth {
		p.stop(line, "values are nested deeper than the limit of %d levels", MaxDepth)
	}
}

// withoutRepeats reports repeated keys, and keeps the first member of each.
func (p *parser) withoutRepeats(members []*Node) []*Node {
	firstLines := make(map[string]int, len(members))
	kept := members[:0]
	for _, member := range members {
		if line, repeated := firstLines[member.Key]; repeated {
			p.problems.Addf(member, "%.60q is given twice; the first is on line %d", member.Key, line)
			continue
		}
		firstLines[member.Key] = member.Line
		kept = append(kept, member)
	}
	return kept
}
