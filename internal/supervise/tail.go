package supervise

import "unicode/utf8"

const outputLimit = 64 << 10

// tail is the end of a program's output.
type tail []byte

func (t *tail) add(chunk []byte) {
	if len(*t) > 2*outputLimit {
		*t = append((*t)[:0], (*t)[len(*t)-outputLimit:]...)
	}
	*t = append(*t, chunk...)
}

// text starts at a whole character.
func (t *tail) text() string {
	start := max(len(*t)-outputLimit, 0)
	for end := start + utf8.UTFMax; start > 0 && start < end && !utf8.RuneStart((*t)[start]); {
		start++
	}
	return string((*t)[start:])
}
