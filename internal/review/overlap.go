package review

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"oko/internal/findings"
	"oko/perception"
)

// checkOverlap finds text in which the letters have grown into one tangle, and which reads differently each time.
// It is an error if a field beside it is left with no label: that is where one of the two captions belongs.
func (s *screen) checkOverlap(ctx context.Context) error {
	var tangled []ink
	worst := map[image.Rectangle]float64{}
	for _, k := range s.strips {
		for _, b := range s.knots(k) {
			crossings := s.crossings(k, b)
			if crossings < someTangle {
				continue
			}
			word := k.wordAround(b.box.Min.X, b.box.Max.X, s.height/3)
			if _, known := worst[word]; !known && word.Dx() >= 2*word.Dy() { // an icon is square
				tangled = append(tangled, inkOf(s.frame, word))
			}
			worst[word] = max(worst[word], crossings)
		}
	}
	readings, err := s.reread(ctx, tangled, 1, 1.25, 1.5)
	for i, three := range readings {
		box, severity, agreeing := tangled[i].box, findings.Warning, agreement(three)
		dense := worst[box] >= denseTangle
		illegible := three != nil && (agreeing <= 1 || dense && agreeing < len(three))
		switch bare := s.besideBareField(box); {
		case illegible && bare:
			severity = findings.Error
		case !illegible && (!bare || !dense || 5*box.Dy() < 6*s.height):
			continue
		}
		message, near := s.Sprintf("Captions are drawn over each other"), s.nearestCaption(box)
		if near != "" {
			message += s.Sprintf(", near %s", quote(near))
		}
		s.add(Overlap, severity, box, near, message)
	}
	return err
}

// knots are the places where captions could lie over each other. The letters of two may also fall into step and leave
// their gaps open, so where a label is missing, any three neighbours count.
func (s *screen) knots(k ink) []blob {
	single := clumps(k.blobs(tangleLevel))
	knots := slices.Clone(single)
	if !s.besideBareField(k.box) {
		return knots
	}
	for i := 2; i < len(single); i++ {
		var run blob
		for _, b := range single[i-2 : i+1] {
			run = blob{run.box.Union(b.box), run.pixels + b.pixels}
		}
		if run.box.Dy() >= s.height-1 {
			knots = append(knots, run)
		}
	}
	return knots
}

// clumps joins the blobs that stand over each other. The letters of one caption stand side by side.
func clumps(blobs []blob) (joined []blob) {
	for _, b := range blobs {
		for len(joined) > 0 && joined[len(joined)-1].box.Max.X > b.box.Min.X {
			last := joined[len(joined)-1]
			b, joined = blob{b.box.Union(last.box), b.pixels + last.pixels}, joined[:len(joined)-1]
		}
		joined = append(joined, b)
	}
	return joined
}

const (
	// tangleLevel is the ink at which the letters of one caption still stand apart.
	tangleLevel = 0.4
	// Strokes that a column crosses, on average. Letters that merely touch seldom reach the first, and hardly ever the second.
	someTangle  = 1.3
	denseTangle = 1.6
)

// crossings counts the strokes in an average column of a clump. It is 0 for what is not shaped like several letters.
func (s *screen) crossings(k ink, b blob) float64 {
	if 4*b.box.Dx() < 5*s.height || b.box.Dy() > 2*s.height || b.box.Dx() < b.box.Dy() {
		return 0
	}
	crossings, longest := 0.0, 0
	for y := b.box.Min.Y; y < b.box.Max.Y; y++ {
		length := 0
		for x := b.box.Min.X; x < b.box.Max.X; x++ {
			crossings += max(k.at(x, y)-k.at(x, y-1), 0)
			if length++; k.at(x, y) < half {
				length = 0
			}
			longest = max(longest, length)
		}
	}
	fill := float64(b.pixels) / float64(area(b.box))
	// A stroke from end to end is an underline, or an icon's outline.
	if fill < 0.25 || fill > 0.8 || longest >= b.box.Dx()-1 && longest > 2*s.height || !s.isOneColour(k, b.box.Add(k.box.Min)) {
		return 0
	}
	return crossings / float64(b.box.Dx())
}

// isOneColour tells text from a coloured icon. Sub-pixel fringes cancel out over a few pixels.
func (s *screen) isOneColour(k ink, box image.Rectangle) bool {
	stray := 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x+2 < box.Max.X; x++ {
			var red, blue, level float64
			for dx := range 3 {
				c := s.frame.RGBAAt(x+dx, y)
				red, blue, level = red+float64(c.R)-float64(k.paper.R), blue+float64(c.B)-float64(k.paper.B), level+k.at(x+dx-k.box.Min.X, y-k.box.Min.Y)
			}
			tint := red - blue - level*(float64(k.pen.R)-float64(k.paper.R)-float64(k.pen.B)+float64(k.paper.B))
			if max(tint, -tint) > 3*70 {
				stray++
			}
		}
	}
	return stray <= area(box)/10
}

// agreement is the most readings that say the same. Those of a number all agree: its small print often misreads.
func agreement(readings []string) (most int) {
	for _, a := range readings {
		same := 0
		for _, b := range readings {
			length := len([]rune(a))
			if isNumber(a) && isNumber(b) || length > 1 && levenshtein.ComputeDistance(strings.Join(wordsOf(a), ""), strings.Join(wordsOf(b), "")) <= length/20 {
				same++
			}
		}
		if isNumber(a) && same > 1 {
			return len(readings)
		}
		most = max(most, same)
	}
	return most
}

func isNumber(text string) bool { return count(text, unicode.IsDigit) > 2*letters(text) }

// besideBareField is true if a box stands to the left of one field, and the field above or below that has no label.
func (s *screen) besideBareField(box image.Rectangle) bool {
	var fields []perception.Element
	for _, e := range s.scene.Elements {
		if e.Role == perception.Field && !e.Covered && e.Box.Min.X >= box.Max.X && max(e.Point.Y-centre(box).Y, centre(box).Y-e.Point.Y) < 4*s.height {
			fields = append(fields, e)
		}
	}
	return !s.isData(box) && slices.ContainsFunc(fields, func(own perception.Element) bool {
		return centre(box).Y >= own.Box.Min.Y && centre(box).Y < own.Box.Max.Y && slices.ContainsFunc(fields, func(other perception.Element) bool {
			return other.Box.Min.X == own.Box.Min.X && other.Box != own.Box && s.isFlat(image.Rect(box.Min.X, other.Box.Min.Y+2, other.Box.Min.X-s.height, other.Box.Max.Y-2), noise)
		})
	})
}

// nearestCaption names a place by its neighbour, which stays the same when the data change.
func (s *screen) nearestCaption(box image.Rectangle) (caption string) {
	least := 10 * s.height
	for _, e := range s.scene.Elements {
		d := e.Box.Min.Sub(box.Min)
		if distance := max(d.X, -d.X) + max(d.Y, -d.Y); distance < least && letters(e.Caption) > 2 && !e.Box.Overlaps(box) && !e.Covered && !s.isData(e.Box) {
			caption, least = e.Caption, distance
		}
	}
	return caption
}
