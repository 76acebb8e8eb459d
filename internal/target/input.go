package target

import (
	"context"
	"slices"
	"time"

	"oko/desktop"
	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient/bridge"
)

// serveInput sends the real input that a manager asks for in the middle of a batch.
func (c *client) serveInput(ctx context.Context, request bridge.InputRequest) error {
	var err error
	switch request.Action {
	case bridge.PressKey:
		var keys []string
		if keys, err = scenarios.ParseChord(request.Key); err == nil {
			err = c.Desktop.Press(ctx, keys)
		}
	case bridge.TypeActiveFieldText:
		if request.Replace {
			err = c.Desktop.Press(ctx, []string{"ctrl", "a"})
		}
		if err == nil {
			err = c.Desktop.Type(ctx, request.Value)
		}
	case bridge.InvokeElement:
		err = c.clickCaption(ctx, request.Title)
	case bridge.WaitForTarget:
		err = c.awaitTitle(ctx, request.Title)
	default:
		// Pixels do not show which row or field has the focus, and the manager has tried the keys already.
		return lang.Errorf("the input request %s cannot be served by sight", request.Action)
	}
	if err != nil {
		return err
	}
	return c.Desktop.Sync(ctx)
}

func (c *client) clickCaption(ctx context.Context, caption string) error {
	frame, _, err := perception.Settle(ctx, c.Desktop, perception.Settling{})
	if err != nil {
		return err
	}
	element, err := c.o.Reader.Locate(ctx, frame, perception.Query{Caption: caption})
	if err != nil {
		return err
	}
	if element.Covered {
		return lang.Errorf("«%s» is behind a dialog", caption)
	}
	return c.Desktop.Click(ctx, element.Point, desktop.Left, 1)
}

// awaitTitle waits for a form's title, for as long as the manager waits. The same words in a link, a button
// or a cell would not show that the form has opened.
func (c *client) awaitTitle(ctx context.Context, title string) error {
	for {
		frame, _, err := perception.Settle(ctx, c.Desktop, perception.Settling{})
		if err != nil {
			return lang.Errorf("the screen shows no form titled «%s»: %w", title, err)
		}
		scene, err := c.o.Reader.Scan(ctx, frame)
		if err != nil || slices.ContainsFunc(scene.Dialogs, func(d perception.Dialog) bool { return perception.SameText(d.Title, title) }) ||
			slices.ContainsFunc(scene.Elements, func(e perception.Element) bool {
				return e.Role == perception.Tab && perception.SameText(e.Caption, title)
			}) {
			return err
		}
		_, _ = perception.AwaitChange(ctx, c.Desktop, frame, time.Second, nil) // the next look meets the same error
	}
}
