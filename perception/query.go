package perception

import (
	"fmt"
	"image"
	"strings"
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
func (q Query) String() string {
	roles := make([]string, len(q.Roles))
	for i, role := range q.Roles {
		roles[i] = string(role)
	}
	parts := []string{"element"}
	if len(roles) > 0 {
		parts[0] = strings.Join(roles, " or ")
	}
	if q.Picture != nil {
		parts = append(parts, "like the picture")
	}
	for _, part := range [][2]string{
		{"", q.Caption}, {"under ", q.Column}, {"in the row of ", q.Row},
		{"near ", q.Near}, {"in group ", q.Group}, {"in dialog ", q.Dialog},
	} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s%q", part[0], part[1]))
		}
	}
	if q.RowNumber != 0 {
		parts = append(parts, fmt.Sprint("in row ", q.RowNumber))
	}
	return strings.Join(parts, " ")
}

// NotFoundError reports that nothing on the screen answers a query.
type NotFoundError struct {
	Query Query
	// Nearest are the elements whose captions are most like the one asked for.
	Nearest []Element
}

func (e *NotFoundError) Error() string {
	if len(e.Nearest) == 0 {
		return fmt.Sprintf("no %s is on the screen", e.Query)
	}
	return fmt.Sprintf("no %s is on the screen; nearest: %s", e.Query, listOf(e.Nearest))
}

// AmbiguousError reports that several elements answer a query equally well.
type AmbiguousError struct {
	Query      Query
	Candidates []Element
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%s is on the screen %d times: %s", e.Query, len(e.Candidates), listOf(e.Candidates))
}

func listOf(elements []Element) string {
	const listed = 8
	var names []string
	for _, e := range elements[:min(len(elements), listed)] {
		names = append(names, e.String())
	}
	if more := len(elements) - listed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, "; ")
}
