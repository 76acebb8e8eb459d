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

	"oko/perception/internal/phrase"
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
	if underRace || testing.Short() {
		t.Skip("the corpus is too slow under -race and -short")
	}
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

func newReader(t testing.TB) *Reader {
	t.Helper()
	r := NewReader(ReaderOptions{})
	t.Cleanup(func() { _ = r.Close() })
	if err := r.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

// readAt reports whether the lines in the target's box, or for a field on its row, hold its caption.
func readAt(lines []Line, want target) bool {
	box := image.Rect(want.Box[0], want.Box[1], want.Box[2], want.Box[3])
	if want.Role == "field" { // the box is the input area; its label is to the left or above
		box.Min = image.Pt(0, box.Min.Y-box.Dy())
	}
	var text string
	for _, l := range lines {
		if l.Box.Overlaps(box) {
			text += l.Text
		}
	}
	return strings.Contains(phrase.Key(text), phrase.Key(want.Caption))
}

func TestCorpus(t *testing.T) {
	targets, r := loadTargets(t), newReader(t)
	var present, read, found, absent int
	var frame *image.RGBA
	var loaded string
	for _, want := range targets {
		if want.Image != loaded {
			frame, loaded = loadPNG(t, filepath.Join(corpusDir, want.Image)), want.Image
		}
		lines, err := r.Read(t.Context(), frame)
		if err != nil {
			t.Fatal(err)
		}
		match, err := r.Find(t.Context(), frame, want.Caption)
		if err != nil {
			t.Fatal(err)
		}
		if want.Absent {
			if absent++; match.Found {
				t.Errorf("%s: absent %s %q found in %q", want.Image, want.Role, want.Caption, match.Line.Text)
			}
			continue
		}
		present++
		if readAt(lines, want) {
			read++
		} else {
			t.Logf("%s: %q is not read in its place", want.Image, want.Caption)
		}
		if match.Found {
			found++
		} else {
			t.Logf("%s: %q is not found; nearest: %q", want.Image, want.Caption, match.Line.Text)
		}
	}
	t.Logf("of %d captions, %d are read in their place and %d found; %d absent", present, read, found, absent)
	if 100*read < 95*present || 100*found < 95*present {
		t.Error("fewer than 95% of the captions are read and found")
	}
}

func find(t testing.TB, r *Reader, frame *image.RGBA, text string) Match {
	t.Helper()
	match, err := r.Find(t.Context(), frame, text)
	if err != nil {
		t.Fatal(err)
	}
	return match
}
