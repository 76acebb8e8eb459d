package screen

import (
	"image"

	"oko/internal/practice/config"
	"oko/internal/practice/ui"
)

const (
	scrollWidth = 14
	cellPadding = 8
	treeIndent  = 18
)

// columnEdges shares a table's width out, giving more to names than to numbers.
func columnEdges(g *ui.Grid, r image.Rectangle) []int {
	weights, total := make([]int, len(g.Columns)), 0
	for i, column := range g.Columns {
		switch def := column.Input.Def; {
		case def.Name == config.LineNumber:
			weights[i] = 3
		case def.Name == config.Description:
			weights[i] = 20
		case def.IsRef():
			weights[i] = pick(g.List, 12, 20)
		case def.Type == config.TypeDateTime, def.Type == config.TypeString && def.Name != config.Code && def.Name != config.Number:
			weights[i] = 12
		default:
			weights[i] = 8
		}
		total += weights[i]
	}
	edges, sum := []int{r.Min.X}, 0
	for _, weight := range weights {
		sum += weight
		edges = append(edges, r.Min.X+r.Dx()*sum/total)
	}
	return edges
}

// commandsOf finds a table's command bar; a list uses its form's.
func commandsOf(table *ui.Element) *ui.Element {
	return pick(table.Grid.List, table.Form.Root, table).Children[0]
}

func (s *Screen) table(e *ui.Element, r image.Rectangle) {
	g := e.Grid
	if bar := e.Children[0]; bar.Kind == ui.Bar {
		s.bar(bar, r)
		r.Min.Y += barHeight
	}
	s.places[e] = r
	s.Frame(r, 1, fieldBorder)
	r = r.Inset(1)
	defer s.Clip(r)()
	if g.Height = max(1, (r.Dy()-headerHeight)/rowHeight); s.grids[g] != g.Height {
		s.grids[g], g.Top = g.Height, 0
		g.Reveal()
	}
	s.regions = append(s.regions, region{Rectangle: r, menu: commandsOf(e), click: func(click) { s.app.SetFocus(e) }})
	s.Fill(box(r.Min.X, r.Min.Y, r.Dx(), headerHeight), strip)
	s.HLine(r.Min.X, r.Max.X, r.Min.Y+headerHeight-1, paleBorder)
	rows := s.scroller(image.Rect(r.Min.X, r.Min.Y+headerHeight, r.Max.X, r.Max.Y), &g.Top, g.Height, len(g.Rows))
	edges := columnEdges(g, rows)
	for i, column := range g.Columns {
		s.columnHeader(g, column, image.Rect(edges[i], r.Min.Y, edges[i+1], rows.Min.Y))
	}
	for row := g.Top; row < min(len(g.Rows), g.Top+g.Height); row++ {
		line := box(rows.Min.X, rows.Min.Y+(row-g.Top)*rowHeight, rows.Dx(), rowHeight)
		s.Fill(line, pick(row == g.Row || g.AllSelected, currentRow, pick(row%2 == 1, 0xFAFAFA, white)))
		s.HLine(line.Min.X, line.Max.X, line.Max.Y-1, gridLine)
		for i := range g.Columns {
			s.cell(g, row, i, image.Rect(edges[i], line.Min.Y, edges[i+1], line.Max.Y-1))
		}
	}
}

func (s *Screen) columnHeader(g *ui.Grid, column *ui.Element, r image.Rectangle) {
	s.VLine(r.Max.X, r.Min.Y, r.Max.Y, paleBorder)
	s.Text(r.Min.X+cellPadding, centre(r).Y, s.Shorten(column.Title, r.Dx()-cellPadding, body), body.In(grey))
	if g.Sorted == column {
		at, d := image.Pt(r.Max.X-12, centre(r).Y), pick(g.Descending, -1.0, 1.0)
		s.Polygon(at, grey, 0, 5*d, 3.5, d, 0.6, d, 0.6, -5*d, -0.6, -5*d, -0.6, d, -3.5, d)
	}
	s.places[column] = r
	if g.List {
		s.onClick(r, func() { g.Sort(column) })
	}
}

func (s *Screen) cell(g *ui.Grid, row, column int, r image.Rectangle) {
	e, line := g.Columns[column], g.Rows[row]
	def, current := e.Input.Def, row == g.Row && column == g.Column
	if current && g.Editing {
		s.input(e, r.Inset(1))
		return
	}
	if current {
		s.Fill(r, currentCell)
	}
	s.regions = append(s.regions, region{Rectangle: r, menu: commandsOf(e.Parent), click: func(c click) {
		if g.Select(row, column) && (c.count == 2 || c.count == 1 && def.Type == config.TypeBoolean && !g.List) {
			g.Choose()
		}
	}})
	if !g.List {
		s.VLine(r.Max.X, r.Min.Y, r.Max.Y, gridLine)
	} else if column == 0 {
		r.Min.X = s.rowIcons(g, row, r)
	}
	text, y := s.Shorten(g.Cell(row, column), r.Dx()-2*cellPadding, body), centre(r).Y
	switch {
	case def.Type == config.TypeBoolean:
		if line.Values[def.Name] != "" {
			s.tick(image.Pt(r.Min.X+16, y), green)
		}
	case text == "" && def.Required && !g.List:
		s.dotted(r.Inset(4))
	case def.Type == config.TypeNumber:
		s.Text(r.Max.X-cellPadding-s.Width(text, body), y, text, body)
	default:
		s.Text(r.Min.X+cellPadding, y, text, body)
	}
}

