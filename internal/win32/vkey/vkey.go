// Package vkey turns key names into Windows virtual keys, and those into the messages that a keyboard would cause.
// It calls no operating system.
package vkey

import (
	"fmt"
	"slices"
	"strings"

	"oko/internal/lang"
)

// Key is a virtual-key code. The English and Russian layouts give a physical key the same one.
type Key uint8

// The keys that are treated specially.
const (
	Tab   Key = 0x09
	Enter Key = 0x0d
	Shift Key = 0x10
	Ctrl  Key = 0x11
	Alt   Key = 0x12
	Meta  Key = 0x5b

	f1, f10 Key = 0x70, 0x79
)

var named = func() map[string]Key {
	keys := map[string]Key{
		"ctrl": Ctrl, "shift": Shift, "alt": Alt, "meta": Meta, "enter": Enter, "tab": Tab,
		"backspace": 0x08, "esc": 0x1b, "space": 0x20, " ": 0x20, "pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24,
		"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "insert": 0x2d, "delete": 0x2e,
	}
	for n := range Key(12) {
		keys[fmt.Sprint("f", n+1)] = f1 + n
	}
	return keys
}()

// The keys that type, and what each gives in English, in English with Shift, in Russian and in Russian with Shift.
var (
	typing = []byte("\xc01234567890\xbd\xbbQWERTYUIOP\xdb\xdd\xdcASDFGHJKL\xba\xdeZXCVBNM\xbc\xbe\xbf")
	levels = [4][]rune{
		[]rune("`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./"),
		[]rune("~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:\"ZXCVBNM<>?"),
		[]rune("ё1234567890-=йцукенгшщзхъ\\фывапролджэячсмитьбю."),
		[]rune("Ё!\"№;%:?*()_+ЙЦУКЕНГШЩЗХЪ/ФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,"),
	}
)

// Chord is keys that go down in order and come up in reverse.
type Chord []Key

// Parse finds the keys of the names. A character means its physical key, with Shift if it needs that.
func Parse(names []string) (Chord, error) {
	var chord Chord
	for _, name := range names {
		keys := find(name)
		if keys == nil {
			return nil, lang.Errorf("the keyboard has no key %q", name)
		}
		for _, key := range keys {
			if !slices.Contains(chord, key) {
				chord = append(chord, key)
			}
		}
	}
	return chord, nil
}

func find(name string) []Key {
	if key, ok := named[name]; ok {
		return []Key{key}
	}
	for level, characters := range levels {
		if at := slices.IndexFunc(characters, func(r rune) bool { return string(r) == name }); at >= 0 {
			return []Key{Shift, Key(typing[at])}[1-level%2:]
		}
	}
	return nil
}

// Character returns what the chord types in the English layout, if it is a typing key alone or with Shift.
func (c Chord) Character() (rune, bool) {
	level := 0
	if len(c) == 2 && c[0] == Shift {
		c, level = c[1:], 1
	}
	if len(c) != 1 || !slices.Contains(typing, byte(c[0])) {
		return 0, false
	}
	return levels[level][slices.Index(typing, byte(c[0]))], true
}

// Name returns a key's name as Parse takes it, or "".
func (k Key) Name() string {
	if r, ok := (Chord{k}).Character(); ok {
		return string(r)
	}
	for name, key := range named {
		if key == k && strings.TrimSpace(name) != "" {
			return name
		}
	}
	return ""
}

// Extended tells a navigation key from its twin on the numeric keypad.
func (k Key) Extended() bool { return k >= 0x21 && k <= 0x2e || k == Meta }
