package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

// runMarker is the file by which a folder of results is known.
const runMarker = ".oko-run"

var (
	dataName     = regexp.MustCompile(`(?i)\.(json|ya?ml)$`)
	scenarioName = regexp.MustCompile(`(?i)\.(ui|scenario|hybrid|suite)\.\w+$`)
	otherName    = regexp.MustCompile(`(?i)^(oko\.ya?ml|test-databases\.json|.*\.schema\.json)$`)
)

// Find lists the scenario files at the paths, each once. A file is taken as given. A folder is walked in
// sorted order, and must hold a scenario.
//
// The walk passes over hidden entries, folders of results, files that are plainly something else, and the
// stages of a hybrid or a suite that it lists. It lists a file that it cannot read, for Load to say why.
func Find(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, lang.Errorf("no scenario file or folder is given")
	}
	f := finder{stages: make(map[string]bool)}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			f.inspect(path, true)
			continue
		}
		before := len(f.found)
		if err := f.walk(path, make(map[string]bool)); err != nil {
			return nil, err
		}
		if len(f.found) == before {
			return nil, lang.Errorf("%s: no scenario found in this folder", path)
		}
	}
	return f.files(), nil
}

type finder struct {
	found []foundFile
	// stages holds the real paths of the files that the found ones run as their stages.
	stages map[string]bool
}

type foundFile struct {
	path string
	// mayBeStage is false for a file that was asked for by name or that has stages of its own.
	mayBeStage bool
}

func (f *finder) files() []string {
	var files []string
	listed := make(map[string]bool)
	for _, file := range f.found {
		if id := realPath(file.path); !listed[id] && (!file.mayBeStage || !f.stages[id]) {
			listed[id] = true
			files = append(files, file.path)
		}
	}
	return files
}

// walk follows links to folders, which filepath.WalkDir would pass over in silence.
func (f *finder) walk(folder string, visited map[string]bool) error {
	id := realPath(folder)
	if _, err := os.Stat(filepath.Join(folder, runMarker)); err == nil || visited[id] {
		return nil
	}
	visited[id] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		switch info, err := os.Stat(path); {
		case strings.HasPrefix(name, "."):
		case err == nil && info.IsDir():
			if err := f.walk(path, visited); err != nil {
				return err
			}
		case dataName.MatchString(name) && !otherName.MatchString(name):
			f.inspect(path, false)
		}
	}
	return nil
}

func (f *finder) inspect(path string, named bool) {
	text, _ := readText(path)
	root, _ := strictyaml.Parse(path, text)
	if !named && root != nil && !scenarioName.MatchString(path) && !looksLikeScenario(root) {
		return
	}
	stages := stageNodes(root)
	for _, stage := range stages {
		if stage.IsScalar() {
			f.stages[realPath(stagePath(stage))] = true
		}
	}
	f.found = append(f.found, foundFile{path: path, mayBeStage: !named && len(stages) == 0})
}

func looksLikeScenario(root *node) bool {
	isSchema := strings.Contains(textOf(root.Get("$schema")), "json-schema.org")
	// Worker files have the commands, and the bridge's reports have a status beside a schemaVersion or a runId.
	if isSchema || hasAny(root, "clientCommand", "managerCommand") || hasAny(root, "schemaVersion", "runId") && hasAny(root, "status") {
		return false
	}
	for n := range root.All() {
		if n.Key == "action" || n.Key == "request" {
			return true
		}
	}
	return hasAny(root, "oko", "steps", "scenarios", "ui", "arrange")
}

func stageNodes(root *node) []*node {
	var stages []*node
	if root != nil && kindOf(root) == hybridKind {
		for _, key := range hybridStages {
			stages = append(stages, root.Get(key))
		}
	}
	for _, item := range root.Get("scenarios").Items() {
		for _, key := range slices.Concat(itemStages, []string{"scenario"}) {
			stages = append(stages, item.Get(key))
		}
	}
	return stages
}

// realPath gives one name to all the spellings of a path, as far as it can be resolved.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
