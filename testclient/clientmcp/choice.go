package clientmcp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// choice is a selectReference step, with the two meanings of its table and row told apart.
type choice struct {
	// owner names the field, and for a cell its table.
	owner scenarios.Step
	// row is the row to pick in the choice form, if the step gives one.
	row scenarios.Row
	// name is the text to choose by, and want the text to read back. Both are empty when only a row is given.
	name, want string
}

func newChoice(step scenarios.Step) choice {
	ch := choice{owner: step, row: step.ChoiceRow}
	if cell := step.Table != nil && (step.ChoiceTable != nil || step.ChoiceForm == nil); !cell {
		if ch.owner.Table, ch.owner.Row = nil, nil; len(step.Row) > 0 {
			ch.row = step.Row
		}
	}
	ch.name, ch.want = *cmp.Or(step.Value, step.Expected, new("")), *cmp.Or(step.Expected, step.Value, new(""))
	return ch
}

func (ch choice) byDropdown() bool {
	return ch.owner.Action == scenarios.SelectFromDropdown || strings.EqualFold(ch.owner.Strategy, "dropdownExact") || ch.typesAhead()
}

func (ch choice) typesAhead() bool { return strings.EqualFold(ch.owner.Strategy, "typeAhead") }

// cells describes the row as the screen shows it: by its columns' titles, the name's cell first.
func (ch choice) cells(picker *node) ([]Cell, error) {
	var cells []Cell
	for _, key := range slices.Sorted(maps.Keys(ch.row)) {
		column, err := only("column", keep(picker.all("field"), isColumn), &scenarios.Selector{Title: key})
		if err != nil {
			return nil, err
		}
		cells = append(cells, Cell{column.caption(), ch.row[key]})
	}
	if i := slices.IndexFunc(cells, func(cell Cell) bool { return cell.Text == ch.name }); i >= 0 {
		cells[0], cells[i] = cells[i], cells[0]
	} else if len(cells) == 0 {
		cells = []Cell{{Text: ch.name}}
	}
	return cells, nil
}

// openPicker presses F4. It returns nil if no window opens.
func (c *Client) openPicker(ctx context.Context, field *node, wanted *scenarios.Selector, seconds float64) (*node, error) {
	owner, err := c.focus(ctx, field)
	if err == nil {
		err = c.o.Screen.Press(ctx, "f4")
	}
	if err != nil {
		return nil, err
	}
	opened, err := c.awaitOther(ctx, owner, seconds)
	if opened == nil || err != nil {
		return nil, err
	}
	picker, err := c.formOf(ctx, *opened)
	if err != nil {
		return nil, err
	}
	if wanted = orAny(wanted); opened.isDialog() || !titled(picker.Title, wanted.Title) || cmp.Or(wanted.FormName, picker.Name) != picker.Name {
		return nil, lackf(testclient.LacksForm, "%q opened %q (%s), not its choice form %s", field.caption(), picker.Title, picker.Name, wanted)
	}
	return picker, nil
}

func (c *Client) openChoice(ctx context.Context, step scenarios.Step) (outcome, error) {
	field, err := c.element(ctx, step, "field", step.Field)
	if err != nil {
		return outcome{}, err
	}
	picker, err := c.openPicker(ctx, field, step.ChoiceForm, timeoutOf(step, step.ChoiceForm, findTimeout))
	if picker == nil {
		return outcome{}, cmp.Or(err, failf("%q opened no choice form", field.caption()))
	}
	return outcome{actual: picker.Title}, c.save(cmp.Or(orAny(step.ChoiceForm).SaveAs, step.SaveAs), picker)
}

