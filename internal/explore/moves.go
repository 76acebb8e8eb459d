package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oko/internal/meaning"
	"oko/perception"
)

// maxDepth bounds the screens between the first one and any other.
const maxDepth = 10

// offer gives a new screen the moves that no other screen of its form has, those that change it least first.
func (w *walker) offer(s *screen, v *view) {
	if !w.worthMoves(s, v) {
		return
	}
	var moves []*move
	pages, hasPages := v.find(v.frame.Rect.Min, func(e perception.Element) bool { return e.Role == perception.Tab })
	for _, e := range v.front {
		kinds := w.kindsOf(s, v, e)
		for _, kind := range kinds {
			scope := s.Scope
			if hasPages && e.Role == perception.Button && e.Point.Y > pages.Box.Max.Y && w.oneC {
				// Each page has a table of its own, with the same commands.
				scope += "/" + fold(s.Page)
			} else if kind == choose {
				scope = fold(s.subject())
			}
			m := &move{Kind: kind, Caption: e.Caption, At: e.Point, Key: fmt.Sprint(scope, "|", kind, "|", fold(brackets.ReplaceAllString(e.Caption, "")))}
			for slices.ContainsFunc(moves, func(other *move) bool { return other.Key == m.Key }) {
				m.Key += "+"
			}
			if kind != choose && kind != turnPage && greyed(v.frame, e) {
				m.Skipped = unavailable
			}
			moves = append(moves, m)
		}
	}
	if cell, found := v.fullestRow(); found && w.isList(v) {
		moves = append(moves, &move{Kind: openRow, Caption: cell.Column, Key: s.Scope + "|row|" + fold(s.Page)})
	}
	order := []moveKind{openRow, choose, press, probeRow, turnPage}
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)) })
	if w.makesObjects(s, v) {
		for _, t := range trials {
			moves = append(moves, &move{Kind: saveTrial, Caption: string(t), Key: fmt.Sprint(fold(s.Name), len(s.Marks), "|write|", t)})
		}
	}
	for _, m := range moves {
		w.add(s, m)
	}
}

// add gives a screen a move, unless some screen has it already. One that is unavailable there may work here.
func (w *walker) add(s *screen, m *move) {
	for _, other := range w.Screens {
		if slices.ContainsFunc(other.Moves, func(known *move) bool {
			return known.Key == m.Key && (known.Skipped != unavailable || m.Skipped == unavailable)
		}) {
			return
		}
	}
	s.Moves = append(s.Moves, m)
}

func (w *walker) worthMoves(s *screen, v *view) bool {
	switch {
	case s.ID == 0:
		return true
	case s.Layer == message, slices.ContainsFunc(v.front, func(e perception.Element) bool { return places.in(e.Caption) }):
		return false
	case s.Layer != menu:
		return true
	}
	// The list of a field, or of a box in a program's dialog, holds values and no commands.
	return w.via(s).Kind != choose && (w.oneC || w.host(s).Layer == window)
}

// host is the form that a menu belongs to. Any other screen is its own.
func (w *walker) host(s *screen) *screen {
	for s.Layer == menu && s.ID != 0 {
		s = w.Screens[s.Parent]
	}
	return s
}

func (w *walker) kindsOf(s *screen, v *view, e perception.Element) []moveKind {
	switch {
	case !isControl(e), meaning.Declines(e.Caption), s.ID != 0 && w.isChrome(v, e), s.Layer == menu && s.ID != 0 && w.isButtonToo(s, e):
		return nil
	case e.Role == perception.Field && e.Choice && w.oneC:
		return []moveKind{choose}
	case e.Role == perception.Tab && (w.oneC || s.Layer != window):
		return []moveKind{turnPage}
	case e.Role == perception.Button && adding.are(e.Caption) && w.oneC && s.Layer != menu:
		return []moveKind{press, probeRow}
	case e.Role == perception.Button, e.Role == perception.Link, e.Role == perception.Tab:
		return []moveKind{press}
	}
	return nil
}

// isChrome reports whether an element is the first screen's, and merely stays in sight: a section, or a menu bar.
func (w *walker) isChrome(v *view, e perception.Element) bool {
	return v.Layer == window && (!w.oneC || e.Role != perception.Button) && slices.ContainsFunc(w.Screens[0].Moves, func(m *move) bool {
		// A menu bar's items shift when a page adds its own.
		return (m.At.In(e.Box.Inset(-focusReach)) || !w.oneC && sameRow(e, perception.Element{Point: m.At})) && alike(m.Caption, e.Caption)
	})
}

// isButtonToo reports whether an entry repeats a button of the 1C command bar that its menu hangs from, or belongs
// to the menu that is still open beside this one.
func (w *walker) isButtonToo(s *screen, entry perception.Element) bool {
	opener, parent := w.via(s).At, w.Screens[s.Parent]
	return slices.ContainsFunc(parent.Marks, func(m mark) bool {
		inBar := w.oneC && m.Box.Min.Y <= opener.Y && opener.Y < m.Box.Max.Y
		return (inBar || parent.Layer == menu && m.Box.Overlaps(entry.Box)) && alike(m.Caption, entry.Caption)
	})
}

// isList reports whether a row would open an object. In a tabular section it is edited, and in a choice form chosen.
func (w *walker) isList(v *view) bool {
	if !w.oneC {
		return v.Layer == window
	}
	_, chooses := v.button(choosing.are)
	_, creates := v.button(creating.begin)
	_, saves := v.button(func(caption string) bool { return meaning.Of(caption) == meaning.Writes })
	searches := slices.ContainsFunc(v.front, func(e perception.Element) bool {
		return e.Role == perception.Field && strings.Contains(e.Caption, "+")
	})
	return !chooses && (creates || searches && !saves)
}

// makesObjects reports whether a screen is the form of a new, empty object.
func (w *walker) makesObjects(s *screen, v *view) bool {
	if s.ID == 0 || s.Layer == menu || s.Page != "" || copying.begin(w.via(s).Caption) {
		return false
	}
	_, saves := w.saveButton(v, false)
	if w.oneC {
		return saves && s.isNew()
	}
	return saves && s.Layer == dialog && (creating.begin(w.via(s).Caption) || adding.begin(w.via(s).Caption))
}
