package semantic

import (
	"slices"
	"strings"

	"oko/scenarios"
)

// probeTable queues the question which table a selector with no name reaches, if a step could use the answer.
// The order of the platform's search is not taken on trust.
func (r *run) probeTable(l *look, step scenarios.Step) (queued bool) {
	if !r.ahead || r.needsTableNames || !byCaption(step.Table) || l.probe != nil {
		return false
	}
	probe := on(step, scenarios.AssertElement)
	probe.Element, probe.ElementType, probe.Timeout = &scenarios.Selector{}, "table", findTimeout
	l.probe = r.add(probe)
	return true
}

// nameless takes from a resolved step the names that the inspection has supplied, where the step reaches
// the same elements without them.
func (l *look) nameless(written, resolved scenarios.Step) scenarios.Step {
	if byCaption(written.Table) && l.probe != nil {
		first, err := read[state](l.probe)
		if err == nil && first.Name != "" && first.Name == resolved.Table.ObjectName && l.parsed.hasCaptions(first.Name, resolved.Row) {
			resolved.Table = &scenarios.Selector{Timeout: resolved.Table.Timeout}
		}
		// Such a probe ends its batch.
		l.session.needsTableNames = l.session.needsTableNames || l.probe.failed()
	}
	switch field := written.Field; {
	case field == nil:
	case !byCaption(field) && field.Title == "":
		resolved.Field = &scenarios.Selector{ObjectName: field.ObjectName, Timeout: field.Timeout}
	case byCaption(field) && field.Title == resolved.Field.Title && l.parsed.titlesOneField(field.Title):
		resolved.Field = &scenarios.Selector{Title: field.Title, Timeout: field.Timeout}
	}
	return resolved
}

// titlesOneField says whether a search of the whole form by a title can find only one field.
func (l *layout) titlesOneField(title string) bool {
	return title != "" && !strings.ContainsAny(title, "*?") &&
		len(l.where(func(e *element) bool { return e.kind == fieldKind && fold(e.Title) == fold(title) })) == 1
}

// hasCaptions says whether a row can be read back without its table's name, which starts its columns' names.
func (l *layout) hasCaptions(table string, row scenarios.Row) bool {
	for key := range row {
		if !slices.ContainsFunc(l.elements, func(e *element) bool { return e.table != nil && e.table.Name == table && e.caption() == key }) {
			return false
		}
	}
	return true
}

// answersToName says whether the standard name, as a key of a row, means the column of names and no other.
// The bridge's row search takes a column's name as well as its title.
func (p *picker) answersToName(table, names *element) bool {
	meant := filter(p.layout.fields(table), func(e *element) bool { return e.Name == nameColumn || e.Title == nameColumn })
	return len(meant) == 1 && meant[0] == names
}
