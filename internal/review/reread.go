package review

import (
	"context"
	"image"
	"image/draw"
	"strings"

	"oko/internal/picture"
)

// mostRereads bounds the time that a picture full of noise can take.
const mostRereads = 60

// reread reads lines again, each alone, black on white and stretched by each of the factors. A legible text reads the
// same at any stretch; what Tesseract makes of a blot does not. It returns the readings of each line.
func (s *screen) reread(ctx context.Context, lines []ink, stretches ...float64) ([][]string, error) {
	readings := make([][]string, len(lines))
	var places []image.Rectangle
	var all image.Rectangle
	for _, k := range lines[:min(len(lines), mostRereads)] {
		for _, stretch := range stretches {
			size := image.Pt(int(float64(k.box.Dx())*stretch), k.box.Dy())
			place := image.Rectangle{Max: size}.Add(image.Pt(0, all.Max.Y+2*s.height))
			places, all = append(places, place), all.Union(place)
		}
	}
	sheet := image.NewRGBA(all.Inset(-2 * s.height))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	for i, place := range places {
		draw.Draw(sheet, place, picture.Resize(lines[i/len(stretches)].picture(), place.Size()), image.Point{}, draw.Src)
	}
	if places == nil {
		return readings, nil
	}
	read, err := s.reader.Read(ctx, sheet)
	for i, place := range places {
		var parts []string
		for _, line := range read {
			if line.Box.Overlaps(place) {
				parts = append(parts, line.Text)
			}
		}
		readings[i/len(stretches)] = append(readings[i/len(stretches)], strings.Join(parts, " "))
	}
	return readings, err
}
