package strictyaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"oko/internal/lang"
)

// Problem is one fault of a file.
type Problem struct {
	File string `json:"file"`
	// Line is zero when the fault is with the whole file.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", p.File, p.Message)
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is an error that lists faults, one a line.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// Addf records a fault at a node.
func (p *Problems) Addf(at *Node, format string, args ...any) {
	*p = append(*p, Problem{File: at.File, Line: at.Line, Message: lang.Sprintf(format, args...)})
}

// Err returns the problems in the order of files and lines, without repeats, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return slices.Compact(Problems(slices.SortedFunc(slices.Values(p), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})))
}

// DidYouMean returns a clause to end a message with, such as `; did you mean "click"?`, or "" when no
// known word is close to the written one.
func DidYouMean(written string, known []string) string {
	length := utf8.RuneCountInString(written)
	best, bestDistance := "", min(length/2, 2+length/12)+1
	for _, word := range known {
		if gap := length - utf8.RuneCountInString(word); max(gap, -gap) >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(written), strings.ToLower(word)); distance < bestDistance {
			best, bestDistance = word, distance
		}
	}
	if best == "" {
		return ""
	}
	return lang.Sprintf("; did you mean %q?", best)
}
