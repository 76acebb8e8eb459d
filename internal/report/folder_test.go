package report

import (
	"encoding/json"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"oko/internal/journal"
	"oko/internal/verdict"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(f *Folder, name string) string { return string(must(os.ReadFile(f.Path(name)))) }

func requireTree(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		got = append(got, name)
		return nil
	})
	if slices.Sort(want); !slices.Equal(got[1:], want) {
		t.Errorf("the folder holds %q, want %q", got[1:], want)
	}
}

func frame(shade uint8) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 400, 300))
	img.Set(0, 0, color.Gray{Y: shade})
	return img
}

func failedRun() Run {
	return Run{Reason: verdict.Errorf(verdict.Failed, "CheckFailed", "no"), LastScreen: frame(1)}
}

func TestOnlyOurOwnFilesGoOnReuse(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "notes.txt", "mine")
	first := must(Claim(dir))
	must(first.Finish(failedRun()))
	must(must(first.Sub("001-a")).Finish(failedRun()))
	must(must(first.Sub("002-b")).Finish(failedRun()))
	put(t, dir, "002-b/frames/mine.png", "mine")

	must(Claim(dir))
	requireTree(t, dir, ManifestFile, "notes.txt", "002-b", "002-b/frames", "002-b/frames/mine.png")
}

func TestSomebodysFileIsNeverReplaced(t *testing.T) {
	for _, name := range []string{SummaryFile, PageFile, "frames/0007.png", framesDir} {
		dir := t.TempDir()
		put(t, dir, name, "mine")
		if _, err := Claim(dir); err == nil || !strings.Contains(err.Error(), "holds "+name+",") {
			t.Errorf("%s: %v", name, err)
		}
		if content, err := os.ReadFile(filepath.Join(dir, name)); string(content) != "mine" {
			t.Errorf("%s holds %q, %v", name, content, err)
		}
	}
}

func TestAFileWithAScenariosNameSurvives(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "001-a", "mine")
	if _, err := must(Claim(dir)).Sub("001-a"); err == nil {
		t.Error("a file was claimed as a folder")
	}
	must(Claim(dir))
	requireTree(t, dir, ManifestFile, "001-a")
}

func TestAManifestReachesNothingOutside(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "mine.txt", "mine")
	put(t, dir, "out/"+ManifestFile, "../mine.txt\n"+filepath.Join(dir, "mine.txt")+"\n../\n./\n")
	must(Claim(filepath.Join(dir, "out")))
	requireTree(t, dir, "mine.txt", "out", "out/"+ManifestFile)
}

func TestAFrameIsStoredOnce(t *testing.T) {
	f := must(Claim(t.TempDir()))
	var names []string
	for _, shade := range []uint8{1, 2, 1} {
		names = append(names, must(f.SaveFrame(frame(shade))))
	}
	if got := strings.Join(names, " "); got != "frames/0001.png frames/0002.png frames/0001.png" {
		t.Error(got)
	}
}

func TestProgressIsWholeAtEveryMoment(t *testing.T) {
	f := must(Claim(t.TempDir()))
	hear := must(f.Begin("run"))
	hear(journal.Event{Stage: journal.Starting})
	var writer sync.WaitGroup
	writer.Go(func() {
		for step := range progressEvents + 5 {
			hear(journal.Event{Stage: journal.Running, CurrentStep: step})
		}
		hear(journal.Event{Stage: "failed", Final: true})
	})
	done := make(chan struct{})
	go func() { writer.Wait(); close(done) }()
	var state progress
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		// Windows may refuse to open a file at the moment when it is replaced.
		if content, err := os.ReadFile(f.Path(progressFile)); err == nil && json.Unmarshal(content, &state) != nil {
			t.Errorf("a reader saw %q", content)
		}
	}
	if state.Status != verdict.Failed || len(state.Events) != progressEvents || state.Events[0].CurrentStep != 6 {
		t.Errorf("status %s, %d events", state.Status, len(state.Events))
	}
}
