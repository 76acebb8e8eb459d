package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const sample = "oko: 1\r\nname: Накладная № 1 🙂\r\n"

func encoded(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	out, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEncodingsReadAlike(t *testing.T) {
	for _, as := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, text := range []string{sample, "a", ""} {
			content := encoded(t, as, text)
			if got, err := Read(saved(t, content), int64(len(content))); err != nil || string(got) != text {
				t.Errorf("%v: got %q, %v; want %q", as, got, err, text)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	ansi := encoded(t, charmap.Windows1251, "oko: 1\nname: Банк\n")
	utf16 := encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), sample)
	for name, test := range map[string]struct{ path, want string }{
		"Windows-1251":         {saved(t, ansi), ":2: this is not UTF-8 text; save the file as UTF-8"},
		"Windows-1251 and BOM": {saved(t, "\uFEFF"+ansi), ":2: this is not UTF-8"},
		"UTF-16 with no BOM":   {saved(t, utf16[2:]), ":1: this is not UTF-8"},
		"UTF-16 cut short":     {saved(t, utf16[:len(utf16)-1]), ":2: this is not UTF-8"},
		"too large":            {saved(t, strings.Repeat("a", 101)), "limit of 100 bytes"},
		"folder":               {t.TempDir(), "a folder"},
		"device":               {os.DevNull, "a device"},
	} {
		if _, err := Read(test.path, 100); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), "absent"), 100); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}
