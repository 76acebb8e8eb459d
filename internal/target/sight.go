package target

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"oko/desktop"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient/clientmcp"
)

// listQuiet outlasts the pause that a list makes before it searches for what was typed.
const listQuiet = 700 * time.Millisecond

// sight is the client's desktop as the clientmcp back end needs it.
type sight struct{ *Session }

func (s sight) Press(ctx context.Context, chord string) error {
	keys, err := scenarios.ParseChord(chord)
	if err == nil {
		err = s.Desktop.Press(ctx, keys)
	}
	if err != nil {
		return err
	}
	return s.Desktop.Sync(ctx)
}

func (s sight) Type(ctx context.Context, text string) error {
	if err := s.Desktop.Type(ctx, text); err != nil {
		return err
	}
	return s.Desktop.Sync(ctx)
}

// locate returns all that answers a query equally well and is not behind a dialog.
func (s sight) locate(ctx context.Context, frame *image.RGBA, q perception.Query) ([]perception.Element, error) {
	element, err := s.o.Reader.Locate(ctx, frame, q)
	found := []perception.Element{element}
	if several, ok := errors.AsType[*perception.AmbiguousError](err); ok {
		found, err = several.Candidates, nil
	}
	if errors.As(err, new(*perception.NotFoundError)) {
		return nil, nil
	}
	return slices.DeleteFunc(found, func(e perception.Element) bool { return e.Covered || e.Header }), err
}

func (s sight) ChooseRow(ctx context.Context, cells []clientmcp.Cell) (int, error) {
	frame, _, err := perception.Settle(ctx, s.Desktop, perception.Settling{Quiet: listQuiet})
	if err != nil {
		return 0, err
	}
	var rows []perception.Element
	for i, cell := range cells {
		found, err := s.locate(ctx, frame, perception.Query{Roles: []perception.Role{perception.Cell}, Column: cell.Column, Caption: cell.Text})
		if err != nil {
			return 0, err
		}
		if i == 0 {
			rows = found
		}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row perception.Element) bool {
			return !slices.ContainsFunc(found, func(e perception.Element) bool { return e.Box.Min.Y <= row.Point.Y && row.Point.Y < e.Box.Max.Y })
		})
	}
	if len(rows) != 1 {
		return len(rows), nil
	}
	if err := s.Desktop.Click(ctx, rows[0].Point, desktop.Left, 2); err != nil {
		return 1, err
	}
	return 1, s.Desktop.Sync(ctx)
}

func (s sight) Field(ctx context.Context, caption string) (*clientmcp.Sight, error) {
	frame, _, err := perception.Settle(ctx, s.Desktop, perception.Settling{})
	if err != nil {
		return nil, err
	}
	roles := []perception.Role{perception.Field, perception.Checkbox}
	found, err := s.locate(ctx, frame, perception.Query{Roles: roles, Caption: caption})
	// A bare caption answers to these roles too, and shows nothing of the field.
	if err != nil || len(found) != 1 || !slices.Contains(roles, found[0].Role) {
		return nil, err
	}
	return &clientmcp.Sight{Text: found[0].Value, Choice: found[0].Choice}, nil
}
