package phrase

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// An amount has an optional sign, and may have a currency or a per cent sign beside it.
	amountPattern = regexp.MustCompile(`^\p{Sc}?(-?)\p{Sc}?(\d+)(?:[.,](\d*))?[\p{Sc}%]?$`)
	datePattern   = regexp.MustCompile(`^(\d{1,4})[./-](\d{1,2})[./-](\d{1,4})(?:[ T]+(\d{1,2}):(\d\d)(?::(\d\d))?)?$`)
	nonDigits     = regexp.MustCompile(`\D`)
	booleans      = keys("да нет истина ложь yes no true false")
)

// amountOf parses a number, and also returns how many digits its fraction has. A code with leading zeros is no amount.
func amountOf(text string) (value *big.Rat, scale int, ok bool) {
	key := Key(text)
	if commaGrouped.MatchString(strings.TrimFunc(key, func(c rune) bool { return !unicode.IsDigit(c) })) {
		key = strings.ReplaceAll(key, ",", "")
	}
	m := amountPattern.FindStringSubmatch(key)
	if m == nil || len(m[2]) > 1 && m[2][0] == '0' {
		return nil, 0, false
	}
	value, ok = new(big.Rat).SetString(m[1] + m[2] + "." + m[3] + "0")
	return value, len(m[3]), ok
}

// moment is a day, a month, a year of the century and a time, each without leading zeros. The time may be missing.
type moment []string

func momentOf(text string) moment {
	m := datePattern.FindStringSubmatch(strings.TrimSpace(plain(text)))
	if m == nil {
		return nil
	}
	if len(m[1]) == 4 {
		m[1], m[3] = m[3], m[1]
	}
	m[3] = m[3][max(len(m[3])-2, 0):]
	parts := moment(slices.DeleteFunc(m[1:], func(part string) bool { return part == "" }))
	for i := range parts {
		parts[i] = strings.TrimLeft(parts[i], "0")
	}
	return parts
}

// SameValue reports whether two texts are one amount, or one date, in different formats.
func SameValue(shown, value string) bool {
	if a, _, ok := amountOf(shown); ok {
		b, _, ok := amountOf(value)
		return ok && a.Cmp(b) == 0
	}
	a, b := momentOf(shown), momentOf(value)
	n := min(len(a), len(b))
	return n > 0 && slices.Equal(a[:n], b[:n])
}

// OtherAmount reports whether both texts are amounts with fractions, and so whole, but not the same one.
func OtherAmount(shown, value string) bool {
	a, scaleA, okA := amountOf(shown)
	b, scaleB, okB := amountOf(value)
	return okA && okB && scaleA > 0 && scaleA == scaleB && a.Cmp(b) != 0 && !strings.HasSuffix(Key(value), Key(shown))
}

// MayShowBlank reports whether a value is commonly shown as nothing: a zero, an empty date or a Boolean.
func MayShowBlank(value string) bool {
	amount, _, ok := amountOf(value)
	return ok && amount.Sign() == 0 || strings.Trim(Key(value), ".:") == "" ||
		slices.Contains(booleans, Key(value)) || strings.HasPrefix(value, "01.01.0001") || strings.HasPrefix(value, "0001-01-01")
}

// CouldBeValue reports whether a text could be a value misread, rounded or put through an input mask.
func CouldBeValue(shown, value string) bool {
	a, scale, shownIsAmount := amountOf(shown)
	b, _, valueIsAmount := amountOf(value)
	switch {
	case strings.TrimSpace(value) == "":
		return MayShowBlank(shown)
	case shownIsAmount && valueIsAmount:
		// A comma before three digits may group thousands.
		return a.FloatString(scale) == b.FloatString(scale) || strings.HasPrefix(b.FloatString(scale+9), a.FloatString(scale)+strings.Repeat(".", 1-min(scale, 1))) ||
			scale == 3 && nonDigits.ReplaceAllString(shown, "") == b.FloatString(0)
	case slices.Contains(booleans, Key(shown)) && slices.Contains(booleans, Key(value)):
		return slices.Index(booleans, Key(shown))%2 == slices.Index(booleans, Key(value))%2
	}
	bare := func(text string) string { return strings.Join(alphanumerics.FindAllString(text, -1), "") }
	if SameValue(shown, value) || Distance(bare(shown), bare(value)) == 0 {
		return true
	}
	// A date may be typed short, as 0110, and a code without its zeros.
	digits, typed := nonDigits.ReplaceAllString(shown, ""), nonDigits.ReplaceAllString(value, "")
	return typed != "" && len(typed) == len(bare(value)) && len(digits) == len(bare(shown)) &&
		(momentOf(shown) != nil && (strings.HasPrefix(digits, typed) || len(typed) == 6 && len(digits) >= 8 && digits[:4]+digits[6:8] == typed) ||
			strings.TrimLeft(digits, "0") == strings.TrimLeft(typed, "0"))
}

var alphanumerics = regexp.MustCompile(`[\pL\d]+`)
