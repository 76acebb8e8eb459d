package clientmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// node is a form or one of its elements. It has no value, state or kind of field.
type node struct {
	Type, Title, Name, URI string
	Children               []*node

	parent *node
}

func (n *node) adopt() {
	n.Children = slices.DeleteFunc(n.Children, func(child *node) bool { return child == nil })
	for _, child := range n.Children {
		child.parent = n
		child.adopt()
	}
}

func (n *node) caption() string { return cmp.Or(n.Title, n.Name) }

// within returns the nearest ancestor of a type, or nil.
func (n *node) within(kind string) *node {
	for n = n.parent; n != nil && n.Type != kind; {
		n = n.parent
	}
	return n
}

// every lists the descendants of a type.
func (n *node) every(kind string) (found []*node) {
	for _, child := range n.Children {
		if child.Type == kind {
			found = append(found, child)
		}
		found = append(found, child.every(kind)...)
	}
	return found
}

// all lists those of them that can be addressed.
func (n *node) all(kind string) []*node {
	return keep(n.every(kind), func(n *node) bool { return n.URI != "" })
}

func keep(nodes []*node, wanted func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !wanted(n) })
}

// fold reduces a caption to what a reader of the screen could tell apart.
func fold(caption string) string {
	words := strings.Join(strings.Fields(strings.ToLower(caption)), " ")
	return strings.ReplaceAll(strings.TrimRight(words, ": "), "ё", "е")
}

// matching prefers a name, then the very title, then one that reads the same. An empty selector takes all.
func matching(nodes []*node, s *scenarios.Selector) []*node {
	switch s = orAny(s); {
	case s.ObjectName != "":
		return keep(nodes, func(n *node) bool { return n.Name == s.ObjectName })
	case s.Title == "":
		return nodes
	}
	for _, matches := range []func(*node) bool{
		func(n *node) bool { return n.Title == s.Title },
		func(n *node) bool { return fold(n.Title) == fold(s.Title) },
		func(n *node) bool { return n.Name == s.Title },
	} {
		if found := keep(nodes, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

func only(kind string, among []*node, s *scenarios.Selector) (*node, error) {
	found := matching(among, s)
	switch len(found) {
	case 0:
		return nil, lackf(testclient.LacksElement, "the form has no %s %s; it has %s", kindName(kind), orAny(s), listed(among, (*node).caption))
	case 1:
		return found[0], nil
	}
	return nil, lackf(testclient.LacksElement, "%d elements could be the %s %s: %s; name one", len(found), kindName(kind), orAny(s),
		listed(found, func(n *node) string { return n.Name }))
}

func listed(nodes []*node, word func(*node) string) lang.Message {
	const most = 12
	if len(nodes) == 0 {
		return lang.Deferf("none")
	}
	var words []any
	for _, n := range nodes[:min(len(nodes), most)] {
		words = append(words, fmt.Sprintf("%q", word(n)))
	}
	if len(nodes) > most {
		words = append(words, lang.Deferf("and more"))
	}
	return lang.Join(words, ", ")
}

// candidates are the elements that a step may mean. A field with no table is never a column.
func candidates(form *node, kind string, step scenarios.Step) []*node {
	if kind != "field" || step.Element != nil {
		return form.all(kind)
	}
	if step.Table == nil {
		return keep(form.all(kind), func(n *node) bool { return n.within("table") == nil })
	}
	tables := matching(form.all("table"), step.Table)
	if len(tables) == 0 && step.Table.ObjectName == "" {
		// A table often shows no caption but its page's.
		pages := matching(form.all("group"), step.Table)
		tables = keep(form.all("table"), func(n *node) bool { return slices.Contains(pages, n.parent) })
	}
	return keep(form.all(kind), func(n *node) bool { return slices.Contains(tables, n.within("table")) })
}

// element waits for the one element that a selector names on a step's form.
func (c *Client) element(ctx context.Context, step scenarios.Step, kind string, s *scenarios.Selector) (found *node, err error) {
	err = until(ctx, timeoutOf(step, s, findTimeout), func() error {
		form, err := c.form(ctx, step.Target)
		if err == nil {
			found, err = only(kind, candidates(form, kind, step), s)
		}
		return err
	})
	return found, err
}

// entry is a line of a flat listing, in the shape that the bridge gives.
type entry struct {
	Level    int    `json:"level,omitempty"`
	Type     string `json:"type"`
	Name     string `json:"name,omitempty"`
	Title    string `json:"title,omitempty"`
	FormName string `json:"formName,omitempty"`
}

func (n *node) flatten(level, depth int) []entry {
	entries := []entry{}
	for _, child := range n.Children {
		if entries = append(entries, entry{Level: level, Type: child.Type, Name: child.Name, Title: child.Title}); level < depth {
			entries = append(entries, child.flatten(level+1, depth)...)
		}
	}
	return entries
}

const usualDepth = 8

func (c *Client) inspectUI(ctx context.Context, step scenarios.Step) (outcome, error) {
	form, err := c.form(ctx, step.Target)
	switch {
	case err != nil:
		return outcome{}, err
	case step.Form != "":
		return outcome{actual: form.flatten(1, cmp.Or(step.Depth, usualDepth))}, nil
	}
	// No entry is a "window", which would pass for a list of all that is open.
	return outcome{[]entry{{Type: "form", Title: form.Title, FormName: form.Name}}, lang.Deferf("the devkit shows only the active form")}, nil
}

// diagnostics is empty if the active form cannot be read: the step has failed either way.
func (c *Client) diagnostics(ctx context.Context) json.RawMessage {
	form, err := c.form(ctx, scenarios.Target{})
	if err != nil {
		return nil
	}
	data, _ := json.Marshal(map[string]any{"forms": []any{ // plain values
		map[string]any{"title": form.Title, "formName": form.Name, "tree": form.flatten(1, usualDepth)},
	}})
	return data
}

var kindWords = lang.Words[string]{"field", "button", "table", "column", "group", "decoration"}

func kindName(kind string) lang.Message { return kindWords.Defer(kind) }