// rowIcons draws a list row's tree button and picture, and returns where its text may start.
func (s *Screen) rowIcons(g *ui.Grid, row int, r image.Rectangle) int {
	line := g.Rows[row]
	at := image.Pt(r.Min.X+14+line.Depth*treeIndent+pick(line.Depth > 0 && !line.Folder, treeIndent, 0), centre(r).Y)
	switch {
	case line.Folder:
		s.Box(box(at.X-5, at.Y-5, 11, 11), white, fieldBorder)
		s.HLine(at.X-2, at.X+3, at.Y, grey)
		if !line.Expanded {
			s.VLine(at.X, at.Y-2, at.Y+3, grey)
		}
		s.onClick(box(at.X-10, r.Min.Y, 20, r.Dy()), func() {
			if g.Select(row, 0) {
				g.Expand(!line.Expanded)
			}
		})
		at.X += treeIndent + 2
		s.Polygon(at, 0xE8B838, -7, -6, -2, -6, 0, -4, 7, -4, 7, 5, -7, 5)
	case line.Values[config.Number] != "":
		s.Box(box(at.X-5, at.Y-6, 11, 13), white, 0x6B8FB0)
		if line.Values[config.Posted] != "" {
			s.tick(at.Add(image.Pt(2, 2)), green)
		}
	default:
		s.Box(box(at.X-5, at.Y-2, 10, 4), 0x8FB4D4, 0x4A7399)
	}
	if line.Values[config.DeletionMark] != "" {
		s.cross(at.Add(image.Pt(2, 2)), 4, red)
	}
	return at.X + 6
}

// scroller keeps top in range, takes the wheel, and draws a scroll bar if the rows overflow.
// It returns the room left for them.
func (s *Screen) scroller(r image.Rectangle, top *int, visible, total int) image.Rectangle {
	*top = max(0, min(*top, total-visible))
	s.regions = append(s.regions, region{Rectangle: r, wheel: func(rows int) { *top += rows }})
	if total <= visible {
		return r
	}
	track := image.Rect(r.Max.X-scrollWidth, r.Min.Y, r.Max.X, r.Max.Y)
	thumb := box(track.Min.X+3, track.Min.Y+track.Dy()**top/total, scrollWidth-6, max(track.Dy()*visible/total, 12))
	s.Fill(track, 0xFAFAFA)
	s.Rounded(thumb, 0xC4C4C4, 0xC4C4C4, 0xC4C4C4)
	s.regions = append(s.regions, region{Rectangle: track, click: func(c click) {
		if start := *top; c.Y >= thumb.Min.Y && c.Y < thumb.Max.Y {
			s.drag = func(p image.Point) { *top = start + (p.Y-c.Y)*total/track.Dy() }
		} else {
			*top += pick(c.Y < thumb.Min.Y, -visible, visible)
		}
	}})
	r.Max.X = track.Min.X
	return r
}

func (s *Screen) sheet(e *ui.Element, r image.Rectangle) {
	const height = 22
	sheet := e.Sheet
	s.places[e] = r
	s.Frame(r, 1, fieldBorder)
	defer s.Clip(r.Inset(1))()
	if len(sheet.Lines) == 0 {
		s.Text(r.Min.X+margin, r.Min.Y+22, sheet.State, body)
		return
	}
	visible := max(1, (r.Dy()-2*gap)/height)
	s.scroller(r.Inset(1), &sheet.Top, visible, len(sheet.Lines))
	x := r.Min.X + gap
	for column := range sheet.Lines[0] {
		width := 100
		for _, line := range sheet.Lines {
			width = max(width, s.Width(line[column], bold)+2*cellPadding)
		}
		for i := sheet.Top; i < min(len(sheet.Lines), sheet.Top+visible); i++ {
			text, outer := sheet.Lines[i][column], i == 0 || i == len(sheet.Lines)-1
			cell, style := box(x, r.Min.Y+gap+(i-sheet.Top)*height, width+1, height+1), pick(outer, bold, body)
			s.Box(cell, pick(outer, strip, white), paleBorder)
			s.Text(pick(column < sheet.Keys, x+cellPadding, cell.Max.X-cellPadding-s.Width(text, style)), centre(cell).Y, text, style)
		}
		x += width
	}
}
