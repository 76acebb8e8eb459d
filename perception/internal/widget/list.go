package widget

import (
	"image"
	"slices"

	"oko/perception/internal/shape"
)

// findLists takes each frame that holds no controls for a list, or for a field of several lines.
func (l *layer) findLists() {
	frames := slices.Clone(l.frames)
	slices.SortStableFunc(frames, func(a, b image.Rectangle) int { return shape.Area(b) - shape.Area(a) })
	for _, frame := range frames {
		if frame.Dy() < l.Px(40) || !slices.Contains(l.frames, frame) || l.holdsControls(frame) {
			continue
		}
		texts := within(l.texts, frame, textBox)
		switch {
		case l.isList(frame, texts):
			bands := l.bandsOf(frame)
			for i, row := range l.number(bands) {
				cells := l.cellsOf(bands[i], row)
				for _, cell := range cells {
					cell.Also = item
				}
				l.addRowChecks(cells)
			}
			l.clear(frame)
		case l.isTextArea(frame, texts):
			w := &Widget{Role: Field, Box: frame.Inset(1), Value: wordsOf(texts)}
			label := l.labelLeft(frame)
			if label == nil {
				label = l.labelAbove(frame)
			}
			if l.name(w, label); label != nil {
				take(&l.texts, frame, textBox)
			}
			l.add(w)
			l.clear(frame)
		}
	}
}

func (l *layer) holdsControls(frame image.Rectangle) bool {
	return slices.ContainsFunc(l.widgets, func(w *Widget) bool { return w.Point.In(frame) }) ||
		slices.ContainsFunc(within(l.boxes, frame, boxBox), func(b *box) bool {
			left, right := b.margins()
			field := b.lined && !b.isSquare() && b.Min.X > frame.Min.X+l.Px(4) && b.Max.X < frame.Max.X-l.Px(4) &&
				(len(b.texts) == 0 || left+right > l.Px(24))
			// Fields that are stacked tightly make a frame together.
			label := l.labelLeft(b.Rectangle)
			field = field || b.lined && label != nil && label.Box.Max.X <= frame.Min.X && b.Min.Y > frame.Min.Y+l.Px(12) && len(b.texts) < 2 &&
				(b.closed || label.endsIn(":"))
			return field || l.isButton(b) && b.Dx() < frame.Dx()-l.Px(24) || shape.Alike(b.Rectangle, frame, l.Px(6))
		})
}

// isList reports whether the texts start at the top of a frame, and follow each other evenly and loosely or have a current one.
func (l *layer) isList(frame image.Rectangle, texts []*text) bool {
	bands := l.bandsOf(frame)
	if len(bands) == 0 || bands[0].Min.Y-frame.Min.Y > l.Px(8) || slices.ContainsFunc(texts, func(t *text) bool { return l.isLarge(t) && len(t.Words) > 1 }) {
		return false
	}
	for i := 1; i < len(bands); i++ {
		if bands[i].Min.Y-bands[i-1].Max.Y > l.Px(8) {
			return false
		}
	}
	marked := len(within(l.boxes, frame, boxBox)) > 0
	pitch := float64(shape.Centre(bands[len(bands)-1]).Y-shape.Centre(bands[0]).Y) / float64(max(len(bands)-1, 1))
	return marked || pitch > 2.8*l.body.xHeight && len(within(l.checks, frame, checkBox)) < len(bands)
}

func (l *layer) isTextArea(frame image.Rectangle, texts []*text) bool {
	if len(within(l.icons, frame.Inset(l.Px(20)), iconBox))+len(within(l.checks, frame, checkBox)) > 0 {
		return false
	}
	if len(texts) == 0 {
		return l.labelLeft(frame) != nil || l.labelAbove(frame) != nil || shape.Area(frame) > shape.Area(l.area)/2
	}
	return texts[0].Box.Min.Y-frame.Min.Y <= l.Px(12) && !slices.ContainsFunc(texts, func(t *text) bool {
		return t.Box.Min.X-frame.Min.X > l.Px(12)
	})
}

// cellsOf makes a cell of each text in a row that has no columns.
func (l *layer) cellsOf(band image.Rectangle, row *Row) (cells []*Widget) {
	texts := within(l.texts, band, textBox)
	slices.SortFunc(texts, func(a, b *text) int { return a.Box.Min.X - b.Box.Min.X })
	for i := range texts {
		area := band
		if i+1 < len(texts) {
			if texts[i+1].Box.Min.X-texts[i].Box.Max.X < l.Px(14) {
				continue
			}
			area.Max.X = texts[i+1].Box.Min.X - l.Px(4)
		}
		cells, band.Min.X = append(cells, l.addCell(area, row)), area.Max.X
	}
	return cells
}

// takeEntries makes widgets of a popup's lines. What follows the first text of a line is its shortcut.
func (l *layer) takeEntries() {
	for _, band := range l.bandsOf(l.area) {
		texts := within(l.texts, band, textBox)
		cells := l.cellsOf(band, &Row{})
		for i, w := range cells {
			switch first := texts[0]; {
			case i > 0:
				w.Role, w.Also = Text, 0
			case l.Underlined(first.Box, first.Baseline):
				w.Role, w.Also = Link, item
			default:
				w.Role, w.Also = Button, item
			}
		}
		l.addRowChecks(cells)
	}
	for _, w := range l.widgets {
		w.Popup = true
	}
	l.boxes = slices.DeleteFunc(l.boxes, func(b *box) bool { return !b.isSquare() })
	l.frames = nil
}
