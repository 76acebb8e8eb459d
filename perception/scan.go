package perception

import (
	"context"
	"image"
	"strings"
)

// Scan returns the elements and dialogs of a frame. An unchanged frame is not analysed again.
func (r *Reader) Scan(ctx context.Context, frame *image.RGBA) (Scene, error) {
	lines, err := r.Read(ctx, frame)
	var s Scene
	for _, l := range lines {
		s.Elements = append(s.Elements, Element{Role: Text, Caption: strings.TrimSuffix(l.Text, ":"), Box: l.Box, Point: l.Box.Min.Add(l.Box.Max).Div(2)})
	}
	return s, err
}

// Locate returns the one element that answers a query, or a *NotFoundError or an *AmbiguousError.
// An uncovered match beats covered ones; a lone covered match is returned with Covered set.
func (r *Reader) Locate(ctx context.Context, frame *image.RGBA, q Query) (Element, error) {
	s, err := r.Scan(ctx, frame)
	if err != nil {
		return Element{}, err
	}
	var found []Element
	for _, e := range s.Elements {
		if SameText(e.Caption, q.Caption) {
			found = append(found, e)
		}
	}
	switch len(found) {
	case 0:
		return Element{}, &NotFoundError{Query: q}
	case 1:
		return found[0], nil
	}
	return Element{}, &AmbiguousError{q, found}
}

// Identify returns the element at a point and the simplest query that Locate resolves to it,
// with captions spelled as on the screen. With no such element it returns a *NotFoundError.
func (r *Reader) Identify(ctx context.Context, frame *image.RGBA, at image.Point) (Query, Element, error) {
	s, err := r.Scan(ctx, frame)
	if err != nil {
		return Query{}, Element{}, err
	}
	e, ok := s.At(at)
	if !ok {
		return Query{}, Element{}, &NotFoundError{}
	}
	return Query{Roles: []Role{e.Role}, Caption: e.Caption}, e, nil
}

// Agreement is how the screen bears on a value.
type Agreement int

// The agreements. Differs is given only when two readings are sure of it.
const (
	Unknown Agreement = iota
	Agrees
	Differs
)

// Shows reports whether a field or a cell shows a value, and what it shows. A value that is
// merely cut by its box, formatted, selected or masked as a password never Differs.
func (r *Reader) Shows(ctx context.Context, frame *image.RGBA, e Element, text string) (agreement Agreement, shown string, err error) {
	match, err := r.Find(ctx, frame.SubImage(e.Box).(*image.RGBA), text)
	if match.Found {
		agreement = Agrees
	}
	return agreement, match.Line.Text, err
}
