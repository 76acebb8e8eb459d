package review

import (
	"image"
	"slices"

	"oko/internal/findings"
)

// checkStandIns finds by their shapes what Tesseract does not read: rows of the boxes, diamonds and question marks that
// stand for lost letters, and words in which every letter has an accent.
func (s *screen) checkStandIns() {
	for _, k := range s.strips {
		blobs := k.blobs(half)
		glyphs := clumps(blobs)
		whole := func(is func(blob) bool) func(blob) bool {
			return func(glyph blob) bool {
				return slices.ContainsFunc(blobs, func(b blob) bool { return b.box == glyph.box && is(b) })
			}
		}
		// marked is true for a glyph with a small separate part at its top or, under a hook, at its foot.
		marked := func(top bool) func(blob) bool {
			return func(glyph blob) bool {
				return glyph.box.Dx() < s.height && (top || 4*glyph.box.Dx() > s.height) && slices.ContainsFunc(blobs, func(b blob) bool {
					return b.box.In(glyph.box) && 3*b.box.Dy() <= glyph.box.Dy() && glyph.box.Dy() >= 8 &&
						(top && b.box.Min.Y == glyph.box.Min.Y && k.isClear(glyph.box, b.box.Max.Y) ||
							!top && b.box.Max.Y == glyph.box.Max.Y && 2*b.box.Dx() <= glyph.box.Dx())
				})
			}
		}
		switch {
		case longestRow(glyphs, whole(k.isBox)) >= 3, longestRow(glyphs, whole(k.isDiamond)) >= 3, longestRow(glyphs, marked(false)) >= 4:
			s.add(Encoding, findings.Warning, k.box, "", s.Sprintf("Boxes, diamonds or question marks stand in place of letters"))
		case longestRow(glyphs, marked(true)) >= 5:
			s.add(Encoding, findings.Warning, k.box, "", s.Sprintf("The text looks like a broken encoding: every letter has an accent"))
		}
	}
}

func longestRow(glyphs []blob, is func(blob) bool) (longest int) {
	length := 0
	for _, glyph := range glyphs {
		if length++; !is(glyph) {
			length = 0
		}
		longest = max(longest, length)
	}
	return longest
}

// isClear reports whether a row has no ink across a box.
func (k ink) isClear(box image.Rectangle, y int) bool {
	for x := box.Min.X; x < box.Max.X; x++ {
		if k.at(x, y) >= half {
			return false
		}
	}
	return true
}

// isBox wants square corners, which a zero does not have.
func (k ink) isBox(b blob) bool {
	r := b.box
	if r.Dx() < 4 || r.Dy() < 7 || r.Dx() > r.Dy()+1 || 10*b.pixels > 9*area(r) {
		return false
	}
	for x := r.Min.X; x < r.Max.X; x++ {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if rim := !image.Pt(x, y).In(r.Inset(1)); rim && k.at(x, y) < half {
				return false
			}
		}
	}
	return true
}

// isDiamond is for U+FFFD: a filled rhombus with a question mark cut out of it.
func (k ink) isDiamond(b blob) bool {
	r := b.box
	if r.Dx() < 8 || max(r.Dx()-r.Dy(), r.Dy()-r.Dx()) > r.Dx()/5 {
		return false
	}
	var inside, filled, outside int
	for x := r.Min.X; x < r.Max.X; x++ {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			dx, dy := 2*x+1-r.Min.X-r.Max.X, 2*y+1-r.Min.Y-r.Max.Y
			reach, inked := float64(max(dx, -dx))/float64(r.Dx())+float64(max(dy, -dy))/float64(r.Dy()), k.at(x, y) >= solid
			switch {
			case reach <= 0.9 && inked:
				inside, filled = inside+1, filled+1
			case reach <= 0.9:
				inside++
			case reach > 1.15 && inked:
				outside++
			}
		}
	}
	return outside == 0 && 2*filled > inside && filled < inside
}
