package widget

import (
	"image"
	"regexp"
	"slices"

	"oko/perception/internal/layout"
	"oko/perception/internal/shape"
)

type kind int

const (
	backdrop kind = iota
	window
	popup
)

// split shares the parts of a frame out among its layers, and returns those from back to front.
func (l *layer) split() []*layer {
	var layers []*layer
	// A window's shadow, its title bar and a menu's sections make frames too. The true one is narrow and has a long left side.
	frames := slices.SortedStableFunc(slices.Values(l.Frames), func(a, b image.Rectangle) int { return a.Dx() - b.Dx() + (l.leftSide(b)-l.leftSide(a))/3 })
	for _, frame := range frames {
		k := l.kindOf(frame)
		if k == popup {
			frame = l.belowField(frame)
		} else if k == window && frame.Dx() >= l.Bounds.Dx()-l.Px(8) && frame.Min.Y <= l.Px(4) {
			frame = l.Bounds // a screenshot of just this window, whose status bar may have no border
		}
		if k == backdrop {
			l.frames = append(l.frames, frame)
		} else if !slices.ContainsFunc(layers, func(o *layer) bool { return sameWindow(o.area, frame, l.Px(12)) }) {
			layers = append(layers, &layer{Picture: l.Picture, area: frame, kind: k, body: l.body})
		}
	}
	behind := map[*layer]int{}
	for _, a := range layers {
		for _, b := range layers {
			if a != b && l.isInFront(a, b) {
				behind[a]++
			}
		}
	}
	slices.SortStableFunc(layers, func(a, b *layer) int { return behind[a] - behind[b] })
	layers = slices.Insert(layers, 0, l)
	for i := len(layers) - 1; i > 0; i-- {
		front := layers[i]
		front.texts, front.icons = take(&l.texts, front.area, textBox), take(&l.icons, front.area, iconBox)
		front.checks, front.boxes = take(&l.checks, front.area, checkBox), take(&l.boxes, front.area, boxBox)
		l.frames = slices.DeleteFunc(l.frames, func(f image.Rectangle) bool {
			inside := f.In(front.area.Inset(-l.Px(2)))
			if inside {
				front.frames = append(front.frames, f)
			}
			return inside
		})
		for _, back := range layers[:i] {
			back.front = append(back.front, front.area)
		}
		if front.kind == window {
			front.takeTitle()
		} else {
			front.takeEntries()
		}
	}
	return layers
}

func (l *layer) leftSide(frame image.Rectangle) (length int) {
	for _, edge := range l.DownBetween(frame.Min.X-1, frame.Min.X+1) {
		length = max(length, min(edge.Max.Y, frame.Max.Y)-max(edge.Min.Y, frame.Min.Y))
	}
	return length
}

// sameWindow reports whether two frames share their top right corner, or both bottom ones.
func sameWindow(a, b image.Rectangle, slack int) bool {
	return abs(a.Max.X-b.Max.X) <= slack && (abs(a.Min.Y-b.Min.Y) <= slack || max(abs(a.Min.X-b.Min.X), abs(a.Max.Y-b.Max.Y)) <= slack)
}

// belowField leaves out the field at the top of a frame that it shares with its drop-down list. The field has a label or buttons.
func (l *layer) belowField(frame image.Rectangle) image.Rectangle {
	for _, b := range l.boxes {
		if !b.lined || abs(b.Min.X-frame.Min.X) > l.Px(5) || abs(b.Min.Y-frame.Min.Y) > l.Px(5) || b.Max.Y > frame.Max.Y-l.Px(20) {
			continue
		}
		if _, buttons := l.innerButtons(b.Rectangle); buttons != nil || b.Max.X < frame.Max.X-l.Px(12) || l.labelLeft(b.Rectangle) != nil {
			frame.Min.Y = b.Max.Y + l.Px(3)
			break
		}
	}
	return frame
}

// kindOf takes a frame for a window if it has a closing cross, or floats and holds buttons. Other floating frames are popups.
func (l *layer) kindOf(frame image.Rectangle) kind {
	boxes := slices.DeleteFunc(within(l.boxes, frame, boxBox), func(b *box) bool { return !b.In(frame) })
	buttons := slices.ContainsFunc(boxes, func(b *box) bool { return l.isButton(b) && b.Dx() < frame.Dx()-l.Px(12) })
	floats := l.Shadowed(frame) && (frame.Dy() > l.Px(46) || !slices.ContainsFunc(l.boxes, func(b *box) bool {
		return b.shaded && shape.Centre(b.Rectangle).In(frame)
	}))
	tall := frame.Dy() >= l.Px(64)
	if cross, ok := l.closingCross(frame); ok && tall {
		title := l.titleBeside(cross, frame)
		if title != nil && title.endsIn(":") { // a panel of messages
			return backdrop
		}
		if buttons || title != nil && (!floats || len(boxes) > 0) {
			return window
		}
	}
	switch {
	case buttons && tall && (floats || !slices.ContainsFunc(boxes, func(b *box) bool { return !l.isButton(b) }) && l.Interrupts(frame)):
		return window
	case buttons || len(within(l.texts, frame, textBox)) == 0 || 3*shape.Area(frame) > 2*shape.Area(l.Bounds):
		return backdrop
	case floats || tall && l.Interrupts(frame):
		return popup
	}
	return backdrop
}

func (l *layer) closingCross(frame image.Rectangle) (image.Rectangle, bool) {
	corner := image.Rect(frame.Max.X-l.Px(36), frame.Min.Y, frame.Max.X, frame.Min.Y+l.Px(34))
	for _, icon := range within(l.icons, corner, iconBox) {
		// The cross that clears a search field has a small box of its own.
		if icon.Sign == shape.Cross && !slices.ContainsFunc(l.boxes, func(b *box) bool { return b.lined && !b.shaded && b.isSquare() && icon.Box.In(b.Rectangle) }) {
			return icon.Box, true
		}
	}
	return image.Rectangle{}, false
}

func (l *layer) titleBeside(cross, frame image.Rectangle) (title *text) {
	for _, t := range within(l.texts, frame, textBox) {
		if layout.SameRow(t.Box, cross) && t.Box.Max.X < cross.Min.X && (title == nil || t.Box.Dx() > title.Box.Dx()) {
			title = t
		}
	}
	return title
}

func (l *layer) takeTitle() {
	cross, ok := l.closingCross(l.area)
	if !ok {
		return
	}
	l.boxes = slices.DeleteFunc(l.boxes, func(b *box) bool { return cross.In(b.Rectangle) && !b.isSquare() }) // the title bar
	if t := l.titleBeside(cross, l.area); t != nil {
		take(&l.texts, t.Box, textBox)
		l.title = l.add(&Widget{Role: Text, Box: t.Box, Name: t.Words})
	}
}

var someWord = regexp.MustCompile(`\pL{3}`)

func isCaptioned(w *Widget) bool { return someWord.MatchString(w.Name.String()) }
