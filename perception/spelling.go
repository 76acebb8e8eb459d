package perception

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
	"oko/perception/internal/widget"
)

// respellings are the rounds of reading a caption again. Short captions of both alphabets often come out right when small.
var respellings = [][]pass{append([]pass{{languages: firstPass.languages, body: 18}}, rereadings[0]...), rereadings[1]}

// spelling is a caption or a value with all its readings so far. The first is the scan's.
type spelling struct {
	words    widget.Words
	row      phrase.Row
	readings []reading
	rounds   int // of respellings
}

type reading struct {
	text       string
	confidence float64
	size       int
}

// spell adds a reading in each pass to each spelling.
func (r *Reader) spell(ctx context.Context, s *scan, spellings []*spelling, passes ...pass) error {
	var pieces []piece
	for _, one := range spellings {
		for _, line := range one.lines() {
			pieces = append(pieces, s.rows[line[0].Line].pieces...)
		}
	}
	results, err := r.readInPasses(ctx, pieces, passes)
	if err != nil {
		return err
	}
	for i, readings := range results {
		for _, one := range spellings {
			readings = one.add(s, readings, passes[i])
		}
	}
	return nil
}

// lines splits the words by the line that they are on.
func (sp *spelling) lines() (lines []widget.Words) {
	for i, w := range sp.words {
		if i == 0 || w.Line != sp.words[i-1].Line {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], w)
	}
	return lines
}

// add takes the readings of its own pieces from the start of readings, and returns the rest.
func (sp *spelling) add(s *scan, readings [][]tesseract.Word, how pass) [][]tesseract.Word {
	var own []tesseract.Word
	var laid []phrase.Word
	for i, line := range sp.lines() {
		span := line.Box()
		for _, p := range s.rows[line[0].Line].pieces {
			for _, w := range readings[0] {
				// The line may hold more than the caption: an icon, or the text around a link.
				w.Box = w.Box.Add(p.cutting.Rect.Min)
				if middle := (w.Box.Min.X + w.Box.Max.X) / 2; middle >= span.Min.X && middle <= span.Max.X {
					w.Box = w.Box.Add(image.Pt(i*s.picture.Bounds.Dx(), 0)) // as if all were on one line
					own, laid = append(own, w), append(laid, phrase.Word(w))
				}
			}
			readings = readings[1:]
		}
	}
	sp.row.AddReading(laid, how.body)
	text := textOf(own)
	if sp.readings == nil {
		text = sp.words.String() // in the right alphabet
	}
	sp.readings = append(sp.readings, reading{text, confidenceOf(own), how.body})
	return readings
}

// says reports whether the readings so far show that the spelling is text and no more. Digits need two readings.
func (sp *spelling) says(text string) bool {
	first, key := sp.readings[0], phrase.CaptionKey(text)
	spelled := phrase.CaptionKey(first.text) == key
	if spelled && !hasDigit(text) {
		return true
	}
	agreeing, sizes := sp.votes(func(one reading) bool { return phrase.CaptionKey(one.text) == key })
	// Two readings may mend the letters of a doubtful first one. To change its digits they must outvote the rest.
	if 2*agreeing-sizes >= 2 ||
		agreeing >= 2 && first.confidence < iconConfidence && digitsOf(first.text) == digitsOf(text) && phrase.Distance(first.text, text) <= 2 {
		return true
	}
	// A reading in the wrong language still vouches for the digits among words.
	agreeing, sizes = sp.votes(func(one reading) bool { return digitsOf(one.text) == digitsOf(text) })
	if spelled && countFunc(text, unicode.IsLetter) > len(digitsOf(text)) && 2*agreeing-sizes >= 2 {
		return true
	}
	want, err := phrase.Parse(strings.TrimRight(text, ":.… "))
	return err == nil && want.Fills(&sp.row)
}

// votes counts the sizes at which some reading agrees, and all sizes. Readings at one size share their mistakes.
func (sp *spelling) votes(agrees func(reading) bool) (agreeing, sizes int) {
	at := map[int]bool{}
	for _, one := range sp.readings {
		if !at[one.size] && agrees(one) {
			at[one.size], agreeing = true, agreeing+1
		} else if !at[one.size] {
			at[one.size] = false
		}
	}
	return agreeing, len(at)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func digitsOf(text string) string {
	return string(slices.DeleteFunc([]rune(text), func(c rune) bool { return !unicode.IsDigit(c) }))
}

// settle reads some words until two readings agree and are sure, or there are no more ways to read them.
func (r *Reader) settle(ctx context.Context, s *scan, words widget.Words) (*spelling, error) {
	sp := &spelling{words: words}
	err := r.spell(ctx, s, []*spelling{sp}, firstPass, confirmation)
	for err == nil && sp.rounds < len(respellings) {
		if best, votes := sp.best(); votes >= 2 && best.confidence >= scrapConfidence {
			break
		}
		err = r.respell(ctx, s, sp)
	}
	return sp, err
}

func (r *Reader) respell(ctx context.Context, s *scan, sp *spelling) error {
	sp.rounds++
	return r.spell(ctx, s, []*spelling{sp}, respellings[sp.rounds-1]...)
}

// best returns the surest reading, and the number of sizes at which it was seen. Each adds a little to its confidence.
func (sp *spelling) best() (best reading, votes int) {
	const vote = 3
	most := -1.0
	for _, one := range sp.readings {
		surest, sizes := one, map[int]bool{}
		for _, other := range sp.readings {
			if phrase.CaptionKey(other.text) != phrase.CaptionKey(one.text) {
				continue
			}
			if sizes[other.size] = true; other.confidence > surest.confidence+5 {
				surest = other
			}
		}
		if support := surest.confidence + vote*float64(len(sizes)); one.text != "" && support > most+1 {
			best, votes, most = surest, len(sizes), support
		}
	}
	return best, votes
}

// couldBe reports whether another reading might turn a text into the wanted one.
func couldBe(shown, want string) bool {
	length := len([]rune(phrase.CaptionKey(want)))
	return 5*phrase.Distance(shown, want) <= 2*length || length <= 3 && len([]rune(shown)) <= 4 ||
		strings.ContainsFunc(want, unicode.IsDigit) && phrase.Distance(strings.TrimRight(shown, "0.,"), strings.TrimRight(want, "0.,")) == 0
}

// byLikeness orders widgets by how much their names are like a text.
func byLikeness(widgets []*widget.Widget, text string) []*widget.Widget {
	cost := map[*widget.Widget]int{}
	for _, w := range widgets {
		name := w.Name.String()
		cost[w] = phrase.Distance(name, text) + 2*phrase.DistanceWithin(text, name)
	}
	return slices.SortedStableFunc(slices.Values(widgets), func(a, b *widget.Widget) int { return cost[a] - cost[b] })
}
