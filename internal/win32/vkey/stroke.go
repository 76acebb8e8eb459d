package vkey

import "slices"

// Stroke is one key going down or up.
type Stroke struct {
	Key Key
	Up  bool
	// Held is the keys that are down after the stroke.
	Held Chord
	// system says that Windows reports the stroke as one meant for the menu bar.
	system bool
}

// Strokes lists what pressing and releasing the chord consists of.
func (c Chord) Strokes() []Stroke {
	var strokes []Stroke
	forMenu := func(key Key, held Chord) bool {
		return key == f10 || slices.Contains(held, Alt) && !slices.Contains(held, Ctrl)
	}
	for i, key := range c {
		strokes = append(strokes, Stroke{key, false, c[:i+1], forMenu(key, c[:i+1])})
	}
	for i, key := range slices.Backward(c) {
		// Only a lone Alt comes up as a system key, and so opens the menu bar.
		strokes = append(strokes, Stroke{key, true, c[:i], forMenu(key, c[:i]) || key == Alt && len(c) == 1})
	}
	return strokes
}

// Message returns WM_KEYDOWN, WM_KEYUP or the WM_SYS twin of one, and its lParam.
func (s Stroke) Message(scanCode uint8) (message, details uint32) {
	const keyDown, toUp, toSystem = 0x100, 1, 4
	const extended, withAlt, wasDownIsUp = 1 << 24, 1 << 29, 3 << 30
	message, details = keyDown, 1|uint32(scanCode)<<16
	if s.Up {
		message, details = message+toUp, details|wasDownIsUp
	}
	if s.system {
		message += toSystem
	}
	if s.Key.Extended() {
		details |= extended
	}
	if slices.Contains(s.Held, Alt) {
		details |= withAlt
	}
	return message, details
}

// State returns the table of GetKeyboardState after the stroke.
func (s Stroke) State() (state [256]byte) {
	const down, leftShift = 0x80, 0xa0
	for _, key := range s.Held {
		state[key] = down
		if key >= Shift && key <= Alt {
			state[leftShift+2*(key-Shift)] = down // the left and right codes of the three alternate
		}
	}
	return state
}
