package widget

import (
	"image"
	"slices"
	"strings"

	"oko/perception/internal/layout"
	"oko/perception/internal/shape"
)

// longestItem is the most words that an item of a panel or a menu has.
const longestItem = 8

// findLoose makes widgets of the texts and icons that no frame holds.
func (l *layer) findLoose() {
	var headings []*Widget
	for _, t := range l.texts {
		switch {
		case t.label && slices.ContainsFunc(l.widgets, func(c *Widget) bool { return c.Role == Checkbox && t.Box.In(c.Box) }):
		case t.String() == "":
			l.icons = append(l.icons, shape.Icon{Box: t.Box})
		case t.label:
			l.add(&Widget{Role: Text, Box: t.Box, Point: shape.Centre(t.first), Name: t.Words})
		default:
			w := l.addLoose(t)
			if w.Role == Text {
				l.message = append(l.message, t.Words...)
			}
			if l.isHeading(t, w) {
				headings = append(headings, w)
			}
		}
	}
	for _, icon := range l.icons {
		if size := max(icon.Box.Dx(), icon.Box.Dy()); size >= l.Px(5) && size <= l.Px(36) {
			l.add(&Widget{Role: Button, Box: icon.Box.Inset(-l.Px(3)).Intersect(l.Bounds), Icon: icon.Box})
		}
	}
	l.group(headings)
}

func (l *layer) addLoose(t *text) *Widget {
	w := &Widget{Role: Text, Box: t.Box, Point: shape.Centre(t.first), Name: t.Words}
	coloured := l.isColoured(t.ink, t.Box)
	switch {
	case t.endsIn(":") || l.addInlineLinks(t):
	case l.isUnderlined(t) || coloured && !l.isLarge(t) && !l.isBold(t) && !isSentence(t):
		w.Role, w.Also = Link, Button|Text
	case isSentence(t) || l.isLarge(t) && !coloured:
	case l.adoptIcon(w) || l.hasPeer(t):
		if w.Role, w.Also = Link, item; !w.Icon.Empty() && w.Icon.Max.Y <= t.Box.Min.Y {
			w.Role = Button
		}
	default:
		w.Also = Link | Cell
	}
	return l.add(w)
}

func (l *layer) isUnderlined(t *text) bool {
	baseline := t.first.Min.Y + t.ascent
	// A dotted underline can pass for the baseline.
	return l.Underlined(t.first, baseline) || l.isColoured(t.ink, t.Box) && l.Underlined(t.first, baseline-l.Px(2))
}

// isHeading reports whether a text could be the title of a group. A form's own title is large and plain.
func (l *layer) isHeading(t *text, w *Widget) bool {
	coloured := l.isColoured(t.ink, t.Box)
	if isSentence(t) || !isCaptioned(w) || t.endsIn(":!") || l.isUnderlined(t) || !w.Icon.Empty() && !coloured {
		return false
	}
	return l.isBold(t) && !l.isLarge(t) || coloured && l.isLarge(t) || l.titlesFrame(t)
}

func isSentence(t *text) bool {
	return len(t.Words) > longestItem || len(t.Words) > 1 && t.endsIn(".?!") && !strings.HasSuffix(t.String(), "..")
}

// addInlineLinks adds the runs of coloured, underlined words in a plain line, and reports whether it has any.
func (l *layer) addInlineLinks(t *text) (found bool) {
	var run Words
	for _, word := range append(slices.Clone(t.Words), Word{}) {
		if !word.Box.Empty() && l.isColoured(l.InkIn(word.Box), word.Box) && (run == nil || run[0].Line == word.Line) {
			run = append(run, word)
			continue
		}
		if box := run.Box(); run != nil && box.Dx() < 4*t.Box.Dx()/5 && len([]rune(run.String())) > 2 {
			l.add(&Widget{Role: Link, Also: Button | Text, Box: box, Name: run})
			found = true
		}
		run = nil
	}
	return found
}

// adoptIcon joins a caption with the icon before or above it, and with a drop-down arrow after it.
func (l *layer) adoptIcon(w *Widget) bool {
	text := w.Box
	l.icons = slices.DeleteFunc(l.icons, func(icon shape.Icon) bool {
		b := icon.Box
		beside := layout.SameRow(b, text)
		before := beside && b.Max.X <= text.Min.X && text.Min.X-b.Max.X <= l.Px(20) && icon.Sign != shape.Cross
		after := beside && icon.Sign == shape.Arrow && b.Min.X >= text.Max.X && b.Min.X-text.Max.X <= l.Px(10)
		above := b.Max.Y <= text.Min.Y && text.Min.Y-b.Max.Y <= l.Px(16) && b.Dy() >= l.Px(10) &&
			abs(shape.Centre(b).X-shape.Centre(text).X) <= l.Px(5)
		if before || above {
			w.Icon = w.Icon.Union(b)
		}
		if before || after || above {
			w.Box = w.Box.Union(b)
		}
		return before || after || above
	})
	return w.Box != text
}

// hasPeer reports whether an icon or a like caption stands next to t, as in a tool bar, a menu bar or a panel.
func (l *layer) hasPeer(t *text) bool {
	bar := image.Rect(t.Box.Min.X-l.Px(30), t.Box.Min.Y, t.Box.Max.X+l.Px(30), t.Box.Max.Y)
	return len(within(l.icons, bar, iconBox)) > 0 || slices.ContainsFunc(l.texts, func(other *text) bool {
		if other == t || other.label || other.endsIn(":") || isSentence(other) || l.isLarge(other) || l.isLarge(t) {
			return false
		}
		a, b := t.Box, other.Box
		if abs(t.Baseline-other.Baseline) <= l.Px(2) {
			return max(a.Min.X-b.Max.X, b.Min.X-a.Max.X) <= l.Px(90)
		}
		pitch := abs(t.Baseline - other.Baseline)
		return abs(a.Min.X-b.Min.X) <= l.Px(2) && float64(pitch) > 2.8*t.XHeight && pitch <= l.Px(48)
	})
}

// titlesFrame reports whether t interrupts the top line of a frame.
func (l *layer) titlesFrame(t *text) bool {
	return slices.ContainsFunc(l.AcrossNear(shape.Centre(t.Box).Y, l.Px(3)), func(rule image.Rectangle) bool {
		return rule.Min.X >= t.Box.Max.X-1 && rule.Min.X-t.Box.Max.X <= l.Px(10) && rule.Dx() >= l.Px(30)
	})
}

// group gives each widget the nearest heading above it, as far right as the next heading and no further than a frame around it.
func (l *layer) group(headings []*Widget) {
	for _, h := range headings { // from top to bottom, so that a later one takes over
		reach := image.Rect(h.Box.Min.X-l.Px(12), h.Box.Max.Y, l.area.Max.X, l.area.Max.Y)
		for _, other := range headings {
			if layout.SameRow(h.Box, other.Box) && other.Box.Min.X > h.Box.Max.X {
				reach.Max.X = min(reach.Max.X, other.Box.Min.X-l.Px(12))
			}
		}
		for _, side := range l.DownBetween(h.Box.Min.X-l.Px(20), h.Box.Min.X+l.Px(2)) {
			if side.Min.Y <= h.Box.Max.Y+l.Px(2) && side.Max.Y > h.Box.Max.Y+l.Px(24) {
				reach.Max.Y = min(reach.Max.Y, side.Max.Y)
			}
		}
		for _, w := range l.widgets {
			if image.Pt(w.Box.Min.X, w.Point.Y).In(reach) && !slices.Contains(headings, w) {
				w.Group = h
			}
		}
	}
}
