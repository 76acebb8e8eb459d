package widget

import (
	"image"
	"slices"

	"oko/perception/internal/layout"
	"oko/perception/internal/shape"
)

// bandsOf returns the rows of a body that hold text. They end at rules, or else halfway to the next.
func (l *layer) bandsOf(body image.Rectangle) []image.Rectangle {
	var lines []image.Rectangle
	for _, t := range within(l.texts, body, textBox) {
		if i := slices.IndexFunc(lines, func(line image.Rectangle) bool { return layout.SameRow(line, t.Box) }); i >= 0 {
			lines[i] = lines[i].Union(t.Box)
		} else {
			lines = append(lines, t.Box)
		}
	}
	slices.SortFunc(lines, func(a, b image.Rectangle) int { return a.Min.Y - b.Min.Y })
	bands := make([]image.Rectangle, len(lines))
	for i, line := range lines {
		middle := shape.Centre(line).Y
		top, bottom := max(body.Min.Y, middle-l.Px(16)), min(body.Max.Y, middle+l.Px(16))
		if i > 0 {
			top = max(top, (shape.Centre(lines[i-1]).Y+middle)/2)
		}
		if i+1 < len(lines) {
			bottom = min(bottom, (shape.Centre(lines[i+1]).Y+middle)/2)
		}
		for _, rule := range l.AcrossNear(middle, l.Px(16)) {
			if y := rule.Min.Y; 2*rule.Intersect(body).Dx() > body.Dx() && y <= line.Min.Y {
				top = max(top, y)
			} else if 2*rule.Intersect(body).Dx() > body.Dx() && y >= line.Max.Y {
				bottom = min(bottom, y)
			}
		}
		bands[i] = image.Rect(body.Min.X, top, body.Max.X, bottom)
	}
	return bands
}

// number counts rows. A last one far below the others is the footer.
func (l *layer) number(bands []image.Rectangle) []*Row {
	used := len(bands)
	if used > 1 && bands[used-1].Min.Y-bands[used-2].Max.Y > bands[used-1].Dy() {
		used--
	}
	rows := make([]*Row, len(bands))
	for i := range rows {
		if rows[i] = &(Row{}); i < used {
			*rows[i] = Row{i + 1, i - used}
		}
	}
	return rows
}

func (l *layer) addCell(area image.Rectangle, row *Row) *Widget {
	w := &Widget{Role: Cell, Also: Text, Box: area, Row: row}
	// A cell that is being edited has a field's buttons.
	for _, b := range within(l.boxes, area, boxBox) {
		entry, buttons := l.innerButtons(b.Rectangle)
		if b.lined && b.isSquare() && area.Dx() > 3*b.Dx() && b.Min.X > shape.Centre(area).X {
			entry.Max.X, buttons = b.Min.X-1, append(buttons, b.Rectangle)
		}
		for _, button := range buttons {
			take(&l.texts, button, textBox)
			w.Box.Max.X, w.Choice = min(w.Box.Max.X, entry.Max.X), w.Choice || l.offersChoice(button)
			l.add(&Widget{Role: Button, Box: button, Icon: l.MarksIn(button), Row: row})
		}
	}
	texts := take(&l.texts, area, textBox)
	if w.Name = wordsOf(texts); len(texts) > 0 {
		w.Point = shape.Centre(texts[0].Box)
		if l.isColoured(texts[0].ink, texts[0].Box) {
			w.Also |= Link
		}
		// The first of two icons before the text, or a triangle, opens a branch of a tree.
		icons := within(l.icons, image.Rect(area.Min.X, area.Min.Y, texts[0].Box.Min.X, area.Max.Y), iconBox)
		slices.SortFunc(icons, func(a, b shape.Icon) int { return a.Box.Min.X - b.Box.Min.X })
		if len(icons) > 1 || len(icons) == 1 && icons[0].Sign != shape.Other {
			l.add(&Widget{Role: Button, Box: icons[0].Box.Inset(-l.Px(2)), Icon: icons[0].Box, Row: row})
		}
	}
	return l.add(w)
}

// addRowChecks names each check box of a row after the text of its cell, or else the first text of the row.
func (l *layer) addRowChecks(cells []*Widget) {
	named := slices.IndexFunc(cells, isCaptioned)
	for _, cell := range cells {
		for _, c := range take(&l.checks, cell.Box, checkBox) {
			w := l.add(&Widget{Role: Checkbox, Box: c.Box, Checked: c.Checked, Name: cell.Name, Row: cell.Row, Column: cell.Column})
			if w.Name == nil {
				if cell.Point = w.Point; named >= 0 {
					w.Name = cells[named].Name
				}
			}
		}
	}
}
