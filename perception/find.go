package perception

import (
	"cmp"
	"context"
	"image"
	"sync"

	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
)

// rereadRows bounds the rows that are read again after a miss.
const rereadRows = 10

// rereadings are tried round by round; the passes of one round run side by side.
var rereadings = [][]pass{
	{{languages: "rus", body: 22}, {languages: "eng", body: 22}},
	{{languages: "rus", body: 30}, {languages: "eng", body: 17}, {languages: "rus+eng", body: 26, apart: true}},
}

// Match is the outcome of looking for a phrase.
type Match struct {
	Found bool
	// Line holds the text around the match and the box of the match itself.
	// When nothing was found it is the nearest miss, if there is one.
	Line Line
}

// Find looks for a phrase in a frame or a sub-image. It matches whole words and
// whole numbers only, and not where the screen negates them; docs/perception.md
// has the rules. An empty phrase is an error.
func (r *Reader) Find(ctx context.Context, frame *image.RGBA, text string) (Match, error) {
	want, err := phrase.Parse(text)
	if err != nil {
		return Match{}, err
	}
	match, err := r.search(ctx, r.viewOf(frame), want)
	if !match.Line.Box.Empty() {
		match.Line.Box = match.Line.Box.Add(frame.Rect.Min)
	}
	return match, err
}

func (r *Reader) search(ctx context.Context, v *view, want phrase.Phrase) (Match, error) {
	readings, err := r.readPieces(ctx, v.pieces, firstPass)
	if err != nil {
		return Match{}, err
	}
	var all []*phrase.Row
	rowOf := map[*phrase.Row]*textRow{}
	rows := rowsOf(v, readings)
	for _, row := range rows {
		row.linkRight(v.page, rows)
		row.linkDown(v.page, rows)
		all, rowOf[row.Row] = append(all, row.Row), row
	}
	if place, ok := want.Find(all); ok {
		return Match{true, Line{place.Text, place.Box}}, nil
	}

	var near []*textRow
	var miss Line
	for _, row := range want.Near(all) {
		if len(near) < rereadRows {
			near = append(near, rowOf[row])
		}
		if miss.Text == "" && rowOf[row].legible {
			miss = Line{row.Text(), rowOf[row].box}
		}
	}
	for _, round := range rereadings {
		if err := r.reread(ctx, near, round); err != nil {
			return Match{}, err
		}
		if place, ok := want.Find(all); ok {
			return Match{true, Line{place.Text, place.Box}}, nil
		}
	}
	return Match{Line: miss}, nil
}

// reread adds to each row its reading in each pass.
func (r *Reader) reread(ctx context.Context, rows []*textRow, passes []pass) error {
	var pieces []piece
	for _, row := range rows {
		pieces = append(pieces, row.pieces...)
	}
	results, errs := make([][][]tesseract.Word, len(passes)), make([]error, len(passes))
	var reading sync.WaitGroup
	for i, how := range passes {
		reading.Go(func() { results[i], errs[i] = r.readPieces(ctx, pieces, how) })
	}
	reading.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for _, readings := range results {
		for _, row := range rows {
			row.addReading(readings)
			readings = readings[len(row.pieces):]
		}
	}
	return nil
}
