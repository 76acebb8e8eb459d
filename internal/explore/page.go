package explore

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"maps"
	"slices"
	"strings"

	"oko/internal/findings"
)

//go:embed sections.html
var sectionsText string

var sections = template.Must(template.New("").Parse(sectionsText))

type card struct {
	ID                             int
	Label, Way, Picture, Thumbnail string
	Next                           []card
}

type group struct {
	Why   string
	Items []string
}

func (w *walker) sections(t tally, changes []string) (all []findings.Section, err error) {
	add := func(title, name string, data any) {
		var html bytes.Buffer
		err = errors.Join(err, sections.ExecuteTemplate(&html, name, data))
		all = append(all, findings.Section{Title: title, HTML: template.HTML(html.String())})
	}
	if len(changes) > 0 {
		add(w.say("Changes since the earlier walk"), "list", changes)
	}
	var groups []group
	for _, why := range slices.Sorted(maps.Keys(t.skipped)) {
		groups = append(groups, group{why.in(w.work.Config.Lang), t.skipped[why]})
	}
	if names := w.unreached(); len(names) > 0 {
		groups = append(groups, group{w.say("objects that were not reached"), names})
	}
	if len(groups) > 0 {
		add(w.say("What was not tried, and why"), "coverage", groups)
	}
	add(w.say("Map"), "map", w.cards())
	return all, err
}

// cards lists the screens with each after the one that leads to it.
func (w *walker) cards() (cards []card) {
	mask := w.work.Vault.MaskReading
	ids := func(s *screen) (path []int) {
		for _, on := range w.chain(s) {
			path = append(path, on.ID)
		}
		return path
	}
	for _, s := range slices.SortedFunc(slices.Values(w.Screens), func(a, b *screen) int { return slices.Compare(ids(a), ids(b)) }) {
		var way []string
		for _, on := range w.chain(s)[1:] {
			way = append(way, w.describe(w.via(on)))
		}
		c := card{ID: s.ID, Label: mask(w.label(s)), Way: mask(strings.Join(way, " › ")), Picture: s.Picture, Thumbnail: thumbnailOf(s)}
		for _, m := range s.Moves {
			if m.To != nil && *m.To != s.ID && !slices.ContainsFunc(c.Next, func(next card) bool { return next.ID == *m.To }) {
				c.Next = append(c.Next, card{ID: *m.To, Label: mask(w.describe(m))})
			}
		}
		cards = append(cards, c)
	}
	return cards
}
