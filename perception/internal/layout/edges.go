package layout

import (
	"encoding/binary"
	"image"
)

// Working on edges instead of ink treats light and dark themes alike, and finds
// the rim of a selection or a title bar as it finds a drawn line.
const (
	inkContrast    = 28 // a step in grey that can be part of a glyph
	borderContrast = 12 // a step that can be part of a pale border
)

// Flags of one pixel, about its step from the pixel to the left (X) or above (Y).
const (
	inkX = 1 << iota
	inkY
	riseX
	fallX
	riseY
	fallY
)

type edgeMap struct {
	flags []byte
	w, h  int
}

// grey converts a frame, moving its corner to the origin.
func grey(frame *image.RGBA) *image.Gray {
	out := image.NewGray(image.Rectangle{Max: frame.Rect.Size()})
	for y := range out.Rect.Dy() {
		src, dst := frame.Pix[y*frame.Stride:], out.Pix[y*out.Stride:][:out.Stride]
		for x := range dst {
			p := binary.LittleEndian.Uint32(src[4*x:])
			dst[x] = byte((77*(p&255) + 150*(p>>8&255) + 29*(p>>16&255)) >> 8)
		}
	}
	return out
}

func findEdges(img *image.Gray) edgeMap {
	m := edgeMap{flags: make([]byte, len(img.Pix)), w: img.Rect.Dx(), h: img.Rect.Dy()}
	for y := range m.h {
		line, above, flags := img.Pix[y*m.w:][:m.w], img.Pix[max(y-1, 0)*m.w:][:m.w], m.flags[y*m.w:][:m.w]
		for x, p := range line {
			if left := line[max(x-1, 0)]; p != left || p != above[x] {
				flags[x] = step(int(p)-int(left), inkX, riseX, fallX) | step(int(p)-int(above[x]), inkY, riseY, fallY)
			}
		}
	}
	return m
}

func step(by int, ink, rise, fall byte) byte {
	switch {
	case by >= inkContrast:
		return ink | rise
	case by >= borderContrast:
		return rise
	case by <= -inkContrast:
		return ink | fall
	case by <= -borderContrast:
		return fall
	}
	return 0
}

// straightRuns returns the horizontal and vertical runs of edges that step the same way.
func (m edgeMap) straightRuns(minWidth, minHeight int) (across, down []image.Rectangle) {
	for i := m.next(0); i < len(m.flags); i = m.next(i + 1) {
		x, y := i%m.w, i/m.w
		if way := m.flags[i] & (riseY | fallY); way != 0 && (x == 0 || m.flags[i-1]&way == 0) {
			if n := m.runLength(i, 1, m.w-x, way); n >= minWidth {
				across = append(across, image.Rect(x, y, x+n, y+1))
			}
		}
		if way := m.flags[i] & (riseX | fallX); way != 0 && (y == 0 || m.flags[i-m.w]&way == 0) {
			if n := m.runLength(i, m.w, m.h-y, way); n >= minHeight {
				down = append(down, image.Rect(x, y, x+1, y+n))
			}
		}
	}
	return across, down
}

func (m edgeMap) runLength(start, stride, limit int, way byte) int {
	n := 1
	for n < limit && m.flags[start+n*stride]&way != 0 {
		n++
	}
	return n
}

// next returns the first index from i on that has a flag.
func (m edgeMap) next(i int) int {
	for i+8 <= len(m.flags) && binary.LittleEndian.Uint64(m.flags[i:]) == 0 {
		i += 8
	}
	for i < len(m.flags) && m.flags[i] == 0 {
		i++
	}
	return i
}

func (m edgeMap) clear(r image.Rectangle, flags byte) {
	r = r.Intersect(image.Rect(0, 0, m.w, m.h))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			m.flags[y*m.w+x] &^= flags
		}
	}
}

// blobs returns the boxes of the connected groups of ink edges.
func (m edgeMap) blobs() []image.Rectangle {
	var (
		runs  []image.Rectangle
		sets  disjointSets
		above int // the first run that the next one may touch
	)
	for i := m.next(0); i < len(m.flags); i = m.next(i + 1) {
		if m.flags[i]&(inkX|inkY) == 0 {
			continue
		}
		x, y := i%m.w, i/m.w
		n := m.runLength(i, 1, m.w-x, inkX|inkY)
		i += n - 1
		id := sets.add()
		runs = append(runs, image.Rect(x, y, x+n, y+1))
		for runs[above].Min.Y < y-1 || runs[above].Min.Y == y-1 && runs[above].Max.X < x {
			above++
		}
		for j := above; runs[j].Min.Y == y-1 && runs[j].Min.X <= x+n; j++ {
			sets.join(j, id)
		}
	}
	return sets.boxes(runs)
}

// disjointSets is a union-find over 0, 1, 2… in which a set's root is its lowest member.
type disjointSets []int

func (s *disjointSets) add() int {
	*s = append(*s, len(*s))
	return len(*s) - 1
}

func (s disjointSets) root(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s disjointSets) join(a, b int) {
	a, b = s.root(a), s.root(b)
	s[max(a, b)] = min(a, b)
}

// boxes returns the box around each set, given the box of each member.
func (s disjointSets) boxes(members []image.Rectangle) []image.Rectangle {
	var out []image.Rectangle
	place := make([]int, len(members))
	for i, box := range members {
		if root := s.root(i); root == i {
			place[i] = len(out)
			out = append(out, box)
		} else {
			out[place[root]] = out[place[root]].Union(box)
		}
	}
	return out
}
