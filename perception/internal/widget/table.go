package widget

import (
	"image"
	"slices"

	"oko/perception/internal/shape"
)

// findTables looks for headers: captions between dividers that stand on a rule, with a body below.
func (l *layer) findTables() {
	for _, rule := range l.Across {
		if rule.Dx() < l.Px(60) || !shape.Centre(rule).In(l.area) {
			continue
		}
		rule = l.pastLayers(rule).Intersect(l.area)
		if heads := l.headsOn(rule); heads != nil {
			if bottom := l.bodyBottom(rule); bottom-rule.Min.Y >= l.Px(14) {
				l.addTable(heads, image.Rect(rule.Min.X, rule.Min.Y, rule.Max.X, bottom))
			}
		}
	}
}

// pastLayers joins a rule with its continuation beyond each layer in front that it runs under.
func (l *layer) pastLayers(rule image.Rectangle) image.Rectangle {
	for _, next := range l.AcrossNear(rule.Min.Y, 0) { // from left to right
		if next.Min.X > rule.Max.X && l.isHidden(rule.Max) && l.isHidden(next.Min) {
			rule = rule.Union(next)
		}
	}
	return rule
}

// headsOn returns the cells of the header that stands on a rule, or nil.
func (l *layer) headsOn(rule image.Rectangle) []image.Rectangle {
	y := rule.Min.Y
	var dividers []image.Rectangle
	for _, edge := range l.DownBetween(rule.Min.X+l.Px(10), rule.Max.X-l.Px(10)) {
		if edge.Min.Y <= y-l.Px(13) && edge.Min.Y >= y-l.Px(90) && edge.Max.Y >= y-l.Px(4) && !l.isHidden(image.Pt(edge.Min.X, y)) &&
			(dividers == nil || edge.Min.X-dividers[len(dividers)-1].Min.X > l.Px(5)) {
			dividers = append(dividers, edge)
		}
	}
	if dividers == nil {
		return nil
	}
	top := slices.MinFunc(dividers, func(a, b image.Rectangle) int { return a.Min.Y - b.Min.Y }).Min.Y
	var heads []image.Rectangle
	captioned, lopsided, ruled, left := 0, 0, 0, rule.Min.X
	for _, divider := range append(dividers, image.Rect(rule.Max.X, y, rule.Max.X, y)) {
		head := &box{Rectangle: image.Rect(left, top, divider.Min.X, y)}
		head.texts, head.icons = within(l.texts, head.Rectangle, textBox), within(l.icons, head.Rectangle, iconBox)
		if slices.ContainsFunc(head.icons, func(i shape.Icon) bool { return i.Sign == shape.Cross }) ||
			slices.ContainsFunc(head.texts, func(t *text) bool { return t.endsIn(":") }) ||
			slices.ContainsFunc(within(l.boxes, head.Rectangle, boxBox), func(b *box) bool { return b.closed && b.Dx() < head.Dx()-l.Px(8) && (b.shaded || b.Max.Y < y-l.Px(5)) }) {
			return nil // tabs, labels, or controls above a rule
		}
		if head.icons = nil; len(head.texts) > 0 {
			captioned++
			if before, after := head.margins(); abs(before-after) > l.Px(14) && min(before, after) <= l.Px(20) && len([]rune(head.texts[0].String())) > 1 || len(head.texts) > 1 {
				lopsided++
			}
		}
		if divider.Max.Y >= y+l.Px(12) {
			ruled++
		}
		heads, left = append(heads, head.Rectangle), divider.Min.X
	}
	// Tabs and joined buttons are as wide as their captions.
	if captioned < 2 || 2*captioned < len(heads)-1 || lopsided == 0 && 2*ruled < len(dividers) {
		return nil
	}
	return heads
}

// bodyBottom follows the table's sides down from the ends of its header's rule.
func (l *layer) bodyBottom(rule image.Rectangle) int {
	y, slack := rule.Min.Y, l.Px(4)
	var ends, hidden []int
	for _, x := range []int{rule.Min.X, rule.Max.X} {
		end := y
		for grown := true; grown; {
			grown = false
			for _, edge := range l.DownBetween(x-slack, x+slack) {
				if edge.Min.Y <= end+l.Px(2) && edge.Max.Y > end {
					end, grown = edge.Max.Y, true
				}
			}
		}
		switch {
		case l.isHidden(image.Pt(x, y)) || end < y+l.Px(14):
		case l.isHidden(image.Pt(x, end)):
			hidden = append(hidden, end)
		default:
			ends = append(ends, end)
		}
	}
	bottom := slices.Max(append(hidden, y))
	if ends != nil {
		bottom = min(slices.Min(ends), l.area.Max.Y)
	}
	// A table with no frame of its own shares the window's sides with the buttons below it.
	for _, b := range within(l.boxes, image.Rect(rule.Min.X, y, rule.Max.X, bottom), boxBox) {
		if left, _ := b.margins(); b.shaded && b.closed && len(b.texts) > 0 && left >= l.Px(7) && b.Min.X > rule.Min.X+slack {
			bottom = min(bottom, b.Min.Y-slack)
		}
	}
	return bottom
}

// isHidden reports whether a point lies under a layer in front or its shadow.
func (l *layer) isHidden(p image.Point) bool {
	return slices.ContainsFunc(l.front, func(front image.Rectangle) bool { return p.In(front.Inset(-l.Px(9))) })
}

func (l *layer) addTable(heads []image.Rectangle, body image.Rectangle) {
	columns, headRow := make([]*Widget, len(heads)), &Row{}
	for i, head := range heads {
		columns[i] = l.addHeader(head, headRow)
	}
	bands := l.bandsOf(body)
	for i, row := range l.number(bands) {
		var cells []*Widget
		for _, column := range columns {
			if column != nil {
				cell := l.addCell(image.Rect(column.Box.Min.X, bands[i].Min.Y, column.Box.Max.X, bands[i].Max.Y), row)
				cell.Column, cells = column, append(cells, cell)
			}
		}
		l.addRowChecks(cells)
	}
	l.clear(body.Union(heads[0]))
}

// addHeader returns the column's header, or nil for the stub above a scroll bar. A header of two storeys is named by the upper.
func (l *layer) addHeader(area image.Rectangle, row *Row) (column *Widget) {
	texts := take(&l.texts, area, textBox)
	if len(texts) == 0 && area.Dx() <= l.Px(20) {
		return nil
	}
	column = l.add(&Widget{Role: Cell, Also: Button | Text, Box: area, Row: row})
	column.Column = column
	for i, storey := 0, column; i < len(texts); i++ {
		t := texts[i]
		if i > 0 && t.Box.Dx() < t.Box.Dy() && t.Box.Min.X-texts[i-1].Box.Max.X > l.Px(8) { // the arrow of the sort order
			continue
		}
		if i > 0 && t.Box.Min.Y-texts[i-1].Box.Max.Y > l.Px(10) {
			storey = l.add(&Widget{Role: Cell, Also: Button | Text, Box: t.Box, Row: row})
			storey.Column = storey
		}
		if storey.Name == nil {
			storey.Point = shape.Centre(t.Box)
		}
		storey.Name = append(storey.Name, t.Words...)
	}
	return column
}

// clear drops what is left in an area that has been understood.
func (l *layer) clear(area image.Rectangle) {
	take(&l.icons, area, iconBox)
	take(&l.boxes, area, boxBox)
	l.frames = slices.DeleteFunc(l.frames, func(f image.Rectangle) bool { return f.In(area.Inset(-l.Px(20))) && f.Overlaps(area.Inset(l.Px(4))) })
}
