package semantic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oko/scenarios"
)

const treeDepth = 12

type kind int

const (
	otherKind kind = iota
	tableKind
	fieldKind
	buttonKind
)

// element is a node of a form's tree.
type element struct {
	Level int    `json:"level"`
	Type  string `json:"type"`
	Name  string `json:"name"`
	Title string `json:"title"`

	kind   kind
	parent *element
	// table is the table that holds the element, if any.
	table *element
}

// caption is what a person sees of the element, or else its name.
func (e *element) caption() string { return cmp.Or(e.Title, e.Name) }

func (e *element) String() string { return fmt.Sprintf("%q (objectName %s)", e.Title, e.Name) }

// selector names the element exactly, with the timeout of the selector that it replaces.
func (e *element) selector(replaced *scenarios.Selector) *scenarios.Selector {
	selector := &scenarios.Selector{ObjectName: e.Name}
	if e.kind == fieldKind {
		selector.Title = e.Title
	}
	if replaced != nil {
		selector.Timeout = replaced.Timeout
	}
	return selector
}

// layout is a form's elements in depth-first order.
type layout struct{ elements []*element }

func newLayout(tree []*element) *layout {
	tree = slices.DeleteFunc(tree, func(e *element) bool { return e == nil })
	var path []*element
	for _, e := range tree {
		for len(path) > 0 && path[len(path)-1].Level >= e.Level {
			path = path[:len(path)-1]
		}
		e.kind = kindOf(e.Type)
		if len(path) > 0 {
			e.parent = path[len(path)-1]
			if e.table = e.parent.table; e.parent.kind == tableKind {
				e.table = e.parent
			}
		}
		path = append(path, e)
	}
	return &layout{tree}
}

// kindOf reads the platform's localised name of a type.
func kindOf(name string) kind {
	for _, word := range strings.Fields(strings.ToLower(name)) {
		switch word {
		case "таблица", "table":
			return tableKind
		case "поле", "field":
			return fieldKind
		case "кнопка", "button":
			return buttonKind
		}
	}
	return otherKind
}

func (l *layout) where(keep func(*element) bool) []*element { return filter(l.elements, keep) }

func (l *layout) tables() []*element {
	return l.where(func(e *element) bool { return e.kind == tableKind })
}

// fields returns a table's columns, or with a nil table the fields outside any table.
func (l *layout) fields(table *element) []*element {
	return l.where(func(e *element) bool { return e.kind == fieldKind && e.table == table })
}

// signature tells one form's layout from another's.
func (l *layout) signature() string {
	var names strings.Builder
	for _, e := range l.elements {
		names.WriteString(e.Name + "\x00" + e.Title + "\x00")
	}
	return names.String()
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// look is an inspection of a form, queued or done.
type look struct {
	target     scenarios.Target
	bind, tree *call
	// probe asks which table the back end finds when it is given no name.
	probe   *call
	parsed  *layout
	session *Session
}

// inspect returns the inspection of a step's form, and queues one if there is none.
func (r *run) inspect(step scenarios.Step) *look {
	bind := on(step, scenarios.WaitForm)
	if r.look != nil && r.look.target == bind.Target {
		return r.look
	}
	r.look = &look{target: bind.Target, session: r.Session}
	tree := onAlias(cmp.Or(step.Form, lookAlias), scenarios.InspectUI)
	tree.Depth = treeDepth
	if step.Form == "" {
		bind.SaveAs = lookAlias
		r.look.bind = r.add(bind)
	}
	r.look.tree = r.add(tree)
	return r.look
}

func (l *look) layout() (*layout, error) {
	if l.parsed == nil {
		if err := check(l.bind); err != nil {
			return nil, err
		}
		tree, err := read[[]*element](l.tree)
		if err != nil {
			return nil, err
		}
		l.parsed = newLayout(tree)
		l.session.last = l.parsed
	}
	return l.parsed, nil
}
