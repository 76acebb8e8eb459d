package review

import (
	"image"
	"math"
	"slices"
	"strings"

	"oko/internal/findings"
	"oko/perception"
)

// caption is the last line of a control's caption.
type caption struct {
	ink
	text string
	// label is set for one that stands to the left of its field, where 1C ends it with a colon.
	label bool
	// dots is the number of dots that end it: 1 for a full stop, 2 for a colon, 3 for an ellipsis.
	dots int
	// end is the column after its last ink.
	end int
}

// checkClipped has two witnesses: the last letter is only the start of one, and the colon that the form's other
// labels have is missing. Either alone is a warning. Values and cells are left alone: they scroll, and their columns stretch.
func (s *screen) checkClipped() {
	captions := s.captions()
	var colons []caption
	bare := 0
	for _, c := range captions {
		if c.label && c.dots == 2 {
			colons = append(colons, c)
		} else if c.label && c.dots == 0 {
			bare++
		}
	}
	aligned := func(box image.Rectangle) bool {
		return slices.ContainsFunc(colons, func(c caption) bool { return max(box.Min.X-c.box.Min.X, c.box.Min.X-box.Min.X) <= 2 })
	}
	for _, k := range s.strips {
		if aligned(k.box) && s.isSliver(k) {
			s.add(Clipped, findings.Warning, k.box, s.nearestCaption(k.box), s.Sprintf("A label seems to have lost its top or its bottom"))
		}
	}
	for _, c := range captions {
		lacksColon := c.label && c.dots == 0 && aligned(c.box) && (bare == 1 || len(colons) >= 3*bare)
		width := s.cutWidth(c)
		text := quote(c.text)
		switch {
		case c.label && c.dots == 3:
			s.add(Clipped, findings.Warning, c.box, c.text, s.Sprintf("The label %s does not fit, and ends in an ellipsis", text))
		case width > 0 && lacksColon:
			s.add(Clipped, findings.Error, c.box, c.text, s.Sprintf("The caption %s is cut in mid-letter", text))
		case 4*width >= s.height && 2*width < s.height && s.endsInTheOpen(c): // a wider one may be a whole letter
			s.add(Clipped, findings.Warning, c.box, c.text, s.Sprintf("The caption %s seems to be cut in mid-letter", text))
		case lacksColon:
			s.add(Clipped, findings.Warning, c.box, c.text, s.Sprintf("The label %s seems to be cut: it lacks the colon that the others have", text))
		}
	}
}

// isSliver is true for a row of glyphs that is too low for letters, beside a field that shows in full.
func (s *screen) isSliver(k ink) bool {
	const leastGlyphs = 5
	return 2*k.box.Dy() <= s.height && len(k.blobs(half)) >= leastGlyphs && slices.ContainsFunc(s.scene.Elements, func(f perception.Element) bool {
		return f.Role == perception.Field && f.Box.Min.X >= k.box.Max.X && f.Box.Min.Y < k.box.Min.Y && f.Box.Max.Y > k.box.Max.Y+s.height/2 && 2*f.Box.Dy() >= 3*s.height
	}) && !s.isData(k.box)
}

func (s *screen) captions() (captions []caption) {
	for _, e := range s.scene.Elements {
		if e.Covered || e.Role == perception.Field || e.Role == perception.Cell || letters(e.Caption) < 2 || s.isData(e.Box) {
			continue
		}
		box := s.lastLineOf(e)
		if box.Empty() {
			continue
		}
		c := caption{ink: inkOf(s.frame, image.Rect(box.Min.X-1, box.Min.Y, box.Max.X+1, box.Max.Y)), text: e.Caption}
		c.label = e.Role == perception.Checkbox && box.Max.X < e.Point.X || slices.ContainsFunc(s.scene.Elements, func(f perception.Element) bool {
			return labels(e, f) && f.Box.Min.X > centre(box).X && f.Box.Min.Y < e.Box.Max.Y && f.Box.Max.Y > e.Box.Min.Y
		})
		c.readEnding(s.height)
		captions = append(captions, c)
	}
	return captions
}

func (s *screen) lastLineOf(e perception.Element) (box image.Rectangle) {
	room := e.Box.Inset(-s.height / 4)
	if e.Role == perception.Checkbox && e.Point.X > centre(e.Box).X {
		room.Max.X = 2*e.Point.X - e.Box.Max.X - 2 // up to the square
	}
	for _, k := range s.strips {
		part := k.box.Intersect(room)
		if 2*part.Dy() > max(k.box.Dy(), s.height) && (box.Empty() || centre(part).Y > box.Max.Y || part.Max.X > box.Max.X && centre(part).Y > box.Min.Y) {
			box = part
		}
	}
	if !box.Empty() && e.Role == perception.Text && e.Box.Dy() < 2*s.height {
		return box.Union(e.Box)
	}
	return box
}

