// Package phrase decides whether a phrase is among words read from a screen.
package phrase

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lookAlikes maps small Latin letters to the Cyrillic ones that they, or their capitals, look like.
var lookAlikes = map[rune]rune{
	'a': 'а', 'b': 'в', 'c': 'с', 'e': 'е', 'h': 'н', 'k': 'к', 'm': 'м',
	'n': 'п', 'o': 'о', 'p': 'р', 'r': 'г', 't': 'т', 'x': 'х', 'y': 'у', 'ё': 'е', 'ë': 'е',
}

// Key is equal for texts that differ only in case, spaces, kinds of quotes and dashes, and look-alikes.
func Key(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) {
			return -1
		}
		return fold(c)
	}, norm.NFKC.String(text))
}

func fold(c rune) rune {
	c = unicode.ToLower(c)
	if alike, ok := lookAlikes[c]; ok {
		return alike
	}
	switch {
	case unicode.Is(unicode.Dash, c):
		return '-'
	case c == '`' || unicode.Is(unicode.Quotation_Mark, c):
		return '"'
	}
	return c
}
