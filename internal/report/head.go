package report

import (
	"cmp"
	"html/template"
	"strings"

	"oko/internal/lang"
	"oko/internal/verdict"
)

// head is what head.html shows.
type head struct {
	Language lang.Language
	Status   verdict.Status
	Name     string
	// Scripted lets the page run a suite's filter.
	Scripted bool
}

func headOf(s Summary) head { return head{lang.Current(), s.Status, s.Name, len(s.Counts) > 0} }

// Head opens a page of another package in the look of a run's page.
func Head(status verdict.Status, name string, language lang.Language) (template.HTML, error) {
	var out strings.Builder
	err := pages().ExecuteTemplate(&out, "head.html", head{Language: cmp.Or(language, lang.English), Status: status, Name: name})
	return template.HTML(out.String()), err //nolint:gosec // html/template made it
}
