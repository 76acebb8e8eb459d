package perception

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/perception/internal/layout"
	"oko/perception/internal/widget"
)

// nearestListed is how many near misses an error names.
const nearestListed = 5

var errEmptyQuery = lang.Errorf("the element to find needs a caption, a column or a picture")

// Locate returns the one element that answers a query, or a *NotFoundError or an *AmbiguousError.
// An uncovered match beats covered ones; a lone covered match is returned with Covered set.
// A caption with no frame around it answers to any role that it could have, if nothing surely has that role.
func (r *Reader) Locate(ctx context.Context, frame *image.RGBA, q Query) (Element, error) {
	if strings.TrimSpace(q.Caption+q.Column+q.Row) == "" && q.Picture == nil && q.RowNumber == 0 {
		return Element{}, errEmptyQuery
	}
	s, err := r.scanOf(ctx, frame)
	if err != nil {
		return Element{}, err
	}
	found, err := lookup{r, s, frame, false}.resolve(ctx, q)
	switch {
	case err != nil:
		return Element{}, err
	case len(found) == 1:
		return elementOf(found[0], frame.Rect.Min), nil
	case len(found) > 1:
		return Element{}, &AmbiguousError{q, elementsOf(found, frame.Rect.Min)}
	}
	captioned := keep(s.widgets, func(w *widget.Widget) bool { return titleOf(w) != "" && q.Picture == nil })
	nearest := byLikeness(captioned, q.Caption+q.Column)
	return Element{}, &NotFoundError{q, elementsOf(nearest[:min(len(nearest), nearestListed)], frame.Rect.Min)}
}

// lookup answers queries about one frame.
type lookup struct {
	*Reader
	scan  *scan
	frame *image.RGBA
	// wary makes a rival of every icon that could be taken for the picture at another scale.
	wary bool
}

func keep(widgets []*widget.Widget, wanted func(*widget.Widget) bool) []*widget.Widget {
	return slices.DeleteFunc(slices.Clone(widgets), func(w *widget.Widget) bool { return !wanted(w) })
}

// resolve returns the widgets that answer a query best.
func (l lookup) resolve(ctx context.Context, q Query) ([]*widget.Widget, error) {
	found := keep(l.scan.widgets, func(w *widget.Widget) bool {
		if q.RowNumber != 0 && (w.Row == nil || w.Row.Number != q.RowNumber && w.Row.FromEnd != q.RowNumber) {
			return false
		}
		return q.rank(w) >= 0 && (q.Caption != "" || q.Picture != nil || w.Row != nil && w.Row.Number > 0)
	})
	for _, holder := range []struct {
		title string
		of    func(*widget.Widget) *widget.Widget
	}{
		{q.Dialog, func(w *widget.Widget) *widget.Widget { return w.Dialog }},
		{q.Group, func(w *widget.Widget) *widget.Widget { return w.Group }},
		{q.Column, func(w *widget.Widget) *widget.Widget { return w.Column }},
	} {
		if holder.title == "" {
			continue
		}
		titles, err := l.named(ctx, keep(l.scan.widgets, func(title *widget.Widget) bool {
			return slices.ContainsFunc(found, func(w *widget.Widget) bool { return holder.of(w) == title })
		}), holder.title, nil)
		if err != nil {
			return nil, err
		}
		found = keep(found, func(w *widget.Widget) bool { return slices.Contains(titles, holder.of(w)) })
	}
	found, err := l.inRow(ctx, found, q.Row)
	if err == nil && q.Caption != "" {
		found, err = l.named(ctx, found, q.Caption, q.rank)
	}
	if err != nil {
		return nil, err
	}
	if q.Picture != nil {
		found = l.likePicture(found, q.Picture)
	}
	return l.nearTo(ctx, least(found, q.rank), q.Near)
}

// rank orders the widgets that have a role asked for, best first. It is negative for the others.
func (q Query) rank(w *widget.Widget) int {
	const (
		behindPopup = 1 << iota
		laterRole
		doubtfulRole = 1 << 10
		covered      = 1 << 11
	)
	rank := slices.Index(q.Roles, roles[w.Role]) * laterRole
	switch {
	case len(q.Roles) == 0 && w.Role == widget.Text:
		rank = 2 * laterRole
	case len(q.Roles) == 0 && w.Column == w:
		rank = laterRole
	case len(q.Roles) == 0:
		rank = 0
	case rank < 0:
		for bit, role := range roles {
			if w.Also&bit != 0 && slices.Contains(q.Roles, role) {
				rank = doubtfulRole
			}
		}
		if rank < 0 {
			return -1
		}
		if w.Role == widget.Text {
			rank += laterRole
		}
	}
	if !w.Popup {
		rank += behindPopup
	}
	if w.Covered {
		rank += covered
	}
	return rank
}

// least keeps the widgets of the lowest rank.
func least(widgets []*widget.Widget, rank func(*widget.Widget) int) []*widget.Widget {
	best := math.MaxInt
	for _, w := range widgets {
		best = min(best, rank(w))
	}
	return keep(widgets, func(w *widget.Widget) bool { return rank(w) == best })
}

// inRow keeps the widgets that share a table's row, or else a line of the screen, with a text.
func (l lookup) inRow(ctx context.Context, widgets []*widget.Widget, text string) ([]*widget.Widget, error) {
	if text == "" {
		return widgets, nil
	}
	marks, err := l.named(ctx, l.scan.widgets, text, nil)
	return keep(widgets, func(w *widget.Widget) bool {
		return slices.ContainsFunc(marks, func(mark *widget.Widget) bool {
			if w.Row != nil {
				return mark.Row == w.Row
			}
			return mark != w && mark.Covered == w.Covered && layout.SameRow(mark.Box, w.Box)
		})
	}), err
}

// nearTo keeps the widget that is clearly nearest to a caption, or all those that are about as near.
func (l lookup) nearTo(ctx context.Context, widgets []*widget.Widget, caption string) ([]*widget.Widget, error) {
	if caption == "" || len(widgets) == 0 {
		return widgets, nil
	}
	marks, err := l.named(ctx, keep(l.scan.widgets, func(w *widget.Widget) bool {
		return w.Covered == widgets[0].Covered && !slices.Contains(widgets, w)
	}), caption, nil)
	if len(marks) == 0 {
		return nil, err
	}
	away := func(w *widget.Widget) int {
		return gapBetween(w, slices.MinFunc(marks, func(a, b *widget.Widget) int { return gapBetween(w, a) - gapBetween(w, b) }))
	}
	nearest := away(least(widgets, away)[0])
	return keep(widgets, func(w *widget.Widget) bool { return away(w) <= nearest*3/2+l.scan.picture.Px(8) }), err
}

// gapBetween makes much of height: what stands on one line belongs together, however wide the window is.
func gapBetween(a, b *widget.Widget) int {
	across := max(a.Box.Min.X-b.Box.Max.X, b.Box.Min.X-a.Box.Max.X, 0)
	return across/4 + 4*max(a.Point.Y-b.Point.Y, b.Point.Y-a.Point.Y)
}
