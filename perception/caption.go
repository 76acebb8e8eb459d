package perception

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oko/perception/internal/layout"
	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
)

// Tesseract gives clean words in the right alphabet 96 or 97.
const (
	alphabetConfidence = 96 // below it, a word of look-alikes may be in the wrong alphabet
	scrapConfidence    = 90 // below it, a letter or two may be an icon
)

// The letters that Tesseract takes for each other's, pair by pair.
var (
	latinTwins    = []rune("ABCEHKMOPTXUaceopxyrnum")
	cyrillicTwins = []rune("АВСЕНКМОРТХИасеорхугпим")
)

// inkedWord is a word of the first reading with the pixels that it was read from.
type inkedWord struct {
	tesseract.Word
	cutting *image.Gray // of the word alone
}

func inkedWordsOf(p piece, words []tesseract.Word) []inkedWord {
	inked := make([]inkedWord, len(words))
	for i, w := range words {
		w.Box = w.Box.Add(p.cutting.Rect.Min)
		inked[i] = inkedWord{w, p.cutting.SubImage(w.Box).(*image.Gray)}
	}
	return inked
}

// ink is the box of the word's dark pixels.
func (w inkedWord) ink() image.Rectangle {
	var box image.Rectangle
	for y := w.cutting.Rect.Min.Y; y < w.cutting.Rect.Max.Y; y++ {
		for x := w.cutting.Rect.Min.X; x < w.cutting.Rect.Max.X; x++ {
			if w.cutting.GrayAt(x, y).Y < 160 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// linesOf returns rows as a person would copy them out: without icons, and with
// each word in the alphabet of its surroundings. Checks never use this tidied text.
func linesOf(rows []*textRow) []Line {
	var lines []Line
	for _, row := range rows {
		words, box := row.withoutIcons()
		texts := make([]string, len(words))
		for i, w := range words {
			texts[i] = w.respelled(row, rows)
		}
		if len(words) > 0 {
			lines = append(lines, Line{strings.Join(texts, " "), box})
		}
	}
	return lines
}

// withoutIcons returns the row's words and box, less an icon at either end. A row that is only an icon has no words.
func (r *textRow) withoutIcons() ([]inkedWord, image.Rectangle) {
	words, box := r.words, r.box
	if !r.legible && !slices.ContainsFunc(words, inkedWord.isVital) || len(words) == 1 && words[0].isLoneIcon() {
		return nil, box
	}
	if len(words) > 1 && words[0].isIconBeside(words[1]) {
		words = words[1:]
		box.Min.X = words[0].Box.Min.X
	}
	if n := len(words) - 1; n > 0 && (slices.Contains([]string{"~", "^"}, words[n].Text) || words[n].isIconBeside(words[n-1])) {
		words = words[:n]
		box.Max.X = words[n-1].Box.Max.X
	}
	return words, box
}

// isVital reports whether the word is a digit or a negation, which is kept however doubtful.
func (w inkedWord) isVital() bool {
	return strings.ContainsFunc(w.Text, unicode.IsDigit) || phrase.IsNegation(w.Text)
}

func (w inkedWord) isScrap() bool {
	return !w.isVital() && !strings.ContainsFunc(w.Text, func(c rune) bool { return unicode.Is(unicode.Dash, c) }) &&
		utf8.RuneCountInString(strings.Trim(w.Text, "()[]")) <= 2
}

// isLoneIcon takes a square scrap for an icon if it is doubtful, or shaped like a closing cross or a drop-down arrow.
func (w inkedWord) isLoneIcon() bool {
	ink := w.ink()
	return w.isScrap() && (slices.Contains([]string{"x", "х", "v"}, w.Text) ||
		w.Confidence < scrapConfidence && (utf8.RuneCountInString(w.Text) == 1 || 10*ink.Dx() <= 11*ink.Dy()))
}

// isIconBeside takes a scrap for an icon if it is broad, taller than a capital of its neighbour, and doubtful or a round sign.
func (w inkedWord) isIconBeside(neighbour inkedWord) bool {
	if !w.isScrap() || neighbour.cutting.Rect.Empty() || w.Confidence >= scrapConfidence && !strings.ContainsAny(w.Text, "@©®") {
		return false
	}
	ink := w.ink()
	return 4*ink.Dx() >= 3*ink.Dy() && 5*ink.Dy() >= 8*layout.Body(neighbour.cutting).Dy()
}

// respelled returns a doubtful word of look-alikes in the alphabet of the words around it.
func (w inkedWord) respelled(row *textRow, rows []*textRow) string {
	if w.Confidence >= alphabetConfidence || countFunc(w.Text, unicode.IsLetter) < 3 ||
		!strings.ContainsFunc(w.Text, unicode.IsLower) || strings.ContainsFunc(w.Text, unicode.IsDigit) {
		return w.Text
	}
	if russian, ok := transliterate(w.Text, latinTwins, cyrillicTwins); ok && alphabetAround(row, rows) == unicode.Cyrillic {
		return w.withDescender(russian, row)
	}
	if english, ok := transliterate(w.Text, cyrillicTwins, latinTwins); ok && alphabetAround(row, rows) == unicode.Latin {
		return english
	}
	return w.Text
}

// withDescender restores a «д» that was read as "a": nothing else in the word would reach below the line.
func (w inkedWord) withDescender(text string, row *textRow) string {
	if strings.Count(text, "а") == 1 && !strings.ContainsAny(text, "ру,;()/") && w.ink().Max.Y > row.baseline+1 {
		return strings.Replace(text, "а", "д", 1)
	}
	return text
}

// transliterate replaces every letter by its twin, if each has one.
func transliterate(text string, from, to []rune) (string, bool) {
	chars := []rune(text)
	for i, c := range chars {
		if twin := slices.Index(from, c); twin >= 0 {
			chars[i] = to[twin]
		} else if unicode.IsLetter(c) {
			return "", false
		}
	}
	return string(chars), true
}

// alphabetAround returns the alphabet of the unmistakable words nearest to a row, or nil if they are of both.
func alphabetAround(row *textRow, rows []*textRow) *unicode.RangeTable {
	const asked = 4
	distance := func(r *textRow) int {
		d := r.box.Min.Sub(row.box.Min)
		return d.X*d.X + d.Y*d.Y
	}
	var alphabets []*unicode.RangeTable
	for _, near := range slices.SortedStableFunc(slices.Values(rows), func(a, b *textRow) int { return distance(a) - distance(b) }) {
		for _, w := range near.words {
			if alphabet := w.alphabet(); alphabet != nil {
				alphabets = append(alphabets, alphabet)
			}
		}
		if len(alphabets) >= asked || near == row && len(alphabets) > 0 {
			break
		}
	}
	if alphabets = slices.Compact(alphabets); len(alphabets) != 1 {
		return nil
	}
	return alphabets[0]
}

// alphabet is nil for a word that could be of either, and for abbreviations, which both languages borrow.
func (w inkedWord) alphabet() *unicode.RangeTable {
	if isAllTwins(w.Text) || w.Confidence < scrapConfidence || countFunc(w.Text, unicode.IsLower) < 2 {
		return nil
	}
	if strings.ContainsFunc(w.Text, func(c rune) bool { return unicode.Is(unicode.Cyrillic, c) }) {
		return unicode.Cyrillic
	}
	return unicode.Latin
}

// isAllTwins reports whether a text could be of either alphabet.
func isAllTwins(text string) bool {
	_, twinned := transliterate(text, slices.Concat(latinTwins, cyrillicTwins), slices.Concat(cyrillicTwins, latinTwins))
	return twinned
}
