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
	// english is for a model, where Message is in another language.
	english string
}

func problemf(file string, line int, format string, args ...any) Problem {
	p := Problem{File: file, Line: line, Message: lang.Sprintf(format, args...)}
	if lang.Current() != lang.English {
		p.english = lang.English.Sprintf(format, args...)
	}
	return p
}

func (p Problem) String() string { return p.In(lang.Current()) }

// In is String for a reader of English, whatever the language of the command line, or else as it is.
func (p Problem) In(l lang.Language) string {
	if l != lang.Russian {
		p.Message = cmp.Or(p.english, p.Message)
	}
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", p.File, p.Message)
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is an error that lists faults, one a line.
type Problems []Problem

func (p Problems) Error() string { return p.In(lang.Current()) }

// In is to Error what a Problem's is to String.
func (p Problems) In(l lang.Language) string { return lang.Join(p, "\n").In(l) }

// Addf records a fault at a node.
func (p *Problems) Addf(at *Node, format string, args ...any) {
	*p = append(*p, problemf(at.File, at.Line, format, args...))
}

// Err returns the problems in the order of files and lines, without repeats, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return slices.Compact(Problems(slices.SortedFunc(slices.Values(p), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(cmp.Or(a.english, a.Message), cmp.Or(b.english, b.Message)))
	})))
}

// DidYouMean returns a clause to end a message with, such as `; did you mean "click"?`, or an empty one when no
// known word is close to the written one.
func DidYouMean(written string, known []string) lang.Message {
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
		return lang.Message{}
	}
	return lang.Deferf("; did you mean %q?", best)
}
