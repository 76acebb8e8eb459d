package clientmcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"oko/scenarios"
	"oko/testclient"
)

var answers = map[string][]string{
	"discard": {"Нет", "No", "Не сохранять", "Don't Save"},
	"save":    {"Да", "Yes", "Сохранить", "Save"},
	"cancel":  {"Отмена", "Cancel"},
}

// isDialog reports whether the window is the platform's own. A configuration's forms have dotted names.
func (w window) isDialog() bool {
	return len(w.Forms) == 1 && !strings.Contains(w.Forms[0].URI, ".") && w.Forms[0].URI != ""
}

// questionForm is the form through which configurations on the standard library ask.
const questionForm = "ОбщаяФорма.Вопрос"

// asks reports whether the window can be the dialog that a step means. Any other form of the configuration must be
// named by a part of its title: its own «ОК» would otherwise answer a question that never came.
func (w window) asks(title string) bool {
	if title != "" {
		return titled(w.Title, "*"+title+"*")
	}
	return w.isDialog() || slices.Equal(w.formURIs(), []string{formURI(questionForm)})
}

// answerButton finds a step's answer in the active window, unless that is the form being closed.
func (c *Client) answerButton(ctx context.Context, step scenarios.Step, closing *node) (*node, error) {
	w, err := c.activeWindow(ctx)
	if err != nil {
		return nil, err
	}
	if closing != nil && w.holds(closing) || !w.asks(step.DialogTitle) || w.URI != "" {
		return nil, lackf(testclient.LacksForm, "no dialog appeared; the active window is %q", w.Title)
	}
	form, err := c.formOf(ctx, w)
	if err != nil {
		return nil, err
	}
	buttons, wanted := form.all("button"), cmp.Or(step.DialogButton, step.Button)
	if wanted == nil {
		buttons = keep(buttons, func(n *node) bool { return slices.Contains(answers[strings.ToLower(step.OnPrompt)], n.Title) })
	}
	if len(matching(buttons, wanted)) == 0 && !w.isDialog() {
		return nil, lackf(testclient.LacksForm, "no dialog with that button appeared; the active window is %q", w.Title)
	}
	return only("button", buttons, wanted)
}

func (c *Client) handleDialog(ctx context.Context, step scenarios.Step) (outcome, error) {
	var button *node
	err := until(ctx, cmp.Or(step.Timeout, findTimeout), func() (err error) {
		button, err = c.answerButton(ctx, step, nil)
		return err
	})
	switch {
	case step.Optional && lacks(err, testclient.LacksForm):
		return outcome{actual: false}, nil
	case err != nil:
		return outcome{}, err
	}
	return outcome{actual: button.Title}, c.call(ctx, "click", arguments{"uri": button.URI}, nil)
}

// closeForm looks for itself: the devkit neither reports a question about saving nor answers it.
func (c *Client) closeForm(ctx context.Context, step scenarios.Step) (outcome, error) {
	wait := cmp.Or(step.Timeout, findTimeout)
	form, err := c.awaitForm(ctx, step.Target, wait)
	if err == nil && form.URI == "" {
		err = failf("the home page cannot be closed")
	}
	if err == nil {
		err = c.call(ctx, "close", arguments{"uri": form.URI}, nil)
	}
	if err == nil && (step.OnPrompt != "" || step.DialogButton != nil) {
		err = c.answerPrompt(ctx, step, form)
	}
	mustClose := !strings.EqualFold(step.OnPrompt, "cancel")
	if err == nil && *cmp.Or(step.WaitClosed, &mustClose) {
		err = c.awaitClosed(ctx, form.URI, wait)
	}
	return outcome{actual: true}, err
}

func (c *Client) answerPrompt(ctx context.Context, step scenarios.Step, form *node) error {
	var button *node
	err := until(ctx, cmp.Or(step.PromptTimeout, 3), func() error {
		err := c.awaitClosed(ctx, form.URI, 0)
		if isFailure(err) {
			button, err = c.answerButton(ctx, step, form)
		}
		return err
	})
	switch {
	case button != nil:
		return c.call(ctx, "click", arguments{"uri": button.URI}, nil)
	case lacks(err, testclient.LacksForm):
		return nil
	}
	return err
}