func (c *Client) selectReference(ctx context.Context, step scenarios.Step) (outcome, error) {
	ch := newChoice(step)
	if ch.name == "" && (len(ch.row) == 0 || ch.byDropdown()) {
		return outcome{}, failf("%s needs a value, or a row of the choice form", step.Action)
	}
	field, err := c.element(ctx, ch.owner, "field", step.Field)
	var picker *node
	if err == nil && !ch.byDropdown() {
		picker, err = c.openPicker(ctx, field, step.ChoiceForm, timeoutOf(step, step.ChoiceForm, findTimeout))
	}
	switch {
	case err != nil:
		return outcome{}, err
	case picker == nil && (strings.EqualFold(step.Strategy, "choiceForm") || len(ch.row) > 0):
		return outcome{}, failf("%q opened no choice form", field.caption())
	}
	return c.choose(ctx, ch, field, picker)
}

// choose picks in an open choice form, or with none from the drop-down list, and proves the result.
func (c *Client) choose(ctx context.Context, ch choice, field, picker *node) (o outcome, err error) {
	c.references[field.URI] = true
	caveat := lang.Deferf("namesakes were looked for only among the rows in sight")
	if picker != nil {
		err = c.pickRow(ctx, ch, field, picker)
	} else {
		caveat, err = lang.Deferf("it is not established that only one item has this name"), c.pickEntry(ctx, ch, field)
	}
	if err != nil {
		return o, err
	}
	var text string
	if err := until(ctx, glance, func() (err error) {
		if text, err = c.text(ctx, field); err != nil {
			return err
		}
		check := scenarios.Step{Expectation: scenarios.Expectation{NotEmpty: true}}
		if ch.want != "" {
			check.Expected = &ch.want
		}
		return c.holds(check, field, text)
	}); err != nil {
		return o, err
	}
	note, err := c.prove(ctx, field, text, false)
	return outcome{text, lang.Deferf("%s; %s", note, caveat)}, err
}

func (c *Client) pickEntry(ctx context.Context, ch choice, field *node) (err error) {
	if ch.typesAhead() {
		err = c.enter(ctx, field, ch.name)
	}
	if err != nil {
		return err
	}
	// The devkit does not wait for the list to fill. Picking one entry again changes nothing.
	err = until(ctx, cmp.Or(ch.owner.Timeout, slowForm), func() error {
		return c.call(ctx, "select", arguments{"uri": field.URI, "present": ch.name}, nil)
	})
	if hasCode(err, actionFailed) {
		return lackf(testclient.LacksData, "the list of %q does not offer %q: %v", field.caption(), ch.name, err)
	}
	return err
}

// pickRow closes the choice form if nothing is chosen in it.
func (c *Client) pickRow(ctx context.Context, ch choice, field, picker *node) error {
	err := c.clickRow(ctx, ch, picker)
	if err == nil {
		if err = c.awaitClosed(ctx, picker.URI, findTimeout); isFailure(err) {
			err = lackf(testclient.LacksData, "the row was not accepted, and may be a folder: %v", err)
		}
	}
	if isFailure(err) {
		if closing := c.call(ctx, "close", arguments{"uri": picker.URI}, nil); closing != nil && !isFailure(closing) {
			return closing
		}
		return err
	}
	if err == nil {
		_, err = c.inFront(ctx, field)
	}
	return err
}

func (c *Client) clickRow(ctx context.Context, ch choice, picker *node) error {
	cells, err := ch.cells(picker)
	if err != nil {
		return err
	}
	// The search brings the row into sight, also out of a closed folder. A line break would be typed as Enter.
	words := strings.Join(strings.FieldsFunc(cells[0].Text, unicode.IsControl), " ")
	if err = c.o.Screen.Press(ctx, "ctrl+f"); err == nil {
		err = c.o.Screen.Type(ctx, words)
	}
	rows := 0
	if err == nil {
		err = until(ctx, timeoutOf(ch.owner, ch.owner.ChoiceTable, findTimeout), func() (err error) {
			if rows, err = c.o.Screen.ChooseRow(ctx, cells); err == nil && rows == 0 {
				return lackf(testclient.LacksData, "the choice form %q shows no such row for %q", picker.Title, cells[0].Text)
			}
			return err
		})
	}
	if err == nil && rows > 1 {
		return lackf(testclient.LacksData, "%q is ambiguous: %d rows of %q have it; single one out with a row", cells[0].Text, rows, picker.Title)
	}
	return err
}
