package findings

import (
	"errors"
	"html/template"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
)

// File is the list of findings in a folder.
const File = "findings.json"

// Report is all that a review or an exploration has to say. Its texts must have been masked.
type Report struct {
	// Name is the page's heading and the JUnit suite's name.
	Name string
	// Facts are short lines under the heading.
	Facts    []string
	Lang     lang.Language
	Began    time.Time
	Duration time.Duration
	Findings []Finding
	// Subjects are what was looked at. Each is a JUnit case, which passes if no error names its Image.
	// An image that only a finding names is a subject too.
	Subjects []Subject
	// Reason is why the work was not finished, if it was not.
	Reason *verdict.Error
	// Sections follow the findings in the page.
	Sections []Section
	// Links go in the page's footer.
	Links []Link
}

// Subject is an image that was looked at.
type Subject struct {
	// Image is as in Finding.
	Image string
	// Title is shown in its place, such as a form's title.
	Title string
	// Picture is its PNG file in the folder, if that is not Image.
	Picture string
	// Comparison is a picture in the folder that shows it beside its baseline.
	Comparison string
	// Remark is shown under the picture, such as a model's answer.
	Remark string
}

// Section is a caller's own part of the page. Make its HTML with html/template. It may use the classes of the run's
// page, and "gallery" for a grid of figures. The page runs no script and loads nothing from a network.
type Section struct {
	Title string
	HTML  template.HTML
}

// Status is failed if there is an error among the findings, else the Reason's, else passed. An interruption comes first.
func (r Report) Status() verdict.Status {
	switch {
	case r.Reason != nil && r.Reason.Status == verdict.Interrupted:
		return verdict.Interrupted
	case Count(r.Findings, Error) > 0:
		return verdict.Failed
	case r.Reason != nil:
		return r.Reason.Status
	}
	return verdict.Passed
}

// Write puts findings.json, junit.xml and report.html into a folder, which must already hold the pictures.
func (r Report) Write(folder *report.Folder) error {
	groups := r.groups()
	return errors.Join(folder.WriteJSON(File, append([]Finding{}, r.Findings...)), r.writeJUnit(folder, groups), r.writePage(folder, groups))
}

// group is a subject with its findings, heaviest first.
type group struct {
	Subject
	Findings []Finding
}

func (r Report) groups() []group {
	var groups []group
	places := map[string]int{}
	place := func(s Subject) int {
		if _, known := places[s.Image]; !known {
			places[s.Image], groups = len(groups), append(groups, group{Subject: s})
		}
		return places[s.Image]
	}
	for _, s := range r.Subjects {
		place(s)
	}
	for _, f := range slices.SortedStableFunc(slices.Values(r.Findings), byWeight) {
		i := place(Subject{Image: f.Image})
		groups[i].Findings = append(groups[i].Findings, f)
	}
	return groups
}

func byWeight(a, b Finding) int {
	return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
}
