package layout

import (
	"image"
	"image/draw"
	"slices"
)

// Loose is a cutting prepared for reading, with its corner at the origin.
type Loose struct {
	*image.Gray
	// Column gives the cutting's column for each of this image's.
	Column []int
	stops  []stop
}

// UnspacedNear reports whether the point or comma nearest to the cutting's column x has no space after it.
func (l Loose) UnspacedNear(x int) bool {
	if len(l.stops) == 0 {
		return false
	}
	nearest := slices.MinFunc(l.stops, func(a, b stop) int { return abs(a.box.Max.X-x) - abs(b.box.Max.X-x) })
	return nearest.unspaced && abs(nearest.box.Max.X-x) <= l.Rect.Dy()
}

// Loosen pulls out each point or comma that is tucked under the letter before it, as
// kerning does after «т» or «г»: Tesseract overlooks it there. It also puts extra
// columns of space after every one.
func Loosen(cutting *image.Gray, extra int) Loose {
	var column []int
	size := cutting.Rect.Size()
	src := image.NewGray(image.Rectangle{Max: size})
	draw.Draw(src, src.Rect, cutting, cutting.Rect.Min, draw.Src)

	stops := stopsOf(src)
	starts := make([]int, len(stops))
	done := 0
	for i, s := range stops {
		for ; done < s.clearFrom; done++ {
			column = append(column, done)
		}
		starts[i] = len(column) - (s.clearFrom - s.box.Min.X) + s.shift
		column = append(column, slices.Repeat([]int{-1}, s.shift+extra)...)
	}
	for ; done < size.X; done++ {
		column = append(column, done)
	}

	loose := image.NewGray(image.Rect(0, 0, len(column), size.Y))
	erase(loose, loose.Rect)
	for i, s := range stops {
		draw.Draw(loose, s.box.Add(image.Pt(starts[i]-s.box.Min.X, 0)), src, s.box.Min, draw.Src)
		erase(src, s.box)
	}
	for x, from := range column {
		if from < 0 {
			column[x] = column[x-1]
			continue
		}
		for y := range size.Y {
			loose.Pix[y*loose.Stride+x] = min(loose.Pix[y*loose.Stride+x], src.Pix[y*src.Stride+from])
		}
	}
	return Loose{loose, column, stops}
}

// stop is a point or a comma.
type stop struct {
	box       image.Rectangle
	shift     int // how far it must move right to stand clear of the letter before it
	clearFrom int // the first column past both
	unspaced  bool
}

func stopsOf(img *image.Gray) []stop {
	body := Body(img)
	m := edgeMap{flags: make([]byte, len(img.Pix)), w: img.Rect.Dx(), h: img.Rect.Dy()}
	for i, shade := range img.Pix {
		if shade < inked {
			m.flags[i] = inkX
		}
	}
	glyphs := m.blobs()
	slices.SortFunc(glyphs, leftToRight)

	var stops []stop
	for i, g := range glyphs {
		low := 2*(body.Max.Y-g.Min.Y) <= body.Dy() && g.Min.Y < body.Max.Y && g.Max.Y >= body.Max.Y
		if i == 0 || !low || 2*g.Dx() > body.Dy()+1 {
			continue
		}
		// Under a glyph that stops short of the baseline it is part of that glyph, as in ":", "!" and "?".
		letter := glyphs[i-1]
		if i > 1 && letter.In(glyphs[i-2]) { // the dot inside a zero
			letter = glyphs[i-2]
		}
		if letter.Max.Y < body.Max.Y-1 || 2*letter.Dy() < body.Dy() || i+1 < len(glyphs) && glyphs[i+1].Min.X < g.Max.X {
			continue
		}
		s := stop{box: g, clearFrom: max(letter.Max.X, g.Max.X)}
		// A foot that a thin stroke has left apart lies under its letter too, but that letter has no overhang.
		if letter.Max.X > g.Min.X && inkIn(img, image.Rect(g.Min.X, g.Min.Y-body.Dy()/3, g.Max.X, g.Min.Y)) == 0 {
			s.shift = letter.Max.X + max(1, body.Dy()/6) - g.Min.X
		}
		s.unspaced = i+1 < len(glyphs) && 5*((glyphs[i+1].Min.X-g.Max.X)-(g.Min.X-letter.Max.X)) <= body.Dy()
		// Take the pale fringe along.
		if fringe := g.Inset(-1).Intersect(img.Rect); inkIn(img, fringe) == inkIn(img, g) {
			s.box = fringe
		}
		stops = append(stops, s)
	}
	return stops
}
