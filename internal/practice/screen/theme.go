package screen

import (
	"image"

	"oko/internal/practice/paint"
)

// Taxi's colours.
const (
	white        paint.Color = 0xFFFFFF
	ink          paint.Color = 0x333333
	grey         paint.Color = 0x4D4D4D
	faint        paint.Color = 0xA0A0A0
	panelYellow  paint.Color = 0xFBED9E
	panelEdge    paint.Color = 0xCDBB5A
	strip        paint.Color = 0xF2F2F2
	green        paint.Color = 0x009646
	red          paint.Color = 0xE03030
	blue         paint.Color = 0x1C55AE
	buttonBorder paint.Color = 0xB2B2B2
	fieldBorder  paint.Color = 0xA0A0A0
	paleBorder   paint.Color = 0xD7D7D7
	gridLine     paint.Color = 0xE6E6E6
	focusYellow  paint.Color = 0xFACC1F
	selection    paint.Color = 0x536AC2
	currentRow   paint.Color = 0xFEF2C7
	currentCell  paint.Color = 0xFDE68F
)

// Taxi's sizes.
const (
	titleHeight   = 32
	tabsHeight    = 31
	sectionHeight = 35
	buttonHeight  = 26
	fieldHeight   = 25
	fieldPitch    = 34
	fieldButton   = 21
	pageTabHeight = 27
	headerHeight  = 30
	rowHeight     = 29
	lineHeight    = 18
	margin        = 13
	gap           = 10
)

var (
	body    = paint.Style{Size: 13, Color: ink}
	bold    = paint.Style{Size: 13, Bold: true, Color: ink}
	heading = paint.Style{Size: 18}
)

func box(x, y, width, height int) image.Rectangle {
	return image.Rect(x, y, x+max(width, 0), y+max(height, 0))
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (s *Screen) cross(at image.Point, arm float64, c paint.Color) {
	s.Stroke(at, 1.3, c, -arm, -arm, arm, arm)
	s.Stroke(at, 1.3, c, -arm, arm, arm, -arm)
}

func (s *Screen) dropArrow(at image.Point) { s.Polygon(at, grey, -3.5, -1, 3.5, -1, 0, 3) }

func (s *Screen) tick(at image.Point, c paint.Color) {
	s.Stroke(at, 2.2, c, -4.5, -1, -1, 3.5, 5.5, -5)
}

// arrow points right for a positive direction and left for a negative one.
func (s *Screen) arrow(at image.Point, direction float64, c paint.Color) {
	d := direction
	s.Polygon(at, c, 7*d, 0, d, -5, d, -1, -7*d, -1, -7*d, 1, d, 1, d, 5)
}

func (s *Screen) house(at image.Point, c paint.Color) {
	s.Polygon(at, c, 0, -7, 8, 0, 5, 0, 5, 6, 2, 6, 2, 1, -2, 1, -2, 6, -5, 6, -5, 0, -8, 0)
}

func (s *Screen) openIcon(at image.Point, c paint.Color) {
	s.Frame(box(at.X-5, at.Y-2, 7, 7), 1, c)
	s.Box(box(at.X-2, at.Y-5, 7, 7), white, c)
}

func (s *Screen) sectionIcon(at image.Point, index int) {
	switch index % 3 {
	case 0:
		s.Polygon(at, grey, -8, -6, 8, -6, 5, 3, -5, 3)
		s.Disc(at.Add(image.Pt(-4, 6)), 1.7, grey)
		s.Disc(at.Add(image.Pt(4, 6)), 1.7, grey)
	case 1:
		for i := range 4 {
			s.Fill(box(at.X-7+i%2*8, at.Y-7+i/2*8, 6, 6), grey)
		}
	default:
		s.Frame(box(at.X-3, at.Y-7, 10, 12), 1, grey)
		s.Fill(box(at.X-7, at.Y-4, 10, 12), grey)
	}
}
