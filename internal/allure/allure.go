// Package allure writes the results from which Allure builds its report.
package allure

import (
	"crypto/md5" //nolint:gosec // Allure's own formula for identities
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"oko/internal/verdict"
)

// Dir is the folder's conventional name, and CategoriesFile and EnvironmentFile are the fixed names in it.
const (
	Dir             = "allure-results"
	CategoriesFile  = "categories.json"
	EnvironmentFile = "environment.properties"
)

// Result is one attempt at a test. Attempts with one FullName fold into retries, and the latest gives the status.
type Result struct {
	Step
	// FullName identifies the test on every machine.
	FullName    string `json:"fullName"`
	Description string `json:"description,omitempty"`
	Labels      []Pair `json:"labels,omitempty"`
}

// Step is a part of a result. No list is ever written as null, which crashes Allure 2.
type Step struct {
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	Details Details `json:"statusDetails,omitzero"`
	// Start and Stop are milliseconds since the epoch.
	Start       int64        `json:"start"`
	Stop        int64        `json:"stop"`
	Parameters  []Pair       `json:"parameters,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Steps       []Step       `json:"steps,omitempty"`
}

// Status is one of the four words that Allure knows.
type Status string

// StatusOf makes broken of all that is no verdict.
func StatusOf(s verdict.Status) Status {
	if s == verdict.Passed || s == verdict.Failed || s == verdict.Skipped {
		return Status(s)
	}
	return Status(verdict.Broken)
}

// Details explain a status.
type Details struct {
	Message string `json:"message,omitempty"`
	Trace   string `json:"trace,omitempty"`
	Flaky   bool   `json:"flaky,omitempty"`
}

// Pair is a label or a parameter.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Excluded keeps a result's parameter out of the test's identity.
	Excluded bool `json:"excluded,omitempty"`
}

// Attachment names a file that Attach has stored.
type Attachment struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Type   string `json:"type"`
}

// Kind is an attachment's type.
type Kind struct{ mime, extension string }

// The kinds.
var (
	PNG  = Kind{"image/png", "png"}
	Text = Kind{"text/plain", "txt"}
)

// Writer stores results.
type Writer struct {
	write  func(name string, content []byte) error
	stored map[string]bool
	count  int
}

// NewWriter returns a writer that hands each file to write, under its name inside Dir.
func NewWriter(write func(name string, content []byte) error) *Writer {
	return &Writer{write: write, stored: map[string]bool{}}
}

// Attach stores a file, once however many results show it.
func (w *Writer) Attach(name string, kind Kind, content []byte) (Attachment, error) {
	a := Attachment{Name: name, Source: uuidOf(content) + "-attachment." + kind.extension, Type: kind.mime}
	if w.stored[a.Source] {
		return a, nil
	}
	err := w.write(a.Source, content)
	w.stored[a.Source] = err == nil
	return a, err
}

// Add stores a result, after its attachments.
func (w *Writer) Add(r Result) error {
	w.count++
	id := uuidOf(fmt.Appendf(nil, "%s %d %d", r.FullName, r.Start, w.count))
	r.Parameters = slices.Clone(r.Parameters)
	for i := range r.Parameters {
		// FullName alone is the identity, so that history survives a change of base or model.
		r.Parameters[i].Excluded = true
	}
	return w.writeJSON(id+"-result.json", struct {
		Result
		UUID       string `json:"uuid"`
		TestCaseID string `json:"testCaseId"`
		HistoryID  string `json:"historyId"`
		Stage      string `json:"stage"`
	}{r, id, md5Of(r.FullName), md5Of(r.FullName) + ":" + md5Of(""), "finished"})
}

// Categories groups the results whose message begins with one of the names and a colon.
func (w *Writer) Categories(names []string) error {
	type category struct {
		Name         string `json:"name"`
		MessageRegex string `json:"messageRegex"`
	}
	list := []category{}
	for _, name := range names {
		list = append(list, category{name, regexp.QuoteMeta(name) + ":.*"})
	}
	return w.writeJSON(CategoriesFile, list)
}

var propertyEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// Environment stores facts about the whole run, leaving out empty ones. A key is one word.
func (w *Writer) Environment(facts map[string]string) error {
	var text []byte
	for _, key := range slices.Sorted(maps.Keys(facts)) {
		if facts[key] != "" {
			text = fmt.Appendf(text, "%s=%s\n", key, propertyEscapes.Replace(facts[key]))
		}
	}
	return w.write(EnvironmentFile, text)
}

func (w *Writer) writeJSON(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.write(name, content)
}

func md5Of(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) } //nolint:gosec // as above

func uuidOf(content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
