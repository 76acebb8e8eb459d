package perception

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"oko/perception/internal/phrase"
	"oko/perception/internal/shape"
	"oko/perception/internal/tesseract"
	"oko/perception/internal/widget"
)

var roles = map[widget.Role]Role{
	widget.Button: Button, widget.Field: Field, widget.Link: Link, widget.Tab: Tab,
	widget.Cell: Cell, widget.Checkbox: Checkbox, widget.Text: Text,
}

// scan is the widgets of one frame, with the frame's corner at the origin. It does not change once made.
type scan struct {
	picture *shape.Picture
	rows    []*textRow // what each widget.Line was made of
	lines   []widget.Line
	widgets []*widget.Widget
	dialogs []widget.Dialog
}

// Scan returns the elements and dialogs of a frame or a sub-image. An unchanged frame is not analysed again.
func (r *Reader) Scan(ctx context.Context, frame *image.RGBA) (Scene, error) {
	s, err := r.scanOf(ctx, frame)
	if err != nil {
		return Scene{}, err
	}
	scene := Scene{Elements: elementsOf(s.widgets, frame.Rect.Min)}
	for _, d := range s.dialogs {
		scene.Dialogs = append(scene.Dialogs, Dialog{d.Title.String(), d.Message.String(), d.Box.Add(frame.Rect.Min)})
	}
	return scene, nil
}

func (r *Reader) scanOf(ctx context.Context, frame *image.RGBA) (*scan, error) {
	if frame.Rect.Empty() {
		return &scan{}, ctx.Err()
	}
	key := keyOf(frame)
	if s, ok := r.scans.get(key); ok {
		return s, ctx.Err()
	}
	page := r.pageOf(frame, key)
	s := &scan{picture: shape.Survey(frame, page)}
	pieces := cutPieces(page, s.picture.Pieces)
	readings, err := r.readPieces(ctx, pieces, firstPass)
	if err == nil {
		err = r.mendAlphabet(ctx, pieces, readings)
	}
	if err != nil {
		return nil, err
	}
	text := &view{page: s.picture.Page}
	var words [][]tesseract.Word
	var icons []image.Rectangle
	for i, p := range pieces {
		if s.isIcon(p, readings[i]) {
			icons = append(icons, p.cutting.Rect.Inset(1))
		} else {
			text.pieces, words = append(text.pieces, p), append(words, readings[i])
		}
	}
	s.rows = rowsOf(text, words)
	for i, row := range s.rows {
		s.lines = append(s.lines, s.lineOf(row, i))
	}
	s.widgets, s.dialogs = widget.Arrange(s.picture, s.lines, icons)
	r.scans.put(key, s)
	return s, nil
}

// isIcon judges a piece that is not much wider than high. A narrow one of a digit's size is text even if it could not be read.
func (s *scan) isIcon(p piece, words []tesseract.Word) bool {
	size, px := p.cutting.Rect.Inset(1).Size(), s.picture.Px
	letters := countFunc(textOf(words), func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '№' })
	switch sure := confidenceOf(words) >= iconConfidence; {
	case phrase.IsNegation(textOf(words)) || s.picture.Discs(p.cutting.Rect.Inset(1)) > 1:
		return false
	case size.Y < px(5) || size.X <= px(2) && size.Y > px(12):
		return true
	case size.Y > px(16) && 3*size.X <= 4*size.Y:
		return true
	case size.Y >= px(13) && size.X <= px(40) && letters <= 3 && confidenceOf(words) < 55 && !hasDigit(textOf(words)):
		return true
	case size.X > 2*size.Y:
		return size.X < px(40) && letters < 2
	case 5*size.X <= 4*size.Y && size.X <= px(8) && size.Y >= px(7) && size.Y <= px(12):
		return false
	case size.Y > px(20):
		return !sure || letters < 2
	case letters == 1:
		text := textOf(words)
		broad := (size.X >= size.Y || size.X > px(9)) && size.Y >= px(9) && !strings.HasPrefix(text, "№")
		odd := confidenceOf(words) < scrapConfidence || text != strings.ToUpper(text) || hasDigit(text) || s.picture.InkIn(p.cutting.Rect.Inset(1)).Colour.Tint() > 60
		return !sure || size.Y > px(12) || broad && odd
	default:
		return letters == 0 && !strings.HasPrefix(textOf(words), "?") || !sure && 4*size.X < 5*size.Y
	}
}

// confidenceOf is that of the most doubtful word.
func confidenceOf(words []tesseract.Word) float64 {
	if len(words) == 0 {
		return 0
	}
	return slices.MinFunc(words, func(a, b tesseract.Word) int { return int(a.Confidence - b.Confidence) }).Confidence
}

func (s *scan) lineOf(row *textRow, index int) widget.Line {
	line := widget.Line{Box: row.box, Baseline: row.baseline, XHeight: row.xHeight}
	if discs := s.picture.Discs(row.box); discs > 0 && row.box.Dy() >= s.picture.Px(4) {
		line.Words = []widget.Word{{Text: strings.Repeat("•", discs), Box: row.box, Line: index}}
		return line
	}
	words, box := row.withoutIcons()
	if words == nil {
		words = row.words
	} else {
		line.Box = box
	}
	for len(words) > 1 && strings.Trim(words[0].Text, "©®@|") == "" { // what a small round icon is read as
		words, line.Box.Min.X = words[1:], words[1].Box.Min.X
	}
	for _, w := range words {
		line.Words = append(line.Words, widget.Word{Text: w.respelled(row, s.rows), Box: w.Box.Intersect(line.Box), Line: index})
	}
	// These letters have one shape in both cases, so only their height tells.
	if len(words) == 1 && SameText(words[0].Text, "ok") && line.Box.Dy() >= s.picture.Px(8) {
		line.Words[0].Text = strings.ToUpper(line.Words[0].Text)
	}
	if line.Words == nil {
		line.Words = []widget.Word{{Box: row.box, Line: index}}
	}
	return line
}

// captionOf spells a caption without its colon.
func captionOf(words widget.Words) string {
	return strings.TrimSpace(strings.TrimSuffix(words.String(), ":"))
}

func titleOf(w *widget.Widget) string {
	if w == nil {
		return ""
	}
	return captionOf(w.Name)
}

func elementOf(w *widget.Widget, corner image.Point) Element {
	e := Element{
		Role: roles[w.Role], Caption: titleOf(w), Box: w.Box.Add(corner), Point: w.Point.Add(corner), Value: w.Value.String(),
		Checked: w.Checked, Choice: w.Choice, Default: w.Default, Header: w.Column == w,
		Column: titleOf(w.Column), Group: titleOf(w.Group), Dialog: titleOf(w.Dialog), Covered: w.Covered, Popup: w.Popup,
	}
	if w.Row != nil {
		e.Row = w.Row.Number
	}
	return e
}

func elementsOf(widgets []*widget.Widget, corner image.Point) (elements []Element) {
	for _, w := range widgets {
		elements = append(elements, elementOf(w, corner))
	}
	return elements
}
