package vkey

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, names string) Chord {
	t.Helper()
	chord, err := Parse(strings.Fields(names))
	if err != nil {
		t.Fatal(err)
	}
	return chord
}

func TestNamesMeanPhysicalKeys(t *testing.T) {
	for names, want := range map[string]Chord{
		"ctrl s": {Ctrl, 'S'}, "ctrl ы": {Ctrl, 'S'}, "ctrl ю": {Ctrl, 0xbe}, "ё": {0xc0}, "№": {Shift, '3'}, "/": {0xbf},
		"ctrl +": {Ctrl, Shift, 0xbb}, "ctrl shift +": {Ctrl, Shift, 0xbb}, "shift f11": {Shift, 0x7a}, "alt down": {Alt, 0x28},
	} {
		if got := parse(t, names); !slices.Equal(got, want) {
			t.Errorf("%s is %x, want %x", names, got, want)
		}
	}
	for _, name := range []string{"", "f13", "é", "ss"} {
		if _, err := Parse([]string{"ctrl", name}); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestEveryLevelHasEveryKey(t *testing.T) {
	for _, level := range levels {
		if len(level) != len(typing) {
			t.Errorf("%d characters for %d keys: %s", len(level), len(typing), string(level))
		}
	}
	for r := '!'; r <= '~'; r++ {
		if got, ok := parse(t, string(r)).Character(); !ok || got != r {
			t.Errorf("the key of %c types %c", r, got)
		}
	}
	for name := range named {
		if chord, _ := Parse([]string{name}); name != " " && chord[0].Name() != name {
			t.Errorf("%s is named %q", name, chord[0].Name())
		}
	}
	if r, ok := parse(t, "ctrl s").Character(); ok {
		t.Errorf("a shortcut types %c", r)
	}
}

func TestMessagesAreThoseOfAKeyboard(t *testing.T) {
	for names, want := range map[string]string{
		"ctrl s":     "100:00070001 100:00070001 101:c0070001 101:c0070001",
		"alt down":   "104:20070001 104:21070001 105:e1070001 101:c0070001",
		"alt":        "104:20070001 105:c0070001",
		"f10":        "104:00070001 105:c0070001",
		"ctrl alt a": "100:00070001 100:20070001 100:20070001 101:e0070001 101:c0070001 101:c0070001",
	} {
		var got []string
		for _, stroke := range parse(t, names).Strokes() {
			message, details := stroke.Message(7)
			got = append(got, fmt.Sprintf("%x:%08x", message, details))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %s, want %s", names, got, want)
		}
	}
}

func TestStateHoldsModifiersUntilTheyComeUp(t *testing.T) {
	const leftShift, leftCtrl = 0xa0, 0xa2
	strokes := parse(t, "ctrl shift z").Strokes()
	var want [256]byte
	want[Ctrl], want[leftCtrl], want[Shift], want[leftShift] = 0x80, 0x80, 0x80, 0x80
	if got := strokes[3].State(); got != want {
		t.Errorf("after the letter comes up: %x", got)
	}
	if got := strokes[5].State(); got != [256]byte{} {
		t.Errorf("at the end: %x", got)
	}
}
