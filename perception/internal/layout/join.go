package layout

import (
	"image"
	"slices"
)

// markHeight is the height, at 100%, below which a glyph is a dot, a dash or an accent.
const markHeight = 5

// joinGlyphs gathers letters into pieces, and only then marks, which could otherwise tie two rows together.
func (p *Page) joinGlyphs(glyphs []image.Rectangle) []image.Rectangle {
	var letters, marks []image.Rectangle
	for _, g := range glyphs {
		if g.Dy() < p.px(markHeight) {
			marks = append(marks, g)
		} else {
			letters = append(letters, g)
		}
	}
	pieces := p.merge(letters, p.inOneWord)
	pieces = p.merge(pieces, p.inOnePiece)
	words := slices.Clone(pieces)
	pieces = slices.DeleteFunc(pieces, func(box image.Rectangle) bool {
		punctuation := slices.ContainsFunc(words, func(text image.Rectangle) bool { return p.hangsOn(box, text) })
		if punctuation {
			marks = append(marks, box)
		}
		return punctuation
	})
	slices.SortFunc(marks, leftToRight)
	marks = p.attach(marks, pieces)
	slices.Reverse(marks)
	p.attach(marks, pieces)
	return p.merge(pieces, p.inOnePiece)
}

// hangsOn reports whether box is a comma or a quote of text, though too tall to have been taken for a mark.
func (p *Page) hangsOn(box, text image.Rectangle) bool {
	slight := 3*box.Dy() < text.Dy() && box.Dy() < p.px(glyphHeight) || 4*box.Dy() <= 3*text.Dy() && !SameRow(box, text)
	return slight && box.Dx() <= box.Dy() &&
		box.Overlaps(image.Rect(text.Min.X-text.Dy(), text.Min.Y, text.Max.X+text.Dy(), text.Max.Y))
}

// merge unites the boxes for which together holds; its first box is the one that starts further left.
func (p *Page) merge(boxes []image.Rectangle, together func(a, b image.Rectangle) bool) []image.Rectangle {
	slices.SortFunc(boxes, leftToRight)
	var sets disjointSets
	for range boxes {
		sets.add()
	}
	for i, a := range boxes {
		reach := a.Max.X + max(a.Dy(), p.px(wordGap))
		for j := i + 1; j < len(boxes) && boxes[j].Min.X <= reach; j++ {
			if b := boxes[j]; SameRow(a, b) && together(a, b) && !p.Walled(a, b) {
				sets.join(i, j)
			}
		}
	}
	return sets.boxes(boxes)
}

func (p *Page) inOneWord(a, b image.Rectangle) bool {
	return b.Min.X-a.Max.X <= p.px(3) && max(a.Dy(), b.Dy()) <= 3*min(a.Dy(), b.Dy())
}

func (p *Page) inOnePiece(a, b image.Rectangle) bool {
	gap := b.Min.X - a.Max.X
	if max(a.Dy(), b.Dy()) > 3*min(a.Dy(), b.Dy()) || gap > p.px(1) && (p.isIcon(a, b) || p.isIcon(b, a)) {
		return false
	}
	return gap <= max(p.px(wordGap), 2*min(a.Dy(), b.Dy())/3)
}

// isIcon reports whether box is a square, such as a check box, that stands out above and below the text beside it.
func (p *Page) isIcon(box, text image.Rectangle) bool {
	return box.Dy() >= p.px(12) && 2*box.Dx() <= 3*box.Dy() && 3*box.Dx() >= 2*box.Dy() &&
		box.Min.Y < text.Min.Y && box.Max.Y > text.Max.Y && !p.endsInCaret(box)
}

// endsInCaret reports whether only the right end of box reaches its top, as in a short word followed by a caret.
func (p *Page) endsInCaret(box image.Rectangle) bool {
	paper := int(p.Grey.GrayAt(box.Min.X-1, box.Min.Y).Y)
	for x := box.Min.X; x < box.Max.X-p.px(2); x++ {
		if abs(int(p.Grey.GrayAt(x, box.Min.Y).Y)-paper) >= borderContrast {
			return false
		}
	}
	return true
}

// attach grows each piece by the marks that belong to it, and returns the marks that belong to none.
func (p *Page) attach(marks, pieces []image.Rectangle) (loose []image.Rectangle) {
	letters := slices.Clone(pieces)
	for _, mark := range marks {
		best, least := -1, 0
		for i, piece := range pieces {
			dy := max(letters[i].Min.Y-mark.Max.Y+1, mark.Min.Y-letters[i].Max.Y+1, 0)
			dx := max(piece.Min.X-mark.Max.X, mark.Min.X-piece.Max.X, 0)
			if dy > p.px(3) || dx > max(p.px(wordGap+4), piece.Dy()) || dy > 1 && dx > p.px(3) {
				continue
			}
			if distance := dx + 4*dy; (best < 0 || distance < least) && !p.Walled(piece, mark) && !p.Walled(mark, piece) {
				best, least = i, distance
			}
		}
		if best < 0 {
			loose = append(loose, mark)
		} else {
			pieces[best] = pieces[best].Union(mark)
		}
	}
	return loose
}
