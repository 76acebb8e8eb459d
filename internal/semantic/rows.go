package semantic

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// tableDump is what inspectTable reads: the selected rows, keyed by name and again by the platform's keys.
type tableDump struct {
	Columns  []*element      `json:"columns"`
	Rows     []scenarios.Row `json:"rows"`
	Selected []scenarios.Row `json:"selected"`
}

// row is a row that was read back, with each cell under its column's name and title.
type row struct {
	table string
	cells scenarios.Row
	// shown has the platform's own keys, which its search accepts.
	shown scenarios.Row
}

// readRows returns the rows that an inspectTable call has read, and a row of empty cells for all its columns.
func readRows(inspection *call) (rows []row, header row, err error) {
	dump, err := read[tableDump](inspection)
	if err != nil {
		return nil, header, err
	}
	columns := filter(dump.Columns, func(e *element) bool { return e != nil })
	header = row{table: inspection.step.Table.ObjectName, cells: scenarios.Row{}}
	for _, column := range columns {
		header.cells[column.Name], header.cells[column.caption()] = "", ""
	}
	for i, named := range dump.Rows {
		next := row{table: header.table, cells: scenarios.Row{}, shown: named}
		if i < len(dump.Selected) {
			next.shown = dump.Selected[i]
		}
		for _, column := range columns {
			if text, found := named[column.Name]; found {
				next.cells[column.caption()] = text
			}
		}
		maps.Copy(next.cells, next.shown)
		maps.Copy(next.cells, named)
		maps.Copy(header.cells, next.cells)
		rows = append(rows, next)
	}
	return rows, header, nil
}

func currentRow(inspection *call) (row, error) {
	rows, _, err := readRows(inspection)
	switch {
	case err != nil:
		return row{}, err
	case len(rows) == 0:
		return row{}, failf("the table has no rows")
	case len(rows) > 1:
		return row{}, failf("%d rows of the table are selected, so there is no one current row", len(rows))
	}
	return rows[0], nil
}

func (r row) cell(column string) (text string, found bool) {
	if column == "" {
		return "", false
	}
	for _, key := range []string{column, r.table + column} {
		if text, found = r.cells[key]; found {
			return text, true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.cells)) {
		if fold(key) == fold(column) {
			return r.cells[key], true
		}
	}
	return "", false
}

// mustHave returns the failure of a wanted row that names a column which this one lacks.
func (r row) mustHave(want scenarios.Row) error {
	for _, column := range slices.Sorted(maps.Keys(want)) {
		if _, found := r.cell(column); !found {
			var columns []*element
			for key := range r.cells {
				columns = append(columns, &element{Title: key})
			}
			return lackf(testclient.LacksElement, "the table has no column %q%s", column, nearest(column, columns))
		}
	}
	return nil
}

func (r row) mustMatch(want scenarios.Row) error {
	if err := r.mustHave(want); err != nil {
		return err
	}
	for _, column := range slices.Sorted(maps.Keys(want)) {
		if text, _ := r.cell(column); !sameValue(cellText(text), want[column]) {
			return lackf(testclient.LacksData, "no row has exactly %s; the nearest has %q in %q", describeRow(want), cellText(text), column)
		}
	}
	return nil
}

func describeRow(cells scenarios.Row) string {
	var parts []string
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		parts = append(parts, column+" = «"+cells[column]+"»")
	}
	return strings.Join(parts, ", ")
}

// hasNumber says whether the table could spell a cell differently, and so hide the row from the bridge.
func hasNumber(want scenarios.Row) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(want)), func(text string) bool {
		return isNumber(text) || midnight.MatchString(text)
	})
}

// rowSearch is the bridge's search, which matches substrings, with a reading of the row where it ended.
type rowSearch struct {
	want       scenarios.Row
	move, look *call
}

func searchStep(step scenarios.Step, choose bool) scenarios.Step {
	search := onTable(step, scenarios.SelectTableRow)
	search.Row, search.ExpandParents, search.Select = step.Row, step.ExpandParents, &choose
	search.Direction, search.Attempts = step.Direction, step.Attempts
	return search
}

func (r *run) seekRow(step scenarios.Step) *rowSearch {
	return &rowSearch{step.Row, r.add(searchStep(step, false)), r.add(onTable(step, scenarios.InspectTable))}
}

// result returns the exact row. Without one, worthScan says whether reading all the rows might yet find it.
func (s *rowSearch) result() (found row, worthScan bool, err error) {
	if s.move.failed() && strings.Contains(s.move.result.Error, "Table row was not found") {
		result := s.move.result.Because(lang.Deferf("no row has %s", describeRow(s.want)))
		return found, hasNumber(s.want), &failure{result}
	}
	if err := check(s.move); err != nil {
		return found, false, err
	}
	if found, err = currentRow(s.look); err != nil {
		return found, false, err
	}
	err = found.mustMatch(s.want)
	return found, err != nil && found.mustHave(s.want) == nil, err
}

// judge is result for a step that can be run again thoroughly.
func (s *rowSearch) judge(hint *hint) error {
	_, worthScan, err := s.result()
	if worthScan && !hint.thorough {
		hint.thorough = true
		return errReplan
	}
	return err
}

