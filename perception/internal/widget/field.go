package widget

import (
	"image"
	"slices"

	"oko/perception/internal/shape"
)

func (l *layer) isField(b *box) bool {
	label := l.labelLeft(b.Rectangle)
	left, right := b.margins()
	_, buttons := l.innerButtons(b.Rectangle)
	switch {
	case !b.shaded && buttons != nil && !b.isSquare() && len(b.texts) > 0:
		return true
	case b.shaded: // a drop-down list looks like a button with its arrow set apart
		slack := union(b.icons, iconBox).Min.X - max(union(b.texts, textBox).Max.X, b.Min.X)
		return b.endsInArrow() && label != nil && !b.isSquare() && (slack > l.Px(16) || label.endsIn(":"))
	case len(b.texts) == 0:
		return !b.isSquare() || label != nil && l.MarksIn(b.Rectangle).Empty()
	case l.isCentred(b):
		return label != nil && min(left, right) < l.Px(10)
	}
	return true
}

// addField takes the field's own buttons out of rest.
func (l *layer) addField(b *box, rest *[]*box) *Widget {
	entry, buttons := l.innerButtons(b.Rectangle)
	for end := b.Max.X; ; {
		i := slices.IndexFunc(*rest, func(next *box) bool {
			return next.isSquare() && next.Min.X >= end && next.Min.X-end <= l.Px(4) && abs(next.Min.Y-b.Min.Y) <= l.Px(3)
		})
		if i < 0 {
			break
		}
		buttons, end = append(buttons, (*rest)[i].Rectangle), (*rest)[i].Max.X
		*rest = slices.Delete(*rest, i, i+1)
	}
	w := l.add(&Widget{Role: Field, Box: entry, Choice: b.endsInArrow() || slices.ContainsFunc(buttons, l.offersChoice)})
	for _, button := range buttons {
		l.addButton(&box{Rectangle: button, shaded: true})
	}
	texts := within(b.texts, entry, textBox)
	label := l.labelLeft(b.Rectangle)
	// Pale text is a placeholder, unless the label is pale too and the field is merely disabled.
	if len(texts) > 0 && l.isPale(texts[0]) && (label == nil || !l.isPale(label)) {
		w.Alias = wordsOf(texts)
	} else if w.Value = wordsOf(texts); b.shaded {
		w.Alias, w.Also = w.Value, Button
	}
	l.name(w, label)
	return w
}

func (l *layer) name(field *Widget, label *text) {
	if label != nil {
		label.label, field.Name = true, label.Words
	}
}

// innerButtons splits off the buttons behind dividers that stop short of a field's border.
func (l *layer) innerButtons(field image.Rectangle) (entry image.Rectangle, buttons []image.Rectangle) {
	entry = field
	for _, edge := range slices.Backward(l.DownBetween(field.Min.X+field.Dy(), field.Max.X)) {
		button := image.Rect(edge.Min.X, entry.Min.Y, entry.Max.X, entry.Max.Y)
		if 4*edge.Intersect(field).Dy() >= 3*field.Dy() && 2*button.Dx() >= button.Dy() && 5*button.Dx() <= 6*button.Dy() &&
			!l.MarksIn(button).Empty() && !slices.ContainsFunc(l.Pieces, func(piece image.Rectangle) bool {
			return piece.Overlaps(button) && piece.Min.X < button.Min.X-l.Px(2) && piece.Max.X > button.Min.X+l.Px(3)
		}) {
			buttons, entry.Max.X = append(buttons, button), edge.Min.X-1
		}
	}
	return entry, buttons
}

// offersChoice reports whether a field's button shows an arrow or three dots.
func (l *layer) offersChoice(button image.Rectangle) bool {
	marks := l.MarksIn(button)
	return !marks.Empty() && marks.Dx() >= 3*marks.Dy() ||
		slices.ContainsFunc(within(l.Icons, button, iconBox), func(i shape.Icon) bool { return i.Sign == shape.Arrow && shape.Alike(i.Box, marks, 1) })
}
