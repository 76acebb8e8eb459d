package lang

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"
)

func speakRussian(t *testing.T) {
	t.Helper()
	SetCatalogue(func() map[string]string {
		return map[string]string{
			"%d steps": "%d {шаг|шага|шагов}", "%d of %d files in %q": "в %[3]q: %[1]d из %d {файла|файлов|файлов}", "passed": "пройден",
			"cannot read: %w": "не прочитать: %w", "it is closed": "закрыто", "no such file or directory": "нет такого файла",
		}
	})
	Use(Russian)
	t.Cleanup(func() { Use(English) })
}

func TestAWordAgreesWithItsNumber(t *testing.T) {
	speakRussian(t)
	for word, numbers := range map[string][]int{"шаг": {1, 21, 101, -1}, "шага": {2, 4, 23, 1002}, "шагов": {0, 5, 11, 12, 14, 20, 111}} {
		for _, n := range numbers {
			if got := Sprintf("%d steps", n); got != fmt.Sprint(n, " ", word) {
				t.Errorf("%d: %q", n, got)
			}
		}
	}
	if got := Sprintf("%d of %d files in %q", 5, 21, "a"); got != `в "a": 5 из 21 файла` {
		t.Errorf("reordered as %q", got)
	}
}

func TestAnArgumentIsNeitherTranslatedNorAFormat(t *testing.T) {
	speakRussian(t)
	for _, text := range []string{"passed", "100%d {a|b|c} %[1]s"} {
		if got := Sprintf("%d%%: %s", 1, text); got != "1%: "+text {
			t.Errorf("got %q", got)
		}
	}
	if statuses := (Words[string]{"passed"}); statuses.In(Russian, "passed") != "пройден" || statuses.In(Russian, "it is closed") != "it is closed" {
		t.Error("a vocabulary translates its own words, and no others")
	}
}

func TestADeferredMessageTakesItsReadersLanguage(t *testing.T) {
	speakRussian(t)
	m := Deferf("%s, %s", Deferf("%d steps", 2), 90*time.Second)
	if got := m.In(Russian) + "; " + m.In(English); got != "2 шага, 1 мин 30 с; 2 steps, 1m30s" {
		t.Errorf("got %q", got)
	}
}

func TestAnErrorIsTranslatedWhenPrintedAndKeepsItsCauses(t *testing.T) {
	sentinel := Errorf("it is closed")
	wrapped := Errorf("cannot read: %w", sentinel)
	if wrapped.Error() != "cannot read: it is closed" {
		t.Errorf("in English it is %q", wrapped)
	}
	speakRussian(t)
	if wrapped.Error() != "не прочитать: закрыто" || !errors.Is(wrapped, sentinel) || errors.Is(wrapped, Errorf("it is closed")) {
		t.Errorf("in Russian it is %q", wrapped)
	}
	if got := Deferf("%v", wrapped).In(English); got != "cannot read: it is closed" {
		t.Errorf("for an English reader it is %q", got)
	}
	_, err := os.Open("absent")
	if err = Errorf("cannot read: %w", err); !strings.HasSuffix(err.Error(), "absent: нет такого файла") || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the system's error is %q", err)
	}
}

func TestAHintIsNeverShown(t *testing.T) {
	if got := Text("table|in") + Sprintf("row| %s", "a|b") + Text("| a |"); got != "in a|b| a |" {
		t.Errorf("got %q", got)
	}
}
