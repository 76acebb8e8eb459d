package semantic

import (
	"math/big"
	"regexp"
	"strings"
)

var (
	// The platform groups digits with a no-break space. An ordinary one is taken for grouping only before a
	// decimal comma, so that a code such as "12 345" stays text. Leading zeros make a code too.
	shownNumber   = regexp.MustCompile(`^-?((0|[1-9]\d*|[1-9]\d{0,2}([\x{a0}\x{202f}]\d{3})+)(,\d+)?|[1-9]\d{0,2}( \d{3})+,\d+)$`)
	writtenNumber = regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}( \d{3})+)([.,]\d+)?$`)
	midnight      = regexp.MustCompile(`^(\d\d\.\d\d\.\d{4}) 0?0:00:00$`)
	date          = regexp.MustCompile(`^\d\d\.\d\d\.\d{4}( \d?\d:\d\d:\d\d)?$`)
	emptyDate     = regexp.MustCompile(`^(\. *\.[ :]*|01\.01\.0001( 0?0:00:00)?)$`)
	highlight     = regexp.MustCompile(`(?i)</?(b|span|font|color|colorstyle|bgcolor|bgcolorstyle)( [^<>]*)?>|</>`)
	spaces        = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\r\n", "\n")
)

// plainText drops the differences that nobody can see or type: padding, and the kind of a space.
func plainText(text string) string { return strings.TrimSpace(spaces.Replace(text)) }

func isNumber(written string) bool { return writtenNumber.MatchString(plainText(written)) }

func isEmpty(shown string) bool {
	shown = plainText(shown)
	return shown == "" || emptyDate.MatchString(shown)
}

// SameValue is the comparison of checks, for a back end that makes its own.
func SameValue(shown, written string) bool { return sameValue(shown, written) }

// sameValue compares what the application shows with what a test wrote. Only text that the Russian locale
// would print for a number is compared as a number, and a date may leave out a time of midnight.
func sameValue(shown, written string) bool {
	a, b := plainText(shown), plainText(written)
	if shownNumber.MatchString(strings.TrimSpace(shown)) && isNumber(b) {
		return number(a).Cmp(number(b)) == 0
	}
	if b == "" {
		return isEmpty(a)
	}
	return midnight.ReplaceAllString(a, "$1") == midnight.ReplaceAllString(b, "$1")
}

func number(text string) *big.Rat {
	value, _ := new(big.Rat).SetString(strings.NewReplacer(" ", "", ",", ".").Replace(text))
	return value
}

// cellText drops the markup by which a list highlights what was searched for.
func cellText(cell string) string { return highlight.ReplaceAllString(cell, "") }
