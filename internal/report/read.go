package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/internal/verdict"
)

// errUnfinished means that a run has no verdict yet, or was killed before it had one.
var errUnfinished = lang.Errorf("the run did not finish")

// ReadSummary reads the verdict of the run in a folder.
func ReadSummary(dir string) (Summary, error) {
	var s Summary
	content, err := os.ReadFile(filepath.Join(dir, SummaryFile))
	if err != nil {
		return s, lang.Errorf("%s holds no results: %w", dir, err)
	}
	switch err := json.Unmarshal(content, &s); {
	case err != nil:
		return s, lang.Errorf("%s: %s cannot be read: %w", dir, SummaryFile, err)
	case s.Status == "starting":
		return s, fmt.Errorf("%s: %w", dir, errUnfinished)
	case s.RunID == "" || !s.sound():
		return s, lang.Errorf("%s: %s is not the summary of a run of Oko", dir, SummaryFile)
	}
	return s, nil
}

// sound reports whether every verdict is a known one with its reason, and every path stays inside the folder.
func (s Summary) sound() bool {
	known := s.Status == verdict.Passed || s.Status == verdict.Skipped || severity[s.Status] > 0
	return known && (s.Error == nil) == (s.Status == verdict.Passed) &&
		(s.Folder == "" || filepath.IsLocal(s.Folder)) && (s.Picture == "" || frameName.MatchString(s.Picture)) &&
		!slices.ContainsFunc(slices.Concat(s.Scenarios, s.Attempts), func(inner Summary) bool { return !inner.sound() })
}

// Latest returns the folder of the last run of scenarios among a folder of runs.
func Latest(runs string) (string, error) {
	entries, _ := os.ReadDir(runs) // with no folder there is no run
	var latest string
	var at time.Time
	for _, entry := range entries {
		dir := filepath.Join(runs, entry.Name())
		info, err := os.Stat(filepath.Join(dir, SummaryFile))
		if err != nil || !info.ModTime().After(at) {
			continue
		}
		// An unfinished run counts, or an older one would silently be taken for it.
		if s, err := ReadSummary(dir); errors.Is(err, errUnfinished) || err == nil && (s.File != "" || len(s.Scenarios) > 0) {
			latest, at = dir, info.ModTime()
		}
	}
	if latest == "" {
		return "", lang.Errorf("%s holds no run of scenarios", runs)
	}
	return latest, nil
}
