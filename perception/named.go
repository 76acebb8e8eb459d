package perception

import (
	"context"
	"slices"
	"strings"

	"oko/perception/internal/phrase"
	"oko/perception/internal/widget"
)

// named keeps the widgets with a caption. Near misses are read again, unless rank, which may be nil, says that they could not win.
func (l lookup) named(ctx context.Context, widgets []*widget.Widget, caption string, rank func(*widget.Widget) int) ([]*widget.Widget, error) {
	if rank == nil {
		rank = func(*widget.Widget) int { return 0 }
	}
	owners, doubts := spellingsLike(widgets, caption)
	var found []*widget.Widget
	for i, round := range slices.Concat([][]pass{{firstPass}, {confirmation}}, respellings) {
		if err := l.spell(ctx, l.scan, doubts, round...); err != nil {
			return nil, err
		}
		doubts = slices.DeleteFunc(doubts, func(sp *spelling) bool {
			says := sp.says(caption)
			if says && !slices.Contains(found, owners[sp]) {
				found = append(found, owners[sp])
			}
			return says
		})
		if len(found) > 0 {
			// A twin that was misread must still be found, or an ambiguous query would seem clear.
			best := rank(least(found, rank)[0])
			doubts = slices.DeleteFunc(doubts, func(sp *spelling) bool {
				first := sp.readings[0]
				twin := phrase.Distance(first.text, caption) == 0 || first.confidence < iconConfidence && first.text != ""
				return rank(owners[sp]) > best || rank(owners[sp]) == best && !twin
			})
		}
		exact := 0
		for _, sp := range doubts {
			if phrase.Distance(sp.readings[0].text, caption) == 0 {
				exact++
			}
		}
		if i == 0 {
			doubts = doubts[:min(len(doubts), exact+rereadRows)]
		}
	}
	// «Сохранить…» is «Сохранить» only if nothing else is.
	found = keep(widgets, func(w *widget.Widget) bool { return slices.Contains(found, w) })
	return keep(found, func(w *widget.Widget) bool {
		return isElided(w.Name.String()) == isElided(caption) || !slices.ContainsFunc(found, func(other *widget.Widget) bool {
			return rank(other) == rank(w) && isElided(other.Name.String()) == isElided(caption)
		})
	}), nil
}

func isElided(text string) bool { return strings.HasSuffix(phrase.Key(text), "..") }

// spellingsLike returns the names and aliases that could be a caption, the most similar first, and their widgets.
func spellingsLike(widgets []*widget.Widget, caption string) (map[*spelling]*widget.Widget, []*spelling) {
	owners, distance := map[*spelling]*widget.Widget{}, map[*spelling]int{}
	var spellings []*spelling
	for _, w := range widgets {
		for _, words := range []widget.Words{w.Name, w.Alias} {
			shown := words.String()
			// The rest of a cell's text, or of a caption under a window, is unknown.
			if words == nil || w.Cut || w.Role == widget.Cell && isElided(shown) && !isElided(caption) || !couldBe(shown, caption) {
				continue
			}
			sp := &spelling{words: words}
			owners[sp], distance[sp], spellings = w, phrase.Distance(shown, caption), append(spellings, sp)
		}
	}
	slices.SortStableFunc(spellings, func(a, b *spelling) int { return distance[a] - distance[b] })
	return owners, spellings
}
