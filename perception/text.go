package perception

import "oko/perception/internal/phrase"

// SameText reports whether two texts are equal after folding case, spaces,
// kinds of quotes and dashes, and Latin and Cyrillic look-alikes.
func SameText(a, b string) bool { return phrase.Key(a) == phrase.Key(b) }

// TextChange returns the lines that only after has and those that only before
// has, counting repeats. A line that merely moved is in neither.
func TextChange(before, after []Line) (appeared, gone []Line) {
	return surplus(after, before), surplus(before, after)
}

// surplus returns the lines that have no counterpart among others.
// Lines that kept their place pair up first, so that the right one of several equal lines is returned.
func surplus(lines, others []Line) []Line {
	inPlace, anywhere := map[Line]int{}, map[string]int{}
	for _, l := range others {
		key := phrase.Key(l.Text)
		inPlace[Line{key, l.Box}]++
		anywhere[key]++
	}
	var moved, extra []Line
	for _, l := range lines {
		if key := (Line{phrase.Key(l.Text), l.Box}); inPlace[key] > 0 {
			inPlace[key]--
			anywhere[key.Text]--
		} else {
			moved = append(moved, l)
		}
	}
	for _, l := range moved {
		if key := phrase.Key(l.Text); anywhere[key] > 0 {
			anywhere[key]--
		} else {
			extra = append(extra, l)
		}
	}
	return extra
}
