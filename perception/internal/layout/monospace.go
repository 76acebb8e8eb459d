package layout

import (
	"image"
	"regexp"
	"unicode/utf8"
)

// narrowAtSpace finds a character beside the space that leaves much of its own cell empty.
var narrowAtSpace = regexp.MustCompile(`[^\pL]\n|\n[^\pL]|[Iilrtгт]\n|\n[Iijl]`)

// OneSpaceApart reports whether two cuttings, read as textA and textB,
// are words of monospace text: one grid of equal cells fits both, with one empty cell in the gap.
// The width of the gap alone would not tell them from two items of a menu.
func OneSpaceApart(a, b *image.Gray, textA, textB string) bool {
	characters, widest := max(utf8.RuneCountInString(textA+textB), 2), 1.55
	if narrowAtSpace.MatchString(textA + "\n" + textB) {
		widest = 1.9
	}
	left, right := a.Rect.Min.X+1, b.Rect.Max.X-1
	gap := float64(b.Rect.Min.X - a.Rect.Max.X + 2)
	clean := func(x int) bool {
		column := image.Rect(x, min(a.Rect.Min.Y, b.Rect.Min.Y), x+1, max(a.Rect.Max.Y, b.Rect.Max.Y))
		return inkIn(a, column)+inkIn(b, column) == 0
	}
	for _, cells := range []int{characters + 1, characters + 2, characters} {
		bearings := 1 + (right-left)/cells/2
		for i := range bearings * bearings {
			from, to := left-i/bearings, right+i%bearings
			pitch := float64(to-from) / float64(cells)
			if gap < pitch-1 || gap > widest*pitch {
				continue
			}
			crossed := 0
			for k := 1; k < cells; k++ {
				if x := from + int(float64(k)*pitch+0.5); !clean(x) && !clean(x-1) {
					crossed++
				}
			}
			if 8*crossed <= cells { // wide letters may touch
				return true
			}
		}
	}
	return false
}
