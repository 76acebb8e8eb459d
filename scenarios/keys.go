package scenarios

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/internal/lang"
)

var namedKeys = strings.Fields(`ctrl shift alt meta enter esc tab space backspace delete insert
	up down left right home end pageup pagedown f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12`)

var keyAliases = map[string]string{
	"control": "ctrl", "option": "alt",
	"win": "meta", "cmd": "meta", "command": "meta", "super": "meta",
	"return": "enter", "escape": "esc", "spacebar": "space", "del": "delete", "ins": "insert",
	"arrowup": "up", "arrowdown": "down", "arrowleft": "left", "arrowright": "right",
	"pgup": "pageup", "pgdn": "pagedown", "plus": "+", "minus": "-",
}

// ParseChord splits a chord such as "Control+Page_Down" into canonical key names, in the order written.
// A name is one lower-case character, or one of ctrl, shift, alt, meta, enter, esc, tab, space, backspace,
// delete, insert, up, down, left, right, home, end, pageup, pagedown and f1 to f12.
func ParseChord(chord string) ([]string, error) {
	rest := strings.TrimSpace(chord)
	if rest == "" {
		return nil, lang.Errorf("no key is named")
	}
	var keys []string
	for {
		// The search starts after the first byte, so that "+" can itself be a key.
		name, after, more := strings.Cut(rest[1:], "+")
		key, err := canonicalKey(rest[:1] + name)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
		if !more {
			return keys, oneKeyAtMost(keys, chord)
		}
		if rest = strings.TrimSpace(after); rest == "" {
			return nil, lang.Errorf("the chord %q lacks its last key", chord)
		}
	}
}

// oneKeyAtMost refuses a sequence in the form of a chord: each of its keys would meet another screen.
func oneKeyAtMost(keys []string, chord string) error {
	modifiers := namedKeys[:4]
	if len(slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(modifiers, key) })) > 1 {
		return lang.Errorf("the chord %q has more than one key besides ctrl, shift, alt and meta; press them one by one", chord)
	}
	return nil
}

func canonicalKey(written string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(written))
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && unicode.IsGraphic(r) {
		return name, nil
	}
	name = strings.NewReplacer("_", "", " ", "").Replace(name)
	if alias, ok := keyAliases[name]; ok {
		return alias, nil
	}
	if slices.Contains(namedKeys, name) {
		return name, nil
	}
	return "", lang.Errorf("unknown key %q", strings.TrimSpace(written))
}
