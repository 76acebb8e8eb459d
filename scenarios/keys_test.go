package scenarios

import (
	"strings"
	"testing"
)

func TestParseChord(t *testing.T) {
	for chord, want := range map[string]string{
		"Control+Page_Down": "ctrl pagedown", " ctrl + Shift + S ": "ctrl shift s", "Return": "enter", "Arrow Up": "up", "F12": "f12",
		"+": "+", "ctrl++": "ctrl +", "ctrl+plus": "ctrl +", "_": "_", "Ctrl+Ы": "ctrl ы", "Ы+alt": "ы alt",
	} {
		if got, err := ParseChord(chord); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v; want %q", chord, got, err, want)
		}
	}
	for _, chord := range []string{"", " ", "ctrl+", "ctrl+ ", "++", "f13", "ctrl s", "ctrl+hello", "\x00", "\xff"} {
		if got, err := ParseChord(chord); err == nil {
			t.Errorf("%q: got %q, want an error", chord, got)
		}
	}
}
