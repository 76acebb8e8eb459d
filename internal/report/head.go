package report

import (
	"html/template"
	"strings"

	"oko/internal/lang"
	"oko/internal/verdict"
)

// Head opens a page of another package in the look of a run's page.
func Head(status verdict.Status, name string, language lang.Language) (template.HTML, error) {
	var out strings.Builder
	err := pages.ExecuteTemplate(&out, "head.html", Summary{Status: status, Name: name})
	head := strings.Replace(out.String(), `<html lang="en">`, language.Sprintf(`<html lang="en">`, `<html lang="ru">`), 1)
	return template.HTML(head), err //nolint:gosec // html/template made it
}
