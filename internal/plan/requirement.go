package plan

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"oko/internal/lang"
	"oko/internal/textfile"
)

// maxRequirement is in bytes. Every planning request holds the whole text.
const maxRequirement = 64 << 10

// ReadRequirement returns the text that a command's argument stands for: that of the file which it names, or itself.
func ReadRequirement(argument string) (string, error) {
	_, err := os.Stat(argument)
	// A mistyped path must not be planned as a requirement of one word.
	isPath := slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(argument))) && len(strings.Fields(argument)) == 1
	if err != nil && !isPath {
		return argument, nil
	}
	text, err := textfile.Read(argument, maxRequirement)
	return string(text), err
}

func checkRequirement(text string) error {
	switch {
	case len(wordsOf(text)) == 0:
		return lang.Errorf("the requirement is empty")
	case len(text) > maxRequirement:
		return lang.Errorf("the requirement is longer than %d bytes; plan it in parts", maxRequirement)
	case !utf8.ValidString(text):
		return lang.Errorf("the requirement is not UTF-8")
	case len(givenCases(text)) > maxGiven:
		return lang.Errorf("the requirement lists more than %d cases; plan it in parts", maxGiven)
	}
	return nil
}

// DefaultFolder is where a requirement's plan goes unless the user says otherwise. The same text gives the same folder.
func DefaultFolder(requirement string) string {
	return filepath.Join("oko-plans", slug(requirement)+"-"+digest([]byte(tidy(requirement)))[:6])
}

func tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func slug(text string) string {
	letters := []rune(strings.Join(word.FindAllString(strings.ToLower(text), 6), "-"))
	return strings.TrimRight(string(letters[:min(len(letters), 40)]), "-")
}

// given is a case that the requirement spells out.
type given struct {
	name  string
	steps []string
}

var (
	heading     = regexp.MustCompile(`^(#{1,6})\s+(.*?)[\s#]*$`)
	caseHeading = regexp.MustCompile(`(?i)^(test case|case|test|scenario|тест-кейс|кейс|тест|сценарий|случай)\s*(:|№?\s*\d)`)
	numbered    = regexp.MustCompile(`^\d+[.)]\s+(.*)`)
)

// givenCases finds the headings that call themselves cases. The first numbered list under each is its steps.
func givenCases(requirement string) (cases []given) {
	var level int
	var fenced, listed bool
	for line := range strings.Lines(requirement) {
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "```") {
			fenced = !fenced
		}
		title := heading.FindStringSubmatch(text)
		switch {
		case fenced || text == "":
		case title != nil && caseHeading.MatchString(title[2]):
			cases, level, listed = append(cases, given{name: title[2]}), len(title[1]), false
		case title != nil && len(title[1]) <= level:
			level = 0
		case level > 0 && !listed:
			listed = cases[len(cases)-1].take(line)
		}
	}
	return cases
}

// take reads a line of the case, and reports whether its steps have ended.
func (g *given) take(line string) bool {
	text := strings.TrimSpace(line)
	switch item := numbered.FindStringSubmatch(text); {
	case item != nil:
		g.steps = append(g.steps, item[1])
	case len(g.steps) == 0:
	case line[0] == ' ' || line[0] == '\t':
		g.steps[len(g.steps)-1] += " " + text
	default:
		return true
	}
	return false
}
