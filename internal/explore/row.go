package explore

import (
	"context"
	"fmt"
	"slices"

	"oko/perception"
	"oko/scenarios"
)

// probe adds a row to a tabular section and goes along it, to learn which cells have a choice form.
func (w *walker) probe(ctx context.Context) error {
	a := w.attempt
	if err := w.aim(); err != nil {
		return err
	}
	if slices.ContainsFunc(a.screen.Moves, func(m *move) bool { return m.Kind == press && m.At == a.move.At && m.Faulty }) {
		a.move.Tried, a.move.Skipped = false, needless
		return nil
	}
	err := w.alongNewRow(ctx, a.target, func(cell perception.Element) error {
		if cell.Choice {
			key := fmt.Sprint(fold(a.screen.subject()), "/", fold(a.screen.Page), "|cell|", fold(cell.Column))
			w.add(a.screen, &move{Kind: written, Caption: cell.Column, Key: key, Steps: append(w.attempted(), keyStep("f4"))})
		}
		return w.key(ctx, "tab")
	})
	w.locateSelf(a.screen)
	return err
}

// alongNewRow presses a table's add button and visits each cell that can be edited. A visit ends with Tab.
func (w *walker) alongNewRow(ctx context.Context, add perception.Element, visit func(cell perception.Element) error) error {
	before := w.now
	if err := w.point(ctx, scenarios.Click, add); err != nil {
		return err
	}
	columns := where(w.now.front, func(e perception.Element) bool { return e.Header && e.Point.Y > add.Point.Y && letters(e.Caption) > 1 })
	last := -1
	for range columns {
		cell, editing := editedCell(before, w.now, add.Point.Y)
		if !editing || cell.Box.Min.X <= last || w.now.Layer != before.Layer {
			break
		}
		last, before = cell.Box.Min.X, w.now
		if err := visit(cell); err != nil {
			return err
		}
	}
	return nil
}
