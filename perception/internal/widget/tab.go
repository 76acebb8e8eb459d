package widget

import (
	"image"
	"slices"

	"oko/perception/internal/layout"
	"oko/perception/internal/shape"
)

// findTabs looks for captions in a row that stands on a long rule: between short dividers, or with one of them underlined by a bar.
func (l *layer) findTabs() {
	for _, rule := range l.Across {
		if rule.Dx() >= l.Px(40) && shape.Centre(rule).In(l.area) && !l.isHidden(rule.Min) {
			l.addTabsOn(rule)
		}
	}
	for _, s := range l.Surfaces {
		if bar := s.Box; bar.Dy() <= l.Px(5) && bar.Dx() >= l.Px(30) && bar.In(l.area) && 10*s.Pixels >= 9*shape.Area(bar) {
			l.addTabsOver(bar)
		}
	}
}

// addTabsOn starts at the last short divider on a rule that goes on alone, and takes tabs leftwards while they adjoin.
func (l *layer) addTabsOn(rule image.Rectangle) {
	var last image.Rectangle
	for _, edge := range l.DownBetween(rule.Min.X-l.Px(4), rule.Max.X+l.Px(8)) {
		ending := edge.Min.X >= min(rule.Max.X, l.area.Max.X)-l.Px(4) && rule.Max.X >= l.area.Max.X-l.Px(4)
		if abs(edge.Max.Y-rule.Min.Y) <= l.Px(3) && edge.Dy() >= l.Px(17) && edge.Dy() <= l.Px(60) && !ending {
			last = edge
		}
	}
	if last.Empty() || rule.Max.X-last.Min.X < l.Px(40) || l.isHidden(last.Max.Add(image.Pt(l.Px(10), 0))) {
		return
	}
	strip := image.Rect(l.area.Min.X, last.Min.Y, last.Min.X, rule.Min.Y)
	walls := []int{strip.Min.X}
	for _, edge := range l.DownBetween(strip.Min.X, strip.Max.X) {
		if 4*edge.Intersect(strip.Inset(-1)).Dy() >= 3*strip.Dy() {
			walls = append(walls, edge.Min.X)
		}
	}
	for _, wall := range slices.Backward(walls) {
		tab := image.Rect(wall, strip.Min.Y, strip.Max.X, strip.Max.Y)
		if tab.Dx() > l.Px(6) && (!l.Ruled(tab.Min.Y, l.Px(5), tab.Min.X+l.Px(8), tab.Max.X-l.Px(8)) || !l.addTab(tab)) {
			return
		}
		strip.Max.X = wall
	}
}

func (l *layer) addTab(area image.Rectangle) bool {
	b := &box{Rectangle: area, texts: within(l.texts, area, textBox), icons: within(l.icons, area, iconBox)}
	left, right := b.margins()
	if len(b.texts) == 0 || max(left, right) > l.Px(48) || min(left, right) < l.Px(4) || b.texts[0].endsIn(":") ||
		len(b.texts) > 1 && layout.SameRow(b.texts[0].Box, b.texts[1].Box) && b.texts[1].Box.Min.X-b.texts[0].Box.Max.X > l.Px(12) {
		return false
	}
	take(&l.boxes, area, boxBox)
	l.add(&Widget{Role: Tab, Also: Button | Link | Text, Box: area, Point: shape.Centre(b.texts[0].Box), Name: wordsOf(take(&l.texts, area, textBox))})
	l.icons = slices.DeleteFunc(l.icons, func(i shape.Icon) bool { return i.Box.In(area) && i.Box.Min.X < b.texts[0].Box.Min.X })
	return true
}

// addTabsOver takes the captions beside the one that a bar underlines, as far as the rule under the bar goes.
func (l *layer) addTabsOver(bar image.Rectangle) {
	active := within(l.texts, image.Rect(bar.Min.X, bar.Min.Y-l.Px(26), bar.Max.X, bar.Min.Y), textBox)
	middle := shape.Centre(bar)
	// A border is grey, or has the hue of what it surrounds.
	if len(active) != 1 || l.ColourAt(middle.X, middle.Y).HueDistance(l.ColourAt(middle.X, bar.Min.Y-l.Px(3))) < 60 ||
		slices.ContainsFunc(l.boxes, func(b *box) bool { return b.shaded && b.closed && active[0].Box.In(b.Rectangle) }) {
		return
	}
	strip := image.Rect(bar.Min.X, active[0].Box.Min.Y-l.Px(8), bar.Max.X, bar.Max.Y)
	for _, rule := range l.AcrossNear(bar.Max.Y, l.Px(2)) {
		if rule.Min.X <= bar.Max.X+l.Px(4) && rule.Max.X >= bar.Min.X-l.Px(4) {
			strip.Min.X, strip.Max.X = min(strip.Min.X, rule.Min.X), max(strip.Max.X, rule.Max.X)
		}
	}
	if strip.Dx() < bar.Dx()+l.Px(40) {
		return
	}
	for _, t := range within(l.texts, strip, textBox) {
		l.addTab(image.Rect(t.Box.Min.X-l.Px(6), strip.Min.Y, t.Box.Max.X+l.Px(6), strip.Max.Y))
	}
	take(&l.boxes, strip, boxBox)
}
