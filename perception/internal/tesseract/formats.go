package tesseract

import (
	"fmt"
	"image"
	"strings"

	"oko/internal/lang"
)

// Word is one word that Tesseract read.
type Word struct {
	Text       string
	Box        image.Rectangle
	Confidence float64 // 0 to 100
}

func portableGraymap(img *image.Gray) []byte {
	size := img.Rect.Size()
	out := fmt.Appendf(make([]byte, 0, size.X*size.Y+32), "P5\n%d %d\n255\n", size.X, size.Y)
	for y := range size.Y {
		out = append(out, img.Pix[y*img.Stride:][:size.X]...)
	}
	return out
}

// The table's first column says what a row is about, and its second is the page's number.
const (
	tableHead            = "level\t"
	pageLevel, wordLevel = "1", "5"
	columns              = 12
)

func parseTSV(table string) ([]Word, error) {
	if !strings.HasPrefix(table, tableHead) {
		return nil, lang.Errorf("tesseract printed %.80q instead of a table of words", table)
	}
	var words []Word
	for line := range strings.Lines(table) {
		cells := strings.SplitN(line, "\t", columns)
		if len(cells) < columns || cells[0] != wordLevel {
			continue
		}
		word := Word{Text: strings.TrimSpace(cells[11])}
		var x, y, w, h int
		if _, err := fmt.Sscan(strings.Join(cells[6:11], " "), &x, &y, &w, &h, &word.Confidence); err != nil {
			return nil, lang.Errorf("reading tesseract's row %q: %w", line, err)
		}
		if word.Box = image.Rect(x, y, x+w, y+h); word.Text != "" {
			words = append(words, word)
		}
	}
	return words, nil
}
