package widget

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/perception/internal/shape"
)

// text is a line, or several once a wrapped caption is joined. Baseline is that of the last.
type text struct {
	Line
	ink    shape.Ink
	first  image.Rectangle // its first line
	ascent int             // the height of its capitals
	label  bool            // it names a field
}

// style is how ordinary text looks in a frame.
type style struct {
	shape.Ink
	xHeight float64
	ascent  int
}

func (l *layer) setTexts(lines []Line) {
	for _, line := range lines {
		l.texts = append(l.texts, &text{Line: line, ink: l.InkIn(line.Box), first: line.Box, ascent: line.Baseline - line.Box.Min.Y})
	}
	l.body.xHeight = quantile(l.texts, 0.4, func(t *text) float64 { return t.XHeight })
	l.body.ascent = quantile(l.texts, 0.5, func(t *text) int { return t.ascent })
	l.body.Stroke = quantile(l.texts, 0.4, func(t *text) float64 { return t.ink.Stroke })
	l.body.Contrast = quantile(l.texts, 0.75, func(t *text) int { return t.ink.Contrast })
}

func quantile[N cmp.Ordered](texts []*text, share float64, measure func(*text) N) (value N) {
	values := make([]N, len(texts))
	for i, t := range texts {
		values[i] = measure(t)
	}
	if slices.Sort(values); len(values) > 0 {
		value = values[int(share*float64(len(values)))]
	}
	return value
}

func (t *text) String() string { return Words(t.Words).String() }

func (t *text) endsIn(chars string) bool {
	last, _ := utf8.DecodeLastRuneInString(t.String())
	return strings.ContainsRune(chars, last)
}

func (l *layer) isPale(t *text) bool { return 100*t.ink.Contrast < 62*l.body.Contrast }
func (l *layer) isLarge(t *text) bool {
	return t.ascent > l.body.ascent+l.Px(1) && t.XHeight > 1.15*l.body.xHeight
}
func (l *layer) isBold(t *text) bool { return t.ink.Stroke >= 1.35*l.body.Stroke }

// isColoured reports whether ink has a hue of its own, and not just that of the paper showing through.
func (l *layer) isColoured(ink shape.Ink, box image.Rectangle) bool {
	return ink.Colour.Tint() > 55 && ink.Colour.HueDistance(l.ColourAt(box.Min.X-2, box.Min.Y-1)) > 55
}

func wordsOf(texts []*text) (words Words) {
	for _, t := range texts {
		words = append(words, t.Words...)
	}
	return words
}

// joinWrapped makes one text of a caption that runs over several lines.
func (l *layer) joinWrapped() {
	for i := 0; i < len(l.texts); i++ {
		for j := i + 1; j < len(l.texts); j++ {
			if above, below := l.texts[i], l.texts[j]; l.wraps(above, below) {
				above.Words = slices.Concat(above.Words, below.Words)
				above.Box, above.Baseline = above.Box.Union(below.Box), below.Baseline
				l.texts = slices.Delete(l.texts, j, j+1)
				j--
			}
		}
	}
}

func (l *layer) wraps(above, below *text) bool {
	pitch := float64(below.Baseline-above.Baseline) / max(above.XHeight, below.XHeight)
	if pitch < 1.2 || pitch > 2.65 || above.endsIn(".:?!") {
		return false
	}
	a, b := above.Box, below.Box
	if min(abs(a.Min.X-b.Min.X), abs(a.Max.X-b.Max.X), abs(shape.Centre(a).X-shape.Centre(b).X)) > l.Px(3) ||
		slices.ContainsFunc(l.boxes, func(x *box) bool { return shape.Centre(a).In(x.Rectangle) != shape.Centre(b).In(x.Rectangle) }) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(below.String())
	return above.ink.Colour.HueDistance(below.ink.Colour) < 40 && (!unicode.IsUpper(first) || below.endsIn(":") && a.Dx() > b.Dx())
}

// labelLeft returns the nearest text to the left of a control, with nothing in between.
func (l *layer) labelLeft(control image.Rectangle) *text {
	line := control
	line.Max.Y = min(line.Max.Y, line.Min.Y+l.Px(36))
	var label *text
	for _, t := range l.texts {
		level := min(abs(shape.Centre(t.Box).Y-shape.Centre(line).Y), abs(shape.Centre(t.first).Y-shape.Centre(line).Y))
		if t.Box.Max.X <= line.Min.X+1 && level <= max(line.Dy()/2-l.Px(2), l.Px(9)) && (label == nil || t.Box.Max.X > label.Box.Max.X) {
			label = t
		}
	}
	if label == nil || !label.endsIn(":") && (line.Min.X-label.Box.Max.X > l.Px(260) || l.isLarge(label)) {
		return nil
	}
	y := shape.Centre(line).Y
	way := image.Rect(label.Box.Max.X-1, y, line.Min.X-l.Px(5), y+1)
	if way.Min.X < label.Box.Max.X-1 { // they all but touch
		return label
	}
	if slices.ContainsFunc(l.boxes, func(b *box) bool { return b.lined && b.Overlaps(way) && !control.In(b.Rectangle) }) ||
		slices.ContainsFunc(l.widgets, func(w *Widget) bool { return w.Role&(Checkbox|Text) == 0 && w.Box.Overlaps(way) }) ||
		slices.ContainsFunc(l.DownBetween(way.Min.X, way.Max.X), func(edge image.Rectangle) bool {
			return edge.Overlaps(way) && edge.Dy() > l.Px(60)
		}) {
		return nil
	}
	return label
}

// labelAbove returns the text that stands on a control's left end.
func (l *layer) labelAbove(control image.Rectangle) *text {
	for _, t := range slices.Backward(l.texts) {
		gap := control.Min.Y - t.Baseline
		if gap >= 0 && gap <= l.Px(18) && abs(t.Box.Min.X-control.Min.X) <= l.Px(10) && !t.label && (t.endsIn(":") || !l.isLarge(t)) {
			return t
		}
	}
	return nil
}

// labelRight returns the text that closely follows a check box.
func (l *layer) labelRight(square image.Rectangle) *text {
	var label *text
	for _, t := range l.texts {
		gap := t.Box.Min.X - square.Max.X
		level := min(abs(shape.Centre(t.Box).Y-shape.Centre(square).Y), abs(shape.Centre(t.first).Y-shape.Centre(square).Y))
		if gap >= -1 && gap <= l.Px(32) && level <= l.Px(7) && (label == nil || t.Box.Min.X < label.Box.Min.X) &&
			!slices.ContainsFunc(l.boxes, func(b *box) bool { return b.lined && t.Box.In(b.Rectangle) && !square.In(b.Rectangle) }) {
			label = t
		}
	}
	return label
}

func (l *layer) findCheckboxes() {
	for _, c := range l.checks {
		w := &Widget{Role: Checkbox, Box: c.Box, Point: shape.Centre(c.Box), Checked: c.Checked}
		left, label := l.labelLeft(c.Box), l.labelRight(c.Box)
		if left != nil && (label == nil || left.endsIn(":") && label.endsIn(":")) {
			label = left
		} else if left != nil && left.endsIn(":") {
			w.Alias = left.Words
		}
		if label != nil {
			label.label = true
			w.Name, w.Box = label.Words, c.Box.Union(label.Box)
		}
		l.add(w)
	}
}
