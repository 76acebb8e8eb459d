package perception

import (
	"context"
	"image"
	"slices"
	"strings"

	"oko/perception/internal/phrase"
	"oko/perception/internal/shape"
	"oko/perception/internal/widget"
)

// Agreement is how the screen bears on a value.
type Agreement int

// The agreements.
const (
	// Unknown is for a doubtful reading, and for a value that is cut by its box or masked as a password.
	Unknown Agreement = iota
	// Agrees is for the whole value, in any format.
	Agrees
	// Differs is for an empty box, or for another text on which readings at two sizes agree.
	Differs
)

// differsConfidence is what a reading needs to contradict a value.
const differsConfidence = 80

// Shows reports whether the box of a field or a cell shows a value, and what it shows.
// The element may come from an earlier frame, as long as it has not moved.
func (r *Reader) Shows(ctx context.Context, frame *image.RGBA, e Element, text string) (agreement Agreement, shown string, err error) {
	s, err := r.scanOf(ctx, frame)
	box := e.Box.Intersect(frame.Rect).Sub(frame.Rect.Min)
	if err != nil || box.Empty() {
		return Unknown, "", err
	}
	h := s.holderOf(box)
	if h.words == nil {
		return h.judgeBlank(text), "", nil
	}
	if s.picture.Discs(h.words.Box()) > 0 {
		return Unknown, "", nil
	}
	sp, err := r.settle(ctx, s, h.words)
	if err != nil {
		return Unknown, "", err
	}
	// Before a value is doubted, it gets every reading.
	for !sp.isValue(text) && sp.rounds < len(respellings) {
		if err := r.respell(ctx, s, sp); err != nil {
			return Unknown, "", err
		}
	}
	best, votes := sp.best()
	if sp.isValue(text) && !h.hidden {
		return Agrees, best.text, nil
	}
	doubtful := votes < 2 || best.confidence < differsConfidence || h.hidden ||
		slices.ContainsFunc(sp.readings, func(one reading) bool { return h.couldShow(one.text, text) })
	if doubtful {
		return Unknown, best.text, nil
	}
	return Differs, best.text, nil
}

// isValue reports whether a spelling says a value, in the same format or another.
func (sp *spelling) isValue(text string) bool {
	best, votes := sp.best()
	if isElided(best.text) && !isElided(text) {
		return false
	}
	return strings.TrimSpace(text) != "" && sp.says(text) && !phrase.OtherAmount(best.text, text) || votes >= 2 && phrase.SameValue(best.text, text)
}

// holder is what a box shows.
type holder struct {
	words  widget.Words
	hidden bool // something lies over the box, or its place holds no field or cell
	marked bool // it holds a drawing, a placeholder or unread ink
	full   bool // its text may go on beyond it
	tail   bool // the end of its text is selected, as a proposed completion is
}

func (s *scan) holderOf(box image.Rectangle) (h holder) {
	px := s.picture.Px
	i := slices.IndexFunc(s.widgets, func(w *widget.Widget) bool {
		return w.Role&(widget.Field|widget.Cell) != 0 && 2*area(w.Box.Intersect(box)) > max(area(w.Box), area(box))
	})
	if i >= 0 {
		w := s.widgets[i]
		if box, h.words, h.hidden = w.Box, w.Value, w.Cut || w.Clipped; w.Role == widget.Cell {
			h.words = w.Name
		}
	} else {
		h.hidden = true
		for _, line := range s.lines {
			if shape.Centre(line.Box).In(box) {
				h.words = append(h.words, line.Words...)
			}
		}
		// Text alone in the box speaks for itself, whatever is around it.
		h.hidden = h.words == nil || slices.ContainsFunc(s.widgets, func(w *widget.Widget) bool {
			return w.Box.Overlaps(box) && (w.Popup || w.Covered)
		})
	}
	marks := s.picture.MarksIn(box.Inset(px(1)))
	h.marked = marks.Dx() > px(3) && marks.Dy() > px(4) && !s.picture.OnlyDotsAndCaret(box.Inset(px(1)))
	if ink := h.words.Box(); !ink.Empty() {
		h.full = box.Dx()-ink.Dx() <= px(28) || box.Dy() > px(48) && box.Dy()-ink.Dy() <= px(24)
		end := image.Rect(ink.Max.X-px(4), ink.Min.Y, ink.Max.X, ink.Max.Y)
		h.tail = max(s.picture.Paper(end)-s.picture.Paper(box.Inset(px(3))), s.picture.Paper(box.Inset(px(3)))-s.picture.Paper(end)) > 40
	}
	return h
}

func (h holder) judgeBlank(text string) Agreement {
	switch {
	case h.hidden:
		return Unknown
	case strings.TrimSpace(text) == "" && !h.marked:
		return Agrees
	case h.marked || phrase.MayShowBlank(text):
		return Unknown
	}
	return Differs
}

// couldShow reports whether a text could be what the box makes of a value: misread, rounded, cut or completed.
func (h holder) couldShow(shown, value string) bool {
	if phrase.CouldBeValue(shown, value) {
		return true
	}
	if h.tail && strings.HasPrefix(phrase.Key(shown), phrase.Key(value)) {
		return true
	}
	// The letter at a cut may be half a letter.
	part := []rune(strings.Trim(phrase.Key(shown), "."))
	return (h.full || isElided(shown) || strings.HasPrefix(phrase.Key(shown), "..")) && len(part) > 0 &&
		len(part) <= len([]rune(phrase.Key(value))) && !phrase.OtherAmount(shown, value) &&
		phrase.DistanceWithin(string(part[min(1, len(part)-1):max(len(part)-1, 1)]), value) <= len(part)/12
}
