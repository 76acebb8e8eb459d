package target

import (
	"os"
	"strings"
	"unicode"

	"oko/internal/lang"
)

// splitWords splits a command at spaces, outside quotes. No other character is special: shell libraries
// stop at ; and |, drop what follows #, and eat the backslashes of Windows paths.
func splitWords(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	started := false
	runes := []rune(command)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && i+1 < len(runes) && escapes(quote, runes[i+1]):
			i++
			word.WriteRune(runes[i])
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteRune(r)
		}
		started = true
	}
	if quote != 0 {
		return nil, lang.Errorf("the command of --app has a quote that is not closed")
	}
	if started {
		words = append(words, word.String())
	}
	return words, nil
}

// escapes reports whether a backslash takes the next character literally.
func escapes(quote, next rune) bool {
	if os.PathSeparator == '\\' || quote == '\'' {
		return false
	}
	return next == '"' || next == '\\' || next == '$' || quote == 0 && (next == '\'' || next == ' ')
}
