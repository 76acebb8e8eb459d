package executor

import (
	"context"
	"errors"
	"image"
	"slices"

	"oko/perception"
	"oko/scenarios"
)

// maxTurns bounds the search of one area in one direction.
const maxTurns = 200

// scrollArea is a place where the wheel moves something, and how far it may turn without skipping any of it.
type scrollArea struct {
	at      image.Point
	notches int
}

// scrollTo turns the wheel over each area that could hold the target, down and then up, until the target
// shows. It returns the screen at which it stopped.
func (e *Executor) scrollTo(ctx context.Context, frame *image.RGBA, find finder, step scenarios.Step) (*image.RGBA, error) {
	scene, err := e.o.Reader.Scan(ctx, frame)
	if err != nil {
		return nil, err
	}
	q, _ := QueryOf(step)
	for _, area := range scrollAreas(scene, q) {
		if err := e.o.Desktop.Move(ctx, area.at); err != nil {
			return nil, err
		}
		for _, turn := range []int{area.notches, -area.notches} {
			var found bool
			if frame, found, err = e.scrollUntil(ctx, turn, find); found || err != nil {
				return frame, err
			}
		}
	}
	return frame, nil
}

func (e *Executor) scrollUntil(ctx context.Context, turn int, find finder) (frame *image.RGBA, found bool, err error) {
	if frame, err = e.Look(ctx); err != nil {
		return nil, false, err
	}
	for range maxTurns {
		before := frame
		if err := e.o.Desktop.Scroll(ctx, 0, turn); err != nil {
			return nil, false, err
		}
		if frame, err = e.Look(ctx); err != nil || perception.Diff(before, frame).Strong < letterPixels {
			return frame, false, err
		}
		if _, miss := find(ctx, frame); !errors.As(miss, new(*missedError)) {
			return frame, true, nil
		}
	}
	return frame, false, nil
}

// scrollAreas lists the tables in front, if a cell could be the target, and then the form itself. The
// wheel is never turned over a field or a tab, where it would change a value or a page.
func scrollAreas(scene perception.Scene, q perception.Query) []scrollArea {
	elements := slices.DeleteFunc(slices.Clone(scene.Elements), func(e perception.Element) bool { return e.Covered })
	var areas []scrollArea
	if slices.Contains(q.Roles, perception.Cell) {
		for _, cell := range elements {
			firstOfTable := cell.Role == perception.Cell && cell.Row == 1 && (q.Column == "" || perception.SameText(cell.Column, q.Column)) &&
				!slices.ContainsFunc(areas, func(a scrollArea) bool { return a.at.Y == cell.Point.Y })
			if firstOfTable {
				// A notch moves about three rows.
				areas = append(areas, scrollArea{cell.Point, max(1, rowsUnder(cell, elements)/4)})
			}
		}
	}
	if q.Column != "" {
		return areas
	}
	// The gap just before the middle field, or else the middle piece of text, belongs to the form.
	for _, role := range []perception.Role{perception.Field, perception.Checkbox, perception.Link, perception.Text} {
		if same := slices.DeleteFunc(slices.Clone(elements), func(e perception.Element) bool { return e.Role != role }); len(same) > 0 {
			middle := same[len(same)/2]
			at := middle.Point
			if role == perception.Field {
				at.X = max(0, middle.Box.Min.X-middle.Box.Dy()/4-2)
			}
			return append(areas, scrollArea{at, 2})
		}
	}
	return areas
}

func rowsUnder(first perception.Element, elements []perception.Element) int {
	rows := 0
	for _, e := range elements {
		if e.Role == perception.Cell && e.Column == first.Column {
			rows = max(rows, e.Row)
		}
	}
	return rows
}
