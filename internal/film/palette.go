package film

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// reduce gives a shot its commonest colours, which on a flat interface are nearly all of them. What has not changed
// since the last shot, if there is one, is left transparent and so takes almost no room.
func reduce(shot, last *image.RGBA) *image.Paletted {
	eachChanged := func(visit func(i int, c color.RGBA)) {
		for i := 0; i < len(shot.Pix); i += 4 {
			if p := shot.Pix[i : i+4]; last == nil || !slices.Equal(p, last.Pix[i:i+4]) {
				visit(i/4, color.RGBA{p[0], p[1], p[2], 0xff})
			}
		}
	}
	counts := map[color.RGBA]int{}
	eachChanged(func(_ int, c color.RGBA) { counts[c]++ })
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := color.Palette{color.Transparent}
	for _, c := range common[:min(len(common), 255)] {
		palette = append(palette, c)
	}
	places := make(map[color.RGBA]uint8, len(common))
	for _, c := range common {
		places[c] = uint8(1 + palette[1:].Index(c))
	}
	reduced := image.NewPaletted(shot.Rect, palette)
	eachChanged(func(i int, c color.RGBA) { reduced.Pix[i] = places[c] })
	return reduced
}
