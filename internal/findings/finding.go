// Package findings holds what a review or an exploration found, and writes it as findings.json, junit.xml and report.html.
package findings

import (
	"encoding/json"
	"image"

	"oko/internal/lang"
)

// Severity is how much a finding weighs. What is uncertain is not an Error.
type Severity string

// The severities, heaviest first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

var severityWords = lang.Words[Severity]{Error, Warning, Note}

// In implements lang.Translatable. Files always hold the English.
func (s Severity) In(l lang.Language) string { return severityWords.In(l, s) }

var severities = []Severity{Error, Warning, Note}

// Kind is a stable name for a sort of finding, such as "clipped". Each package names its own.
type Kind string

// Finding is one thing that looks wrong.
type Finding struct {
	Kind     Kind
	Severity Severity
	Message  string
	// Image names the reviewed file, or the frame as Folder.SaveFrame named it.
	Image string
	// Box is in the image's pixels. It is empty for a finding that has no place.
	Box image.Rectangle
	// Key is equal for the same finding on another frame, wherever it lies there. It is not written.
	Key string
	// Links are shown under the finding in the page, such as a scenario that reproduces it.
	Links []Link
}

// Link leads from the page to a file in the folder.
type Link struct{ Text, File string }

// MarshalJSON writes the five fields of findings.json. The box is [x0, y0, x1, y1], or null.
func (f Finding) MarshalJSON() ([]byte, error) {
	var box []int
	if !f.Box.Empty() {
		box = []int{f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y}
	}
	return json.Marshal(struct {
		Kind     Kind     `json:"kind"`
		Severity Severity `json:"severity"`
		Message  string   `json:"message"`
		Image    string   `json:"image"`
		Box      []int    `json:"box"`
	}{f.Kind, f.Severity, f.Message, f.Image, box})
}

// Count returns how many findings have a severity.
func Count(found []Finding, severity Severity) (count int) {
	for _, f := range found {
		if f.Severity == severity {
			count++
		}
	}
	return count
}
