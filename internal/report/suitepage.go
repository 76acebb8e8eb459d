package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"maps"
	"slices"

	"oko/internal/lang"
	"oko/internal/verdict"
)

//go:embed pages/filter.js
var filterScript string

// ScriptSource is the source of a Content-Security-Policy that lets a page run the filter and no other script.
func ScriptSource() string {
	sum := sha256.Sum256([]byte(filterScript))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func scriptSource() template.HTMLAttr { return template.HTMLAttr(ScriptSource()) } //nolint:gosec // a constant's hash

type suitePage struct {
	Summary
	// Rows has the worst first.
	Rows   []Summary
	Tags   []string
	Script template.JS
}

// Meaning never lets a part sound like the whole.
func (p suitePage) Meaning() string {
	meaning := meanings[p.Status].In(lang.Current())
	if p.Status != verdict.Passed {
		return meaning
	}
	if p.Scope() != "" {
		meaning = lang.Text("The chosen scenarios passed; the others were not run")
	}
	if p.Counts[markFlaky]+p.Counts[markHealed] > 0 {
		meaning += lang.Text(". Some needed a retry or a repair")
	}
	return meaning
}

// Tally is how many scenarios have a status or a mark.
type Tally struct {
	Word  string
	Count int
}

// IsStatus is false for a mark, which some of those that passed have.
func (t Tally) IsStatus() bool { return t.Word != markFlaky && t.Word != markHealed }

// Tallies lists a suite's counts that are not zero, in a fixed order.
func (s Summary) Tallies() []Tally {
	var list []Tally
	for _, word := range []string{"failed", "broken", "unverified", "interrupted", "skipped", "passed", markFlaky, markHealed} {
		if s.Counts[word] > 0 {
			list = append(list, Tally{word, s.Counts[word]})
		}
	}
	return list
}

func (f *Folder) writeSuitePage(total Summary) error {
	page := suitePage{Summary: total, Rows: slices.Clone(total.Scenarios), Script: template.JS(filterScript)} //nolint:gosec // a constant
	slices.SortStableFunc(page.Rows, func(a, b Summary) int { return urgency(b) - urgency(a) })
	tags := map[string]bool{}
	for _, s := range total.Scenarios {
		for _, tag := range s.Tags {
			tags[tag] = true
		}
	}
	page.Tags = slices.Sorted(maps.Keys(tags))
	return f.render("suite.html", page)
}

func urgency(s Summary) int {
	switch {
	case s.Status == verdict.Failed:
		return 4
	case severity[s.Status] > 0:
		return 3
	case len(s.Marks()) > 0:
		return 2
	case s.Status == verdict.Skipped:
		return 1
	}
	return 0
}
