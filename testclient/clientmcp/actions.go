package clientmcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

// Waits, in seconds.
const (
	findTimeout = 8
	openTimeout = 30
	// slowForm is how long a form is given to appear where it may well not, and glance where none is expected.
	slowForm = 5
	glance   = 1
)

var actions = map[scenarios.Action]func(*Client, context.Context, scenarios.Step) (outcome, error){
	scenarios.AssertConnected:    (*Client).assertConnected,
	scenarios.Pause:              (*Client).pause,
	scenarios.PressKey:           (*Client).pressKey,
	scenarios.OpenNavigationLink: (*Client).openLink,
	scenarios.ExecuteCommand:     (*Client).executeCommand,
	scenarios.ActivateWindow:     (*Client).activateWindow,
	scenarios.WaitForm:           (*Client).waitForm,
	scenarios.WaitFormClosed:     (*Client).waitFormClosed,
	scenarios.ActivateForm:       (*Client).activateForm,
	scenarios.InspectUI:          (*Client).inspectUI,
	scenarios.CloseForm:          (*Client).closeForm,
	scenarios.HandleDialog:       (*Client).handleDialog,
	scenarios.Click:              (*Client).click,
	scenarios.ClickElement:       (*Client).click,
	scenarios.ActivateElement:    (*Client).activateElement,
	scenarios.AssertElement:      (*Client).assertElement,
	scenarios.WaitElement:        (*Client).assertElement,
	scenarios.InputText:          (*Client).inputText,
	scenarios.InputTableCell:     (*Client).inputText,
	scenarios.SetCheckbox:        (*Client).setCheckbox,
	scenarios.AssertField:        (*Client).assertField,
	scenarios.OpenChoice:         (*Client).openChoice,
	scenarios.SelectReference:    (*Client).selectReference,
	scenarios.SelectFromDropdown: (*Client).selectReference,
}

// Supports returns an error that wraps ErrUnsupported for the first step that the devkit cannot do. It needs no
// connection.
func Supports(steps ...scenarios.Step) error {
	for _, step := range steps {
		if what := beyond(step); what.String() != "" {
			return lang.Errorf("%w: %s; %s", ErrUnsupported, lang.Filtered(strings.TrimSpace, lang.Deferf("%s%s", step.Action, what)), lang.Deferf(useBridge))
		}
	}
	return nil
}

// Supports is the function of that name.
func (*Client) Supports(steps []scenarios.Step) error { return Supports(steps...) }

// Refuses implements testclient.Partial.
func (*Client) Refuses(step scenarios.Step) error { return Supports(step) }

// beyond words the part of a step that cannot be done, to follow the action's name. It is empty if there is none.
func beyond(step scenarios.Step) lang.Message {
	if step.Action == scenarios.SelectReference {
		step = newChoice(step).owner
	}
	switch {
	case actions[step.Action] == nil:
		return lang.Deferf(" ")
	case len(step.Row) > 0:
		return lang.Deferf(" in a row that must be searched for")
	case cmp.Or(step.Visible, step.Enabled, step.ReadOnly) != nil:
		return lang.Deferf(" with visible, enabled or readOnly")
	case step.UUID != "" || step.Reference != nil:
		return lang.Deferf(" by a UUID")
	case step.ReferenceType != "":
		return lang.Deferf(" with a referenceType")
	case step.Match == "first":
		return lang.Deferf(" with match: first")
	case step.NewForm:
		return lang.Deferf(" with newForm")
	case step.Replace != nil && !*step.Replace:
		return lang.Deferf(" with replace: false")
	case step.ClickMode != "" && step.ClickMode != "auto" && step.ClickMode != "form":
		return lang.Deferf(" with clickMode: %s", step.ClickMode)
	case step.ElementType == "addition", step.Action == scenarios.ClickElement && step.ElementType != "button":
		return lang.Deferf(" on an element of the type %s", cmp.Or(step.ElementType, "field"))
	}
	return lang.Message{}
}

func (c *Client) assertConnected(ctx context.Context, _ scenarios.Step) (outcome, error) {
	_, err := c.activeWindow(ctx)
	return outcome{actual: true}, err
}

func (c *Client) pause(ctx context.Context, step scenarios.Step) (outcome, error) {
	return outcome{}, sleep(ctx, time.Duration(min(cmp.Or(step.Seconds, 1), 60)*float64(time.Second)))
}

func (c *Client) pressKey(ctx context.Context, step scenarios.Step) (outcome, error) {
	return outcome{}, c.o.Screen.Press(ctx, step.Key)
}

func (c *Client) executeCommand(ctx context.Context, step scenarios.Step) (outcome, error) {
	return outcome{}, c.call(ctx, "open_form", arguments{"target": step.Command}, nil)
}

func (c *Client) activateWindow(ctx context.Context, _ scenarios.Step) (outcome, error) {
	return outcome{}, c.activate(ctx, activeURI)
}

func (c *Client) activate(ctx context.Context, uri string) error {
	return c.call(ctx, "activate", arguments{"uri": uri}, nil)
}

// click is never repeated: an error from the devkit does not prove that the button was not pressed.
func (c *Client) click(ctx context.Context, step scenarios.Step) (outcome, error) {
	button, err := c.element(ctx, step, "button", cmp.Or(step.Button, step.Element))
	if err == nil {
		err = c.call(ctx, "click", arguments{"uri": button.URI}, nil)
	}
	return outcome{}, err
}

func (c *Client) activateElement(ctx context.Context, step scenarios.Step) (outcome, error) {
	e, err := c.element(ctx, step, cmp.Or(step.ElementType, "field"), step.Element)
	if err == nil {
		err = c.activate(ctx, e.URI)
	}
	return outcome{}, err
}

func (c *Client) assertElement(ctx context.Context, step scenarios.Step) (outcome, error) {
	kind := cmp.Or(step.ElementType, "field")
	if step.Exists == nil || *step.Exists {
		e, err := c.element(ctx, step, kind, step.Element)
		if err != nil {
			return outcome{}, err
		}
		return outcome{map[string]any{"exists": true, "name": e.Name, "title": e.Title}, lang.Deferf("the devkit lists hidden elements too")}, nil
	}
	wait := 0.0
	if step.Action == scenarios.WaitElement {
		wait = timeoutOf(step, step.Element, findTimeout)
	}
	return outcome{actual: map[string]any{"exists": false}}, until(ctx, wait, func() error {
		form, err := c.form(ctx, step.Target)
		if err == nil && len(matching(form.every(kind), step.Element)) > 0 {
			return failf("the form has the %s %s", kindName(kind), orAny(step.Element))
		}
		return err
	})
}

func orAny(s *scenarios.Selector) *scenarios.Selector { return cmp.Or(s, &scenarios.Selector{}) }

func timeoutOf(step scenarios.Step, s *scenarios.Selector, usual float64) float64 {
	return cmp.Or(orAny(s).Timeout, step.Timeout, usual)
}
