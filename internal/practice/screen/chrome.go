package screen

import (
	"image"
	"slices"
	"strings"

	"oko/internal/practice/paint"
	"oko/internal/practice/ui"
)

// Title is the main window's title: it names the application, never the form.
func Title(a *ui.App) string {
	if a.Title == "" {
		return ui.Platform
	}
	return a.Title + " (" + ui.Platform + ")"
}

func (s *Screen) mainWindow(all image.Rectangle) {
	a := s.app
	s.Fill(box(0, 0, all.Dx()+1, titleHeight), panelYellow)
	s.HLine(0, all.Max.X+1, titleHeight-1, panelEdge)
	s.Text(margin, titleHeight/2, Title(a), body)
	quit := box(all.Max.X-titleHeight, 0, titleHeight, titleHeight)
	s.cross(centre(quit), 5, ink)
	s.onClick(quit, a.Quit)
	s.tabs(box(0, titleHeight, all.Dx(), tabsHeight))

	work := image.Rect(s.sections(titleHeight+tabsHeight, all.Max.Y), titleHeight+tabsHeight, all.Max.X, all.Max.Y)
	if a.Section != nil {
		s.functions(work)
	} else {
		s.form(a.Tab, work, false)
	}
}

func (s *Screen) tabs(r image.Rectangle) {
	a := s.app
	s.Fill(box(r.Min.X, r.Min.Y, r.Dx()+1, r.Dy()), strip)
	s.HLine(r.Min.X, r.Max.X+1, r.Max.Y-1, paleBorder)
	const trimmings = 44
	widths := func(limit int) (sum int) {
		for _, f := range a.Tabs {
			sum += min(limit, s.Width(f.Title(), body)+trimmings)
		}
		return sum
	}
	limit := 480
	for limit > trimmings && widths(limit) > r.Dx() {
		limit -= 4
	}
	x := r.Min.X
	for i, f := range a.Tabs {
		tab := box(x, r.Min.Y, min(limit, s.Width(f.Title(), body)+trimmings), r.Dy()-1)
		x = tab.Max.X
		if f == a.Tab {
			s.Fill(tab, white)
			s.Fill(box(tab.Min.X, tab.Max.Y-2, tab.Dx(), 2), green)
		}
		s.VLine(tab.Max.X-1, tab.Min.Y, tab.Max.Y, paleBorder)
		y := centre(tab).Y
		s.Text(tab.Min.X+pick(i == 0, 32, 12), y, s.Shorten(f.Title(), tab.Dx()-trimmings, body), body)
		s.onClick(tab, func() { a.Show(f) })
		if i == 0 {
			s.house(image.Pt(tab.Min.X+17, y), grey)
			continue
		}
		closer := box(tab.Max.X-25, tab.Min.Y, 22, tab.Dy())
		s.cross(centre(closer), 3, grey)
		s.onClick(closer, func() { a.Close(f) })
	}
}

// sections draws the panel on the left and returns its width.
func (s *Screen) sections(top, bottom int) int {
	width := 140
	for _, e := range s.app.Commands.Children {
		width = max(width, s.Width(e.Title, body)+60)
	}
	s.Fill(image.Rect(0, top, width, bottom+1), panelYellow)
	s.VLine(width-1, top, bottom+1, panelEdge)
	for i, e := range s.app.Commands.Children {
		item := box(0, top+2+i*sectionHeight, width, sectionHeight)
		if e == s.app.Section {
			s.Fill(item, white)
		}
		s.sectionIcon(image.Pt(22, centre(item).Y), i)
		s.Text(42, centre(item).Y, e.Title, body)
		s.pressable(e, item)
	}
	return width
}

func (s *Screen) pressable(e *ui.Element, r image.Rectangle) {
	s.places[e] = r
	s.onClick(r, func() { s.app.Press(e) })
}

