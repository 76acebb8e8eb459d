// Package report writes a run's folder and shows its progress on the console.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"oko/internal/allure"
	"oko/internal/junit"
	"oko/internal/lang"
	"oko/internal/picture"
	"oko/internal/wholefile"
)

// The names in a run's folder.
const (
	SummaryFile     = "summary.json"
	PageFile        = "report.html"
	progressFile    = "progress.json"
	workerFile      = "worker.json"
	diagnosticsFile = "ui-diagnostics.json"
	screenshotFile  = "screenshot.bmp"
	framesDir       = "frames"
	// ManifestFile lists what Oko wrote, a name a line, so that the next run removes that and nothing else.
	ManifestFile = ".oko-run"
)

var reserved = []string{
	SummaryFile, PageFile, progressFile, workerFile, diagnosticsFile, screenshotFile, "compiled.ui.json", "frames/[0-9][0-9][0-9][0-9].png",
	"findings.json", "comparisons/[0-9][0-9][0-9][0-9].png", junit.FileName, allure.Dir + "/" + allure.CategoriesFile, allure.Dir + "/" + allure.EnvironmentFile,
}

// frameName matches what SaveFrame returns.
var frameName = regexp.MustCompile(`^frames/\d+\.png$`)

// Folder is where a run's files go. It is safe for concurrent use.
type Folder struct {
	// Dir is an absolute path.
	Dir string
	// inner is set inside another run's folder. Only the top has the reports for CI, which would count a test twice.
	inner bool

	mu     sync.Mutex
	ours   map[string]bool
	seed   maphash.Seed
	frames map[uint64]namedFrame
}

// Claim makes a folder ready for a run. It removes what an earlier run wrote there and leaves all else;
// if somebody's file has a name that a run needs, it refuses and changes nothing.
func Claim(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return nil, lang.Errorf("cannot use the output folder: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, lang.Errorf("cannot use the output folder: %w", err)
	}
	defer root.Close() //nolint:errcheck // a folder handle has nothing to flush

	if name, found := inTheWay(root); found {
		return nil, lang.Errorf("the output folder %s holds %s, which Oko did not write and will not replace: choose another --out", dir, name)
	}
	release(root, ".")
	if err := root.WriteFile(ManifestFile, nil, 0o644); err != nil {
		return nil, lang.Errorf("cannot write to the output folder %s: %w", dir, err)
	}
	return &Folder{Dir: dir, ours: map[string]bool{}, seed: maphash.MakeSeed(), frames: map[uint64]namedFrame{}}, nil
}

// inTheWay finds somebody's file under a name that a run needs.
func inTheWay(root *os.Root) (name string, found bool) {
	for _, dir := range []string{framesDir, allure.Dir} {
		if info, err := root.Lstat(dir); err == nil && !info.IsDir() {
			return dir, true
		}
	}
	earlier := manifest(root, ".")
	for _, pattern := range reserved {
		names, _ := fs.Glob(root.FS(), pattern) // the patterns are well-formed
		if i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(earlier, name) }); i >= 0 {
			return names[i], true
		}
	}
	return "", false
}

func manifest(root *os.Root, dir string) []string {
	text, _ := root.ReadFile(filepath.Join(dir, ManifestFile)) // without one, nothing there is ours
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// release removes a run's files. A folder that still holds something fails to go, as it should.
func release(root *os.Root, dir string) {
	for _, name := range manifest(root, dir) {
		path := filepath.Join(dir, name)
		if strings.HasSuffix(name, "/") && filepath.IsLocal(name) && path != dir {
			release(root, path)
		}
		if err := root.Remove(path); err == nil && filepath.Dir(path) != dir {
			_ = root.Remove(filepath.Dir(path))
		}
	}
	_ = root.Remove(filepath.Join(dir, ManifestFile))
}

// Sub claims a folder inside this one, for one scenario of several.
func (f *Folder) Sub(name string) (*Folder, error) {
	// Listed only once it is ours, or the next run would remove whatever has that name.
	sub, err := Claim(f.Path(name))
	if err != nil {
		return nil, err
	}
	sub.inner = true
	return sub, f.list(name + "/")
}

// Path returns the absolute path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f *Folder) holds(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ours[name]
}

func (f *Folder) list(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ours[name] {
		return nil
	}
	file, err := os.OpenFile(f.Path(ManifestFile), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(name + "\n")
	f.ours[name] = err == nil
	return errors.Join(err, file.Close())
}

// Write replaces a file atomically: a reader sees the old content or the new.
func (f *Folder) Write(name string, content []byte) error {
	path := f.Path(name)
	err := f.list(name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = wholefile.Share(path, content)
	}
	if err != nil {
		return lang.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WriteJSON is Write for a value.
func (f *Folder) WriteJSON(name string, value any) error {
	content, err := JSON(value)
	if err != nil {
		return err
	}
	return f.Write(name, content)
}

// JSON encodes a value for people as well as programs.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// SaveFrame stores a frame, once however often it is seen, and returns its name.
func (f *Folder) SaveFrame(frame *image.RGBA) (string, error) {
	name, store := f.NameFrame(frame)
	return name, store()
}

// NameFrame is SaveFrame in two halves. The frame must not change until store has returned.
func (f *Folder) NameFrame(frame *image.RGBA) (name string, store func() error) {
	key := maphash.Bytes(f.seed, frame.Pix)
	f.mu.Lock()
	defer f.mu.Unlock()
	if known, ok := f.frames[key]; ok {
		return known.name, known.store
	}
	name = fmt.Sprintf("%s/%04d.png", framesDir, len(f.frames)+1)
	store = sync.OnceValue(func() error {
		content, err := picture.PNG(frame)
		if err != nil {
			return err
		}
		return f.Write(name, content)
	})
	f.frames[key] = namedFrame{name, store}
	return name, store
}

type namedFrame struct {
	name  string
	store func() error
}
