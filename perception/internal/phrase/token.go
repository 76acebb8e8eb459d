package phrase

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a run of characters without a space, as it was read.
type Word struct {
	Text       string
	Box        image.Rectangle
	Confidence float64 // 0 to 100
}

type kind int

const (
	mark     kind = iota // one character that is neither a letter nor a digit
	word                 // letters, perhaps with digits
	number               // an amount, with its sign, groups and fraction
	compound             // a date, a time or a version
)

// token is the unit of comparison: two are the same when their keys are.
type token struct {
	kind       kind
	text, key  string
	glued      bool // no space before it
	box        image.Rectangle
	confidence float64
}

func (t token) is(keys string) bool { return t.kind == mark && strings.Contains(keys, t.key) }
func (t token) numeric() bool       { return t.kind == number || t.kind == compound }
func (t token) middle() int         { return (t.box.Min.X + t.box.Max.X) / 2 }

// spells reports whether t is want. A capital I and a small l are the same pixels in most interface fonts.
func (t token) spells(want token) bool {
	if t.text == "000" && want.key == "ооо" { // the legal form; three zeros on their own are no number
		return true
	}
	return t.key == want.key || t.kind == word && slices.EqualFunc([]rune(t.text), []rune(want.text), func(a, b rune) bool {
		return fold(a) == fold(b) || a == 'I' && b == 'l' || a == 'l' && b == 'I'
	})
}

var (
	digitChain     = regexp.MustCompile(`^\d+([.,:/]\d+)*`)
	spaceGrouped   = regexp.MustCompile(`^[1-9]\d{0,2}( \d{3})+([.,]\d+)?`)
	commaGrouped   = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})$`)
	plainAmount    = regexp.MustCompile(`^\d+([.,]\d+)?$`)
	zeroFraction   = regexp.MustCompile(`[.,]0+$`)
	maybeThousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]000$`)
	alphanumeric   = regexp.MustCompile(`^[\pL\pM\d_]+`)
)

// tokenize splits words into tokens. A token's box is its share of its words' boxes.
func tokenize(words []Word) []token {
	text, cells := spell(words)
	var tokens []token
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		glued := at > 0 && text[at-1] != ' '
		t := scan(text[at:], glued && tokens[len(tokens)-1].kind != mark)
		t.glued, t.confidence = glued, cells[at].Confidence
		for _, c := range cells[at : at+len(t.text)] {
			t.box, t.confidence = t.box.Union(c.Box), min(t.confidence, c.Confidence)
		}
		tokens = append(tokens, t)
		at += len(t.text)
	}
	return tokens
}

// spell joins words with spaces, and gives each byte of the result its character's box and confidence.
func spell(words []Word) (string, []Word) {
	var text strings.Builder
	var cells []Word
	for _, w := range words {
		chars := []rune(plain(w.Text))
		for i, c := range append(chars, ' ') {
			cell := w
			cell.Box = image.Rectangle{}
			if c != ' ' {
				left, right := w.Box.Dx()*i/len(chars), w.Box.Dx()*(i+1)/len(chars)
				cell.Box = image.Rect(w.Box.Min.X+left, w.Box.Min.Y, w.Box.Min.X+max(right, left+1), w.Box.Max.Y)
			}
			for text.WriteRune(c); len(cells) < text.Len(); {
				cells = append(cells, cell)
			}
		}
	}
	return text.String(), cells
}

// plain composes letters, spells out ligatures and the ellipsis, drops invisible
// characters, and leaves one kind of space and of dash.
func plain(text string) string {
	parts := strings.Split(text, "№") // which would become the word "No"
	for i := range parts {
		parts[i] = norm.NFKC.String(parts[i])
	}
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return ' '
		case unicode.Is(unicode.Cf, c):
			return -1
		case unicode.Is(unicode.Dash, c):
			return '-'
		}
		return c
	}, strings.Join(parts, "№"))
}

// scan reads the token that text starts with. After a letter or a digit, a dash is a hyphen and not a sign.
func scan(text string, attached bool) token {
	sign := ""
	if text[0] == '-' && !attached {
		sign = "-"
	}
	if digits := scanDigits(text[len(sign):]); digits != "" {
		t := amount(digits)
		t.text, t.key = sign+digits, sign+t.key
		if suffix := alphanumeric.FindString(text[len(t.text):]); suffix != "" {
			t.kind, t.text, t.key = word, t.text+suffix, t.key+Key(suffix)
		}
		return t
	}
	if letters := alphanumeric.FindString(text); letters != "" {
		return token{kind: word, text: letters, key: Key(letters)}
	}
	_, size := utf8.DecodeRuneInString(text)
	return token{kind: mark, text: text[:size], key: Key(text[:size])}
}

func scanDigits(text string) string {
	grouped := spaceGrouped.FindString(text)
	// Give the last group back while it is the start of something longer, as in "5 1000" or "5 100:20".
	for grouped != "" && digitChain.FindString("0"+text[len(grouped):]) != "0" {
		grouped = spaceGrouped.FindString(grouped[:strings.LastIndexByte(grouped, ' ')])
	}
	if grouped != "" {
		return grouped
	}
	return digitChain.FindString(text)
}

func amount(digits string) token {
	key := strings.ReplaceAll(digits, " ", "")
	if commaGrouped.MatchString(key) {
		key = strings.ReplaceAll(key, ",", "")
	}
	kind := compound
	if plainAmount.MatchString(key) {
		kind = number
		// "5,000" is five in Russian and five thousand in English, so it equals only itself.
		if !maybeThousands.MatchString(key) {
			key = zeroFraction.ReplaceAllString(key, "")
		}
	}
	// At a pixel or two, a comma and a point cannot be told apart.
	return token{kind: kind, key: strings.ReplaceAll(key, ",", ".")}
}