// readEnding counts dots in the pixels, since Tesseract reads a colon into half a letter, and often misses a real one.
func (c *caption) readEnding(height int) {
	for c.end = len(c.columns); c.end > 0 && c.peak(c.end-1) < faint; {
		c.end--
	}
	var dots []image.Rectangle
	// At the higher level a dot comes loose from a letter that it touches.
	for _, level := range []float64{half, solid} {
		blobs := c.blobs(level)
		n := len(blobs)
		for n > 0 && max(blobs[n-1].box.Dx(), blobs[n-1].box.Dy()) <= max(3, height/4) {
			n--
		}
		for _, b := range slices.Backward(blobs[n:]) {
			if n > 0 && b.box.Min.X >= blobs[n-1].box.Max.X { // else it is a scrap of that letter
				dots = append(dots, b.box)
			}
		}
		if len(dots) > 0 {
			break
		}
	}
	switch {
	case len(dots) >= 2 && max(dots[0].Min.Y-dots[1].Min.Y, dots[1].Min.Y-dots[0].Min.Y) > 2:
		c.dots = 2
	case len(dots) >= 3 || strings.HasSuffix(c.text, "...") || strings.HasSuffix(c.text, "…"):
		c.dots = 3
	case len(dots) > 0 || strings.HasSuffix(c.text, "?"):
		c.dots = 1
	}
}

// endsInTheOpen is false where a window, a list or the picture's edge may be what hides the rest.
func (s *screen) endsInTheOpen(c caption) bool {
	x := c.box.Min.X + c.end
	return s.isFlat(image.Rect(x, c.box.Min.Y, x+s.height/2, c.box.Max.Y), 3) || s.isFlat(image.Rect(x, centre(c.box).Y, x+s.height, centre(c.box).Y+1), 1)
}

// cutWidth returns the width of a caption's last glyph if that is the start of a letter, else 0. The screen is its own
// font sample: the glyph's pixels occur in other text with strokes that go on, and nowhere as a whole letter.
func (s *screen) cutWidth(c caption) int {
	if c.dots > 0 || c.peak(c.end-1) < solid {
		return 0
	}
	for width := min(s.height*2/3, c.end); width >= 2; width-- {
		start := c.end - width
		if c.peak(start-1) >= solid && width < s.height/3 {
			continue
		}
		goesOn, ends := 0, 0
		for _, other := range s.strips {
			for x := range len(other.columns) - width + 1 {
				if y, same := c.matches(start, width, other, x); same && !other.box.Overlaps(c.box) {
					if other.strokeCrosses(x+width, y, c.box.Dy()) {
						goesOn++
					} else {
						ends++
					}
				}
			}
		}
		if goesOn+ends > 0 {
			return width * min(goesOn, 1) * (1 - min(ends, 1))
		}
	}
	return 0
}

// matches reports whether some columns show the same shape as those of another line from x on, and at which row of it.
func (k ink) matches(start, width int, other ink, x int) (int, bool) {
	const tolerance = 0.012 // of the ink's energy: room for JPEG, and none for another letter
	height := k.box.Dy()
	for y := -height / 2; y <= other.box.Dy()-height/2; y++ {
		var ours, theirs, both float64
		for dx := range width {
			for row := min(0, -y); row < max(height, other.box.Dy()-y); row++ {
				a, b := k.at(start+dx, row), other.at(x+dx, y+row)
				ours, theirs, both = ours+a*a, theirs+b*b, both+a*b
			}
			if ours > 1 && both*both < 0.8*ours*theirs || math.Abs(ours-theirs) > 1+ours/2 {
				both = 0
				break
			}
		}
		if both > 0 && both*both >= (1-tolerance)*ours*theirs {
			return y, true
		}
	}
	return 0, false
}

// strokeCrosses reports whether a stroke runs from the column before x into x, within some rows.
func (k ink) strokeCrosses(x, top, height int) bool {
	for y := top; y < top+height; y++ {
		if k.at(x-1, y) >= solid && max(k.at(x, y-1), k.at(x, y), k.at(x, y+1)) >= solid {
			return true
		}
	}
	return false
}
