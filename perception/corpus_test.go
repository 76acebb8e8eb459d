package perception

import (
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const corpusDir = "../../shared/corpus/screens"

type target struct {
	Image, Role, Caption string
	Box                  [4]int
	Absent               bool
}

func loadPNG(t testing.TB, path string) *image.RGBA {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	img, err := png.Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	frame := image.NewRGBA(img.Bounds())
	draw.Draw(frame, frame.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(frame, frame.Rect, img, image.Point{}, draw.Over)
	return frame
}

func loadTargets(t testing.TB) []target {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(corpusDir, "targets.jsonl"))
	if os.IsNotExist(err) {
		t.Skip("the corpus of screenshots is absent")
	} else if err != nil {
		t.Fatal(err)
	}
	var targets []target
	for line := range strings.Lines(string(data)) {
		var one target
		if err := json.Unmarshal([]byte(line), &one); err != nil {
			t.Fatal(err)
		}
		targets = append(targets, one)
	}
	return targets
}
