package lang

import (
	"errors"
	"strings"
	"testing"
)

func TestAComposedMessageKeepsBothLanguages(t *testing.T) {
	speakRussian(t)
	closed := Errorf("it is closed")
	for want, m := range map[string]Message{
		"закрыто, 5%d; it is closed, 5%d":              Join([]any{closed, "5%d"}, ", "),
		"ЗАКРЫТО; IT IS CLOSED":                        Filtered(strings.ToUpper, closed),
		"закрыто\nзакрыто; it is closed\nit is closed": Deferf("%v", errors.Join(closed, closed)),
		"2 шага; 2 steps":                              Wording("2 steps", Deferf("%d steps", 2)),
		"it was changed; it was changed":               Wording("it was changed", Deferf("%d steps", 2)),
		"пройден; passed":                              Words[string]{"passed"}.Defer("passed"),
		"; ":                                           Join([]string(nil), ", "),
	} {
		if got := m.In(Russian) + "; " + m.In(English); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
