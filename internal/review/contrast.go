package review

import (
	"context"
	"image/color"
	"slices"

	"oko/internal/findings"
	"oko/perception"
)

// The ratios below which text counts as unreadable. Grey may be meant: 1C draws what is disabled at about 1.8,
// and the hint in an empty field at about 1.4.
const (
	leastInColour = 1.8
	leastInGrey   = 1.5
	leastInField  = 1.25
)

var hints = phrases("поиск, search")

// checkContrast finds pale strips, and reports those that turn out to be text once they are made black.
func (s *screen) checkContrast(ctx context.Context) error {
	var pale []ink
	for _, box := range strips(s.frame, paleStep, s.height) {
		if k := inkOf(s.frame, box); s.inFront(box) && box.Dx() >= 2*s.height && k.pen != k.paper && k.contrast() < s.leastContrast(k) {
			pale = append(pale, k)
		}
	}
	readings, err := s.reread(ctx, pale, 1, 1.3)
	for i, both := range readings {
		if k := pale[i]; both != nil && letters(both[0]) >= 4 && slices.Equal(wordsOf(both[0]), wordsOf(both[1])) && place(hints, both[0]) != 0 {
			s.add(Contrast, findings.Warning, k.box, both[0], s.Sprintf("The text %s can hardly be seen: its contrast is %.1f to 1", quote(both[0]), k.contrast()))
		}
	}
	return err
}

func (s *screen) leastContrast(k ink) float64 {
	// With sub-pixel smoothing a grey stroke has coloured edges, so the tint is taken over the whole strip.
	var tint [3]int
	for y := k.box.Min.Y; y < k.box.Max.Y; y++ {
		for x := k.box.Min.X; x < k.box.Max.X; x++ {
			c := s.frame.RGBAAt(x, y)
			tint[0], tint[1], tint[2] = tint[0]+int(c.R)-int(k.paper.R), tint[1]+int(c.G)-int(k.paper.G), tint[2]+int(c.B)-int(k.paper.B)
		}
	}
	most, least := slices.Max(tint[:]), slices.Min(tint[:])
	_, inField := s.within(k.box, perception.Field)
	switch {
	case 2*(most-least) > max(most, -least) && !isGrey(k.pen):
		return leastInColour
	case inField:
		return leastInField
	}
	return leastInGrey
}

func isGrey(c color.RGBA) bool { return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < 24 }
