package perception

import (
	"image"
	"strings"

	"oko/internal/lang"
)

// Query describes one element. Texts are compared as SameText does, and only as a whole.
type Query struct {
	// Roles are in order of preference: a match in an earlier role wins over one in a later role.
	// None means any role, controls before plain text.
	Roles []Role
	// Caption may be empty for a cell given by Column, and with Picture.
	Caption string
	// Dialog and Group are titles of what holds the element.
	Dialog, Group string
	// Near is the caption of a neighbour. The candidate that is clearly nearest to it wins.
	Near string
	// Column is the header of a cell's column.
	Column string
	// Row is the text of some cell in the same row.
	Row string
	// RowNumber counts a table's rows from 1. A negative one counts from the last used row, which is -1.
	RowNumber int
	// Picture is a small picture of an icon, cut from a screen of any scale from 100% to 200%.
	Picture image.Image
}

// String describes the query in words, for errors.
func (q Query) String() string { return q.In(lang.English) }

// In is String in one of the languages of Oko's command line.
func (q Query) In(l lang.Language) string {
	parts := []string{l.Translate("element")}
	if last := len(q.Roles) - 1; last > 0 {
		parts[0] = l.Sprintf("%s or %s", lang.Join(q.Roles[:last], lang.Deferf("not last| or ")), q.Roles[last])
	} else if last == 0 {
		parts[0] = q.Roles[0].In(l)
	}
	if q.Picture != nil {
		parts = append(parts, l.Translate("like the picture"))
	}
	add := func(given bool, part lang.Message) {
		if given {
			parts = append(parts, part.In(l))
		}
	}
	add(q.Caption != "", lang.Deferf("%q", q.Caption))
	add(q.Column != "", lang.Deferf("under %q", q.Column))
	add(q.Row != "", lang.Deferf("in the row of %q", q.Row))
	add(q.Near != "", lang.Deferf("near %q", q.Near))
	add(q.Group != "", lang.Deferf("in group %q", q.Group))
	add(q.Dialog != "", lang.Deferf("in dialog %q", q.Dialog))
	add(q.RowNumber != 0, lang.Deferf("in row %d", q.RowNumber))
	return strings.Join(parts, " ")
}

// NotFoundError reports that nothing on the screen answers a query.
type NotFoundError struct {
	Query Query
	// Nearest are the elements whose captions are most like the one asked for.
	Nearest []Element
}

func (e *NotFoundError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *NotFoundError) In(l lang.Language) string {
	if len(e.Nearest) == 0 {
		return l.Sprintf("no %s is on the screen", e.Query)
	}
	return l.Sprintf("no %s is on the screen; nearest: %s", e.Query, listOf(e.Nearest))
}

// AmbiguousError reports that several elements answer a query equally well.
type AmbiguousError struct {
	Query      Query
	Candidates []Element
}

func (e *AmbiguousError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *AmbiguousError) In(l lang.Language) string {
	return l.Sprintf("%s is on the screen %d times: %s", e.Query, len(e.Candidates), listOf(e.Candidates))
}

func listOf(elements []Element) lang.Message {
	const listed = 8
	var names []any
	for _, e := range elements[:min(len(elements), listed)] {
		names = append(names, e)
	}
	if more := len(elements) - listed; more > 0 {
		names = append(names, lang.Deferf("and %d more", more))
	}
	return lang.Join(names, "; ")
}
