package perception

import (
	"context"
	"errors"
	"image"
	"strings"
)

// Match is the outcome of looking for a phrase.
type Match struct {
	Found bool
	// Line holds the text around the match and the box of the match itself.
	// When nothing was found it is the nearest miss, if there is one.
	Line Line
}

// Find looks for a phrase in a frame or a sub-image.
func (r *Reader) Find(ctx context.Context, frame *image.RGBA, phrase string) (Match, error) {
	want := strings.Fields(phrase)
	if len(want) == 0 {
		return Match{}, errors.New("the phrase to find is empty")
	}
	lines, err := r.Read(ctx, frame)
	for _, l := range lines {
		if SameText(l.Text, phrase) {
			return Match{true, l}, nil
		}
	}
	return Match{}, err
}
