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
	// Before «и запиши» these are about something else: «создай без ИНН и запиши».
	lacks, ands = wordsOf(`без нет without no`), wordsOf(`и and`)
	// «Проведи» also means to carry out, and «запиши в поле» to fill in.
	otherSenses = phrases(`поиск, проверку, тест, тестирование, анализ, сравнение, обзор, осмотр, мышью, курсором, линию, в поле`)
	quoted      = regexp.MustCompile(`«[^»]*»|"[^"]*"|“[^”]*”`)
	clauseEnd   = regexp.MustCompile(`[.;!?\n]|, [ан]о? `)
)

// AsksToStore reports whether a task plainly says to save or post its result, and nowhere says otherwise.
func AsksToStore(task string) bool {
	asks := false
	for _, sentence := range clauseEnd.Split(quoted.ReplaceAllString(task, " "), -1) {
		words := wordsOf(sentence)
		for i, word := range words {
			if !slices.Contains(storing, word) || slices.ContainsFunc(otherSenses, func(phrase []string) bool {
				return slices.Equal(phrase, words[i+1:min(len(words), i+1+len(phrase))])
			}) {
				continue
			}
			if hedged(words, i) {
				return false
			}
			asks = true
			break
		}
	}
	return asks
}

func hedged(words []string, verb int) bool {
	joined := verb > 0 && slices.Contains(ands, words[verb-1])
	// «Записать не должно получиться» has its hedge after the verb.
	for i := max(0, verb-3); i < min(len(words), verb+2); i++ {
		if slices.Contains(hedges, words[i]) && (!joined || i > verb || !slices.Contains(lacks, words[i])) {
			return true
		}
	}
	return false
}
