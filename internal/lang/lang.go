// Package lang chooses between Russian and English for the texts that are written for testers.
package lang

import (
	"cmp"
	"fmt"
	"strings"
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
		return fmt.Errorf("%q is not a language of Oko: use ru or en", text)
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

// Sprintf formats whichever of the two texts is in the language.
func (l Language) Sprintf(english, russian string, args ...any) string {
	if l == Russian {
		return fmt.Sprintf(russian, args...)
	}
	return fmt.Sprintf(english, args...)
}
