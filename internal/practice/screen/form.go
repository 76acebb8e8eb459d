package screen

import (
	"image"

	"oko/internal/practice/config"
	"oko/internal/practice/paint"
	"oko/internal/practice/ui"
)

const (
	formHeaderHeight = 46
	barHeight        = buttonHeight + gap
	maxMessages      = 4
	maxColumnWidth   = 560
)

func messagesHeight(f *ui.Form) int {
	return pick(f.ShowMessages, 38+min(len(f.Messages), maxMessages)*(lineHeight+4), 0)
}

func (s *Screen) form(f *ui.Form, r image.Rectangle, modal bool) {
	defer s.Clip(r.Inset(1))()
	inner := image.Rect(r.Min.X+margin, r.Min.Y+formHeaderHeight, r.Max.X-margin, r.Max.Y-gap-messagesHeight(f))
	s.formHeader(f, box(inner.Min.X, r.Min.Y+gap, inner.Dx(), buttonHeight), modal)
	s.stack(f.Root, inner)
	if f.ShowMessages {
		s.messages(f, image.Rect(r.Min.X, r.Max.Y-messagesHeight(f), r.Max.X, r.Max.Y))
	}
}

func (s *Screen) messages(f *ui.Form, r image.Rectangle) {
	s.Fill(r, white)
	s.Fill(box(r.Min.X, r.Min.Y, r.Dx(), 5), green)
	s.Text(r.Min.X+margin, r.Min.Y+20, "Сообщения:", bold)
	closer := box(r.Max.X-33, r.Min.Y+8, 24, 24)
	s.cross(centre(closer), 3.5, grey)
	s.onClick(closer, func() { f.ShowMessages = false })
	for i, text := range f.Messages[:min(len(f.Messages), maxMessages)] {
		y := r.Min.Y + 43 + i*(lineHeight+4)
		s.Fill(box(r.Min.X+margin, y-1, 9, 3), 0x3C8CD2)
		s.Text(r.Min.X+margin+18, y, text, body)
	}
}

// height is the room that an element needs, and whether it takes more if there is any.
func (s *Screen) height(e *ui.Element) (height int, stretches bool) {
	switch e.Kind {
	case ui.Bar:
		return barHeight, false
	case ui.Label:
		return fieldPitch, false
	case ui.Columns:
		return max(len(e.Side(false)), len(e.Side(true))) * fieldPitch, false
	case ui.Table, ui.Sheet, ui.Pages:
		return 0, true
	case ui.Folding:
		if height = fieldPitch; e.Collapsed {
			return height, false
		}
	}
	for _, child := range e.Children {
		h, more := s.height(child)
		height, stretches = height+h, stretches || more
	}
	return height, stretches
}

// stack lays out an element's children from top to bottom.
func (s *Screen) stack(parent *ui.Element, r image.Rectangle) {
	spare := r.Dy()
	for _, e := range parent.Children {
		h, _ := s.height(e)
		spare -= h
	}
	y := r.Min.Y
	for i, e := range parent.Children {
		h, stretches := s.height(e)
		if stretches {
			h, spare = h+max(spare, 0), 0
		}
		s.element(e, box(r.Min.X, y, r.Dx(), h-pick(stretches && i < len(parent.Children)-1, gap, 0)))
		y += h
	}
}

func (s *Screen) element(e *ui.Element, r image.Rectangle) {
	switch e.Kind {
	case ui.Bar:
		s.bar(e, r)
	case ui.Label:
		s.Text(r.Min.X, centre(r).Y, e.Title, body)
	case ui.Columns:
		half := min((r.Dx()-3*gap)/2, maxColumnWidth)
		left, right := e.Side(false), e.Side(true)
		if len(left) == 0 || len(right) == 0 {
			half = min(r.Dx()-6*gap, maxColumnWidth)
		}
		s.fields(left, box(r.Min.X, r.Min.Y, half, r.Dy()))
		s.fields(right, box(min(r.Min.X+half+3*gap, r.Max.X-half), r.Min.Y, half, r.Dy()))
	case ui.Folding:
		s.folding(e, r)
	case ui.Pages:
		s.pages(e, r)
	case ui.Table:
		s.table(e, r)
	case ui.Sheet:
		s.sheet(e, r)
	}
}

