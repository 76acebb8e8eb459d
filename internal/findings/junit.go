package findings

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"oko/internal/junit"
	"oko/internal/report"
	"oko/internal/verdict"
)

// junitClass holds no dot, at which Jenkins would split it.
const junitClass = "findings"

// writeJUnit makes a case of each subject. Errors fail it; lighter findings are only its output.
func (r Report) writeJUnit(folder *report.Folder, groups []group) error {
	suite := junit.Suite{Name: r.Name, Began: r.Began}
	for _, g := range groups {
		c := junit.Case{Class: junitClass, Name: cmp.Or(g.Title, g.Image, r.Name), Status: verdict.Passed, Time: r.Duration / time.Duration(len(groups))}
		var lines []string
		for _, f := range g.Findings {
			lines = append(lines, fmt.Sprintf("%s %s: %s", f.Severity, f.Kind, f.Message))
		}
		c.Output = strings.Join(lines, "\n")
		if errs := Count(g.Findings, Error); errs > 0 {
			c.Status, c.Type, c.Message, c.Details = verdict.Failed, string(g.Findings[0].Kind), g.Findings[0].Message, strings.Join(lines[1:errs], "\n")
		}
		for _, name := range []string{g.Comparison, cmp.Or(g.Picture, g.Image)} {
			if lines != nil && sizeOf(folder, name).X > 0 {
				c.Attachments = append(c.Attachments, folder.Path(name))
			}
		}
		suite.Cases = append(suite.Cases, c)
	}
	if r.Reason != nil {
		suite.Cases = append(suite.Cases, junit.Case{Class: junitClass, Name: r.Name, Status: r.Reason.Status, Type: r.Reason.Type, Message: r.Reason.Message})
	}
	return folder.Write(junit.FileName, junit.Encode(suite))
}
