package review

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oko/internal/findings"
	"oko/internal/report"
)

var extensions = []string{".png", ".jpg", ".jpeg", ".bmp"}

// source is an image file to review, or to compare with.
type source struct {
	path string
	// problem is why it could not even be listed.
	problem error
	// names pair it with a baseline: its path within the folder given, or for a run's frame the steps that it belongs to.
	names []string
	// run is the folder of the run whose frame it is, and title names its first step.
	run, title string
	// texts are what TestClient read on that frame.
	texts []string
}

// collect lists the images at the paths, each once. Inside a folder it leaves out hidden folders, out, and earlier reviews.
func collect(paths []string, out string) (sources []source) {
	outInfo, _ := os.Stat(out) // a folder that is not there yet holds nothing
	seen := map[string]bool{}
	add := func(s source) {
		if absolute, _ := filepath.Abs(s.path); !seen[absolute] {
			seen[absolute], sources = true, append(sources, s)
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(source{path: root, problem: err, names: []string{stem(filepath.Base(root))}})
			continue
		}
		frames := map[string]source{}
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error { // errors are kept with their paths
			path := filepath.Join(root, name)
			switch {
			case err != nil:
				add(source{path: path, problem: err})
			case entry.IsDir():
				info, _ := entry.Info()
				if name != "." && (entry.Name()[0] == '.' || os.SameFile(info, outInfo) || isReview(path) || holdsCopies(path)) {
					return fs.SkipDir
				}
				readRun(path, name, frames)
			case frames[path].path != "":
				add(frames[path])
			case entry.Name() == "screenshot.bmp" && exists(filepath.Dir(path), "frames"): // a copy of a frame
			case slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
				add(source{path: path, names: []string{stem(name)}})
			}
			return nil
		})
	}
	return sources
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func isReview(dir string) bool {
	return exists(dir, report.ManifestFile) && exists(dir, findings.File) && !exists(dir, report.SummaryFile)
}

// holdsCopies reports whether a folder is one in which a run keeps its frames again. A user's may have the same name.
func holdsCopies(dir string) bool {
	parent, name := filepath.Split(dir)
	return (name == "allure-results" || name == ComparisonsDir) && (exists(parent, report.SummaryFile) || exists(parent, report.ManifestFile))
}

// readRun adds the frames of a run's steps, by their paths. Frames are numbered as they come, so two runs are paired by step.
func readRun(dir, name string, frames map[string]source) {
	for _, step := range report.ReadSteps(os.DirFS(dir)) {
		for i, file := range []string{step.Before, step.After} {
			path := filepath.Join(dir, file)
			if file == "" {
				continue
			}
			frame, known := frames[path]
			if !known {
				frame = source{path: path, run: dir, title: fmt.Sprintf("%s (%d. %s)", filepath.ToSlash(path), step.Index, step.Description)}
			}
			frame.names = append(frame.names, fmt.Sprint(name, "\x00", step.Index, "\x00", i))
			var actual any
			if i == 1 && json.Unmarshal(step.Actual, &actual) == nil {
				frame.texts = textsOf(actual, frame.texts)
			}
			frames[path] = frame
		}
	}
}

// textsOf gathers the values and captions in an answer of TestClient. Names in the configuration are not shown to users.
func textsOf(value any, texts []string) []string {
	switch value := value.(type) {
	case string:
		texts = append(texts, value)
	case []any:
		for _, item := range value {
			texts = textsOf(item, texts)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !strings.HasSuffix(strings.ToLower(key), "name") {
				texts = textsOf(value[key], texts)
			}
		}
	}
	return texts
}
