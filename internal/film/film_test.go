package film

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/picture"
)

func TestAFilmShowsTheAimTheResultAndTheVerdict(t *testing.T) {
	dir := t.TempDir()
	blue, yellow := color.RGBA{0, 0, 200, 255}, color.RGBA{250, 220, 0, 255}
	files := map[string][]byte{"worker.json": []byte(`{"managerResult": {"steps": [
		{"index": 1, "status": "passed", "description": "нажать", "at": {"x": 100, "y": 50}, "before": "a.png", "after": "b.png"},
		{"index": 2, "status": "passed", "description": "outside", "after": "../b.png"},
		{"index": 3, "status": "passed", "description": "проверить", "check": true, "after": "b.png"}]}}`),
		"summary.json": []byte(`{"runId": "r", "status": "failed", "error": {"type": "UnexpectedError", "message": "ошибка"}}`)}
	for name, paint := range map[string]color.Color{"a.png": blue, "b.png": yellow} {
		frame := image.NewRGBA(image.Rect(0, 0, 300, 100))
		draw.Draw(frame, frame.Rect, image.NewUniform(paint), image.Point{}, draw.Src)
		files[name], _ = picture.PNG(frame)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	content, err := Make(dir)
	if err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(bytes.NewReader(content))
	if err != nil || len(film.Image) != 4 {
		t.Fatalf("%v, %v", film, err)
	}
	screen := image.NewRGBA(film.Image[0].Rect)
	for i, want := range [][3]color.RGBA{{blue, marker, ink}, {yellow, yellow, ink}, {yellow, yellow, paints["passed"]}, {yellow, yellow, paints["failed"]}} {
		draw.Draw(screen, screen.Rect, film.Image[i], image.Point{}, draw.Over)
		if got := [3]color.RGBA{screen.RGBAAt(5, 5), screen.RGBAAt(118, 50), screen.RGBAAt(2, 140)}; got != want {
			t.Errorf("shot %d has the screen, ring and bar %v, want %v", i, got, want)
		}
	}
}

func TestAFolderWithNoRunHasNoFilm(t *testing.T) {
	if _, err := Make(t.TempDir()); err == nil || !strings.Contains(err.Error(), "holds no results") {
		t.Errorf("got %v", err)
	}
}