// sendOwn sends the queue before the current step goes on, and checks any guess that it was built on.
func (r *run) sendOwn(ctx context.Context) error {
	if err := r.flush(ctx); err != nil {
		return err
	}
	err := r.current.confirmGuess()
	r.current.guess = nil
	return err
}

// findRow makes the exact row current, and returns the cells by which the bridge's search reaches it.
func (r *run) findRow(ctx context.Context, step scenarios.Step) (scenarios.Row, row, error) {
	search := r.seekRow(step)
	if err := r.sendOwn(ctx); err != nil {
		return nil, row{}, err
	}
	found, worthScan, miss := search.result()
	if !worthScan {
		return step.Row, found, miss
	}
	rows, err := r.scan(ctx, step)
	if _, refused := errors.AsType[*failure](err); err != nil && !refused {
		return nil, row{}, err
	}
	exact := slices.IndexFunc(rows, func(r row) bool { return r.mustMatch(step.Row) == nil })
	if exact < 0 {
		return nil, row{}, r.unselectThen(ctx, step, rows, miss)
	}
	want := step.Row
	step.Row = rows[exact].shown
	search = r.seekRow(step)
	search.want = want
	if err := r.flush(ctx); err != nil {
		return nil, row{}, err
	}
	found, _, err = search.result()
	return step.Row, found, err
}

// scan reads every row, which the platform allows only by selecting them all.
func (r *run) scan(ctx context.Context, step scenarios.Step) ([]row, error) {
	all, inspection := r.add(onTable(step, scenarios.SelectAllTableRows)), r.add(onTable(step, scenarios.InspectTable))
	if err := r.sendOwn(ctx); err != nil {
		return nil, err
	}
	if err := check(all); err != nil {
		return nil, err
	}
	rows, _, err := readRows(inspection)
	return rows, err
}

// unselectThen leaves one row selected after a scan, since a later command would act on them all.
func (r *run) unselectThen(ctx context.Context, step scenarios.Step, rows []row, verdict error) error {
	if len(rows) <= 1 {
		return verdict
	}
	step.Row, step.ExpandParents, step.Direction = rows[0].shown, nil, ""
	move := r.add(searchStep(step, false))
	if err := r.flush(ctx); err != nil {
		return err
	}
	if verdict != nil {
		return verdict
	}
	return check(move)
}

// goToRow serves assertTableRow and selectTableRow. A row is chosen only once it has been read back.
func (r *run) goToRow(ctx context.Context, step scenarios.Step) (err error) {
	if step.Table == nil || len(step.Row) == 0 {
		return failf("%s needs a table and a row", step.Action)
	}
	hint := r.current.hint
	if effectOf(step) == seeks && !hint.thorough {
		search := r.seekRow(step)
		r.await(seeks, func() (testclient.Result, error) { return passed(true), search.judge(hint) })
		return nil
	}
	if step.Row, _, err = r.findRow(ctx, step); err != nil {
		return err
	}
	if effectOf(step) == seeks {
		r.await(writes, func() (testclient.Result, error) { return passed(true), nil })
	} else {
		r.awaitCall(r.add(step))
	}
	return nil
}

// onRow serves the other steps that name a row. The row is read back first, so that no other is changed.
func (r *run) onRow(ctx context.Context, step scenarios.Step) (err error) {
	if step.Row, _, err = r.findRow(ctx, step); err != nil {
		return err
	}
	r.awaitCall(r.add(step))
	return nil
}

// assertNoRow passes when no row has exactly the cells. A mistyped column would make that true of any table.
func (r *run) assertNoRow(ctx context.Context, step scenarios.Step) error {
	if step.Table == nil || len(step.Row) == 0 {
		return failf("assertTableRow needs a table and a row")
	}
	hint := r.current.hint
	if hint.thorough {
		return r.scanForNoRow(ctx, step)
	}
	inspection, search := r.add(onTable(step, scenarios.InspectTable)), r.add(step)
	r.await(seeks, func() (result testclient.Result, err error) {
		_, header, err := readRows(inspection)
		if err == nil {
			err = header.mustHave(step.Row)
		}
		if err != nil {
			return result, err
		}
		if (search.result.Passed && hasNumber(step.Row)) || strings.Contains(search.result.Error, "assertion failed") {
			hint.thorough = true
			return result, errReplan
		}
		return search.result, check(search)
	})
	return nil
}

func (r *run) scanForNoRow(ctx context.Context, step scenarios.Step) error {
	rows, err := r.scan(ctx, step)
	if refusal, ok := errors.AsType[*failure](err); ok {
		return failf("a row like %s may exist, and the rows cannot be listed: %s", describeRow(step.Row), refusal)
	} else if err != nil {
		return err
	}
	var verdict error
	if slices.ContainsFunc(rows, func(r row) bool { return r.mustMatch(step.Row) == nil }) {
		verdict = failf("the table has a row with %s", describeRow(step.Row))
	}
	if err := r.unselectThen(ctx, step, rows, verdict); err != nil {
		return err
	}
	var note lang.Message
	if len(rows) == 1 {
		note = lang.Deferf("one row could be read; if the table allows no multiple selection, the others were searched only by their text")
	}
	r.await(writes, func() (testclient.Result, error) { return passed(false).Noting(note), nil })
	return nil
}
