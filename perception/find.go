package perception

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync"

	"oko/perception/internal/phrase"
	"oko/perception/internal/tesseract"
)

// rereadRows bounds the rows that are read again after a miss.
const rereadRows = 10

// confirmation is the second reading that digits need. Its process is the one that the first pass keeps ready.
var confirmation = pass{languages: firstPass.languages, body: 28}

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
	s, err := r.newSearch(ctx, frame, text)
	if err != nil {
		return Match{}, err
	}
	return s.find(ctx)
}

// Absent reports whether a phrase is surely not in a frame or a sub-image: Find
// misses it, and no line could be a misreading of it. Nearest is the line that
// holds or resembles the phrase, or else the nearest miss, if there is one.
func (r *Reader) Absent(ctx context.Context, frame *image.RGBA, text string) (absent bool, nearest Line, err error) {
	s, err := r.newSearch(ctx, frame, text)
	if err != nil {
		return false, Line{}, err
	}
	match, err := s.find(ctx)
	if err != nil || match.Found {
		return false, match.Line, err
	}
	if place, ok := s.want.Resembles(s.rows); ok {
		return false, s.line(place.Text, place.Box), nil
	}
	return true, match.Line, nil
}

// search is one look for a phrase in one frame. Its rows gain readings as it goes.
type search struct {
	reader *Reader
	want   phrase.Phrase
	corner image.Point
	rows   []*phrase.Row
	source map[*phrase.Row]*textRow
}

func (r *Reader) newSearch(ctx context.Context, frame *image.RGBA, text string) (*search, error) {
	want, err := phrase.Parse(text)
	if err != nil {
		return nil, err
	}
	v := r.viewOf(frame)
	readings, err := r.readPieces(ctx, v.pieces, firstPass)
	if err != nil {
		return nil, err
	}
	s := &search{reader: r, want: want, corner: frame.Rect.Min, source: map[*phrase.Row]*textRow{}}
	rows := rowsOf(v, readings)
	for _, row := range rows {
		row.linkRight(v.page, rows)
		row.linkDown(v.page, rows)
		s.rows, s.source[row.Row] = append(s.rows, row.Row), row
	}
	return s, nil
}

func (s *search) line(text string, box image.Rectangle) Line { return Line{text, box.Add(s.corner)} }

func (s *search) find(ctx context.Context) (Match, error) {
	if place, ok := s.want.Find(s.rows); ok {
		return Match{true, s.line(place.Text, place.Box)}, nil
	}
	candidates := s.want.Candidates(s.rows)
	if match, err := s.retry(ctx, candidates, confirmation); err != nil || match.Found {
		return match, err
	}
	near := slices.Concat(candidates, slices.DeleteFunc(s.want.Near(s.rows), func(row *phrase.Row) bool {
		return slices.Contains(candidates, row)
	}))
	for _, round := range rereadings {
		if match, err := s.retry(ctx, near, round...); err != nil || match.Found {
			return match, err
		}
	}
	for _, row := range near {
		if s.source[row].legible {
			return Match{Line: s.line(row.Text(), s.source[row].box)}, nil
		}
	}
	return Match{}, nil
}

// retry reads the first of the rows again and looks for the phrase.
func (s *search) retry(ctx context.Context, rows []*phrase.Row, passes ...pass) (Match, error) {
	var again []*textRow
	for _, row := range rows[:min(len(rows), rereadRows)] {
		again = append(again, s.source[row])
	}
	if err := s.reader.reread(ctx, again, passes); err != nil {
		return Match{}, err
	}
	if place, ok := s.want.Find(s.rows); ok {
		return Match{true, s.line(place.Text, place.Box)}, nil
	}
	return Match{}, nil
}

// reread adds to each row its reading in each pass.
func (r *Reader) reread(ctx context.Context, rows []*textRow, passes []pass) error {
	var pieces []piece
	for _, row := range rows {
		pieces = append(pieces, row.pieces...)
	}
	results, err := r.readInPasses(ctx, pieces, passes)
	if err != nil {
		return err
	}
	for i, readings := range results {
		for _, row := range rows {
			row.addReading(readings, passes[i])
			readings = readings[len(row.pieces):]
		}
	}
	return nil
}

// readInPasses reads the pieces in each pass, side by side.
func (r *Reader) readInPasses(ctx context.Context, pieces []piece, passes []pass) ([][][]tesseract.Word, error) {
	results, errs := make([][][]tesseract.Word, len(passes)), make([]error, len(passes))
	var reading sync.WaitGroup
	for i, how := range passes {
		reading.Go(func() { results[i], errs[i] = r.readPieces(ctx, pieces, how) })
	}
	reading.Wait()
	return results, cmp.Or(errs...)
}
