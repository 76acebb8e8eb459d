// Package review says what looks wrong on a screenshot, and what changed since another.
package review

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"oko/internal/excerpt"
	"oko/internal/findings"
	"oko/internal/lang"
	"oko/perception"
)

// The kinds of finding that Check gives.
const (
	ErrorDialog   findings.Kind = "error-dialog"
	ErrorMessage  findings.Kind = "error-message"
	Clipped       findings.Kind = "clipped"
	Overlap       findings.Kind = "overlap"
	Contrast      findings.Kind = "contrast"
	Blank         findings.Kind = "blank"
	Encoding      findings.Kind = "encoding"
	Identifier    findings.Kind = "identifier"
	MissingObject findings.Kind = "missing-object"
	MixedAlphabet findings.Kind = "mixed-alphabet"
)

const (
	// usualTextHeight is that of a line at 100%, for a frame with no text to measure.
	usualTextHeight = 12
	longestQuote    = 400
)

// screen is a frame under review.
type screen struct {
	lang.Language
	frame  *image.RGBA
	reader *perception.Reader
	scene  perception.Scene
	lines  []perception.Line
	// height is that of a usual line of text.
	height int
	// strips are the things shaped like text that are not behind a dialog.
	strips []ink
	found  []findings.Finding
}

// Check runs every check by code on one frame. The findings have a Key and no Image.
// Their messages quote the screen, so mask them with Vault.MaskReading.
func Check(ctx context.Context, frame *image.RGBA, reader *perception.Reader, language lang.Language) ([]findings.Finding, error) {
	s, err := look(ctx, frame, reader, language)
	if err != nil {
		return nil, err
	}
	s.checkErrors()
	s.checkBlank()
	s.checkStandIns()
	// The order matters: a place is reported once, by the check that knows most about it.
	for _, check := range []func(context.Context) error{s.checkWording, s.checkOverlap, s.checkContrast} {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	s.checkClipped()
	return s.found, nil
}

func look(ctx context.Context, frame *image.RGBA, reader *perception.Reader, language lang.Language) (s *screen, err error) {
	s = &screen{Language: language, frame: frame, reader: reader, height: usualTextHeight}
	if s.scene, err = reader.Scan(ctx, frame); err != nil {
		return nil, err
	}
	if s.lines, err = reader.Read(ctx, frame); err != nil {
		return nil, err
	}
	var heights []int
	for _, line := range s.lines {
		if letters(line.Text) > 3 {
			heights = append(heights, line.Box.Dy())
		}
	}
	if slices.Sort(heights); heights != nil {
		s.height = max(heights[len(heights)/2], usualTextHeight)
	}
	for _, box := range strips(frame, plainStep, s.height) {
		if s.inFront(box) {
			s.strips = append(s.strips, inkOf(frame, box))
		}
	}
	return s, nil
}

// inFront is false for what a dialog dims or may hide in part.
func (s *screen) inFront(box image.Rectangle) bool {
	return len(s.scene.Dialogs) == 0 || box.In(s.scene.Dialogs[len(s.scene.Dialogs)-1].Box)
}

// add keeps a finding, unless its place has one. Its key is made of the letters of about, as digits are mostly data.
func (s *screen) add(kind findings.Kind, severity findings.Severity, box image.Rectangle, about, message string) {
	if !slices.ContainsFunc(s.found, func(f findings.Finding) bool { return f.Kind != Blank && centre(box).In(f.Box) }) {
		s.found = append(s.found, findings.Finding{Kind: kind, Severity: severity, Message: message, Box: box, Key: keyOf(kind, about)})
	}
}

func keyOf(kind findings.Kind, about string) string {
	return string(kind) + ":" + strings.Join(wordsOf(about), "")
}

// within returns the element of one of the roles that holds the middle of a box.
func (s *screen) within(box image.Rectangle, roles ...perception.Role) (perception.Element, bool) {
	i := slices.IndexFunc(s.scene.Elements, func(e perception.Element) bool {
		return slices.Contains(roles, e.Role) && centre(box).In(e.Box) && (!e.Covered || !s.inFront(box))
	})
	if i < 0 {
		return perception.Element{}, false
	}
	return s.scene.Elements[i], true
}

// isData reports whether a box is in a field or in a table's body, where any text may rightly stand.
func (s *screen) isData(box image.Rectangle) bool {
	e, found := s.within(box, perception.Field, perception.Cell)
	return found && !e.Header
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func quote(text string) string { return "«" + excerpt.Line(text, longestQuote) + "»" }

func count(text string, is func(rune) bool) (n int) {
	for _, c := range text {
		if is(c) {
			n++
		}
	}
	return n
}

func letters(text string) int { return count(text, unicode.IsLetter) }

// twins folds the Latin letters that are read for Cyrillic ones, in English words too.
var twins = strings.NewReplacer("a", "а", "b", "в", "c", "с", "e", "е", "ё", "е", "h", "н", "k", "к", "m", "м", "o", "о", "p", "р", "t", "т", "x", "х", "y", "у")

func wordsOf(text string) []string {
	return strings.FieldsFunc(twins.Replace(strings.ToLower(text)), func(c rune) bool { return !unicode.IsLetter(c) })
}
