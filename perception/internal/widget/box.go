package widget

import (
	"image"
	"slices"

	"oko/perception/internal/shape"
)

// box is a rectangular surface of a control's height, with what it holds.
type box struct {
	image.Rectangle
	lined  bool // it has a drawn border, not just a fill of its own
	closed bool // that border is on all four sides
	shaded bool
	texts  []*text
	icons  []shape.Icon
}

func (l *layer) findBoxes() {
	for _, s := range l.Surfaces {
		r := s.Box
		// A border is a surface too, but a thin one.
		thick := s.Pixels > (2*l.Px(2)+1)*(r.Dx()+r.Dy()) || 2*s.Pixels > shape.Area(r)
		if r.Dy() < l.Px(14) || r.Dy() > l.Px(64) || r.Dx() < l.Px(12) || !thick ||
			slices.ContainsFunc(l.checks, func(c shape.Check) bool { return r.In(c.Box.Inset(-l.Px(2))) }) {
			continue
		}
		straight, lined := l.Outline(r)
		b := &box{r, lined >= 3, lined == 4, l.Shaded(r), within(l.texts, r, textBox), within(l.icons, r, iconBox)}
		if straight == 4 && (b.shaded || r.Dy() <= l.Px(46)) && union(b.texts, textBox).In(r.Inset(-l.Px(3))) &&
			!slices.ContainsFunc(l.icons, func(i shape.Icon) bool { return r.In(i.Box.Inset(-1)) }) {
			l.boxes = append(l.boxes, b)
		}
	}
	// Of two boxes one in the other, the inner is a selection if it hugs its text; otherwise the outer is a panel or a focus ring.
	all := slices.Clone(l.boxes)
	l.boxes = slices.DeleteFunc(l.boxes, func(b *box) bool {
		return slices.ContainsFunc(all, func(other *box) bool {
			return other != b && (b.In(other.Rectangle) && other.lined && l.isSelection(b) ||
				other.In(b.Rectangle) && (!l.isSelection(other) || !b.lined))
		})
	})
}

func (l *layer) isSelection(b *box) bool {
	left, right := b.margins()
	return !b.lined || len(b.texts) > 0 && min(left, right) <= l.Px(1) && max(left, right) <= l.Px(3)
}

// margins are the room to the left and to the right of what a box holds.
func (b *box) margins() (left, right int) {
	held := union(b.texts, textBox).Union(union(b.icons, iconBox))
	return held.Min.X - b.Min.X, b.Max.X - held.Max.X
}

func (l *layer) isCentred(b *box) bool {
	left, right := b.margins()
	return len(b.texts)+len(b.icons) > 0 && abs(left-right) <= l.Px(6)
}

// isButton reports whether a box is surely a button with a caption.
func (l *layer) isButton(b *box) bool {
	left, right := b.margins()
	return len(b.texts) > 0 && b.lined && (b.shaded || l.isCentred(b) && min(left, right) >= l.Px(10))
}

// isSquare reports whether a box has the shape of a button with only an icon.
func (b *box) isSquare() bool { return 2*b.Dx() <= 3*b.Dy() }

func (b *box) endsInArrow() bool {
	return slices.ContainsFunc(b.icons, func(i shape.Icon) bool {
		return i.Sign == shape.Arrow && b.Max.X-i.Box.Max.X < b.Dy() && i.Box.Min.X >= union(b.texts, textBox).Max.X
	})
}

func (l *layer) findButtonsAndFields() {
	slices.SortStableFunc(l.boxes, func(a, b *box) int { return a.Min.X - b.Min.X })
	var boxes []*box
	for _, b := range l.boxes {
		b.texts = within(l.texts, b.Rectangle, textBox) // wrapped lines are one by now
		label := l.labelLeft(b.Rectangle)
		labelled := label != nil && (label.endsIn(":") || !l.isHidden(b.Max))
		if len(within(l.checks, b.Rectangle, checkBox)) == 0 && (b.lined && (b.shaded || labelled || l.standsFree(b)) || l.isFlatControl(b)) {
			take(&l.texts, b.Rectangle, textBox)
			take(&l.icons, b.Rectangle, iconBox)
			boxes = append(boxes, b)
		}
	}
	var fields []*Widget
	for len(boxes) > 0 {
		b := boxes[0]
		if boxes = boxes[1:]; l.isField(b) {
			fields = append(fields, l.addField(b, &boxes))
		} else {
			l.addButton(b)
		}
	}
	// Only now is it known which texts label a field beside them, and so none below.
	for _, w := range fields {
		if w.Name == nil {
			l.name(w, l.labelAbove(w.Box))
		}
		if w.Name == nil {
			w.Name, w.Alias = w.Alias, nil
		}
	}
	l.markDefault()
}

// standsFree tells a control from a strip of a panel or a row that a window cuts short.
func (l *layer) standsFree(b *box) bool {
	hidden := l.isHidden(b.Min) || l.isHidden(b.Max)
	return b.In(l.area.Inset(l.Px(2))) && (b.closed && !hidden || l.isCentred(b) || len(b.texts) == 1 && l.isPale(b.texts[0]))
}

// isFlatControl tells a button or a search field that has no border from a band of colour.
func (l *layer) isFlatControl(b *box) bool {
	if len(b.texts) != 1 || b.Dy() < l.Px(20) || b.lined || !b.In(l.area.Inset(l.Px(2))) {
		return false
	}
	left, _ := b.margins()
	return l.isCentred(b) && left >= l.Px(6) && (left <= l.Px(60) || b.shaded) || l.isPale(b.texts[0]) && b.Dx() <= l.Px(500)
}

func (l *layer) addButton(b *box) {
	w := &Widget{Role: Button, Box: b.Inset(-1), Name: wordsOf(b.texts), Icon: union(b.icons, iconBox)}
	if w.Name == nil {
		if w.Icon = l.MarksIn(b.Rectangle); w.Icon.Empty() {
			return
		}
	}
	if w.Also = Tab; !b.shaded {
		w.Also = item
	}
	l.add(w)
}

// markDefault marks the buttons whose fill is far from that of most others, or from the paper if they are few.
func (l *layer) markDefault() {
	buttons := slices.DeleteFunc(slices.Clone(l.widgets), func(w *Widget) bool { return w.Role != Button || w.Name == nil || w.Row != nil })
	fill := func(w *Widget) shape.Colour { return l.ColourAt(w.Box.Min.X+l.Px(4), w.Point.Y) }
	for _, w := range buttons {
		const apart = 60
		alike := 0
		for _, other := range buttons {
			if other != w && fill(w).Distance(fill(other)) < apart {
				alike++
			}
		}
		w.Default = 2*alike < len(buttons) && fill(w).Distance(l.ColourAt(w.Box.Min.X-l.Px(6), w.Point.Y)) >= apart
	}
}