func (s *Screen) folding(e *ui.Element, r image.Rectangle) {
	style := paint.Style{Size: 15, Color: green}
	title := box(r.Min.X, r.Min.Y, s.Width(e.Title, style)+22, fieldHeight)
	at := image.Pt(title.Min.X+6, centre(title).Y)
	s.Text(at.X+12, at.Y, e.Title, style)
	s.pressable(e, title)
	if e.Collapsed {
		s.Stroke(at, 1.5, green, -2, -4, 2, 0, -2, 4)
		return
	}
	s.Stroke(at, 1.5, green, -4, -2, 0, 2, 4, -2)
	s.stack(e, image.Rect(r.Min.X, r.Min.Y+fieldPitch, r.Max.X, r.Max.Y))
}

func (s *Screen) pages(e *ui.Element, r image.Rectangle) {
	const border = 0xB3B3B3
	sheet := image.Rect(r.Min.X, r.Min.Y+pageTabHeight, r.Max.X, r.Max.Y)
	s.Frame(sheet, 1, border)
	x := r.Min.X
	for _, page := range e.Children {
		tab := box(x, r.Min.Y, s.Width(page.Title, body)+24, pageTabHeight+1)
		s.Box(tab, pick(page == e.Shown, white, 0xEBEBEB), border)
		if page == e.Shown {
			s.Fill(box(tab.Min.X+1, tab.Max.Y-2, tab.Dx()-2, 3), white)
		}
		s.Text(x+12, centre(tab).Y, page.Title, body)
		s.pressable(page, tab)
		x = tab.Max.X - 1
	}
	s.stack(e.Shown, sheet.Inset(gap))
}

func (s *Screen) buttonWidth(e *ui.Element) int {
	return s.Width(e.Title, pick(e.Default, bold, body)) + 28
}

func (s *Screen) button(e *ui.Element, r image.Rectangle) {
	style := pick(e.Default, bold, body).In(pick(e.Enabled(), grey, faint))
	if e.Default {
		s.Rounded(r, 0xFFE83C, 0xECD000, 0xAA9600)
	} else {
		s.Rounded(r, white, 0xECECEC, buttonBorder)
	}
	if e.Form.Focus == e {
		s.Frame(r.Inset(-3), 1, focusYellow)
	}
	s.Text(centre(r).X-s.Width(e.Title, style)/2, centre(r).Y, e.Title, style)
	s.pressable(e, r)
}

// bar draws buttons from the left, and the search box and «Еще» from the right.
// The moved fault swaps the two ends.
func (s *Screen) bar(bar *ui.Element, r image.Rectangle) {
	left, right := r.Min.X, r.Max.X
	take := func(width int, fromRight bool) image.Rectangle {
		if fromRight != s.app.Has(config.Moved) {
			right -= width + gap
			return box(right+gap, r.Min.Y, width, buttonHeight)
		}
		left += width + gap
		return box(left-width-gap, r.Min.Y, width, buttonHeight)
	}
	more := take(62, true)
	s.Rounded(more, white, 0xECECEC, buttonBorder)
	s.Text(more.Min.X+13, centre(more).Y, "Еще", body.In(grey))
	s.dropArrow(image.Pt(more.Max.X-12, centre(more).Y))
	s.places[bar] = more
	s.onClick(more, func() { s.app.OpenMore(bar) })
	for _, e := range bar.Children {
		if e.Kind == ui.Search {
			s.input(e, take(240, true))
		} else if !e.MenuOnly {
			s.button(e, take(s.buttonWidth(e), false))
		}
	}
}
