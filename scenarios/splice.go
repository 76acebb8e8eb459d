package scenarios

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

var errLayout = lang.Errorf("it is written with an anchor, a merge or a folded text, which cannot be edited in place")

// splicer collects edits of a text, and leaves every other byte as it is.
type splicer struct {
	text   string
	isJSON bool
	cuts   []cut
}

type cut struct {
	start, end int
	with       string
}

func (s *splicer) replace(start, end int, with string) {
	s.cuts = append(s.cuts, cut{start, end, strings.ReplaceAll(with, "\n", s.lineEnd())})
}

func (s *splicer) result() (string, error) {
	slices.SortStableFunc(s.cuts, func(a, b cut) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	from := 0
	for _, c := range s.cuts {
		if c.start < from || c.end < c.start {
			return "", errLayout
		}
		out.WriteString(s.text[from:c.start] + c.with)
		from = c.end
	}
	return out.String() + s.text[from:], nil
}

func (s *splicer) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

// inline writes a value on one line, in the file's language.
func (s *splicer) inline(value json.RawMessage) string {
	if s.isJSON {
		return string(value)
	}
	// Wrapped in a list, a text is quoted as it must be between brackets.
	decoder := json.NewDecoder(strings.NewReader("[" + string(value) + "]"))
	decoder.UseNumber()
	list, _ := yamlNode(decoder, "") // the value was encoded just now
	list.Style = yaml.FlowStyle
	written, _ := yaml.Dump(list, yaml.WithLineWidth(-1))
	return string(written[1 : len(bytes.TrimSpace(written))-1])
}

// retarget rewrites a selector, touching as little of it as it can.
func (s *splicer) retarget(written *spot, old, target *node) {
	key := func(name string) string { return s.inline((&node{Kind: strictyaml.Text, Text: name}).JSON()) }
	stale := slices.DeleteFunc(slices.Clone(written.children), func(member *spot) bool { return target.Get(member.name) != nil })
	fresh := slices.DeleteFunc(slices.Clone(target.Children), func(member *node) bool { return written.at(member.Key) != nil })
	switch {
	case old.IsScalar() && len(target.Children) == 1 && target.Get("title") != nil:
		s.replace(written.start, written.end, s.inline(target.Get("title").JSON()))
		return
	case written.kind != strictyaml.Mapping || written.flow && len(stale) != len(fresh):
		s.replace(written.start, written.end, s.inline(target.JSON()))
		return
	}
	for _, member := range written.children {
		switch now := target.Get(member.name); {
		case now != nil && now.Text != old.Get(member.name).Text:
			s.replace(member.start, member.end, s.inline(now.JSON()))
		case now != nil:
		case len(fresh) > 0:
			s.replace(member.key.start, member.key.end, key(fresh[0].Key))
			s.replace(member.start, member.end, s.inline(fresh[0].JSON()))
			fresh = fresh[1:]
		default:
			s.remove(member)
		}
	}
	first := written.children[0].key.start
	for _, member := range fresh {
		indent := s.lineStart(first)
		s.replace(indent, indent, s.text[indent:first]+key(member.Key)+": "+s.inline(member.JSON())+"\n")
	}
}

func (s *splicer) lineEnd() string {
	if strings.Contains(s.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// remove takes a member out of a block, with its line unless a comment is on it.
func (s *splicer) remove(member *spot) {
	start, end := member.key.start, member.end
	if end >= 0 {
		rest, _, ended := strings.Cut(s.text[end:], "\n")
		if strings.TrimSpace(rest) == "" && ended {
			start, end = s.lineStart(start), end+len(rest)+1
		} else {
			end += len(rest) - len(strings.TrimLeft(rest, " \t"))
		}
	}
	s.replace(start, end, "")
}

// insert puts a step before an item of a list, and before the comments that lead that item.
func (s *splicer) insert(list, item *spot, step json.RawMessage) error {
	if list.flow {
		gap := " "
		if indent := s.text[s.lineStart(item.start):item.start]; strings.TrimSpace(indent) == "" {
			gap = "\n" + indent
		}
		s.replace(item.start, item.start, s.inline(step)+","+gap)
		return nil
	}
	start := s.lineStart(item.start)
	for start > 0 && !strings.HasPrefix(strings.TrimLeft(s.text[start:], " "), "-") {
		start = s.lineStart(start - 1)
	}
	indent := strings.Repeat(" ", max(0, strings.IndexByte(s.text[start:], '-')))
	for start > 0 && strings.HasPrefix(strings.TrimLeft(s.text[s.lineStart(start-1):start], " "), "#") {
		start = s.lineStart(start - 1)
	}
	block, err := asYAML([]byte("[" + string(step) + "]"))
	var lines strings.Builder
	for line := range bytes.Lines(block) {
		lines.WriteString(indent + string(line))
	}
	s.replace(start, start, lines.String())
	return err
}
