package config

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
)

// The primitive field types. Any other type is the full name of a catalogue or a document.
//
// Every value is stored as text in one canonical form, and an empty value of any type is "":
// a number as 1250.5, a date in DateLayout, a boolean as True, a reference as its UUID.
const (
	TypeString   = "string"
	TypeNumber   = "number"
	TypeBoolean  = "boolean"
	TypeDate     = "date"
	TypeDateTime = "datetime"
)

// Stored forms of values.
const (
	True       = "true"
	DateLayout = "20060102150405"
)

var decimal = regexp.MustCompile(`^-?(\d{1,15}(\.\d{0,20})?|\.\d{1,20})$`)

// IsRef reports whether the field holds a reference.
func (f *Field) IsRef() bool { return strings.Contains(f.Type, ".") }

// IsDate reports whether the field holds a date, with or without a time.
func (f *Field) IsDate() bool { return f.Type == TypeDate || f.Type == TypeDateTime }

// Parse turns text, as a person writes it, into the stored form of a primitive value.
func (f *Field) Parse(text string) (string, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case f.Type == TypeString:
		return text, nil
	case trimmed == "":
		return "", nil
	case f.Type == TypeNumber:
		plain := strings.NewReplacer(" ", "", "\u00a0", "", ",", ".").Replace(trimmed)
		if decimal.MatchString(plain) {
			return f.Round(Rat(plain)), nil
		}
	case f.Type == TypeBoolean:
		if stored, ok := map[string]string{"true": True, "да": True, "false": "", "нет": ""}[strings.ToLower(trimmed)]; ok {
			return stored, nil
		}
	case f.IsDate():
		for _, layout := range []string{"2.1.2006 15:04:05", "2.1.2006 15:04", "2.1.2006", DateLayout, "20060102", "02012006", "2006-01-02T15:04:05", time.DateOnly} {
			if t, err := time.Parse(layout, trimmed); err == nil {
				return t.Format(DateLayout), nil
			}
		}
	}
	return "", fmt.Errorf("%q is not a value of type %s", text, f.Type)
}

// Format shows a stored primitive value in the Russian locale.
func (f *Field) Format(stored string) string {
	switch {
	case f.Type == TypeNumber:
		return FormatNumber(Rat(stored).FloatString(f.Scale))
	case f.Type == TypeBoolean && stored == True:
		return "Да"
	case f.Type == TypeBoolean:
		return "Нет"
	case f.IsDate() && stored != "":
		t, _ := time.Parse(DateLayout, stored) // stored dates come from Parse
		if f.Type == TypeDate {
			return t.Format("02.01.2006")
		}
		return FormatTime(t)
	}
	return stored
}

// Round gives the stored form of a number at the field's scale.
func (f *Field) Round(n *big.Rat) string {
	text := n.FloatString(f.Scale)
	if Rat(text).Sign() == 0 {
		return ""
	}
	if f.Scale > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Rat reads a stored number; an empty one is zero.
func Rat(stored string) *big.Rat {
	n, _ := new(big.Rat).SetString(stored)
	return cmp.Or(n, new(big.Rat))
}

// FormatNumber turns 12345.5 into 12 345,5, with U+00A0 between the groups.
func FormatNumber(plain string) string {
	whole, fraction, hasFraction := strings.Cut(cmp.Or(plain, "0"), ".")
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		whole = whole[:i] + "\u00a0" + whole[i:]
	}
	if hasFraction {
		return whole + "," + fraction
	}
	return whole
}

// FormatTime shows a moment as 1C does, with the hour not padded.
func FormatTime(t time.Time) string {
	return fmt.Sprintf("%s %d:%s", t.Format("02.01.2006"), t.Hour(), t.Format("04:05"))
}
