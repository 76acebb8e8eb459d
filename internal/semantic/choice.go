package semantic

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

// choice is a selectReference step, with the two meanings of its table and row told apart.
type choice struct {
	// owner names the field, and for a cell its table and row.
	owner scenarios.Step
	// list names the table of the choice form and the row to pick, as far as the step says.
	list scenarios.Step
	// name is the text to choose by, and want the value to read back. Both are empty when only a row is given.
	name, want string
	note       lang.Message
	// hold is the call that saves the owner, if it needs one.
	hold *call
}

func newChoice(step scenarios.Step) *choice {
	c := &choice{owner: step}
	c.list.Table, c.list.Row = step.ChoiceTable, step.ChoiceRow
	c.list.ExpandParents, c.list.Direction, c.list.Attempts = step.ExpandParents, step.Direction, step.Attempts
	c.owner.ExpandParents = nil
	if cell := step.Table != nil && (step.ChoiceTable != nil || step.ChoiceForm == nil); !cell {
		c.owner.Table, c.owner.Row = nil, nil
		c.list.Table = cmp.Or(step.Table, step.ChoiceTable)
		if len(step.Row) > 0 {
			c.list.Row = step.Row
		}
	}
	c.name, c.want = *cmp.Or(step.Value, step.Expected, new("")), *cmp.Or(step.Expected, step.Value, new(""))
	return c
}

func (c *choice) byDropdown() bool {
	return strings.EqualFold(c.owner.Strategy, "dropdownExact") || strings.EqualFold(c.owner.Strategy, "typeAhead")
}

// selectReference opens the choice form to learn the catalogue, counts the namesakes, chooses and reads back.
func (r *run) selectReference(ctx context.Context, step scenarios.Step) error {
	c := newChoice(step)
	if err := r.prepareChoice(ctx, c); err != nil {
		return err
	}
	if step.ReferenceType != "" || (c.byDropdown() && r.server == nil) {
		return r.chooseByBridge(ctx, c, cmp.Or(step.ChoiceForm, &scenarios.Selector{}).FormName)
	}
	form, open, err := r.openPicker(ctx, c.owner, cmp.Or(step.ChoiceForm, &scenarios.Selector{}))
	switch {
	case err != nil:
		return err
	case form == nil && (ElementMissing(open.result.Error) || strings.EqualFold(step.Strategy, "choiceForm") || len(c.list.Row) > 0):
		return cmp.Or(check(open), failf("the field opened no choice form"))
	case form == nil:
		// An enumeration, or a catalogue with quick choice, has only a drop-down list.
		if !c.byDropdown() {
			c.owner.Strategy = "dropdownExact"
		}
		return r.chooseByBridge(ctx, c, "")
	case c.byDropdown():
		closing := r.add(form.step(scenarios.CloseForm))
		return r.chooseByBridge(ctx, c, form.FormName, closing)
	}
	return r.closeThen(ctx, form, r.chooseIn(ctx, c, form))
}

func (r *run) prepareChoice(ctx context.Context, c *choice) (err error) {
	if reference := c.owner.Reference; reference != nil {
		text, err := r.presentation(ctx, *reference)
		if err != nil {
			return err
		}
		c.name, c.want = cmp.Or(c.name, text), cmp.Or(c.want, text)
	}
	if c.owner.Field == nil || (c.name == "" && (len(c.list.Row) == 0 || c.byDropdown())) {
		return failf("selectReference needs a field, and a value or a row of the choice form")
	}
	if c.owner, err = r.address(ctx, c.owner); err != nil || len(c.owner.Row) == 0 {
		return err
	}
	// The row stays current from here on, while the choice may change the cells that it was found by.
	_, _, err = r.findRow(ctx, c.owner)
	c.owner.Row = nil
	return err
}