func (s *Screen) functions(r image.Rectangle) {
	section := s.app.Section
	s.Text(r.Min.X+30, r.Min.Y+30, section.Title, heading.In(green))
	closer := box(r.Max.X-34, r.Min.Y+8, 26, 26)
	s.cross(centre(closer), 3.5, grey)
	s.onClick(closer, func() { s.app.Section = nil })
	for i, e := range section.Children {
		link := box(r.Min.X+26, r.Min.Y+54+i*30, s.Width(e.Title, body)+8, 26)
		s.Text(link.Min.X+4, centre(link).Y, e.Title, body)
		s.pressable(e, link)
	}
}

// formHeader draws the navigation buttons, the title, the window menu and the cross.
func (s *Screen) formHeader(f *ui.Form, r image.Rectangle, modal bool) {
	a, x := s.app, r.Min.X
	at := slices.Index(a.Tabs, f)
	if !modal {
		for _, step := range []int{-1, 1} {
			button := box(x, r.Min.Y, 36, buttonHeight)
			possible := at+step >= 0 && at+step < len(a.Tabs)
			s.Rounded(button, white, 0xECECEC, buttonBorder)
			s.arrow(centre(button), float64(step), pick(possible, ink, buttonBorder))
			if x = button.Max.X - 1; possible {
				s.onClick(button, func() { a.Switch(step) })
			}
		}
		x += 22
	}
	s.Text(x, centre(r).Y, s.Shorten(f.Title(), r.Max.X-x-60, heading), heading)
	menu := box(r.Max.X-50, r.Min.Y, 24, r.Dy())
	for dy := -4; dy <= 4; dy += 4 {
		s.Disc(centre(menu).Add(image.Pt(0, dy)), 1.3, grey)
	}
	s.places[f.Root] = menu
	s.onClick(menu, func() { a.OpenWindowMenu(f) })
	if at != 0 {
		closer := box(r.Max.X-20, r.Min.Y, 24, r.Dy())
		s.cross(centre(closer), 3.5, grey)
		s.onClick(closer, func() { a.Close(f) })
	}
}

func (s *Screen) floating(r image.Rectangle, shadow int) {
	for spread := 1; spread <= shadow; spread++ {
		outer := r.Inset(-spread)
		s.Shade(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, r.Min.Y))
		s.Shade(image.Rect(outer.Min.X, r.Max.Y, outer.Max.X, outer.Max.Y))
		s.Shade(image.Rect(outer.Min.X, r.Min.Y, r.Min.X, r.Max.Y))
		s.Shade(image.Rect(r.Max.X, r.Min.Y, outer.Max.X, r.Max.Y))
	}
	s.Box(r, white, fieldBorder)
}

func centred(in image.Rectangle, width, height int) image.Rectangle {
	width, height = min(width, in.Dx()-40), min(height, in.Dy()-40)
	return box(centre(in).X-width/2, centre(in).Y-height/2, width, height)
}

func (s *Screen) modal(f *ui.Form, all image.Rectangle, depth int) {
	if f.Dialog {
		s.dialog(f, all)
		return
	}
	height := 540
	if natural, stretches := s.height(f.Root); !stretches {
		height = natural + formHeaderHeight + margin + messagesHeight(f)
	}
	r := centred(all, 780, height).Add(image.Pt(depth%2*16, depth%2*16))
	s.floating(r, 6)
	s.form(f, r, true)
}

func (s *Screen) dialog(f *ui.Form, all image.Rectangle) {
	const width, pad = 520, 24
	indent := pick(f.Icon == ui.IconNone, pad, 96)
	type line struct {
		text  string
		style paint.Style
		y     int
	}
	var lines []line
	var bar, field *ui.Element
	y := 58
	for _, e := range f.Root.Children {
		switch style := pick(e.Name == ui.Heading, heading.In(ink), body); e.Kind {
		case ui.Label:
			wrapped := s.Wrap(e.Title, width-indent-pad, style)
			for _, text := range wrapped[:min(len(wrapped), 12)] {
				lines, y = append(lines, line{text, style, y}), y+style.Size+5
			}
			y += gap
		case ui.Bar:
			bar = e
		default:
			field = e
		}
	}
	r := centred(all, width, max(y, 104)+buttonHeight+pad)
	s.floating(r, 6)
	s.Text(r.Min.X+margin, r.Min.Y+20, f.Title(), paint.Style{Size: 15})
	closer := box(r.Max.X-32, r.Min.Y+8, 24, 24)
	s.cross(centre(closer), 4, grey)
	s.onClick(closer, func() { s.app.Close(f) })
	s.dialogIcon(f.Icon, r.Min.Add(image.Pt(50, 72)))
	for _, l := range lines {
		s.Text(r.Min.X+indent, r.Min.Y+l.y, l.text, l.style)
	}
	if field != nil {
		s.input(field, box(r.Min.X+pad, r.Min.Y+y-16, r.Dx()-2*pad, fieldHeight))
	}
	x := r.Max.X - pad
	for _, e := range slices.Backward(bar.Children) {
		w := max(s.buttonWidth(e), 70)
		s.button(e, box(x-w, r.Max.Y-buttonHeight-16, w, buttonHeight))
		x -= w + gap
	}
}

