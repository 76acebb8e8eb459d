package runner

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"oko/desktop"
	"oko/internal/junit"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/strictyaml"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Suite says which scenarios to run, and how. A file is chosen as a whole, since its items may need each other.
type Suite struct {
	// Tags keeps the files that have any of them, and SkipTags then drops those that have any of them.
	Tags, SkipTags []string
	// Rerun, if not nil, is an earlier run. Only the files that did not pass there are kept.
	Rerun *report.Summary
	Shard Shard

	// Workers is how many scenarios run at once. Zero is one.
	Workers int
	// Retries is how often a scenario that has not passed is run again.
	Retries int
	// MaxFailures, unless zero, skips the rest once so many scenarios have not passed.
	MaxFailures int
	FailOnFlaky bool
	// Fresh starts the application anew for every scenario.
	Fresh bool
	// AcceptBaselines makes the screen the baseline of each assertScreenshot that has none, or a different one.
	AcceptBaselines bool
	// Finished, if not nil, hears of each scenario that has ended or is skipped, one at a time. Done counts it in.
	Finished func(scenario report.Summary, done, total int)
}

const (
	maxWorkers = 64
	maxRetries = 10
)

func (s Setup) checkSuite() error {
	o := s.Suite
	switch {
	case o.Workers < 0 || o.Workers > maxWorkers:
		return lang.Errorf("--workers must be from 1 to %d", maxWorkers)
	case o.Retries < 0 || o.Retries > maxRetries:
		return lang.Errorf("--retries must be from 0 to %d", maxRetries)
	case o.MaxFailures < 0:
		return lang.Errorf("--max-failures cannot be negative")
	case o.FailOnFlaky && o.Retries == 0:
		return lang.Errorf("--fail-on-flaky goes with --retries")
	case o.Workers > 1 && s.Config.Desktop == desktop.Current:
		return lang.Errorf("--workers needs a hidden desktop each, and the current desktop has one mouse")
	case o.Workers > 1 && target.FixedPort(s.Target):
		return lang.Errorf(`--workers needs a test port each: in the worker file, set "testPort" to "auto" and give the client {testPort}`)
	}
	return nil
}

// Shard is one of Count parts of a suite. Index counts from 1, and the zero value is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(index)
	n, errCount := strconv.Atoi(count)
	if errIndex != nil || errCount != nil || i < 1 || i > n || n > report.MaxShards {
		return Shard{}, lang.Errorf("--shard %q: write I/N, such as 2/4, with I from 1 to N and N up to %d", text, report.MaxShards)
	}
	return Shard{i, n}, nil
}

// choose never returns an empty choice without an error.
func (s Setup) choose(files []*scenarios.File) ([]*scenarios.File, report.Selection, error) {
	o := s.Suite
	selection := report.Selection{Found: count(files), By: s.Vault.Mask(o.filters())}
	if len(files) == 0 {
		return nil, selection, lang.Errorf("there is no scenario to run")
	}
	failed, err := failedFiles(o.Rerun)
	if err = errors.Join(err, checkTags(files, o.Tags)); err != nil {
		return nil, selection, err
	}
	chosen := slices.DeleteFunc(slices.Clone(files), func(file *scenarios.File) bool {
		has := func(tag string) bool { return slices.Contains(tagsOf(file), tag) }
		return len(o.Tags) > 0 && !slices.ContainsFunc(o.Tags, has) || slices.ContainsFunc(o.SkipTags, has) ||
			o.Rerun != nil && !failed[junit.Path(file.Path)]
	})
	for _, file := range files {
		delete(failed, junit.Path(file.Path))
	}
	if len(failed) > 0 {
		selection.By += lang.Sprintf(" (files that failed and are not at these paths: %d)", len(failed))
	}
	if selection.Chosen = count(chosen); len(chosen) == 0 {
		return nil, selection, lang.Errorf("there is no scenario to run: none of the %d is %s", selection.Found, selection.By)
	}
	if o.Shard == (Shard{}) {
		return chosen, selection, nil
	}
	if len(chosen) < o.Shard.Count {
		// Every shard says so, since the others could never be merged into a whole.
		return nil, selection, lang.Errorf("--shard: %d shards would leave one empty, since the number of files to run is %d", o.Shard.Count, len(chosen))
	}
	selection.Shard, selection.Shards = o.Shard.Index, o.Shard.Count
	chosen, selection.Digest = o.Shard.of(chosen)
	return chosen, selection, nil
}

