package scenarios

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pause = "steps: [{action: pause}]"

func found(t *testing.T, paths ...string) []string {
	t.Helper()
	files, err := Find(paths)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(filepath.ToSlash(strings.Join(files, " ")))
}

func TestFind(t *testing.T) {
	folder(t, map[string]string{
		"b.yaml": pause, "a/z.YML": pause, "hybrid.yaml": "ui: stage.yaml", "stage.yaml": pause,

		"broken/syntax.json": `{"ste`, "broken/ansi.yaml": "\xc1", "broken/empty.yaml": "", "broken/key.yaml": "шаги: [{action: pause}]",
		"broken/named.ui.json": "{}", "broken/self.yaml": "ui: self.yaml",

		".hidden/a.yaml": pause, "out/.oko-run": "", "out/a/a.yaml": pause, "oko.yaml": "{", "test-databases.json": "{", "notes.txt": pause,
		"worker.json": `{"clientCommand": []}`, "s.json": `{"$schema": "http://json-schema.org/draft-07/schema#", "steps": 1}`,
		"data.json": `{"items": [1]}`, "report.json": `{"runId": "1", "status": "passed", "steps": []}`,
	})
	same(t, found(t, "."), strings.Fields(`a/z.YML b.yaml broken/ansi.yaml broken/empty.yaml broken/key.yaml
		broken/named.ui.json broken/self.yaml broken/syntax.json hybrid.yaml`))
	same(t, found(t, "stage.yaml", "hybrid.yaml", "notes.txt", "a", "./a/z.YML"), []string{"stage.yaml", "hybrid.yaml", "notes.txt", "a/z.YML"})
	for _, paths := range [][]string{nil, {"absent"}, {"out"}, {"b.yaml", t.TempDir()}} {
		if files, err := Find(paths); err == nil {
			t.Errorf("%v gave %v", paths, files)
		}
	}
}

func TestFindFollowsLinks(t *testing.T) {
	folder(t, map[string]string{"tests/a.yaml": pause, "common/b.yaml": pause})
	if err := errors.Join(os.Symlink("../common", "tests/link"), os.Symlink(".", "tests/loop"), os.Symlink("absent", "tests/lost.yaml")); err != nil {
		t.Skipf("links cannot be made: %v", err)
	}
	same(t, found(t, "tests"), []string{"tests/a.yaml", "tests/link/b.yaml", "tests/lost.yaml"})
}
