package clientmcp

import (
	"context"
	"regexp"
	"slices"

	"oko/scenarios"
	"oko/testclient"
)

// mostFieldsRead bounds a description: each field costs a call.
const mostFieldsRead = 120

// Form is the active form.
type Form struct {
	Title, Name string
	Fields      []Field
	Buttons     []string
}

// Field is a field, or a column with the text of the current row. Its text is not proved to be its value.
type Field struct {
	Title, Name string
	// Table is the caption of a column's table.
	Table string
	// Text is nil if it was not read.
	Text *string

	node *node
}

// Describe reads the active form, and leaves the focus alone.
func (c *Client) Describe(ctx context.Context) (Form, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.describe(ctx)
}

func (c *Client) describe(ctx context.Context) (Form, error) {
	root, err := c.form(ctx, scenarios.Target{})
	if err != nil {
		return Form{}, err
	}
	form := Form{Title: root.Title, Name: root.Name}
	for _, button := range root.all("button") {
		if button.Title != "" && !slices.Contains(form.Buttons, button.Title) {
			form.Buttons = append(form.Buttons, button.Title)
		}
	}
	for i, n := range root.all("field") {
		field := Field{Title: n.caption(), Name: n.Name, node: n}
		if isColumn(n) {
			field.Table = n.within("table").caption()
		}
		if i < mostFieldsRead {
			switch text, err := c.rawText(ctx, n); {
			case err == nil && text == n.Title:
				field.Text = new("")
			case err == nil:
				field.Text = &text
			case !isFailure(err):
				return Form{}, err
			}
		}
		form.Fields = append(form.Fields, field)
	}
	return form, nil
}

var number = regexp.MustCompile(`^-?\d+([.,]\d+)?$`)

// CompleteTyped finds the field into which text has just been typed with real keys. If it has a choice form, the
// item with that text is chosen, and the field comes with the result. Otherwise the field is nil. The captions
// are guesses at the field's label.
func (c *Client) CompleteTyped(ctx context.Context, typed string, captions []string) (*Field, testclient.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	holder, wait, err := c.holderOf(ctx, typed, captions)
	if holder == nil {
		return nil, testclient.Result{}, err
	}
	plain := false
	result, err := c.judge(ctx, func() (outcome, error) {
		picker, err := c.openPicker(ctx, holder.node, nil, wait)
		if plain = picker == nil && err == nil; picker == nil {
			return outcome{}, err
		}
		return c.choose(ctx, choice{name: typed, want: typed}, holder.node, picker)
	})
	if plain {
		holder = nil
	}
	return holder, result, err
}

// holderOf returns the field that holds typed text and may be a reference, and how long to wait for its choice form.
func (c *Client) holderOf(ctx context.Context, typed string, captions []string) (*Field, float64, error) {
	if c.o.Same(typed, "") || formatted.MatchString(typed) || number.MatchString(typed) {
		// F4 would open a calendar or a calculator.
		return nil, 0, nil
	}
	form, err := c.describe(ctx)
	if err != nil {
		if isFailure(err) {
			err = nil
		}
		return nil, 0, err
	}
	holders := slices.DeleteFunc(form.Fields, func(f Field) bool { return f.Text == nil || !c.o.Same(*f.Text, typed) })
	for _, caption := range captions {
		if i := slices.IndexFunc(holders, func(f Field) bool { return fold(f.Title) == fold(caption) }); i >= 0 {
			holders = holders[i : i+1]
		}
	}
	var doubtful []Field
	for _, holder := range holders {
		var sight *Sight
		if holder.Table == "" {
			if sight, err = c.o.Screen.Field(ctx, holder.Title); err != nil {
				return nil, 0, err
			}
		}
		if sight == nil || sight.Choice {
			doubtful = append(doubtful, holder)
		}
	}
	switch {
	case len(holders) == 1 && len(doubtful) == 0:
		return &holders[0], glance, nil
	case len(doubtful) == 0:
		return nil, 0, nil
	case len(holders) == 1:
		return &holders[0], slowForm, nil
	}
	return nil, 0, unprovedf(doubtful[0].Title, typed, "several fields hold this text, and the devkit does not say which has the focus")
}
