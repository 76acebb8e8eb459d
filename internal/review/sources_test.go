package review

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestOnlyARunsOwnCopiesAreLeftOut(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{"comparisons/a.png": {}, "run/summary.json": {}, "run/comparisons/0001.png": {}, "run/allure-results/b.png": {}}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	if found := collect([]string{dir}, ""); len(found) != 1 || found[0].path != filepath.Join(dir, "comparisons", "a.png") {
		t.Errorf("%+v", found)
	}
}
