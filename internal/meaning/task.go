package meaning

import (
	"regexp"
	"slices"
)

var (
	storing = wordsOf(`запиши запишите записать сохрани сохраните сохранить проведи проведите провести
		перепроведи перепроведите перепровести save post repost`)
	// With one of these, a clause forbids the write, only tries it, or speaks of it.
	hedges = wordsOf(`не нет ни без нельзя невозможно попробуй попробуйте попытайся попытайтесь если что
		not no t never without cannot try attempt if that whether`)
	quoted    = regexp.MustCompile(`«[^»]*»|"[^"]*"|“[^”]*”`)
	clauseEnd = regexp.MustCompile(`[.;!?\n]|, [ан]о? `)
)

// AsksToStore reports whether a task plainly says to save or post its result, and nowhere says otherwise.
func AsksToStore(task string) bool {
	asks := false
	for _, sentence := range clauseEnd.Split(quoted.ReplaceAllString(task, " "), -1) {
		words := wordsOf(sentence)
		verb := slices.IndexFunc(words, func(word string) bool { return slices.Contains(storing, word) })
		if verb < 0 {
			continue
		}
		// «Записать не должно получиться» has its hedge after the verb.
		if slices.ContainsFunc(words[max(0, verb-3):min(len(words), verb+2)], func(word string) bool { return slices.Contains(hedges, word) }) {
			return false
		}
		asks = true
	}
	return asks
}
