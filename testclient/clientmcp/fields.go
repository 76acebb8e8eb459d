package clientmcp

import (
	"cmp"
	"context"
	"strings"

	"oko/scenarios"
)

var flags = map[string]bool{"Да": true, "Yes": true, "true": true, "Истина": true, "Нет": false, "No": false, "false": false, "Ложь": false}

func isColumn(field *node) bool { return field.within("table") != nil }

// focus readies a field for real keys, which go to whatever window is active. It returns that window.
func (c *Client) focus(ctx context.Context, field *node) (window, error) {
	form := field.within("form")
	w, err := c.activeWindow(ctx)
	if err == nil && !w.holds(form) {
		err = c.activate(ctx, form.URI)
	}
	if err == nil {
		err = c.activate(ctx, field.URI)
	}
	if err == nil {
		w, err = c.inFront(ctx, field)
	}
	return w, err
}

func (c *Client) inFront(ctx context.Context, field *node) (window, error) {
	w, err := c.activeWindow(ctx)
	if err != nil || w.holds(field.within("form")) {
		return w, err
	}
	var words []string
	if form, err := c.formOf(ctx, w); err == nil && w.isDialog() {
		for _, label := range form.all("decoration") {
			words = append(words, label.Title)
		}
	}
	return w, failf("the window %q is in front of %q%s", w.Title, field.caption(), strings.TrimSuffix(": "+strings.Join(words, " "), ": "))
}

// commit ends the edit of the focused field, or of its row. The devkit never does.
func (c *Client) commit(ctx context.Context, field *node, finishRow *bool) error {
	chord := "tab"
	if isColumn(field) && *cmp.Or(finishRow, new(true)) {
		chord = "shift+f2"
	}
	if err := c.o.Screen.Press(ctx, chord); err != nil {
		return err
	}
	_, err := c.inFront(ctx, field)
	return err
}

func (c *Client) rawText(ctx context.Context, field *node) (string, error) {
	var data struct{ Value *string }
	if err := c.call(ctx, "get_value", arguments{"uri": field.URI}, &data); err != nil {
		return "", err
	}
	if data.Value == nil {
		return "", malformed("get_value", "no value")
	}
	return *data.Value, nil
}

// text reads a field. The devkit gives an empty field's caption for its text, and only the screen can tell that
// from a field that holds its own caption.
func (c *Client) text(ctx context.Context, field *node) (string, error) {
	text, err := c.rawText(ctx, field)
	if err != nil || text == "" || text != field.Title {
		return text, err
	}
	if isColumn(field) {
		return "", nil
	}
	sight, err := c.o.Screen.Field(ctx, field.Title)
	switch {
	case err != nil:
		return "", err
	case sight != nil && sight.Text == "":
		return "", nil
	case sight != nil && fold(sight.Text) == fold(text):
		return text, nil
	}
	return "", unprovedf(field.caption(), text, "an empty field reads as its caption, and the screen does not settle which this is")
}

// enter puts text into a field and leaves the edit open.
func (c *Client) enter(ctx context.Context, field *node, text string) error {
	if _, err := c.focus(ctx, field); err != nil {
		return err
	}
	input := arguments{"uri": field.URI, "text": text}
	err := c.call(ctx, "input", input, nil)
	if isColumn(field) && hasCode(err, actionFailed) {
		// The row is not being edited, and the devkit cannot start that.
		if _, err = c.inFront(ctx, field); err == nil {
			err = c.o.Screen.Press(ctx, "f2")
		}
		if err == nil {
			err = c.call(ctx, "input", input, nil)
		}
	}
	return err
}

func (c *Client) inputText(ctx context.Context, step scenarios.Step) (outcome, error) {
	text := *cmp.Or(step.Value, new(""))
	field, err := c.element(ctx, step, "field", step.Field)
	if err == nil {
		err = c.enter(ctx, field, text)
	}
	if err == nil {
		err = c.commit(ctx, field, step.FinishRow)
	}
	return outcome{actual: text}, err
}

func (c *Client) setCheckbox(ctx context.Context, step scenarios.Step) (outcome, error) {
	wanted := *cmp.Or(step.Checked, new(true))
	field, err := c.element(ctx, step, "field", step.Field)
	if err != nil {
		return outcome{}, err
	}
	var isFlag bool
	isSet := func() error {
		text, err := c.rawText(ctx, field)
		var ticked bool
		if ticked, isFlag = flags[text]; err == nil && (!isFlag || ticked != wanted) {
			return failf("the check box %q reads %q", field.caption(), text)
		}
		return err
	}
	if err := isSet(); !isFailure(err) || !isFlag {
		return outcome{actual: wanted}, err
	}
	if _, err = c.focus(ctx, field); err == nil {
		err = c.o.Screen.Press(ctx, "space")
	}
	if err == nil {
		err = until(ctx, slowForm, isSet)
	}
	return outcome{actual: wanted}, err
}

// assertField commits the field first, since the devkit reads typed text in preference to the value.
func (c *Client) assertField(ctx context.Context, step scenarios.Step) (outcome, error) {
	field, err := c.element(ctx, step, "field", step.Field)
	if err != nil {
		return outcome{}, err
	}
	var covered error
	if _, err = c.focus(ctx, field); err == nil {
		err = c.commit(ctx, field, nil)
	} else if isFailure(err) {
		// In the active form, a field that cannot take the focus is not being edited.
		if _, err = c.inFront(ctx, field); isFailure(err) {
			covered, err = err, nil
		}
	}
	var text string
	if err == nil {
		text, err = c.text(ctx, field)
	}
	if err == nil {
		err = c.holds(step, field, text)
	}
	if err == nil && covered != nil {
		err = unprovedf(field.caption(), text, "it cannot be committed, since %s", covered)
	}
	if err != nil {
		return outcome{}, err
	}
	note, err := c.vouch(ctx, field, text)
	return outcome{text, note}, err
}

func (c *Client) holds(step scenarios.Step, field *node, text string) error {
	spaces := strings.NewReplacer("\u00a0", " ", "\u202f", " ")
	switch {
	case step.Expected == nil && step.Contains == "" && !step.NotEmpty:
		return failf("assertField needs one of expected, contains and notEmpty")
	case step.NotEmpty && c.o.Same(text, ""):
		return failf("%q has no value", field.caption())
	case !strings.Contains(spaces.Replace(text), spaces.Replace(step.Contains)):
		return failf("the value of %q is %q, which does not contain %q", field.caption(), text, step.Contains)
	case step.Expected != nil && !c.o.Same(text, *step.Expected):
		return failf("the value of %q is %q, not %q", field.caption(), text, *step.Expected)
	}
	return nil
}
