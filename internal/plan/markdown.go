package plan

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|#&~]")

// plain keeps a text on one line, and from being taken for markup.
func plain(text string) string { return markup.ReplaceAllString(excerpt.Line(text, 4000), `\$0`) }

type page struct {
	strings.Builder
	lang lang.Language
}

func (p *page) linef(format string, args ...any) {
	p.WriteString(p.lang.Sprintf(format, args...) + "\n")
}

func (p *page) itemf(format string, args ...any) { fmt.Fprintf(&p.Builder, format+"\n", args...) }

func (s *state) isFinding(c *testCase) bool {
	return s.recorded(c) && c.Outcome.Status == verdict.Failed
}

func (s *state) markdown(l lang.Language) string {
	p := &page{lang: l}
	p.linef("# Test plan\n")
	for line := range strings.Lines(s.Requirement) {
		p.itemf("> %s", plain(line))
	}
	p.linef("\n| No. | Case | State |\n|---|---|---|")
	var findings []string
	for i, c := range s.Cases {
		p.itemf("| %d | %s | %s |", i+1, plain(c.Name), s.standing(c, l))
		if s.isFinding(c) {
			findings = append(findings, l.Sprintf("- **%d. %s.** Expected: %s Seen: %s",
				i+1, plain(c.Name), plain(c.Result), plain(c.Outcome.Reason.Message)))
		}
	}
	if findings != nil {
		p.linef("\n## Findings\n\n%s", strings.Join(findings, "\n"))
	}
	for i, c := range s.Cases {
		p.itemf("\n## %d. %s\n", i+1, plain(c.Name))
		p.describe(c)
		p.linef("\nState: %s.", s.standing(c, l))
		if s.recorded(c) {
			p.linef("Scenario: [%s](%s).", c.File, c.File)
		}
		for _, reason := range c.Refused {
			p.itemf("- %s", plain(reason))
		}
		if c.Outcome.Reason != nil {
			p.itemf("- %s", plain(c.Outcome.Reason.Message))
		}
		if c.Outcome.Note != "" {
			p.itemf("- %s", plain(c.Outcome.Note))
		}
	}
	return p.String()
}

func (p *page) describe(c *testCase) {
	if c.Basis != "" {
		p.itemf("> %s\n", plain(c.Basis))
	}
	if c.Negative {
		p.linef("A negative case.\n")
	}
	if !c.onScreen() {
		p.linef("It needs no screen.")
	}
	for i, step := range c.Steps {
		p.itemf("%d. %s", i+1, plain(step))
	}
	p.linef("\n**Expected:** %s\n", plain(c.Result))
	for _, check := range c.Checks {
		p.itemf("- %s", plain(check.In(p.lang)))
	}
	for _, step := range c.Server {
		p.linef("- Server: %s", plain(describeServer(step)))
	}
	for _, formula := range c.Formulas {
		if result, err := evaluate(formula, func(string) error { return nil }); err == nil {
			written, _, _ := strings.Cut(formula, "=")
			p.itemf("- %s = %s", plain(written), result.FloatString(2))
		}
	}
}

func describeServer(step scenarios.ServerStep) string {
	r := commandOf(step)
	parts := []string{step.Name, strings.TrimSpace(r.Name() + " " + r.Text("text"))}
	if params := r["params"]; params != nil {
		written, _ := json.Marshal(params) // it has been decoded
		parts = append(parts, string(written))
	}
	for _, a := range step.Assert {
		parts = append(parts, strings.Join(strings.Fields(a.Path+" "+a.Operator+" "+string(a.Expected)), " "))
	}
	return strings.TrimPrefix(strings.Join(parts, "; "), "; ")
}

// standing says in a few words how far a case has come.
func (s *state) standing(c *testCase, l lang.Language) string {
	switch {
	case c.Refused != nil:
		return l.Sprintf("refused")
	case s.isFinding(c):
		return l.Sprintf("failed: a finding")
	case !s.recorded(c):
		return l.Sprintf("not recorded")
	case c.Outcome.Status != verdict.Passed:
		return l.Sprintf("recorded; its last replay gave no verdict")
	case c.Outcome.Proved:
		return l.Sprintf("passed, and proved with no model")
	}
	return l.Sprintf("passed, not replayed")
}

// account sums the plan up for a person.
func (s *state) account(l lang.Language) string {
	var recorded, proved, findings, left int
	for _, c := range s.Cases {
		switch {
		case s.isFinding(c):
			recorded, findings = recorded+1, findings+1
		case s.recorded(c) && c.Outcome.Proved:
			recorded, proved = recorded+1, proved+1
		case s.recorded(c):
			recorded++
		case c.Refused == nil:
			left++
		}
	}
	text := l.Sprintf("Plan: %s\nCases: %d, recorded: %d, proved: %d, findings: %d",
		s.path(pageFile), len(s.Cases), recorded, proved, findings)
	if left > 0 {
		text += l.Sprintf("\nLeft to record: %d. The same command goes on with them.", left)
	}
	return text
}