// of deals the files out, each to the shard with the fewest scenarios so far. The digest covers the whole deal,
// and nothing that depends on the machine.
func (sh Shard) of(files []*scenarios.File) (share []*scenarios.File, digest string) {
	slices.SortStableFunc(files, func(a, b *scenarios.File) int { return strings.Compare(junit.Path(a.Path), junit.Path(b.Path)) })
	hash := sha256.New()
	loads := make([]int, sh.Count)
	for _, file := range files {
		lightest := slices.Index(loads, slices.Min(loads))
		if loads[lightest] += casesIn(file); lightest == sh.Index-1 {
			share = append(share, file)
		}
		placeless := *file
		placeless.Path = filepath.Base(file.Path)
		_ = json.NewEncoder(hash).Encode(placeless) // plain data
	}
	return share, fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (o Suite) filters() string {
	var words []string
	if len(o.Tags) > 0 {
		words = append(words, lang.Sprintf("tagged %s", strings.Join(o.Tags, lang.Text(" or "))))
	}
	if len(o.SkipTags) > 0 {
		words = append(words, lang.Sprintf("not tagged %s", strings.Join(o.SkipTags, lang.Text(" or "))))
	}
	if o.Rerun != nil {
		words = append(words, lang.Text("among the last failures"))
	}
	return strings.Join(words, lang.Text(" and "))
}

// checkTags catches a mistyped tag, which would silently leave its scenarios out.
func checkTags(files []*scenarios.File, wanted []string) error {
	var known []string
	for _, file := range files {
		known = append(known, tagsOf(file)...)
	}
	known = distinct(known)
	var problems []error
	for _, tag := range wanted {
		if !slices.Contains(known, tag) {
			problems = append(problems, lang.Errorf("no scenario has the tag %q%s", tag, strictyaml.DidYouMean(tag, known)))
		}
	}
	return errors.Join(problems...)
}

func failedFiles(earlier *report.Summary) (map[string]bool, error) {
	if earlier == nil {
		return nil, nil
	}
	runs := earlier.Scenarios
	if len(runs) == 0 {
		runs = []report.Summary{*earlier}
	}
	if part := earlier.Selection; part != nil && part.Shards == 0 && len(earlier.Scenarios) < part.Chosen {
		return nil, lang.Errorf("--rerun-failed: those results lack a shard, so it is not known what failed")
	}
	failed := map[string]bool{}
	for _, run := range runs {
		if run.Status != verdict.Passed && run.File != "" {
			failed[run.File] = true
		}
	}
	if len(failed) == 0 {
		return nil, lang.Errorf("--rerun-failed: no scenario failed in that run, so there is nothing to run")
	}
	return failed, nil
}

// tagsOf returns a file's tags with those of its UI stages.
func tagsOf(file *scenarios.File) []string {
	switch {
	case file.UI != nil:
		return distinct(file.UI.Tags)
	case file.Server != nil:
		return distinct(file.Server.Tags)
	case file.Hybrid != nil:
		return distinct(file.Hybrid.Tags, file.Hybrid.UI.Tags)
	}
	lists := [][]string{file.Suite.Tags}
	for _, item := range file.Suite.Items {
		lists = append(lists, item.UI.Tags)
	}
	return distinct(lists...)
}

func distinct(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func casesIn(file *scenarios.File) int {
	if file.Suite != nil {
		return len(file.Suite.Items)
	}
	return 1
}

func count(files []*scenarios.File) (cases int) {
	for _, file := range files {
		cases += casesIn(file)
	}
	return cases
}
