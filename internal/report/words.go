package report

import (
	"strings"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/scenarios"
)

// The words that files hold in English, and pages and the console show in the user's language.
var (
	markWords   = lang.Words[string]{markFlaky, markHealed}
	routeWords  = lang.Words[scenarios.Route]{scenarios.ViaScreen, "server"}
	authorWords = lang.Words[journal.Author]{journal.ByModel, journal.ByUser}
	stageWords  = lang.Words[journal.Stage]{"starting", "startup", "connect", "thinking", "running", "waiting", "server", "warning", "cleanup", "done"}
)

func markName(mark string) string        { return markWords.In(lang.Current(), mark) }
func authorName(a journal.Author) string { return authorWords.In(lang.Current(), a) }
func stageName(s journal.Stage) string   { return stageWords.In(lang.Current(), s) }

func routeName(r scenarios.Route) string {
	if r == scenarios.ViaTestClient {
		return "TestClient"
	}
	return routeWords.In(lang.Current(), r)
}

// Outcome is the status with its marks, such as "passed (flaky)".
func (s Summary) Outcome() string {
	marks := s.Marks()
	if len(marks) == 0 {
		return s.Status.In(lang.Current())
	}
	for i, mark := range marks {
		marks[i] = markName(mark)
	}
	return lang.Sprintf("%s (%s)", s.Status, strings.Join(marks, ", "))
}

func (t Tally) String() string {
	return map[string]string{
		"failed": lang.Sprintf("%d failed", t.Count), "broken": lang.Sprintf("%d broken", t.Count),
		"unverified": lang.Sprintf("%d unverified", t.Count), "interrupted": lang.Sprintf("%d interrupted", t.Count),
		"skipped": lang.Sprintf("%d skipped", t.Count), "passed": lang.Sprintf("%d passed", t.Count),
		markFlaky: lang.Sprintf("%d flaky", t.Count), markHealed: lang.Sprintf("%d healed", t.Count),
	}[t.Word]
}

// InList words the tally for a list in which the marks follow those that passed.
func (t Tally) InList() string {
	switch t.Word {
	case markFlaky:
		return lang.Sprintf("%d of them flaky", t.Count)
	case markHealed:
		return lang.Sprintf("%d of them healed", t.Count)
	}
	return t.String()
}
