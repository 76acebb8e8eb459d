package parser

import (
	"encoding/json"
	"strings"

	"oko/scenarios"
)

const maxChordKeys = 5

var keyNames = []string{"key", "keys", "hotkey"}

func pressKey(a *arguments) []scenarios.Step {
	written := a.unnamed()
	if arg, ok := find(a.args, append([]string{"text"}, keyNames...)...); ok {
		written = append(written, arg)
	}
	var keys []string
	for _, arg := range written {
		for _, item := range listItems(arg.text) {
			chord, ok := readChord(item)
			if !ok {
				a.fail("%s is not a key; use single characters and ctrl, shift, alt, meta, enter, esc, tab, space, backspace, "+
					"delete, insert, up, down, left, right, home, end, pageup, pagedown, f1 to f12", excerpt(item))
				return nil
			}
			keys = append(keys, chord...)
		}
	}
	if len(keys) == 0 || len(keys) > maxChordKeys {
		a.fail("name from 1 to %d keys that are pressed together", maxChordKeys)
	}
	return []scenarios.Step{{Action: scenarios.PressKey, Input: scenarios.Input{Key: strings.Join(keys, "+")}}}
}

// listItems reads a JSON or Python list of strings. Any other text is its own only item.
func listItems(text string) []string {
	for _, list := range []string{text, strings.ReplaceAll(text, "'", `"`)} {
		var items []string
		if json.Unmarshal([]byte(list), &items) == nil {
			return items
		}
	}
	return []string{text}
}

// readChord reads names that are joined by "+" or separated by spaces.
func readChord(text string) ([]string, bool) {
	if text == " " {
		return []string{"space"}, true
	}
	if keys, err := scenarios.ParseChord(text); err == nil {
		return keys, true
	}
	var keys []string
	for words := strings.Fields(strings.ReplaceAll(text, ", ", " ")); len(words) > 0; words = words[1:] {
		chord, err := scenarios.ParseChord(words[0])
		if err != nil && len(words) > 1 {
			// A name may be two words: "page down".
			chord, err = scenarios.ParseChord(words[0] + words[1])
			words = words[1:]
		}
		if err != nil {
			return nil, false
		}
		keys = append(keys, chord...)
	}
	return keys, len(keys) > 0
}
