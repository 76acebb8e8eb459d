package screen

import (
	"image"

	"oko/internal/practice/config"
	"oko/internal/practice/ui"
)

var fieldWidths = map[string]int{config.TypeNumber: 130, config.TypeDate: 110, config.TypeDateTime: 160}

// fields draws one column of a group, with the inputs lined up after the longest label.
func (s *Screen) fields(column []*ui.Element, r image.Rectangle) {
	labels := 0
	for _, e := range column {
		labels = max(labels, s.Width(e.Title+":", body)+gap)
	}
	for i, e := range column {
		row := box(r.Min.X, r.Min.Y+i*fieldPitch, r.Dx(), fieldHeight)
		s.label(e, row, i)
		place := box(row.Min.X+labels, row.Min.Y, row.Dx()-labels, fieldHeight)
		if e.Kind == ui.Check {
			s.check(e, box(place.Min.X, place.Min.Y+5, 15, 15), row.Min.X)
			continue
		}
		def := e.Input.Def
		if width, fixed := fieldWidths[def.Type]; fixed {
			place.Max.X = min(place.Max.X, place.Min.X+width)
		} else if def.Name == config.Code || def.Name == config.Number {
			place.Max.X = min(place.Max.X, place.Min.X+110)
		}
		s.input(e, place)
	}
}

func (s *Screen) label(e *ui.Element, row image.Rectangle, index int) {
	y := centre(row).Y
	if e.Overlaps {
		y += pick(index > 0, 3-fieldPitch, fieldPitch-3)
	}
	if runes := []rune(e.Title); e.Clipped {
		kept := len(runes) * 2 / 3
		width := s.Width(string(runes[:kept]), body) + s.Width(string(runes[kept]), body)/2
		defer s.Clip(box(row.Min.X, row.Min.Y, width, row.Dy()))()
	}
	s.Text(row.Min.X, y, e.Title+":", body.In(grey))
}

func (s *Screen) focused(e *ui.Element) bool { return e.Form == s.app.Active() && e.Form.Focus == e }

// check draws a check box, which also takes clicks on its label, back to labelX.
func (s *Screen) check(e *ui.Element, r image.Rectangle, labelX int) {
	s.Box(r, white, fieldBorder)
	if s.focused(e) {
		s.Frame(r.Inset(-2), 2, focusYellow)
	}
	if e.Input.Value() != "" {
		s.tick(centre(r), pick(e.Input.Def.ReadOnly, faint, green))
	}
	s.pressable(e, image.Rect(labelX, r.Min.Y-4, r.Max.X+4, r.Max.Y+4))
	s.places[e] = r
}

// input draws a field, or the cell being edited.
func (s *Screen) input(e *ui.Element, r image.Rectangle) {
	in := e.Input
	active := e.Form == s.app.Active() && e.Form.Editing() == in
	focus := func() bool { return e.Kind == ui.Column || s.app.SetFocus(e) }
	s.places[e] = r
	s.Rounded(r, white, white, pick(in.Def.ReadOnly, paleBorder, fieldBorder))
	whole, first := r, len(s.regions)
	s.regions = append(s.regions, region{})
	button := func(run func()) image.Point {
		r.Max.X -= fieldButton
		place := box(r.Max.X, r.Min.Y, fieldButton, r.Dy())
		s.VLine(place.Min.X, place.Min.Y+1, place.Max.Y-1, paleBorder)
		s.onClick(place, func() {
			if focus() {
				run()
			}
		})
		return centre(place)
	}
	if in.Def.IsRef() {
		s.openIcon(button(in.OpenValue), grey) // the same with no value: pixels must not tell
	}
	if in.Choosable() {
		s.dropArrow(button(in.DropDown))
	}
	if e.Kind == ui.Search {
		s.cross(button(in.Clear), 2.5, pick(in.Text() == "", buttonBorder, grey))
	}
	if active {
		s.Frame(whole.Inset(-1), 2, focusYellow)
	}
	caretAt := s.inputText(e, image.Rect(r.Min.X+5, r.Min.Y+2, r.Max.X-4, r.Max.Y-2), active)
	s.regions[first] = region{Rectangle: r, click: func(c click) {
		if !focus() {
			return
		}
		if in.Editor().Move(caretAt(c.X), c.shift); c.count > 1 {
			in.Editor().SelectAll()
			return
		}
		s.drag = func(p image.Point) { in.Editor().Move(caretAt(p.X), true) }
	}}
}

// inputText draws an input's text, and returns the map from x to a position in it.
func (s *Screen) inputText(e *ui.Element, r image.Rectangle, active bool) (caretAt func(x int) int) {
	defer s.Clip(r)()
	in, y := e.Input, centre(r).Y
	editor := in.Editor()
	text := editor.Text
	offset := func(i int) int { return s.Width(string(text[:i]), body) }
	x := r.Min.X
	if in.Def.Type == config.TypeNumber {
		x = max(x, r.Max.X-offset(len(text))-2)
	}
	if active {
		x = min(x, r.Max.X-2-offset(editor.Caret))
	}
	switch {
	case len(text) > 0:
		s.Text(x, y, string(text), body)
	case e.Kind == ui.Search:
		s.Text(x+1, y, "Поиск (Ctrl+F)", body.In(faint))
	case in.Def.Required:
		s.dotted(r)
	}
	if from, to := editor.Selection(); active && from < to {
		selected := image.Rect(x+offset(from), y-8, x+offset(to), y+8)
		s.Fill(selected, selection)
		s.Text(selected.Min.X, y, string(text[from:to]), body.In(white))
	} else if active && s.Caret && !in.Def.ReadOnly {
		s.VLine(x+offset(editor.Caret), y-8, y+8, 0)
	}
	return func(at int) int { return s.Fitting(text, at-x+3, body) }
}

// dotted marks a required value that is empty.
func (s *Screen) dotted(r image.Rectangle) {
	for x := r.Min.X; x+2 <= r.Max.X; x += 4 {
		s.HLine(x, x+2, r.Max.Y-2, red)
	}
}
