package recorder

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"oko/executor"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// Keys that only lead to a field or clear it, which a step that names the field does by itself.
var approachKeys = []string{"tab", "shift+tab", "ctrl+a", "home", "end", "shift+home", "shift+end"}

func (r *Recorder) last() move { return r.moves[len(r.moves)-1] }

func (r *Recorder) selectedAll() bool {
	return len(r.moves) > 0 && (r.last().Key == "ctrl+a" || r.last().Action == scenarios.TripleClick)
}

// keep adds a move, in place of those before it that it makes needless.
func (r *Recorder) keep(m move) {
	setsField := (m.Action == scenarios.InputText || m.Action == scenarios.SelectReference) && m.Table == nil
	// A pop-up may have come between a field's click and its text.
	var popUps []move
	for ; len(r.moves) > 0; r.moves = r.moves[:len(r.moves)-1] {
		last := r.last()
		if setsField && last.Optional {
			popUps = slices.Insert(popUps, 0, last)
			continue
		}
		typedForIt := m.Action == scenarios.SelectReference && last.Action == scenarios.TypeText && reflect.DeepEqual(last.Value, m.Value)
		if !typedForIt && (!setsField || !r.leadsTo(m)) && (!m.Action.IsCheck() || !reflect.DeepEqual(last.Step, m.Step)) {
			break
		}
		m.from = last.from
	}
	r.moves = append(append(r.moves, popUps...), m)
}

// leadsTo reports whether the last move only focused a field, or entered what a move that sets it replaces.
func (r *Recorder) leadsTo(m move) bool {
	switch last := r.last(); {
	case last.Action == scenarios.InputText:
		return perception.SameText(last.Field.Title, m.Field.Title) && (last.Field.Look == m.Field.Look || m.Action == scenarios.SelectReference)
	case last.Key == "backspace" || last.Key == "delete":
		// Clearing another field is a step in its own right.
		n := len(r.moves)
		return n > 2 && r.moves[n-2].Key == "ctrl+a" && perception.SameText(r.moves[n-3].caption(), m.Field.Title)
	case last.Action == scenarios.PressKey:
		// Tab also commits text that was typed into something with no name.
		return slices.Contains(approachKeys, last.Key) && (len(r.moves) < 2 || r.moves[len(r.moves)-2].Action != scenarios.TypeText)
	default:
		return last.role == perception.Field && last.Action != scenarios.RightClick
	}
}

func (m move) caption() string {
	return cmp.Or(m.Button, m.Element, m.Field, m.DialogButton, &scenarios.Selector{}).Title
}

// onlyLooks reports whether a move can have changed nothing but what is shown.
func (m move) onlyLooks() bool {
	switch m.Action {
	case scenarios.Click, scenarios.DoubleClick, scenarios.RightClick, scenarios.Move, scenarios.Scroll, scenarios.OpenNavigationLink:
		return !m.mayWrite && m.At == nil || m.Action == scenarios.Scroll
	}
	return m.retreats() || m.Key == "f4" || m.Key == "alt+down"
}

// retreats reports whether a move closes something, or goes to another place.
func (m move) retreats() bool {
	return m.Key == "esc" || m.Action == scenarios.CloseForm || m.Action == scenarios.Click &&
		(m.role == perception.Tab || m.role == perception.Link || meaning.Declines(m.caption()) || m.role == perception.Button && m.caption() == "")
}

// withoutDeadEnds drops each excursion that only looked at something, came back to the screen that it left, and
// was followed by other work. One to a place that the task names is part of the task.
func withoutDeadEnds(moves []move, task string) []move {
	var kept []move
	for i, m := range moves {
		kept = append(kept, m)
		if !slices.ContainsFunc(moves[i+1:], func(later move) bool { return !later.Action.IsCheck() }) {
			continue
		}
		for start := len(kept) - 1; start >= 0 && kept[start].onlyLooks() && !mentions(task, kept[start]); start-- {
			first := kept[start]
			if start < len(kept)-1 && first.from == m.to && (m.retreats() || reflect.DeepEqual(first.Step, m.Step)) {
				kept = kept[:start]
				break
			}
		}
	}
	return kept
}

// mentions reports whether a task has a word of a move's caption or link, in any of its forms.
func mentions(task string, m move) bool {
	if meaning.Declines(m.caption()) {
		return false
	}
	task = strings.ToLower(task)
	words := strings.FieldsFunc(strings.ToLower(m.caption()+" "+m.Link), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		const ending, shortestStem = 2, 4
		letters := []rune(word)
		return len(letters) >= shortestStem && strings.Contains(task, string(letters[:max(shortestStem, len(letters)-ending)]))
	})
}

// withoutNeedlessScrolls drops scrolling towards a named target: replay finds that by itself.
func withoutNeedlessScrolls(moves []move) []move {
	var kept []move
	for _, m := range moves {
		_, named := executor.QueryOf(m.Step)
		for len(kept) > 0 && kept[len(kept)-1].Action == scenarios.Scroll && (named || executor.RouteOf(m.Step) == scenarios.ViaTestClient) {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, m)
	}
	return kept
}
