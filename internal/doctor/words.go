package doctor

import (
	"strings"

	"oko/internal/lang"
)

// Levels and subjects stay English in JSON and in a bundle's file names. The table shows them in the user's language.
var (
	levelWords   = lang.Words[Level]{OK, Note, Problem, NotTried}
	subjectWords = lang.Words[string]{
		"hidden desktop", "current desktop", "desktop mode", "model", "request", "1C platform", "bridge", "bundle", "clean-up",
		"transport", "tools", "access", "health", startProbe,
		captureProbe, shortcutProbe, textProbe, selectProbe, clickProbe, listProbe, popupProbe, wheelProbe, managersProbe, timeProbe,
	}
)

// modelSubject is followed by the model's name.
const modelSubject = "model "

// In implements lang.Translatable.
func (level Level) In(l lang.Language) string { return levelWords.In(l, level) }

// Title is the subject as a person is to read it.
func (f Finding) Title() string { return titleOf(f.Subject) }

func titleOf(subject string) string {
	if name, ok := strings.CutPrefix(subject, modelSubject); ok {
		return lang.Sprintf("model %s", name)
	}
	return subjectWords.In(lang.Current(), subject)
}
