package review

import (
	"regexp"
	"strings"

	"oko/internal/findings"
	"oko/internal/lang"
	"oko/internal/textfile"
)

const (
	largestRulesFile = 64 << 10
	mostRules        = 100
)

// Rule is one of the user's own, for a model to judge.
type Rule struct {
	Text string
	// Severity is empty unless the user gave one.
	Severity findings.Severity
}

var (
	ruleLine   = regexp.MustCompile(`(?i)^(?:[-*] +|\d+[.)] +)?(?:(error|warning|note|ошибка|предупреждение|замечание):)?\s*(.*)$`)
	severityOf = map[string]findings.Severity{
		"error": findings.Error, "warning": findings.Warning, "note": findings.Note,
		"ошибка": findings.Error, "предупреждение": findings.Warning, "замечание": findings.Note,
	}
)

// LoadRules reads a text file with a rule on each line. A rule may begin with its severity, as in "error:".
// Empty lines and those that begin with # are left out.
func LoadRules(path string) (rules []Rule, err error) {
	text, err := textfile.Read(path, largestRulesFile)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parts := ruleLine.FindStringSubmatch(line)
		if letters(parts[2]) == 0 {
			return nil, lang.Errorf("%s:%d: the line holds no rule", path, i+1)
		}
		rules = append(rules, Rule{parts[2], severityOf[strings.ToLower(parts[1])]})
	}
	if len(rules) == 0 || len(rules) > mostRules {
		return nil, lang.Errorf("%s holds %d rules; it must hold from 1 to %d, one on a line", path, len(rules), mostRules)
	}
	return rules, nil
}
