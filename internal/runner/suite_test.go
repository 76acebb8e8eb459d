package runner

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"oko/internal/config"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/scenarios"
)

func TestShardsTakeEachFileOnce(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var files []*scenarios.File
		for i, items := range rapid.SliceOfN(rapid.IntRange(1, 9), 1, 30).Draw(t, "items") {
			files = append(files, &scenarios.File{Path: fmt.Sprint(i), Suite: &scenarios.Suite{Items: make([]scenarios.SuiteItem, items)}})
		}
		shards := rapid.IntRange(1, len(files)).Draw(t, "shards")
		taken, digests := map[*scenarios.File]int{}, map[string]bool{}
		for index := range shards {
			share, digest := Shard{index + 1, shards}.of(rapid.Permutation(files).Draw(t, "order"))
			if digests[digest] = true; len(share) == 0 {
				t.Fatalf("shard %d is empty", index+1)
			}
			for _, file := range share {
				taken[file]++
			}
		}
		if len(digests) != 1 || slices.ContainsFunc(files, func(file *scenarios.File) bool { return taken[file] != 1 }) {
			t.Fatalf("taken %v, digests %v", taken, digests)
		}
	})
}

func TestAPanicBreaksOnlyItsScenario(t *testing.T) {
	vault := secret.NewVault(os.LookupEnv)
	settings, err := config.Load("")
	if err != nil {
		t.Fatal(err)
	}
	app, _ := target.App("never-started", vault)
	folder, err := report.Claim(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &suiteRun{Setup: Setup{Config: settings, Target: app, Vault: vault}, folder: folder}
	r.progress, _ = folder.Begin("run")
	r.result.Scenarios = make([]report.Summary, 2)
	r.queue = []job{{cases: []testCase{
		{file: &scenarios.File{}, body: func(context.Context, *Work) error { panic("out of luck") }},
		{file: &scenarios.File{}, body: func(context.Context, *Work) error { return nil }},
	}}}
	r.work(t.Context(), 1)
	if first, second := r.result.Scenarios[0], r.result.Scenarios[1]; first.Status != verdict.Broken || first.Error.Type != "WorkerFailure" || second.Status != verdict.Passed {
		t.Errorf("%+v, then %+v", first.Error, second.Error)
	}
}