// chooseByBridge leaves the choice to the bridge's own action, after the calls that prepare it.
func (r *run) chooseByBridge(ctx context.Context, c *choice, formName string, before ...*call) error {
	namesakes, err := r.count(ctx, formName, c.name, false)
	if err != nil {
		return err
	}
	if len(namesakes.items) > 1 && (c.byDropdown() || !c.rowSinglesOut()) {
		return namesakes.ambiguity()
	}
	c.note = namesakes.note()
	r.holdOwner(c)
	step := c.owner
	step.Value, step.Expected, step.Strict, step.Reference = nil, nil, new(true), nil
	if c.name != "" {
		step.Value, step.Expected = &c.name, &c.want
	}
	step.ChoiceForm, step.ChoiceTable, step.ChoiceRow = nil, nil, nil
	if !c.byDropdown() {
		step.Strategy, step.ExpandParents = "choiceForm", c.list.ExpandParents
		step.ChoiceForm = cmp.Or(c.owner.ChoiceForm, &scenarios.Selector{})
		table, row := cmp.Or(c.list.Table, &scenarios.Selector{}), c.list.Row
		if len(row) == 0 {
			row = scenarios.Row{cmp.Or(c.column(), nameColumn): c.name}
		}
		if c.list.Row = row; step.Table != nil {
			step.ChoiceTable, step.ChoiceRow = table, row
		} else {
			step.Table, step.Row = table, row
		}
	}
	r.readBack(c, c.list.Row, append(before, r.add(step))...)
	return nil
}

// column is the column that the step says to choose by, if it does.
func (c *choice) column() string {
	return cmp.Or(c.owner.ChoiceField, cmp.Or(c.owner.Reference, &scenarios.Reference{}).ChoiceField)
}

// rowSinglesOut says whether the step's own row asks for more than the name.
func (c *choice) rowSinglesOut() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.list.Row)), func(text string) bool { return text != c.name })
}

// chooseIn picks the item in an open choice form.
func (r *run) chooseIn(ctx context.Context, c *choice, form *picker) error {
	table, names, err := form.list(c.list.Table)
	if err != nil {
		return err
	}
	c.list.Target = form.step("").Target
	c.list.Table, c.list.Row = table.selector(c.list.Table), form.layout.rowByTitles(table, c.list.Row)
	certain, err := r.pinRow(ctx, c, form, table, names)
	if err != nil {
		return err
	}
	cells := c.list.Row
	if !certain {
		// The bridge's search would settle for a row that merely contains the text.
		var found row
		if c.list.Row, found, err = r.findRow(ctx, c.list); err != nil {
			return err
		}
		cells = found.cells
	} else if r.ahead && form.answersToName(table, names) {
		c.list.Row = scenarios.Row{nameColumn: c.name}
	}
	r.holdOwner(c)
	var bound *call
	if !form.saved {
		bind := form.step(scenarios.WaitForm)
		bind.SaveAs = pickerAlias
		bound = r.add(bind)
	}
	c.list.Target = scenarios.Target{Form: pickerAlias, Table: c.list.Table}
	r.readBack(c, cells, bound, r.add(searchStep(c.list, true)), r.add(onAlias(pickerAlias, scenarios.WaitFormClosed)))
	return nil
}

// pinRow completes the row to pick, and refuses an ambiguous one. It says whether exactly that row is known to exist.
func (r *run) pinRow(ctx context.Context, c *choice, form *picker, table, names *element) (certain bool, err error) {
	column := c.column()
	if column == "" && names != nil {
		column = names.caption()
	}
	ownRow := len(c.list.Row) > 0
	switch {
	case ownRow:
		c.name = cmp.Or(c.name, c.list.Row[column])
	case column == "":
		return false, failf("the choice form %s has no column of names; give the row to pick", form.FormName)
	default:
		c.list.Row = scenarios.Row{column: c.name}
	}
	codes := form.column(table, "Код", "Code")
	if codes != nil && c.list.Row[codes.caption()] != "" {
		return false, nil
	}
	if c.name == "" {
		c.note = lang.Deferf("it is not established that only one item has %s", describeRow(c.list.Row))
		return false, nil
	}
	reference := c.owner.Reference
	namesakes, err := r.count(ctx, form.FormName, c.name, reference != nil && codes != nil)
	c.note = namesakes.note()
	switch count := len(namesakes.items); {
	case err != nil || namesakes.unknown != nil:
		return false, err
	case count == 0 && !ownRow && c.column() == "":
		return false, lackf(testclient.LacksData, "no item of %s is named exactly %q", namesakes.catalogue, c.name)
	case count == 0:
		c.note = lang.Deferf("it is not established that only one item has %s", describeRow(c.list.Row))
		return false, nil
	case count == 1:
		return !ownRow && c.column() == "", nil
	case reference != nil && codes != nil:
		return false, c.pinByCode(namesakes, codes)
	case c.rowSinglesOut():
		c.note = lang.Deferf("%d items are named %q; the first with %s was chosen", count, c.name, describeRow(c.list.Row))
		return false, nil
	case reference != nil:
		return false, lackf(testclient.LacksData, "%d items of %s are named %q, and the choice form shows no code to find the reference by; give the row to pick",
			count, namesakes.catalogue, c.name)
	}
	return false, namesakes.ambiguity()
}

