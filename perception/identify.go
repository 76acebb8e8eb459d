package perception

import (
	"context"
	"image"
	"iter"
	"slices"
	"strings"
	"unicode"

	"oko/internal/lang"
	"oko/perception/internal/widget"
)

// neighboursTried bounds the neighbours and the cells of a row that Identify tries as landmarks.
const neighboursTried = 4

// Identify returns the element at a point and the simplest query that Locate resolves to it and to nothing else.
// Its captions are spelled as on the screen. If there is no such query, the error is a *NotFoundError,
// and the element is still returned if there is one.
func (r *Reader) Identify(ctx context.Context, frame *image.RGBA, at image.Point) (Query, Element, error) {
	s, err := r.scanOf(ctx, frame)
	if err != nil {
		return Query{}, Element{}, err
	}
	scene := Scene{Elements: elementsOf(s.widgets, frame.Rect.Min)}
	i := scene.indexAt(at)
	if i < 0 {
		return Query{}, Element{}, lang.Errorf("at %d,%d %w", at.X, at.Y, &NotFoundError{})
	}
	l, w, e := lookup{r, s, frame, true}, s.widgets[i], scene.Elements[i]
	d := describer{lookup: l, widget: w}
	for q := range d.queries(ctx) {
		found, err := l.resolve(ctx, q)
		if err != nil {
			return Query{}, Element{}, err
		}
		if len(found) == 1 && found[0] == w {
			if q.Caption != "" {
				e.Caption = q.Caption
			}
			return q, e, nil
		}
	}
	if d.err != nil {
		return Query{}, Element{}, d.err
	}
	return Query{}, e, lang.Errorf("nothing singles out the %s: %w", e, &NotFoundError{Query: Query{Roles: []Role{e.Role}, Caption: e.Caption}})
}

// describer proposes queries for one widget. After a failed reading it keeps the error and spells nothing more.
type describer struct {
	lookup
	widget *widget.Widget
	err    error
}

// caption returns the settled spelling of a widget's name, or "".
func (d *describer) caption(ctx context.Context, w *widget.Widget) string {
	if w == nil || w.Name == nil || w.Cut || d.err != nil {
		return ""
	}
	var sp *spelling
	sp, d.err = d.settle(ctx, d.scan, w.Name)
	best, _ := sp.best()
	return strings.TrimSpace(strings.TrimRight(best.text, ":;"))
}

// queries yields the simplest queries first.
func (d *describer) queries(ctx context.Context) iter.Seq[Query] {
	return func(yield func(Query) bool) {
		w := d.widget
		q := Query{Roles: []Role{roles[w.Role]}}
		// An amount, a date or a number in a table is likely to be another next time; its column is not.
		if w.Column == nil || w.Column == w || isWordy(w) {
			q.Caption = d.caption(ctx, w)
		}
		if q.Caption == "" && !w.Icon.Empty() {
			q.Picture = d.pictureOf(w)
		}
		named := q.Caption != "" || q.Picture != nil
		if named && !d.narrow(ctx, q, yield) || !d.byRow(ctx, q, yield) || !named {
			return
		}
		for _, other := range d.landmarks(func(other *widget.Widget) bool { return other.Row == nil || other.Column == other }) {
			if q.Near = d.caption(ctx, other); q.Near != "" && !yield(q) {
				return
			}
		}
	}
}

// byRow yields the queries for a part of a table's row: by the texts beside it, then by number.
func (d *describer) byRow(ctx context.Context, q Query, yield func(Query) bool) bool {
	w := d.widget
	if w.Row == nil || w.Row.Number == 0 {
		return true
	}
	if q.Column = d.caption(ctx, w.Column); q.Column != "" && w.Role == widget.Cell {
		q.Caption = ""
	}
	for _, other := range d.landmarks(func(other *widget.Widget) bool { return other.Row == w.Row && other.Role == widget.Cell }) {
		if q.Row = d.caption(ctx, other); q.Row != "" && !d.narrow(ctx, q, yield) {
			return false
		}
	}
	q.Row, q.RowNumber = "", w.Row.Number
	return d.narrow(ctx, q, yield)
}

// narrow yields a query as it is, then with its dialog, then with its group too.
func (d *describer) narrow(ctx context.Context, q Query, yield func(Query) bool) bool {
	if !yield(q) {
		return false
	}
	inDialog := q
	if inDialog.Dialog = d.caption(ctx, d.widget.Dialog); inDialog.Dialog != "" && !yield(inDialog) {
		return false
	}
	q.Group = d.caption(ctx, d.widget.Group)
	return q.Group == "" || yield(q)
}

// landmarks returns the nearest other widgets with words for a caption.
func (d *describer) landmarks(wanted func(*widget.Widget) bool) []*widget.Widget {
	w := d.widget
	others := keep(d.scan.widgets, func(other *widget.Widget) bool {
		return other != w && other.Covered == w.Covered && isWordy(other) && titleOf(other) != titleOf(w) && wanted(other)
	})
	slices.SortStableFunc(others, func(a, b *widget.Widget) int { return gapBetween(w, a) - gapBetween(w, b) })
	return others[:min(len(others), neighboursTried)]
}

func isWordy(w *widget.Widget) bool {
	letters := countFunc(w.Name.String(), unicode.IsLetter)
	return letters >= 2 && 2*letters >= countFunc(w.Name.String(), unicode.IsDigit) && !isElided(w.Name.String())
}
