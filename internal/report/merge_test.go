package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/verdict"
)

// shard stores one of three shards of a scenario each, and moves it as a CI server would.
func shard(t *testing.T, index int, digest string, status verdict.Status) string {
	t.Helper()
	f := must(Claim(filepath.Join(t.TempDir(), "out")))
	name := fmt.Sprint("scenario", index)
	s := finished(f, 1, Run{Name: name, Scenario: name + ".yaml", Reason: reasonFor(status)})
	must(f.FinishSuite(Suite{ID: f.Dir, Scenarios: []Summary{s}, Selection: &Selection{Found: 3, Chosen: 3, Shard: index, Shards: 3, Digest: digest}}))
	_ = os.Remove(f.Path(s.Folder + "/" + ManifestFile))
	if err := os.Rename(f.Dir, f.Dir+"-moved"); err != nil {
		t.Fatal(err)
	}
	return f.Dir + "-moved"
}

func merge(out string, dirs ...string) (Summary, error) {
	m, err := NewMerger(dirs)
	if err != nil {
		return Summary{}, err
	}
	return m.Write(out, "merged")
}

func TestShardsMergeIntoAWhole(t *testing.T) {
	dirs := []string{shard(t, 3, "d", verdict.Passed), shard(t, 1, "d", verdict.Passed), shard(t, 2, "d", verdict.Failed)}
	out := t.TempDir()
	total := must(merge(out, dirs...))
	for _, dir := range dirs {
		_ = os.RemoveAll(dir)
	}
	if total.Status != verdict.Failed || total.Scope() != "" || readJUnit(t, out) != (junitTotals{3, 1, 0, 0}) || len(readAllure(t, out)) != 3 {
		t.Errorf("%+v", total)
	}
	for i, s := range total.Scenarios {
		if _, err := os.Stat(s.Artifacts.Report); err != nil || s.Folder != fmt.Sprintf("00%d-scenario%d", i+1, i+1) {
			t.Errorf("%s: %v", s.Folder, err)
		}
	}
	must(Claim(out))
	requireTree(t, out, ManifestFile)
}

func TestAPartIsNoPass(t *testing.T) {
	one, two, three := shard(t, 1, "d", verdict.Passed), shard(t, 2, "d", verdict.Passed), shard(t, 3, "d", verdict.Passed)
	if total := must(merge(t.TempDir(), one, two, three)); total.Status != verdict.Passed {
		t.Fatalf("all three: %+v", total)
	}
	killed := must(Claim(t.TempDir()))
	must(killed.Begin("killed"))
	partial := t.TempDir()
	must(merge(partial, one, three))
	hollow := shard(t, 2, "d", verdict.Passed)
	_ = os.RemoveAll(filepath.Join(hollow, "001-scenario2"))

	for want, dirs := range map[string][]string{
		"no results of shard 2, 3 of 3": {one},
		"no results of shard 2 of 3":    {partial},
		"did not finish":                {one, two, three, killed.Dir},
		"the evidence of scenario2":     {one, hollow, three},
	} {
		out := t.TempDir()
		total := must(merge(out, dirs...))
		if total.Status != verdict.Broken || !strings.Contains(total.Error.Message, want) || readJUnit(t, out).Errors != 1 {
			t.Errorf("want %q: %+v", want, total.Error)
		}
	}
}

func TestSingleRunsMerge(t *testing.T) {
	var dirs []string
	for _, status := range []verdict.Status{verdict.Failed, verdict.Passed} {
		f := must(Claim(t.TempDir()))
		must(f.Finish(Run{ID: string(status), Name: "same", Scenario: "a.yaml", Reason: reasonFor(status), LastScreen: frame(1)}))
		dirs = append(dirs, f.Dir)
	}
	out := t.TempDir()
	total := must(merge(out, dirs...))
	if results := readAllure(t, out); total.Status != verdict.Failed || results[0].FullName == results[1].FullName {
		t.Errorf("the pass hides the failure: %+v", results)
	}
}

func TestWhatDoesNotBelongTogetherIsRefused(t *testing.T) {
	one := shard(t, 1, "d", verdict.Passed)
	summary := func(text string) string {
		dir := t.TempDir()
		put(t, dir, SummaryFile, text)
		return dir
	}
	for _, c := range [][2]string{
		{one, "the same run"},
		{shard(t, 1, "d", verdict.Passed), "both shard 1 of 3"},
		{shard(t, 2, "other", verdict.Passed), "not shards of one run"},
		{shard(t, 4, "d", verdict.Passed), "no shard 4 of 3"},
		{t.TempDir(), "holds no results"},
		{summary(`{"runId": "a", "sta`), "cannot be read"},
		{summary(`{"runId": "a", "status": "failed"}`), "not the summary"},
		{summary(`{"runId": "a", "status": "passed", "scenarios": [{"status": "passed", "folder": "../elsewhere"}]}`), "not the summary"},
	} {
		out := t.TempDir()
		if _, err := merge(out, one, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("want %q: %v", c[1], err)
		}
		if left := must(os.ReadDir(out)); len(left) > 0 {
			t.Errorf("%s: something was written", c[1])
		}
	}
	for _, out := range []string{one, filepath.Join(one, "merged"), filepath.Dir(one)} {
		if _, err := merge(out, one); err == nil || !strings.Contains(err.Error(), "inside one another") {
			t.Errorf("into %s: %v", out, err)
		}
	}
}
