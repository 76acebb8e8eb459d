package layout

import (
	"image"
	"slices"
)

const (
	white = 255
	inked = 150 // in a cutting, darker than this is ink
)

// Cut returns a piece as black text on white, without its caret or underline, and
// with the bounds that it has on the page. The bounds are empty if no text is left.
func (p *Page) Cut(piece image.Rectangle) *image.Gray {
	box := piece.Inset(-1).Intersect(p.Grey.Rect)
	src := p.Grey.SubImage(box).(*image.Gray)
	out := image.NewGray(box)
	paper := paperOf(src)
	for left := 0; left < len(paper); {
		right := left + 1
		for right < len(paper) && paper[right] == paper[left] {
			right++
		}
		part := image.Rect(box.Min.X+left, box.Min.Y, box.Min.X+right, box.Max.Y)
		stretch(out, src.SubImage(part).(*image.Gray), paper[left])
		left = right
	}
	eraseRules(out, piece)
	out = trim(out)
	eraseCaret(out)
	return trim(out)
}

// paperOf returns the background of each column. It varies where a part of the line is selected.
func paperOf(src *image.Gray) []int {
	box := src.Rect
	var counts [256]int
	for x := box.Min.X; x < box.Max.X; x++ {
		// The rim weighs more: inside, bold text can outnumber its background.
		counts[src.GrayAt(x, box.Min.Y).Y]++
		counts[src.GrayAt(x, box.Max.Y-1).Y]++
		for y := box.Min.Y; y < box.Max.Y; y++ {
			counts[src.GrayAt(x, y).Y]++
		}
	}
	usual, most := 0, 0
	for shade := range counts {
		// Neighbouring shades count too, for the sake of gradients.
		n := 0
		for _, c := range counts[max(shade-6, 0):min(shade+7, len(counts))] {
			n += c
		}
		if n += counts[shade]; n > most {
			usual, most = shade, n
		}
	}
	paper := slices.Repeat([]int{usual}, box.Dx())
	rim := func(i int) (top, bottom int) {
		return int(src.GrayAt(box.Min.X+i, box.Min.Y).Y), int(src.GrayAt(box.Min.X+i, box.Max.Y-1).Y)
	}
	for left := 0; left < len(paper); left++ {
		shade, _ := rim(left)
		right := left
		for ; right < len(paper); right++ {
			if top, bottom := rim(right); top != shade || bottom != shade {
				break
			}
		}
		// A narrow stretch at either end is the rim of a box that the text touches.
		if (right-left >= 4 || left == 0 || right == len(paper)) && abs(shade-usual) >= inkContrast {
			copy(paper[left:right], slices.Repeat([]int{shade}, right-left))
		}
		left = max(left, right-1)
	}
	return paper
}

// stretch writes src into dst with the paper white and the strongest ink black, whether that was dark or light.
func stretch(dst, src *image.Gray, paper int) {
	box := src.Rect
	var darker, lighter, darkest, lightest int
	for y := box.Min.Y + 1; y < box.Max.Y-1; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if d := int(src.GrayAt(x, y).Y) - paper; d < 0 {
				darker, darkest = darker+d*d, max(darkest, -d)
			} else {
				lighter, lightest = lighter+d*d, max(lightest, d)
			}
		}
	}
	sign, contrast := -1, max(darkest, inkContrast)
	if lighter > darker {
		sign, contrast = 1, max(lightest, inkContrast)
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			ink := sign * (int(src.GrayAt(x, y).Y) - paper) * white / contrast
			dst.Pix[dst.PixOffset(x, y)] = byte(white - min(max(ink, 0), white))
		}
	}
}

