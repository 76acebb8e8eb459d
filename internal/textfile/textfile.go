// Package textfile reads text files as editors save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oko/internal/lang"
)

// Error says why a file could not be read as text.
type Error struct {
	Path string
	// Line is zero when the fault is with the whole file.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return lang.Sprintf("%s: %v", e.Path, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Read returns a file's text as UTF-8 with no byte order mark. The file is UTF-8, or UTF-16 with a byte
// order mark, of at most limit bytes. Every error is an *Error; a missing file matches fs.ErrNotExist.
func Read(path string, limit int64) ([]byte, error) {
	raw, err := readBytes(path, limit)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, &Error{Path: path, Err: err}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, &Error{Path: path, Err: err}
	}
	if line := damagedLine(text, !bytes.HasSuffix(raw, text)); line > 0 {
		return nil, &Error{Path: path, Line: line, Err: lang.Errorf("this is not UTF-8 text; save the file as UTF-8")}
	}
	return text, nil
}

func readBytes(path string, limit int64) ([]byte, error) {
	// The type is checked before opening, because opening a pipe blocks.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, lang.Errorf("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, lang.Errorf("this is a device or a pipe, not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(raw)) > limit {
		return nil, lang.Errorf("the file is larger than the limit of %d bytes", limit)
	}
	return raw, err
}

// damagedLine finds the first line with an invalid byte or a NUL, or returns zero. In transcoded text a
// replacement character is damage too: the decoder leaves one for each broken code unit.
func damagedLine(text []byte, transcoded bool) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 || transcoded && bytes.ContainsRune(line, utf8.RuneError) {
			return number
		}
	}
	return 0
}
