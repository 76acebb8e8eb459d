// Package lang puts Oko's messages into the user's language. A message is written in English where it is used, and
// that text is its key in the catalogue, package russian. A user's text is only ever an argument of a message.
package lang

import (
	"cmp"
	"strings"
	"sync/atomic"
)

// Language is "en" or "ru". Empty is English.
type Language string

// The languages.
const (
	English Language = "en"
	Russian Language = "ru"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Language) UnmarshalText(text []byte) error {
	named := Language(strings.ToLower(string(text)))
	if named != English && named != Russian {
		return Errorf("%q is not a language of Oko: use ru or en", string(text))
	}
	*l = named
	return nil
}

// OfLocale returns the language of the user's locale.
func OfLocale(getenv func(string) string) Language {
	if strings.HasPrefix(cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"), systemLocale()), "ru") {
		return Russian
	}
	return English
}

var inRussian atomic.Bool

// Use sets the language of the process, which is English until then. Only the command line calls it.
func Use(l Language) { inRussian.Store(l == Russian) }

// Current returns the language of the process.
func Current() Language {
	if inRussian.Load() {
		return Russian
	}
	return English
}
