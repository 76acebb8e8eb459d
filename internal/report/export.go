package report

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// What JUnit and Allure share. Both are made from a folder as it lies on disk, so a merged one serves as well.

const (
	markFlaky  = "flaky"
	markHealed = "healed"
)

// Marks lists what sets a pass apart from a plain one.
func (s Summary) Marks() []string {
	var marks []string
	if s.Flaky {
		marks = append(marks, markFlaky)
	}
	if s.Healed {
		marks = append(marks, markHealed)
	}
	return marks
}

// tests lists what other tools are to count. A suite's own problems are among them, or those tools would show
// all green beside a missing shard.
func (s Summary) tests() []Summary {
	if s.Counts == nil {
		return []Summary{s}
	}
	tests := append([]Summary{}, s.Scenarios...)
	for _, p := range s.Problems {
		tests = append(tests, Summary{
			Name: "the suite: " + p.Type, Status: p.Status, StartedAt: s.StartedAt, Error: &verdict.Error{Type: p.Type, Message: p.Message},
		})
	}
	return tests
}

// class is the scenario's file as a dotted name.
func (s Summary) class() string {
	name := strings.TrimSuffix(s.File, path.Ext(s.File))
	parts := strings.FieldsFunc(strings.ReplaceAll(name, ".", "_"), func(r rune) bool { return r == '/' })
	return cmp.Or(strings.Join(parts, "."), "oko")
}

// reason is the error's type and message, both empty for a pass.
func (s Summary) reason() verdict.Error {
	return *cmp.Or(s.Error, &verdict.Error{})
}

// Account tells in plain text what the status alone does not.
func (s Summary) Account() string {
	var lines []string
	if s.Flaky {
		lines = append(lines, lang.Sprintf("flaky: it passed only at attempt %d", len(s.Attempts)+1))
	}
	for i, attempt := range s.Attempts {
		lines = append(lines, lang.Sprintf("attempt %d %s: %s", i+1, attempt.Status, attempt.reason().Message))
	}
	if s.Triage != nil {
		lines = append(lines, s.Triage.Lines(s.Lang)...)
	}
	if h := s.Healing; h != nil {
		lines = append(lines, s.HealingOutcome())
		if h.Diff != "" {
			lines = append(lines, strings.TrimRight(h.Diff, "\r\n"))
		}
	}
	if s.Saved != nil {
		lines = append(lines, s.Saved.String())
	}
	return strings.Join(lines, "\n")
}

// HealingOutcome says in a line what came of healing. The summary must have a Healing.
func (s Summary) HealingOutcome() string {
	outcome := lang.Text("not healed")
	switch h := s.Healing; {
	case h.Written:
		outcome = lang.Text("healed, and the file has been changed")
	case h.Healed:
		outcome = lang.Text("healed; the file is unchanged")
	}
	return strings.TrimSuffix(strings.TrimSuffix(outcome+": "+s.Healing.Why, ": ")+"; "+s.Healing.Caution, "; ")
}

func (s Saved) String() string {
	if s.Proved {
		return lang.Sprintf("Saved %s, proved by a replay.", s.Path)
	}
	return lang.Sprintf("Saved %s, not replayed: %s.", s.Path, s.Note)
}

// fileOf is the path of one of a test's files.
func (f *Folder) fileOf(test Summary, name string) string {
	return f.Path(path.Join(test.Folder, name))
}

// decisive is the test itself, or for a healed one the run in which the repair passed: its checks are there.
func (s Summary) decisive() Summary {
	if s.Healed && s.Healing != nil && filepath.IsLocal(s.Healing.Proof) {
		s.Folder = path.Join(s.Folder, s.Healing.Proof)
	}
	return s
}

// recordOf reads a test's steps and events back. One that did not run, or could not be stored, has none.
func (f *Folder) recordOf(test Summary) journal.Record {
	var w worker
	if test.Artifacts.Worker != "" {
		content, _ := os.ReadFile(f.fileOf(test, workerFile))
		_ = json.Unmarshal(content, &w)
	}
	return journal.Record{Steps: w.ManagerResult.Steps, Events: w.Progress}
}

// evidence says what each witness of a check saw.
func evidence(step journal.Step) string {
	var seen []string
	switch {
	case step.Error != "":
		return step.Error
	case step.Action == scenarios.WaitForm && step.Route == scenarios.ViaTestClient:
		seen = append(seen, lang.Text("TestClient found the form"))
	case len(step.Actual) > 0:
		seen = append(seen, lang.Sprintf("%s read %s", routeName(step.Route), value(step.Actual)))
	}
	if step.Seen != "" {
		seen = append(seen, lang.Sprintf("read from pixels: «%s»", step.Seen))
	}
	return cmp.Or(strings.Join(seen, "; "), lang.Sprintf("%s gave no value", routeName(step.Route)))
}
