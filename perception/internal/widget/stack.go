package widget

import (
	"image"
	"slices"

	"oko/perception/internal/shape"
)

// isInFront compares two layers: the one in front is a popup, lies within the other, or keeps its border where they overlap.
func (l *layer) isInFront(a, b *layer) bool {
	switch both := a.area.Intersect(b.area); {
	case a.kind != b.kind:
		return a.kind == popup
	case l.endsUnder(a.area, b.area) || l.endsUnder(b.area, a.area):
		return a.area.Min.Y > b.area.Min.Y
	case both == a.area || both == b.area || both.Empty():
		return shape.Area(a.area) < shape.Area(b.area)
	default:
		return l.borderWithin(a.area, both) > l.borderWithin(b.area, both)
	}
}

// endsUnder reports whether a frame seems to end at the top of another, which hides the rest of it.
func (l *layer) endsUnder(back, front image.Rectangle) bool {
	return abs(back.Max.Y-front.Min.Y) <= l.Px(10) && back.Min.X < front.Max.X && front.Min.X < back.Max.X
}

// borderWithin is the share of a frame's sides that is drawn within an area.
func (l *layer) borderWithin(frame, area image.Rectangle) float64 {
	slack := l.Px(3)
	drawn, all := 0.0, 0.0
	count := func(there, seen bool) {
		if there {
			if all++; seen {
				drawn++
			}
		}
	}
	for _, y := range []int{frame.Min.Y, frame.Max.Y} {
		count(y == area.Min.Y || y == area.Max.Y, l.Ruled(y, slack, area.Min.X+2*slack, area.Max.X-2*slack))
	}
	for _, x := range []int{frame.Min.X, frame.Max.X} {
		count(x == area.Min.X || x == area.Max.X, slices.ContainsFunc(l.DownBetween(x-slack, x+slack), func(edge image.Rectangle) bool {
			return edge.Min.Y <= area.Min.Y+2*slack && edge.Max.Y >= area.Max.Y-2*slack
		}))
	}
	return drawn / max(all, 1)
}

// stack decides which windows are dialogs, and what they hide and cover.
func stack(layers []*layer) (widgets []*Widget, dialogs []Dialog) {
	for _, l := range layers {
		if l.kind == window && (slices.ContainsFunc(widgets, isCaptioned) || l.isMessageBox()) {
			d := Dialog{Box: l.area, Message: l.message}
			if l.title != nil {
				d.Title = l.title.Name
			}
			dialogs = append(dialogs, d)
			for _, w := range widgets {
				w.Covered = true
			}
			for _, w := range l.widgets {
				w.Dialog = l.title
			}
		}
		for _, w := range l.widgets {
			if l.clip(w) {
				widgets = append(widgets, w)
			}
		}
	}
	return widgets, dialogs
}

// isMessageBox reports whether a window that is alone on the screen only says something and waits for a button.
func (l *layer) isMessageBox() bool {
	return len(l.message) > 0 && slices.ContainsFunc(l.widgets, func(w *Widget) bool { return w.Role == Button && w.Name != nil }) &&
		!slices.ContainsFunc(l.widgets, func(w *Widget) bool { return w.Role&(Field|Cell|Tab) != 0 })
}

// clip narrows a widget to the largest part that the layers in front leave, and reports whether there is one.
func (l *layer) clip(w *Widget) bool {
	for _, front := range l.front {
		if name := w.Name.Box(); !name.Empty() && name.Overlaps(image.Rect(front.Min.X-l.Px(9), front.Min.Y, front.Max.X+l.Px(9), front.Max.Y)) {
			w.Cut = w.Role != Field || !w.Box.Overlaps(front.Inset(-l.Px(9))) || name.Overlaps(w.Box)
		}
		if !w.Box.Overlaps(front) {
			continue
		}
		w.Clipped = true
		var parts [4]image.Rectangle
		for i := range parts {
			parts[i] = w.Box
		}
		parts[0].Max.X, parts[1].Min.X, parts[2].Max.Y, parts[3].Min.Y = front.Min.X, front.Max.X, front.Min.Y, front.Max.Y
		size := func(r image.Rectangle) int {
			if r.Empty() || w.Name != nil && w.Role != Field && !w.Name.Box().Overlaps(r) {
				return 0
			}
			return shape.Area(r)
		}
		w.Box = slices.MaxFunc(parts[:], func(a, b image.Rectangle) int { return size(a) - size(b) })
		if size(w.Box) == 0 || min(w.Box.Dx(), w.Box.Dy()) < l.Px(6) {
			return false
		}
		if !w.Point.In(w.Box) {
			w.Point = shape.Centre(w.Box)
		}
	}
	return true
}