// eraseRules removes an underline, and the borders that the margin around the piece took in.
func eraseRules(img *image.Gray, piece image.Rectangle) {
	box := img.Rect
	for y := box.Min.Y; y < box.Max.Y; y++ {
		line := image.Rect(box.Min.X, y, box.Max.X, y+1)
		margin := y < piece.Min.Y || y >= piece.Max.Y
		low := box.Dx() > 2*box.Dy() && 3*(y-box.Min.Y) >= 2*box.Dy()
		if n := inkIn(img, line); margin && n > 0 || low && n >= piece.Dx()-piece.Dx()/30 {
			erase(img, line)
		}
	}
	for _, x := range []int{piece.Min.X - 1, piece.Max.X} {
		if column := image.Rect(x, box.Min.Y, x+1, box.Max.Y); inkIn(img, column) >= piece.Dy() {
			erase(img, column)
		}
	}
}

// eraseCaret removes a thin solid bar that stands out above and below all other ink.
func eraseCaret(img *image.Gray) {
	box := img.Rect
	inner := box.Inset(1)
	var bar image.Rectangle
	for x := inner.Min.X; x < inner.Max.X; x++ {
		if column := image.Rect(x, inner.Min.Y, x+1, inner.Max.Y); inkIn(img, column) == inner.Dy() {
			bar = bar.Union(column)
		}
	}
	if bar.Dy() < 13 || bar.Dx() > 1+bar.Dy()/12 {
		return
	}
	for _, y := range []int{inner.Min.Y, inner.Max.Y - 1} {
		if inkIn(img, image.Rect(box.Min.X, y, box.Max.X, y+1)) > bar.Dx() {
			return
		}
	}
	if !hasBowls(img, bar) {
		erase(img, bar.Inset(-1).Intersect(image.Rect(bar.Min.X, box.Min.Y, bar.Max.X, box.Max.Y)))
	}
}

// hasBowls tells the stem of «ф» from a caret: it has the same ink on both sides.
func hasBowls(img *image.Gray, bar image.Rectangle) bool {
	var shared, all int
	for d := 1; d <= bar.Dy()/4; d++ {
		for y := bar.Min.Y; y < bar.Max.Y; y++ {
			left := inkIn(img, image.Rect(bar.Min.X-d, y, bar.Min.X-d+1, y+1))
			right := inkIn(img, image.Rect(bar.Max.X+d-1, y, bar.Max.X+d, y+1))
			shared, all = shared+left&right, all+(left|right)
		}
	}
	return 3*shared > all
}

// trim narrows img to its ink and a margin of one pixel.
func trim(img *image.Gray) *image.Gray {
	var ink image.Rectangle
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for i, shade := range img.Pix[img.PixOffset(img.Rect.Min.X, y):][:img.Rect.Dx()] {
			if x := img.Rect.Min.X + i; shade < (inked+white)/2 {
				ink = ink.Union(image.Rect(x-1, y-1, x+2, y+2))
			}
		}
	}
	return img.SubImage(ink).(*image.Gray)
}

func inkIn(img *image.Gray, r image.Rectangle) int {
	r = r.Intersect(img.Rect)
	n := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, shade := range img.Pix[img.PixOffset(r.Min.X, y):][:r.Dx()] {
			if shade < inked {
				n++
			}
		}
	}
	return n
}

func erase(img *image.Gray, r image.Rectangle) {
	r = r.Intersect(img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			img.Pix[img.PixOffset(x, y)] = white
		}
	}
}

// Body returns the band of a cutting that its small letters fill, or its capitals
// if it has no others. The band's lower side is the baseline.
func Body(img *image.Gray) image.Rectangle {
	box := img.Rect
	rows := make([]int, box.Dy())
	for i := range rows {
		rows[i] = inkIn(img, image.Rect(box.Min.X, box.Min.Y+i, box.Max.X, box.Min.Y+i+1))
	}
	densest := slices.Max(rows)
	dense := func(n int) bool { return 5*n >= 2*densest }
	top := box.Min.Y + slices.IndexFunc(rows, dense)
	slices.Reverse(rows)
	bottom := box.Max.Y - slices.IndexFunc(rows, dense)
	if 5*(bottom-top) < 2*box.Dy() { // one heavy stroke, as in «Т» or «7»
		return box.Inset(1)
	}
	return image.Rect(box.Min.X, top, box.Max.X, bottom)
}
