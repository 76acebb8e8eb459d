package scenarios

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"oko/internal/lang"
)

// wording puts the parts of a description into a language. Each method gives "" for something absent, and words and
// all leave such parts out.
type wording struct{ language lang.Language }

func (w wording) say(part string) string { return w.language.Translate(part) }

func (w wording) sayf(format string, args ...any) string { return w.language.Sprintf(format, args...) }

func (w wording) all(parts ...string) string      { return joinPresent(parts, " "+w.say("and")+" ") }
func (w wording) clause(lead, text string) string { return when(text != "", w.say(lead)+" "+text) }
func (w wording) quoted(text string) string       { return when(text != "", w.given(&text)) }
func (w wording) seconds(n float64) string        { return when(n > 0, w.sayf("%g s", n)) }

func (w wording) given(text *string) string {
	if text == nil {
		return ""
	}
	escaped := strconv.Quote(*text)
	return w.sayf(`"%s"`, escaped[1:len(escaped)-1])
}

// option words a flag that is true unless it says otherwise.
func (w wording) option(set *bool, yes, no string) string {
	if set == nil || *set {
		return w.say(yes)
	}
	return w.say(no)
}

func (w wording) stated(set *bool, yes, no string) string {
	return when(set != nil, w.option(set, yes, no))
}

func (w wording) row(cells Row) string {
	var pairs []string
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		pairs = append(pairs, column+" = "+w.given(new(cells[column])))
	}
	return when(len(pairs) > 0, "("+strings.Join(pairs, ", ")+")")
}

// label names the first of the selectors that is present, as what a step acts on.
func (w wording) label(selectors ...*Selector) string {
	if first := cmp.Or(selectors...); first != nil {
		return w.selector(*first, w.say("acted on|the cell"))
	}
	return ""
}

func (w wording) selector(s Selector, cell string) string {
	name := w.quoted(cmp.Or(s.Title, s.ObjectName, s.FormName, s.MetadataFullName))
	return words(cmp.Or(name, when(s.Picture != "", w.say("the icon")), when(s.Column != "", cell)),
		w.clause("column|under", w.quoted(s.Column)), w.clause("in the row of", w.quoted(s.Row)), when(s.RowNumber != 0, w.sayf("in row %d", s.RowNumber)),
		w.clause("near", w.quoted(s.Near)), w.clause("place|in", w.quoted(cmp.Or(s.Group, s.Dialog))))
}

func words(parts ...string) string { return joinPresent(parts, " ") }

func joinPresent(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func when[T string | lang.Message](condition bool, text T) (nothing T) {
	if condition {
		return text
	}
	return nothing
}

func count(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func point(p *Point) string {
	if p == nil {
		return ""
	}
	return "(" + strconv.Itoa(p.X) + ", " + strconv.Itoa(p.Y) + ")"
}
