package perception

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"oko/internal/lang"
	"oko/perception/internal/layout"
	"oko/perception/internal/tesseract"
)

const (
	cachedReadings = 8192
	cachedFrames   = 2

	// Below this confidence, a piece of a letter or two is taken for an icon.
	iconConfidence = 70
)

// Line is a run of words and its place in the frame.
type Line struct {
	Text string
	Box  image.Rectangle
}

// ReaderOptions configures a Reader.
type ReaderOptions struct {
	// Command is the Tesseract program and its first arguments; "tesseract" by default. On Linux the default
	// stays loaded between images, and so is much faster than a command, which is started for each.
	Command []string
}

// UnavailableError reports that Tesseract, or one of its languages, is not installed.
type UnavailableError struct {
	// Missing names the program or the language.
	Missing string
	// Package is the Debian package that provides it.
	Package string
}

func (e *UnavailableError) Error() string {
	if runtime.GOOS == "windows" {
		return lang.Sprintf(`cannot read text: %s is not installed (run scripts\setup-windows.ps1 as an administrator)`, e.Missing)
	}
	return lang.Sprintf("cannot read text: %s is not installed (Debian package %s)", e.Missing, e.Package)
}

// Reader reads Russian and English text from frames. It remembers each line by
// its pixels, so only what is new costs time. It is safe for concurrent use.
type Reader struct {
	engine   *tesseract.Engine
	readings cache[readingKey, []tesseract.Word]
	pages    cache[fingerprint, *layout.Page]
	views    cache[fingerprint, *view]
	scans    cache[fingerprint, *scan]
}

type readingKey struct {
	pixels fingerprint
	how    pass
}

// view is a frame cut into pieces, with the frame's corner at the origin.
type view struct {
	page   *layout.Page
	pieces []piece
}

type piece struct {
	cutting *image.Gray // its bounds are its place
	pixels  fingerprint
}

// NewReader returns a Reader, which must be closed. It starts nothing until it is used.
func NewReader(options ReaderOptions) *Reader {
	r := &Reader{engine: tesseract.New(options.Command)}
	r.readings.size = cachedReadings
	r.pages.size, r.views.size, r.scans.size = cachedFrames, cachedFrames, cachedFrames
	return r
}

// Check returns an *UnavailableError if Tesseract or a language is missing.
// Otherwise it gets Tesseract ready for the first read.
func (r *Reader) Check(ctx context.Context) error {
	if err := r.checkInstalled(ctx); err != nil {
		return err
	}
	return r.engine.Prepare(firstPass.languages)
}

func (r *Reader) checkInstalled(ctx context.Context) error {
	installed, err := r.engine.Languages(ctx)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &UnavailableError{Missing: lang.Sprintf("the program %s", r.engine.Program()), Package: "tesseract-ocr"}
	}
	if err != nil {
		return err
	}
	for language := range strings.SplitSeq(firstPass.languages, "+") {
		if !slices.Contains(installed, language) {
			return &UnavailableError{Missing: lang.Sprintf("Tesseract's language %s", language), Package: "tesseract-ocr-" + language}
		}
	}
	return nil
}

// explain replaces the error of a failed run by an *UnavailableError, if that is its cause.
func (r *Reader) explain(ctx context.Context, err error) error {
	if missing, ok := errors.AsType[*UnavailableError](r.checkInstalled(ctx)); ok {
		return missing
	}
	return err
}

// Read returns the text of a frame or a sub-image in reading order.
func (r *Reader) Read(ctx context.Context, frame *image.RGBA) ([]Line, error) {
	v := r.viewOf(frame)
	readings, err := r.readPieces(ctx, v.pieces, firstPass)
	if err != nil {
		return nil, err
	}
	lines := linesOf(rowsOf(v, readings))
	for i := range lines {
		lines[i].Box = lines[i].Box.Add(frame.Rect.Min)
	}
	return lines, nil
}

// Close ends the Reader's processes and waits for them.
func (r *Reader) Close() error {
	r.engine.Close()
	return nil
}

func (r *Reader) viewOf(frame *image.RGBA) *view {
	if frame.Rect.Empty() {
		return &view{}
	}
	key := keyOf(frame)
	v, ok := r.views.get(key)
	if !ok {
		page := r.pageOf(frame, key)
		v = &view{page, cutPieces(page, page.Pieces)}
		r.views.put(key, v)
	}
	return v
}

func keyOf(frame *image.RGBA) fingerprint {
	return fingerprintOf(frame.Pix, frame.Stride, 4, frame.Rect.Size())
}

func (r *Reader) pageOf(frame *image.RGBA, key fingerprint) *layout.Page {
	page, ok := r.pages.get(key)
	if !ok {
		page = layout.Analyse(frame)
		r.pages.put(key, page)
	}
	return page
}

func cutPieces(page *layout.Page, boxes []image.Rectangle) (pieces []piece) {
	for _, box := range boxes {
		if cutting := page.Cut(box); !cutting.Rect.Empty() {
			pieces = append(pieces, piece{cutting, fingerprintOf(cutting.Pix, cutting.Stride, 1, cutting.Rect.Size())})
		}
	}
	return pieces
}

// readPieces returns the words of each piece, reading only the pixels that it has not met before.
func (r *Reader) readPieces(ctx context.Context, pieces []piece, how pass) ([][]tesseract.Word, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	readings := make([][]tesseract.Word, len(pieces))
	var unread []*image.Gray
	place := map[fingerprint]int{}
	for i, p := range pieces {
		if _, queued := place[p.pixels]; queued {
			continue
		}
		var known bool
		if readings[i], known = r.readings.get(readingKey{p.pixels, how}); !known {
			place[p.pixels] = len(unread)
			unread = append(unread, p.cutting)
		}
	}
	fresh, err := readSheets(ctx, r.engine, unread, how)
	if err != nil {
		return nil, r.explain(ctx, err)
	}
	for i, p := range pieces {
		if j, ok := place[p.pixels]; ok {
			readings[i] = fresh[j]
			r.readings.put(readingKey{p.pixels, how}, fresh[j])
		}
	}
	return readings, nil
}

// isText tells words from what Tesseract makes of an icon.
func isText(words []tesseract.Word) bool {
	letters, confidence := 0, 0.0
	for _, w := range words {
		confidence = max(confidence, w.Confidence)
		for _, c := range w.Text {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				letters++
			}
		}
	}
	return letters > 2 || letters > 0 && confidence >= iconConfidence
}

func textOf(words []tesseract.Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return strings.Join(texts, " ")
}
