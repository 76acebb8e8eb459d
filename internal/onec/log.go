package onec

import (
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLogTail = 32 << 10
	// logHead holds any byte order mark, and is a whole number of UTF-16 units.
	logHead = 4
)

// ReadLog returns the last whole lines of an /Out log, not masked, or "" if there is no log. The platform
// may still be writing, so damaged bytes are replaced and not refused.
func ReadLog(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()

	from := max(logHead, (info.Size()-maxLogTail+1)&^1)
	raw := io.MultiReader(io.NewSectionReader(file, 0, logHead), io.NewSectionReader(file, from, maxLogTail))
	decoded, _ := io.ReadAll(transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder()))) // What was read still helps.
	text := strings.ToValidUTF8(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\uFFFD")
	if from > logHead {
		// The line that was cut may start with the end of a secret, which masking would not know.
		_, text, _ = strings.Cut(text, "\n")
		text = "…\n" + text
	}
	return strings.TrimSpace(text)
}
