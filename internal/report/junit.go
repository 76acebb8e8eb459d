package report

import (
	"strings"
	"time"

	"oko/internal/excerpt"
	"oko/internal/junit"
	"oko/internal/lang"
)

// listedSteps keeps junit.xml far below the 30 MB that GitLab takes.
const listedSteps = 50

func (f *Folder) writeJUnit(total Summary) error {
	if f.inner || f.holds(junit.FileName) {
		// A command that has more to say than one verdict writes its own.
		return nil
	}
	suite := junit.Suite{Name: excerpt.Line(total.Name, 200), Began: total.StartedAt}
	if scope := total.Scope(); scope != "" {
		suite.Name += " (" + scope + ")"
	}
	for _, test := range total.tests() {
		c := junit.Case{
			Class: test.class(), Name: excerpt.Line(test.Name, 200), File: test.File, Time: time.Duration(test.DurationMs) * time.Millisecond,
			Status: test.Status, Type: test.reason().Type, Message: test.reason().Message, Details: test.Account(),
			Output: strings.TrimSpace(test.Account() + "\n\n" + f.stepLines(test.decisive())),
		}
		for _, mark := range test.Marks() {
			c.Properties = append(c.Properties, junit.Property{Name: mark, Value: "true"})
		}
		for _, tag := range test.Tags {
			c.Properties = append(c.Properties, junit.Property{Name: "tag", Value: tag})
		}
		if test.Triage != nil {
			c.Properties = append(c.Properties, junit.Property{Name: "triage", Value: string(test.Triage.Class)})
		}
		if test.Picture != "" {
			c.Attachments = []string{f.fileOf(test, test.Picture)}
		}
		suite.Cases = append(suite.Cases, c)
	}
	return f.Write(junit.FileName, junit.Encode(suite))
}

func (f *Folder) stepLines(test Summary) string {
	steps := f.recordOf(test).Steps
	var lines []string
	if earlier := len(steps) - listedSteps; earlier > 0 {
		lines, steps = append(lines, lang.Sprintf("(%d earlier steps are in %s)", earlier, PageFile)), steps[earlier:]
	}
	for _, step := range steps {
		line := lang.Sprintf("%d. %s: %s", step.Index, step.Status, step.Description)
		if step.Check || step.Error != "" {
			line += ": " + evidence(step)
		}
		lines = append(lines, excerpt.Line(line, 300))
	}
	return strings.Join(lines, "\n")
}
