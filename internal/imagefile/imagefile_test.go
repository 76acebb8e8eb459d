package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

func encoded(t *testing.T, encode func(io.Writer, image.Image) error, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func saved(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFormats(t *testing.T) {
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"png": png.Encode, "bmp": bmp.Encode, "jpeg": func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) },
	} {
		img, err := Read(saved(t, encoded(t, encode, image.NewGray(image.Rect(0, 0, 8, 5)))))
		if err != nil || img.Rect != image.Rect(0, 0, 8, 5) || img.RGBAAt(3, 3) != (color.RGBA{A: 255}) {
			t.Errorf("%s: got %v, %v", name, img, err)
		}
	}
}

func TestTransparencyIsWhite(t *testing.T) {
	img, err := Read(saved(t, encoded(t, png.Encode, image.NewNRGBA(image.Rect(0, 0, 2, 2)))))
	if err != nil || img.RGBAAt(1, 1) != (color.RGBA{255, 255, 255, 255}) {
		t.Errorf("got %v, %v", img, err)
	}
}

func TestRefusals(t *testing.T) {
	sound := encoded(t, png.Encode, image.NewGray(image.Rect(0, 0, 8, 5)))
	// Only the header claims the size, so an error about it shows that no pixel was decoded.
	huge := bytes.Clone(sound)
	binary.BigEndian.PutUint32(huge[16:], 50000)
	binary.BigEndian.PutUint32(huge[20:], 50000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for path, want := range map[string]string{
		saved(t, huge):                  "50000x50000, above the limit of 40 million pixels",
		saved(t, sound[:20]):            "broken",
		saved(t, sound[:len(sound)-20]): "broken",
		saved(t, []byte("text")):        "not a PNG, JPEG or BMP",
		saved(t, nil):                   "not a PNG, JPEG or BMP",
		t.TempDir():                     "a folder",
	} {
		if _, err := Read(path); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), "none.png")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}
