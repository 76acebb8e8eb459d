package secret

import (
	"slices"
	"strings"
	"unicode"
)

// Shorter secrets resemble too many ordinary words to be masked by likeness.
const minMisreadRunes = 6

// lookAlikes folds the characters that text recognition confuses, after lower-casing.
var lookAlikes = strings.NewReplacer(
	"а", "a", "в", "b", "ь", "b", "е", "e", "ё", "e", "к", "k", "м", "m", "н", "h", "о", "o", "р", "p", "с", "c",
	"т", "t", "у", "y", "х", "x", "п", "n", "л", "n", "и", "u", "г", "r", "з", "3", "б", "6", "0", "o",
	"1", "l", "i", "l", "|", "l", "5", "s", "$", "s",
)

// MaskReading is Mask for text that was read from pixels. There a secret may come back with a few wrong
// letters, or cut by the edge of its field, and would still give itself away.
func (v *Vault) MaskReading(text string) string {
	text = v.Mask(text)
	v.mu.RLock()
	defer v.mu.RUnlock()
	for _, m := range v.masks {
		if wanted := folded(m.value); len(wanted) >= minMisreadRunes {
			text = outsidePlaceholders(text, func(part string) string { return maskLike(part, wanted, m.shown) })
		}
	}
	return text
}

func folded(text string) []rune {
	return []rune(lookAlikes.Replace(strings.Map(unicode.ToLower, text)))
}

func maskLike(text string, wanted []rune, shown string) string {
	runes := []rune(text)
	from, to, edits := closestSpan(folded(text), wanted)
	// A long stretch of the secret is a leak even when the rest of it is out of sight.
	const leakRunes = 10
	kept := len(wanted) - edits
	if edits > len(wanted)/4 && (kept < leakRunes || kept < (to-from)*4/5) {
		return text
	}
	return maskLike(string(runes[:from]), wanted, shown) + shown + maskLike(string(runes[to:]), wanted, shown)
}

// closestSpan finds the part of text that the fewest edits turn into wanted.
func closestSpan(text, wanted []rune) (from, to, edits int) {
	type cell struct{ edits, from int }
	previous, current := make([]cell, len(wanted)+1), make([]cell, len(wanted)+1)
	for i := range previous {
		previous[i].edits = i
	}
	edits = len(wanted)
	for end, r := range text {
		current[0] = cell{0, end + 1}
		for i, w := range wanted {
			aligned := previous[i]
			if r != w {
				aligned.edits++
			}
			missing, extra := cell{current[i].edits + 1, current[i].from}, cell{previous[i+1].edits + 1, previous[i+1].from}
			current[i+1] = slices.MinFunc([]cell{aligned, missing, extra}, func(a, b cell) int { return a.edits - b.edits })
		}
		if last := current[len(wanted)]; last.edits < edits {
			from, to, edits = last.from, end+1, last.edits
		}
		previous, current = current, previous
	}
	return from, to, edits
}
