package mcp

import (
	"fmt"
	"slices"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/jobs"
	"oko/perception"
)

const (
	maxLines = 150
	// maxRows is how much of each table is listed. The picture shows the rest.
	maxRows = 12
)

func quoted(text string) string { return "«" + excerpt.Line(text, 80) + "»" }

// describe lists a screen's elements in reading order, one a line, with a table's row on one line.
func describe(v jobs.View) string {
	size := v.Frame.Bounds().Size()
	head := []string{fmt.Sprintf("Screen %dx%d, saved as %s", size.X, size.Y, v.Path)}
	for _, d := range v.Dialogs {
		head = append(head, fmt.Sprintf("Dialog %s: %s", quoted(d.Title), excerpt.Line(d.Text, 500)))
	}
	shown := slices.DeleteFunc(slices.Clone(v.Elements), func(e perception.Element) bool {
		return e.Covered || e.Role == perception.Cell && (e.Caption == "" || e.Row > maxRows) || isLabel(e, v.Elements)
	})
	if slices.ContainsFunc(v.Elements, func(e perception.Element) bool { return e.Covered }) {
		head = append(head, "What lies behind the dialog is not listed, and cannot be clicked.")
	}
	var lines, icons []string
	for i, e := range shown {
		if e.Role == perception.Button && e.Caption == "" {
			icons = append(icons, fmt.Sprintf("%d,%d", e.Point.X, e.Point.Y))
			continue
		}
		if e.Role != perception.Cell {
			lines = append(lines, line(e))
			continue
		}
		if i == 0 || shown[i-1].Role != perception.Cell || shown[i-1].Row != e.Row {
			lines = append(lines, map[bool]string{true: "columns", false: fmt.Sprintf("row %d", e.Row)}[e.Header])
		}
		lines[len(lines)-1] += fmt.Sprintf(" | %s %d,%d", excerpt.Line(e.Caption, 60), e.Point.X, e.Point.Y)
	}
	if more := len(lines) - maxLines; more > 0 {
		lines = append(lines[:maxLines], fmt.Sprintf("and %d more; see the picture", more))
	}
	if len(icons) > 0 {
		lines = append(lines, "buttons with no caption: "+excerpt.Line(strings.Join(icons, " "), 600))
	}
	if slices.ContainsFunc(v.Elements, func(e perception.Element) bool { return !e.Covered && e.Row > maxRows }) {
		lines = append(lines, fmt.Sprintf("Only a table's first %d rows are listed.", maxRows))
	}
	return strings.Join(append(head, lines...), "\n")
}

// isLabel reports whether a text only repeats the caption of a field.
func isLabel(e perception.Element, all []perception.Element) bool {
	return e.Role == perception.Text && slices.ContainsFunc(all, func(field perception.Element) bool {
		return field.Role == perception.Field && !field.Covered && field.Caption == e.Caption
	})
}

func line(e perception.Element) string {
	words := []string{string(e.Role), quoted(e.Caption)}
	if e.Caption == "" {
		words[1] = "(no caption)"
	}
	if e.Role == perception.Field {
		words = append(words, "= "+quoted(e.Value))
	}
	for _, mark := range []struct {
		set  bool
		word string
	}{{e.Checked, "ticked"}, {e.Choice, "choice"}, {e.Default, "default"}} {
		if mark.set {
			words = append(words, mark.word)
		}
	}
	return fmt.Sprintf("%s %d,%d", strings.Join(words, " "), e.Point.X, e.Point.Y)
}
