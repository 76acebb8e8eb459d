package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// program is a real desktop program that keeps its results in text files.
type program struct {
	command string
	// files are in its home at the start.
	files map[string]string
}

func (p program) prepare(_ context.Context, home, _ string) (stage, error) {
	return stage{
		target: []string{"--app", p.command},
		env:    map[string]string{"HOME": home, "LC_ALL": "C.UTF-8", "LANGUAGE": "en"},
		read:   func(context.Context) (facts, error) { return readFiles(home) },
		close:  func() {},
	}, writeFiles(home, p.files)
}

func writeFiles(home string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// readFiles gives each file's text without its final line ends. Hidden files are the program's own settings and caches.
func readFiles(home string) (facts, error) {
	all, folder := facts{}, os.DirFS(home)
	return all, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".") {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		if text := strings.TrimRight(string(content), "\n"); text != "" {
			all[name] = text
		}
		return err
	})
}
