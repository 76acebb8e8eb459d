package desktop

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/internal/lang"
)

type keyboard interface {
	// typeText gets no control characters but \n and \t.
	typeText(ctx context.Context, text []rune) error
	press(ctx context.Context, keys []string) error
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Type types any Unicode text into the active window. A line end (\n, \r\n or \r) is one Enter and \t is Tab.
// Text with another control character is refused before anything is typed. Errors never quote the text.
//
// Type does not wait for the program to read the keys, as Sync does, unless the text has many rare characters.
func (d *Desktop) Type(ctx context.Context, text string) error {
	if !utf8.ValidString(text) {
		return lang.Errorf("type: the text is not valid UTF-8")
	}
	runes := []rune(lineEnds.Replace(text))
	if i := slices.IndexFunc(runes, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }); i >= 0 {
		return lang.Errorf("type: character %d of the text is a control character, which no key types", i+1)
	}
	return d.input(ctx, lang.Deferf("doing|type"), func() error { return d.backend.typeText(ctx, runes) })
}

// Press presses the keys in order and releases them in reverse. A key is one lower-case character, or one of ctrl,
// shift, alt, meta, enter, esc, tab, space, backspace, delete, insert, up, down, left, right, home, end, pageup,
// pagedown and f1 to f12. Keys are sent in the Latin layout, and a Russian letter means its physical key:
// ctrl and "ы" is Ctrl+S. A character such as "+" brings the Shift that it needs.
func (d *Desktop) Press(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return lang.Errorf("press: no key is named")
	}
	return d.input(ctx, lang.Deferf("doing|press %s", strings.Join(keys, "+")), func() error { return d.backend.press(ctx, keys) })
}
