package perception

import (
	"bytes"
	"cmp"
	"image"
	"slices"
)

const (
	tileSize    = 8  // changes in touching tiles form one region
	strongShift = 64 // a channel that moves this far is more than hover shading

	caretMaxWidth  = 4
	caretMinHeight = 12 // taller than an "l" of the usual interface fonts
	caretMaxHeight = 56
)

// Change is what differs between two frames, carets left out.
type Change struct {
	// Regions are the changed areas in the later frame's coordinates, merged, largest first.
	Regions []image.Rectangle
	// Pixels counts the pixels that changed.
	Pixels int
	// Strong counts those whose colour moved a lot, which hover shading does not.
	Strong int
}

// None reports whether nothing but a caret changed.
func (c Change) None() bool { return len(c.Regions) == 0 }

// Bounds is the smallest rectangle around all regions.
func (c Change) Bounds() image.Rectangle {
	var all image.Rectangle
	for _, r := range c.Regions {
		all = all.Union(r)
	}
	return all
}

// Diff compares two frames, or two sub-images, corner to corner.
// Frames of different sizes differ everywhere.
func Diff(before, after *image.RGBA) Change {
	if before.Rect.Size() != after.Rect.Size() {
		n := area(after.Rect)
		return Change{Regions: []image.Rectangle{after.Rect}, Pixels: n, Strong: n}
	}
	var change Change
	for _, p := range changedTiles(before, after).patches() {
		if isCaret(before, after, p.box) {
			continue
		}
		change.Regions = absorb(change.Regions, p.box.Add(after.Rect.Min))
		change.Pixels += p.pixels
		change.Strong += p.strong
	}
	slices.SortStableFunc(change.Regions, func(a, b image.Rectangle) int { return cmp.Compare(area(b), area(a)) })
	return change
}

// patch is a group of changed pixels; box is relative to the frame's corner.
type patch struct {
	box            image.Rectangle
	pixels, strong int
}

func (p *patch) add(q patch) {
	p.box = p.box.Union(q.box)
	p.pixels += q.pixels
	p.strong += q.strong
}

// tiles holds the changed tiles of a frame in the order they were met.
type tiles struct {
	order []image.Point
	at    map[image.Point]patch
}

func changedTiles(before, after *image.RGBA) tiles {
	size := after.Rect.Size()
	found := tiles{at: map[image.Point]patch{}}
	band := make([]patch, (size.X+tileSize-1)/tileSize)
	for top := 0; top < size.Y; top += tileSize {
		for y := top; y < min(top+tileSize, size.Y); y++ {
			if a, b := row(before, y), row(after, y); !bytes.Equal(a, b) {
				compareRow(a, b, y, band)
			}
		}
		for i, p := range band {
			if p.pixels > 0 {
				key := image.Pt(i, top/tileSize)
				found.order, found.at[key], band[i] = append(found.order, key), p, patch{}
			}
		}
	}
	return found
}

func compareRow(a, b []byte, y int, band []patch) {
	for i := range band {
		left, right := i*tileSize, min((i+1)*tileSize, len(a)/4)
		if bytes.Equal(a[4*left:4*right], b[4*left:4*right]) {
			continue
		}
		p := patch{box: image.Rectangle{Min: image.Pt(right, y), Max: image.Pt(left, y+1)}}
		for x := left; x < right; x++ {
			if d := shift(a[4*x:], b[4*x:]); d > 0 {
				p.box.Min.X, p.box.Max.X = min(p.box.Min.X, x), x+1
				p.pixels++
				if d >= strongShift {
					p.strong++
				}
			}
		}
		band[i].add(p)
	}
}

// patches groups touching tiles, using the tiles up.
func (t tiles) patches() []patch {
	var all []patch
	for _, start := range t.order {
		whole, ok := t.at[start]
		if !ok {
			continue
		}
		delete(t.at, start)
		for open := []image.Point{start}; len(open) > 0; open = open[1:] {
			for i := range 9 {
				next := open[0].Add(image.Pt(i%3-1, i/3-1))
				if p, ok := t.at[next]; ok {
					delete(t.at, next)
					whole.add(p)
					open = append(open, next)
				}
			}
		}
		all = append(all, whole)
	}
	return all
}

// isCaret wants every column to have changed from end to end: a narrow letter
// typed beside the caret is shorter than it, and so leaves a column that has not.
func isCaret(before, after *image.RGBA, box image.Rectangle) bool {
	if box.Dx() > caretMaxWidth || box.Dy() < caretMinHeight || box.Dy() > caretMaxHeight {
		return false
	}
	for x := box.Min.X; x < box.Max.X; x++ {
		changed := 0
		for y := box.Min.Y; y < box.Max.Y; y++ {
			if shift(row(before, y)[4*x:], row(after, y)[4*x:]) > 0 {
				changed++
			} else if y == box.Min.Y || y == box.Max.Y-1 {
				return false
			}
		}
		if 3*changed < box.Dy() {
			return false
		}
	}
	return true
}

// absorb adds r to regions, merging it with all that it overlaps.
func absorb(regions []image.Rectangle, r image.Rectangle) []image.Rectangle {
	for {
		i := slices.IndexFunc(regions, r.Overlaps)
		if i < 0 {
			return append(regions, r)
		}
		r = r.Union(regions[i])
		regions = slices.Delete(regions, i, i+1)
	}
}

// row returns the pixels of the y-th row from the top.
func row(img *image.RGBA, y int) []byte {
	return img.Pix[y*img.Stride:][:4*img.Rect.Dx()]
}

// shift is how far the colour channel that moved most has moved.
func shift(a, b []byte) byte {
	return max(max(a[0], b[0])-min(a[0], b[0]), max(a[1], b[1])-min(a[1], b[1]), max(a[2], b[2])-min(a[2], b[2]))
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
