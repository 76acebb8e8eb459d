package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func runeRange(first, last rune) string {
	var text []rune
	for r := first; r <= last; r++ {
		text = append(text, r)
	}
	return string(text)
}

// rare has far more distinct characters than there are spare keys, and comes back to the first ones.
var rare = runeRange('一', '一'+59) + "ÉéÑñΩωЇїҐẞ 😀👍🏽❤️ е\u0301\u00a0–…" + runeRange('一', '一'+9)

var mixed = "Éё«Привет», мир №1 — 5 €; Ё. " + runeRange(' ', '~') + runeRange('А', 'я') + rare

func TestTypeIsExactAsFirstInputOnSeveralDesktops(t *testing.T) {
	for i, text := range []string{mixed, "Яя«Я»", "Ω" + rare} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			d := open(t, Options{})
			e := openEntry(t, d, "Ввод")
			must(t, d.Type(bounded(t), text))
			if got := e.submit(t); got != text {
				t.Errorf("the program got\n%q, want\n%q", got, text)
			}
		})
	}
}

func TestTypeIsExactInABusyProgram(t *testing.T) {
	t.Parallel()
	for name, parts := range map[string][]string{
		"one call":             {mixed},
		"a call per character": strings.Split(rare, ""),
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, Options{})
			e := openEntry(t, d, "Ввод")
			time.AfterFunc(time.Second, freeze(t, e.PID()))
			for _, part := range parts {
				must(t, d.Type(bounded(t), part))
			}
			if got, want := e.submit(t), strings.Join(parts, ""); got != want {
				t.Errorf("the program got\n%q, want\n%q", got, want)
			}
		})
	}
}

func TestCancelledTypingLeavesACleanKeyboard(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	e := openEntry(t, d, "Ввод")
	thaw := freeze(t, e.PID())
	err := d.Type(brief(t), "Секрет"+rare)
	if !errors.Is(err, context.DeadlineExceeded) || strings.Contains(err.Error(), "Секрет") {
		t.Fatalf("typing into a frozen program gave %v", err)
	}
	thaw()
	must(t, d.Press(bounded(t), []string{"q"}))
	got := e.submit(t)
	if typed, ok := strings.CutSuffix(got, "q"); !ok || !strings.HasPrefix("Секрет"+rare, typed) {
		t.Errorf("the program got %q, want the start of the text and then q", got)
	}
}

func TestEditorSavesWhatWasTyped(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	file := filepath.Join(t.TempDir(), "привет.txt")
	must(t, os.WriteFile(file, []byte("старое"), 0o600))
	launch(t, d, "mousepad", file)
	awaitActive(t, d, "привет.txt")
	must(t, d.Press(ctx, []string{"ctrl", "a"}))
	must(t, d.Type(ctx, "раз\tдва\r\nтри\n«日本»\rконец"))
	must(t, d.Press(ctx, []string{"ctrl", "ы"}))
	eventually(t, "the saved text", func() bool {
		saved, _ := os.ReadFile(file)
		return string(saved) == "раз\tдва\nтри\n«日本»\nконец"
	})
}

func TestPressSendsEveryKeyInTheLatinGroup(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	x := openXev(t, d)
	must(t, d.Type(bounded(t), "я"))
	x.take(t)
	chords := map[string]string{
		"ctrl s": "Control_L s", "ctrl ы": "Control_L s", "ctrl shift z": "Control_L Shift_L Z", "ё": "grave",
		"ctrl +": "Control_L Shift_L plus", "shift ?": "Shift_L question", "ctrl -": "Control_L minus", ".": "period",
		"alt f4": "Alt_L F4", "alt tab": "Alt_L Tab", "meta d": "Super_L d", "alt space": "Alt_L space",
		"enter": "Return", "esc": "Escape", "backspace": "BackSpace", "delete": "Delete", "insert": "Insert",
		"up": "Up", "down": "Down", "left": "Left", "right": "Right", "home": "Home", "end": "End",
		"pageup": "Prior", "pagedown": "Next", "f1": "F1", "f12": "F12",
	}
	for chord, want := range chords {
		must(t, d.Press(bounded(t), strings.Fields(chord)))
		events := x.take(t)
		down, up := only(events, "KeyPress"), only(events, "KeyRelease")
		slices.Reverse(up)
		if got := details(down); got != want || details(up) != want {
			t.Errorf("%s: pressed %q and released %q, want %q", chord, got, details(up), want)
		}
	}
}

func TestKeyPauseSpacesCharacters(t *testing.T) {
	t.Parallel()
	d := open(t, Options{KeyPause: 50 * time.Millisecond})
	x := openXev(t, d)
	must(t, d.Type(bounded(t), "aяé"))
	keys := only(x.take(t), "KeyPress")
	if got := details(keys); got != "a Cyrillic_ya eacute" {
		t.Fatalf("the program got %q", got)
	}
	if gap := min(keys[1].time-keys[0].time, keys[2].time-keys[1].time); gap < 45 {
		t.Errorf("two keys came %d ms apart", gap)
	}
}

// Programs that follow one another get the same window id.
func TestAnActiveWindowTakesKeysAtOnce(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	for range 4 {
		e := openEntry(t, d, "Ввод")
		must(t, d.Type(bounded(t), "Счёт"))
		if got := e.submit(t); got != "Счёт" {
			t.Fatalf("the program got %q", got)
		}
	}
}
