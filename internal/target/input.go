package target

import (
	"context"
	"fmt"
	"slices"

	"oko/desktop"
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
	default:
		return fmt.Errorf("the input request %s is not one that Oko serves", request.Action)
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
	lines, err := c.o.Reader.Read(ctx, frame)
	if err != nil {
		return err
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(line perception.Line) bool { return !perception.SameText(line.Text, caption) })
	if len(lines) != 1 {
		return fmt.Errorf("the screen shows the caption «%s» %d times, not once", caption, len(lines))
	}
	return c.Desktop.Click(ctx, centre(lines[0].Box), desktop.Left, 1)
}
