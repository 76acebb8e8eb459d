package semantic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// missingError means that a form has no element with a caption.
type missingError struct {
	what    lang.Message
	caption string
	among   []*element
}

func (e *missingError) Error() string { return e.In(lang.Current()) }

func (e *missingError) In(l lang.Language) string {
	text := l.Sprintf("the form has no %s", e.what)
	if e.caption != "" {
		text += fmt.Sprintf(" %q", e.caption)
	}
	return text + nearest(e.caption, e.among).In(l)
}

// unclearError means that a caption names several elements, or one of the wrong kind.
type unclearError struct{ lang.Message }

func (e unclearError) Error() string { return e.In(lang.Current()) }

// fold reduces a caption to what a reader of the screen could tell apart.
func fold(caption string) string {
	words := strings.Join(strings.Fields(strings.ToLower(caption)), " ")
	return strings.ReplaceAll(strings.TrimRight(words, ": "), "ё", "е")
}

// captioned returns the elements with this very title, or else with one that reads the same, or else with this name.
func captioned(elements []*element, caption string) []*element {
	for _, matches := range []func(*element) bool{
		func(e *element) bool { return e.Title == caption },
		func(e *element) bool { return fold(e.Title) == fold(caption) },
		func(e *element) bool { return e.Name == caption || (e.table != nil && e.Name == e.table.Name+caption) },
	} {
		if found := filter(elements, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

func selected(elements []*element, selector *scenarios.Selector) []*element {
	if selector.ObjectName != "" {
		return filter(elements, func(e *element) bool { return e.Name == selector.ObjectName })
	}
	return captioned(elements, selector.Title)
}

func only(what lang.Message, caption string, found, among []*element) (*element, error) {
	switch len(found) {
	case 0:
		return nil, &missingError{what, caption, among}
	case 1:
		return found[0], nil
	}
	return nil, unclearError{lang.Deferf("%d elements could be the %s for %q: %s; name one", len(found), what, caption, found)}
}

// resolve names a step's table and field exactly, and its row's columns by their titles.
func (l *layout) resolve(step scenarios.Step) (scenarios.Step, error) {
	var table *element
	if step.Table != nil {
		var err error
		if table, err = l.table(step); err != nil {
			return step, err
		}
		step.Table, step.Row = table.selector(step.Table), l.rowByTitles(table, step.Row)
	}
	if step.Field != nil {
		field, err := l.field(table, step.Field)
		if err != nil {
			return step, err
		}
		step.Field = field.selector(step.Field)
	}
	return step, nil
}

func (l *layout) field(table *element, selector *scenarios.Selector) (*element, error) {
	caption, fields := cmp.Or(selector.ObjectName, selector.Title), l.fields(table)
	found := selected(fields, selector)
	if table != nil {
		return only(lang.Deferf("lack of|column"), caption, found, fields)
	}
	if columns := selected(l.where(func(e *element) bool { return e.kind == fieldKind }), selector); len(found) == 0 && len(columns) > 0 {
		return nil, unclearError{lang.Deferf("%q is not a field but a column of the table %s; name the table", caption, columns[0].table)}
	}
	return only(lang.Deferf("lack of|field"), caption, found, fields)
}

func (l *layout) table(step scenarios.Step) (*element, error) {
	tables, caption := l.tables(), cmp.Or(step.Table.ObjectName, step.Table.Title)
	found := tables
	if caption != "" {
		if found = selected(tables, step.Table); len(found) == 0 && step.Table.ObjectName == "" {
			found = filter(tables, func(table *element) bool { return onPage(table, caption) })
		}
		if len(found) <= 1 {
			return only(lang.Deferf("lack of|table"), caption, found, tables)
		}
	}
	columns := slices.Sorted(maps.Keys(step.Row))
	if step.Field != nil {
		columns = append(columns, cmp.Or(step.Field.ObjectName, step.Field.Title))
	}
	for _, column := range columns {
		found = filter(found, func(table *element) bool { return len(captioned(l.fields(table), column)) > 0 })
		if len(found) == 0 {
			return nil, &missingError{lang.Deferf("table with the column"), column, l.where(func(e *element) bool { return e.kind == fieldKind && e.table != nil })}
		}
	}
	return only(lang.Deferf("lack of|table"), cmp.Or(caption, strings.Join(columns, ", ")), found, tables)
}

// onPage says whether a group around the table has the caption. A page's tab may add its count of rows.
func onPage(table *element, caption string) bool {
	withoutCount := func(title string) string {
		if head, tail, found := strings.Cut(title, " ("); found && strings.Trim(tail, "0123456789") == ")" {
			return fold(head)
		}
		return fold(title)
	}
	for e := table; e != nil; e = e.parent {
		if withoutCount(e.Title) == withoutCount(caption) {
			return true
		}
	}
	return false
}

// rowByTitles spells a row's keys as the platform's row search needs them.
func (l *layout) rowByTitles(table *element, row scenarios.Row) scenarios.Row {
	if row == nil {
		return nil
	}
	spelt, columns := scenarios.Row{}, l.fields(table)
	for key, text := range row {
		if found := captioned(columns, key); len(found) == 1 && len(captioned(columns, found[0].caption())) == 1 {
			key = found[0].caption()
		}
		spelt[key] = text
	}
	if len(spelt) < len(row) {
		// Two keys name one column, and neither demand may be dropped.
		return row
	}
	return spelt
}

// nearest lists the captions most like the wanted one, as the end of a sentence.
func nearest(wanted string, among []*element) lang.Message {
	const most = 5
	distance := map[string]int{}
	for _, e := range among {
		if e.caption() != "" {
			distance[e.caption()] = min(levenshtein.ComputeDistance(fold(wanted), fold(e.caption())), levenshtein.ComputeDistance(wanted, e.Name))
		}
	}
	captions := slices.SortedFunc(maps.Keys(distance), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	if len(captions) == 0 {
		return lang.Message{}
	}
	return lang.Deferf("; the nearest captions are %q", captions[:min(most, len(captions))])
}

// saysItExists matches the state that a failure quotes. The bridge's contract does not say that it is JSON.
var saysItExists = regexp.MustCompile(`\bexists"?: ?true`)

// ElementMissing recognises, in the reason of a failure, the extension's words for a search that found no element.
func ElementMissing(reason string) bool {
	says := func(words string) bool { return strings.Contains(reason, words) }
	stateDiffers := says("Element state was not reached") || says("Element assertion failed")
	return says("UI object was not found") || (stateDiffers && !saysItExists.MatchString(reason))
}

// withNearest adds to a failed search the captions that the diagnostics do hold.
func withNearest(step scenarios.Step, result testclient.Result) testclient.Result {
	var diagnostics struct{ Forms, Windows []struct{ Tree []*element } }
	if !ElementMissing(result.Error) {
		return result
	}
	if result.Lacks = testclient.LacksElement; json.Unmarshal(result.Diagnostics, &diagnostics) != nil {
		return result
	}
	var all []*element
	for _, holder := range append(diagnostics.Forms, diagnostics.Windows...) {
		all = append(all, newLayout(holder.Tree).elements...)
	}
	for _, selector := range []*scenarios.Selector{step.Table, step.Field, step.Button, step.Element} {
		if selector == nil {
			continue
		}
		wanted := cmp.Or(selector.ObjectName, selector.Title)
		if wanted != "" && !slices.ContainsFunc(all, func(e *element) bool { return e.Name == wanted || e.Title == wanted }) {
			return result.Because(lang.Deferf("%q was not found%s (%s)", wanted, nearest(wanted, all), result.Error))
		}
	}
	return result
}
