package review

import (
	"fmt"
	"image"

	"oko/internal/findings"
)

// noise is the most by which JPEG moves a flat colour.
const noise = 6

// checkBlank finds a picture that shows nothing, and holes that were not painted. An empty list or home page is neither.
func (s *screen) checkBlank() {
	paper, share := commonest(s.frame, s.frame.Rect)
	shade := fmt.Sprintf("#%02X%02X%02X", paper.R, paper.G, paper.B)
	switch {
	case s.isFlat(s.frame.Rect, noise):
		s.add(Blank, findings.Error, s.frame.Rect, "picture", s.Sprintf("The picture is all one colour, %s", shade))
	case len(s.strips) <= 1 && len(s.lines) <= 1 && share > 0.8:
		s.add(Blank, findings.Warning, s.frame.Rect, "picture", s.Sprintf("The picture shows next to nothing"))
	default:
		if hole := s.largestBlack(); s.isHole(hole) {
			s.add(Blank, findings.Warning, hole, "hole", s.Sprintf("A black area of %d×%d pixels looks unpainted", hole.Dx(), hole.Dy()))
		}
		for _, d := range s.scene.Dialogs {
			if body := d.Box.Inset(s.height); body.Dy() > 6*s.height && s.isFlat(image.Rect(body.Min.X, body.Min.Y+3*s.height, body.Max.X, body.Max.Y), noise) && d.Title != "" {
				s.add(Blank, findings.Warning, d.Box, d.Title, s.Sprintf("The window %s is empty", quote(d.Title)))
			}
		}
	}
}

func (s *screen) isFlat(box image.Rectangle, tolerance int) bool {
	if !box.In(s.frame.Rect) || box.Empty() {
		return false
	}
	first := s.frame.Pix[s.frame.PixOffset(box.Min.X, box.Min.Y):]
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if shift(first, s.frame.Pix[s.frame.PixOffset(x, y):]) > tolerance {
				return false
			}
		}
	}
	return true
}

// isHole tells a black box in a light window from a dark theme, and from the desktop around a window.
func (s *screen) isHole(black image.Rectangle) bool {
	if min(black.Dx(), black.Dy()) < 5*s.height || area(black) < area(s.frame.Rect)/50 {
		return false
	}
	light, middle := 0, centre(black)
	for _, p := range []image.Point{{black.Min.X - 3, middle.Y}, {black.Max.X + 2, middle.Y}, {middle.X, black.Min.Y - 3}, {middle.X, black.Max.Y + 2}} {
		if luma(s.frame.RGBAAt(p.X, p.Y)) > 128 {
			light++
		}
	}
	return light >= 2
}

// largestBlack is the largest rectangle of black pixels, found row by row from the heights of black columns.
func (s *screen) largestBlack() (largest image.Rectangle) {
	bounds, black := s.frame.Rect, []byte{0, 0, 0}
	heights := make([]int, bounds.Dx()+1)
	var rising []int
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		rising = rising[:0]
		for x := range heights {
			if heights[x]++; x == bounds.Dx() || shift(black, s.frame.Pix[s.frame.PixOffset(bounds.Min.X+x, y):]) > noise {
				heights[x] = 0
			}
			for len(rising) > 0 && heights[rising[len(rising)-1]] >= heights[x] {
				height, left := heights[rising[len(rising)-1]], 0
				if rising = rising[:len(rising)-1]; len(rising) > 0 {
					left = rising[len(rising)-1] + 1
				}
				if height*(x-left) > area(largest) {
					largest = image.Rect(bounds.Min.X+left, y+1-height, bounds.Min.X+x, y+1)
				}
			}
			rising = append(rising, x)
		}
	}
	return largest
}