// pinByCode tells the referenced item from its namesakes, since the choice itself goes by text.
func (c *choice) pinByCode(namesakes census, codes *element) error {
	own := filter(namesakes.items, func(i item) bool { return strings.EqualFold(i.Ref.UUID, c.owner.Reference.UUID) })
	if len(own) != 1 || len(filter(namesakes.items, func(i item) bool { return i.Code == own[0].Code })) != 1 {
		return namesakes.ambiguity()
	}
	c.list.Row[codes.caption()] = strings.TrimSpace(own[0].Code.Presentation)
	return nil
}

// holdOwner saves a form that the step names by its title, which gains a star when the choice is made.
func (r *run) holdOwner(c *choice) {
	if c.owner.Form != "" || c.owner.Title == "" {
		return
	}
	bind := on(c.owner, scenarios.WaitForm)
	// A search by title spends its whole timeout on the active window, which may be the choice form.
	bind.SaveAs, bind.Timeout = ownerAlias, 1
	c.hold = r.add(bind)
	c.owner.Form, c.owner.FormName, c.owner.Title, c.owner.ObjectName = ownerAlias, "", "", ""
}

// readBack judges a choice by the value that the field has afterwards. The cells are the picked row's.
func (r *run) readBack(c *choice, cells scenarios.Row, choosing ...*call) {
	reading := r.readField(c.owner)
	var (
		finish *call
		cell   func() (string, error)
	)
	if c.owner.Table != nil && (c.owner.FinishRow == nil || *c.owner.FinishRow) {
		// No action only finishes a row; this one does it on the way.
		step := onTable(c.owner, scenarios.AssertField)
		step.Field, step.NotEmpty, step.OnChangeWait = c.owner.Field, true, c.owner.OnChangeWait
		finish, cell = r.add(step), r.readCell(c.owner)
	}
	r.await(edits, func() (result testclient.Result, err error) {
		if err := check(append([]*call{c.hold}, choosing...)...); err != nil {
			return result, err
		}
		field, err := read[state](reading)
		switch {
		case err != nil:
			return result, err
		case field.Value == nil && cell == nil:
			return result, failf("the platform gives no value for the field, so the choice cannot be proved")
		case field.Value != nil:
			if err := c.accept(field.value(), cells); err != nil {
				return result, failf("%s%s", err, shows(field))
			}
		}
		value := field.value()
		if cell != nil {
			if err = check(finish); err == nil {
				value, err = cell()
			}
			err = cmp.Or(err, c.accept(value, cells))
		}
		return passed(value).Noting(c.note), err
	})
}

// accept compares the value with what was asked. Where only a row was given, it must come from that row.
func (c *choice) accept(value string, cells scenarios.Row) error {
	caption := cmp.Or(c.owner.Field.Title, c.owner.Field.ObjectName)
	want := cmp.Or(c.want, c.name)
	fromRow := func(cell string) bool {
		cell = plainText(cellText(cell))
		return cell != "" && strings.Contains(" "+plainText(value)+" ", " "+cell+" ")
	}
	switch {
	case isEmpty(value):
		return failf("the choice was lost by the application: %q has no value after it", caption)
	case want != "" && plainText(value) != plainText(want):
		return failf("after the choice, the value of %q is %q, not %q", caption, value, want)
	case want == "" && !slices.ContainsFunc(slices.Collect(maps.Values(cells)), fromRow):
		return failf("after the choice, the value of %q is %q, which is not from the chosen row; give the expected text", caption, value)
	}
	return nil
}
