// Package junit writes JUnit XML in the form that GitLab and Jenkins read.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"oko/internal/excerpt"
	"oko/internal/verdict"
)

// FileName is the report's name in a folder of results.
const FileName = "junit.xml"

// Suite is a series of cases.
type Suite struct {
	Name  string
	Began time.Time
	Cases []Case
}

// Case is one test. Its texts must already be masked.
type Case struct {
	// Class groups cases, and is the suite's name by default. Jenkins splits it at its last dot.
	Class, Name string
	// File is the path of the test's source.
	File string
	Time time.Duration
	// Status other than Passed, Failed and Skipped is an error: there is no verdict.
	Status verdict.Status
	// Type and Message say why the case did not pass, and Details follow them.
	Type, Message, Details string
	// Output is shown whatever the status.
	Output string
	// Attachments are paths of files, the decisive picture first: GitLab takes only one.
	Attachments []string
	Properties  []Property
}

// Property is a fact about a case.
type Property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suite struct {
		totals
		Timestamp string     `xml:"timestamp,attr,omitempty"`
		Cases     []testCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type testCase struct {
	Class      string      `xml:"classname,attr"`
	Name       string      `xml:"name,attr"`
	File       string      `xml:"file,attr,omitempty"`
	Time       string      `xml:"time,attr"`
	Properties *[]Property `xml:"properties>property"`
	Failure    *reason     `xml:"failure"`
	Error      *reason     `xml:"error"`
	Skipped    *reason     `xml:"skipped"`
	Output     string      `xml:"system-out,omitempty"`
}

// reason says the same twice: Jenkins reads the attribute, and GitLab only the text.
type reason struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// Encode returns the suite as XML. Repeated names are numbered, since GitLab would drop the repeats.
func Encode(s Suite) []byte {
	doc := document{totals: totals{Name: s.Name, Tests: len(s.Cases)}}
	var elapsed time.Duration
	taken := map[[2]string]bool{}
	for _, c := range s.Cases {
		out := testCase{Class: cmp.Or(c.Class, s.Name), Name: c.Name, File: Path(c.File), Time: seconds(c.Time), Output: output(c)}
		for n := 2; taken[[2]string{out.Class, out.Name}]; n++ {
			out.Name = fmt.Sprintf("%s (%d)", c.Name, n)
		}
		taken[[2]string{out.Class, out.Name}] = true
		if len(c.Properties) > 0 {
			out.Properties = &c.Properties
		}
		why := &reason{Message: excerpt.Line(c.Message, 1000), Type: c.Type, Text: strings.TrimSpace(c.Message + "\n\n" + c.Details)}
		switch c.Status {
		case verdict.Passed:
		case verdict.Failed:
			out.Failure, doc.Failures = why, doc.Failures+1
		case verdict.Skipped:
			out.Skipped, doc.Skipped = why, doc.Skipped+1
		default:
			out.Error, doc.Errors = why, doc.Errors+1
		}
		elapsed += c.Time
		doc.Suite.Cases = append(doc.Suite.Cases, out)
	}
	doc.Time = seconds(elapsed)
	if doc.Suite.totals = doc.totals; !s.Began.IsZero() {
		doc.Suite.Timestamp = s.Began.UTC().Format(time.RFC3339)
	}
	written, _ := xml.MarshalIndent(doc, "", "  ") // only strings and numbers
	return []byte(xml.Header + string(written) + "\n")
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

const attachmentMark = "[[ATTACHMENT|"

func output(c Case) string {
	// A text from the screen must not make the CI server publish a file.
	lines := []string{strings.ReplaceAll(c.Output, attachmentMark, "[[ATTACHMENT |")}
	for _, path := range c.Attachments {
		lines = append(lines, attachmentMark+Path(path)+"]]")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Path writes a path as CI servers resolve it: with forward slashes, and from the working folder if it is inside.
func Path(path string) string {
	if path == "" {
		return ""
	}
	dir, _ := os.Getwd() // without it the path stays as it is
	if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(filepath.Clean(path))
}