func (s *Screen) dialogIcon(icon ui.Icon, at image.Point) {
	if icon == ui.IconNone {
		return
	}
	c := pick(icon == ui.IconError, red, 0x3C8CD2)
	s.Disc(at, 24, c)
	s.Disc(at, 22, white)
	if icon == ui.IconError {
		s.Stroke(at, 2, c, -9, -9, 9, 9)
		s.Stroke(at, 2, c, -9, 9, 9, -9)
		return
	}
	sign, style := pick(icon == ui.IconQuestion, "?", "i"), paint.Style{Size: 28, Color: c}
	s.Text(at.X-s.Width(sign, style)/2, at.Y, sign, style)
}

func shortcutText(chord string) string {
	keys := strings.Split(strings.NewReplacer("insert", "ins", "delete", "del").Replace(chord), "+")
	for i, key := range keys {
		if key != "" {
			keys[i] = strings.ToUpper(key[:1]) + key[1:]
		}
	}
	return strings.Join(keys, "+")
}

func (s *Screen) popup(p *ui.Popup, all image.Rectangle) {
	const itemHeight = 26
	anchor, isList := s.places[p.Owner], p.Owner.Input != nil
	width := max(pick(isList, anchor.Dx(), 0), s.Width(p.Note, body)+24, 200)
	for _, item := range p.Items {
		width = max(width, s.Width(item.Title+shortcutText(item.Shortcut), body)+56)
	}
	width = min(width, 520)
	height := (len(p.Items)+pick(p.Note != "", 1, 0))*itemHeight + 8
	x, y := pick(isList, anchor.Min.X, anchor.Max.X-width), anchor.Max.Y+2
	if p == s.contextMenu {
		x, y = s.contextAt.X, min(s.contextAt.Y, all.Max.Y-height)
	} else if y+height > all.Max.Y {
		y = max(0, anchor.Min.Y-height-2)
	}
	r := box(max(0, min(x, all.Max.X-width)), y, width, height)
	s.floating(r, 3)
	s.regions = append(s.regions, region{Rectangle: r, popup: true, click: func(click) {}})
	row := box(r.Min.X+1, r.Min.Y+4, width-2, itemHeight)
	if p.Note != "" {
		s.Text(row.Min.X+gap, centre(row).Y, s.Shorten(p.Note, width-24, body), body)
		row = row.Add(image.Pt(0, itemHeight))
	}
	for i, item := range p.Items {
		if i == p.Current {
			s.Fill(row, currentCell)
		}
		style, y := body.In(pick(item.Disabled, faint, pick(item.Link, blue, ink))), centre(row).Y
		s.Text(row.Min.X+gap, y, s.Shorten(item.Title, width-24, style), style)
		if item.Link {
			s.HLine(row.Min.X+gap, row.Min.X+gap+s.Width(item.Title, style), y+7, blue)
		}
		keys := shortcutText(item.Shortcut)
		s.Text(row.Max.X-gap-s.Width(keys, body), y, keys, body.In(0x737373))
		s.regions = append(s.regions, region{Rectangle: row, popup: true, click: func(click) { s.app.Pick(i) }})
		row = row.Add(image.Pt(0, itemHeight))
	}
}
