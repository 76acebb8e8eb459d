package perception

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
)

// mendAlphabet reads the short, doubtful pieces that came out in the frame's rarer alphabet again in its usual one,
// and keeps the surer reading. Tesseract leans to the language of the line before, which makes «Дата» "flata".
func (r *Reader) mendAlphabet(ctx context.Context, pieces []piece, readings [][]tesseract.Word) error {
	const short = 24
	letters := func(words []tesseract.Word, script *unicode.RangeTable) int {
		return countFunc(textOf(words), func(c rune) bool { return unicode.Is(script, c) })
	}
	all, usual, rarer := slices.Concat(readings...), pass{languages: "rus", body: firstPass.body}, unicode.Latin
	if letters(all, unicode.Latin) > letters(all, unicode.Cyrillic) {
		usual.languages, rarer = "eng", unicode.Cyrillic
	}
	var doubtful []piece
	var places []int
	for i, words := range readings {
		text := textOf(words)
		if letters(words, rarer) > 1 && !hasDigit(text) && len([]rune(text)) <= short && (confidenceOf(words) < alphabetConfidence || isAllTwins(text)) {
			doubtful, places = append(doubtful, pieces[i]), append(places, i)
		}
	}
	again, err := r.readPieces(ctx, doubtful, usual)
	for i, words := range again {
		first := readings[places[i]]
		if text := textOf(first); len([]rune(text)) == 2 && text == strings.ToUpper(text) && SameText(text, textOf(words)) {
			continue // OK is at home in both
		}
		twin := isAllTwins(textOf(first)) && phrase.Distance(textOf(words), textOf(first)) == 0
		if twin || confidenceOf(words) > max(confidenceOf(first), iconConfidence) {
			readings[places[i]] = words
		}
	}
	return err
}
