package report

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oko/internal/allure"
	"oko/internal/junit"
	"oko/internal/lang"
	"oko/internal/verdict"
)

// Merger joins the results of several runs, such as shards, into one folder that needs none of them.
type Merger struct {
	parts []part
	suite Suite
}

type part struct {
	Summary
	dir string
}

// NewMerger reads the runs and checks that they belong together. It writes nothing.
func NewMerger(dirs []string) (*Merger, error) {
	m := &Merger{}
	var problems []error
	for _, dir := range dirs {
		s, err := ReadSummary(dir)
		twin := slices.IndexFunc(m.parts, func(p part) bool { return p.RunID == s.RunID })
		switch {
		case errors.Is(err, errUnfinished):
			m.suite.Problems = append(m.suite.Problems, Problem{verdict.Broken, "Unfinished", err.Error()})
		case err != nil:
			problems = append(problems, err)
		case twin >= 0:
			problems = append(problems, lang.Errorf("%s and %s are the same run", m.parts[twin].dir, dir))
		}
		m.parts = append(m.parts, part{s, dir})
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return m, m.checkShards()
}

// Write copies the scenarios into a folder and reports on them all. With no summary, nothing was written.
func (m *Merger) Write(dir, runID string) (Summary, error) {
	for _, p := range m.parts {
		if contains(p.dir, dir) || contains(dir, p.dir) {
			return Summary{}, lang.Errorf("the output folder %s and the results in %s must not be inside one another: choose another --out", dir, p.dir)
		}
	}
	f, err := Claim(dir)
	if err == nil {
		_, err = f.Begin(runID)
	}
	if err != nil {
		return Summary{}, err
	}
	suite := m.suite
	var targets []string
	for _, p := range m.parts {
		if suite.Began.IsZero() || p.StartedAt.Before(suite.Began) {
			suite.Began = p.StartedAt
		}
		if p.Target != "" && !slices.Contains(targets, p.Target) {
			targets = append(targets, p.Target)
		}
		suite.Duration = max(suite.Duration, time.Duration(p.DurationMs)*time.Millisecond)
		suite.take(f, p)
	}
	suite.ID, suite.Name, suite.Target = runID, SuiteName(len(suite.Scenarios)), strings.Join(targets, ", ")
	return f.FinishSuite(suite)
}

func (suite *Suite) take(f *Folder, p part) {
	scenarios := p.Scenarios
	switch {
	case p.Status == "starting":
		return
	case p.Counts == nil:
		p.Folder = "."
		scenarios = []Summary{p.Summary}
	}
	suite.Problems = append(suite.Problems, p.Problems...)
	for _, s := range scenarios {
		number := len(suite.Scenarios) + 1
		var lost error
		for i := range s.Attempts {
			lost = cmp.Or(lost, f.adopt(p.dir, &s.Attempts[i], FolderName(number, s.Name, i+1)))
		}
		if lost = cmp.Or(lost, f.adopt(p.dir, &s, FolderName(number, s.Name, len(s.Attempts)+1))); lost != nil {
			suite.Problems = append(suite.Problems, Problem{verdict.Broken, reportFailure, lang.Sprintf("%s: the evidence of %s was not copied: %v", p.dir, s.Name, lost)})
		}
		suite.Scenarios = append(suite.Scenarios, s)
	}
}

// adopt copies a scenario's files into a folder inside this one, and points its summary there. It cannot go by
// the manifest, since CI servers drop hidden files from artifacts.
func (f *Folder) adopt(dir string, s *Summary, name string) error {
	from, listed := s.Folder, s.Artifacts
	if s.Folder, s.Artifacts = "", (Artifacts{}); from == "" {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only read
	if _, err := root.Stat(path.Join(from, SummaryFile)); err != nil {
		return err
	}
	sub, err := f.Sub(name)
	if err != nil {
		return err
	}
	s.Folder, s.Artifacts = name, listed.movedTo(sub)
	return fs.WalkDir(root.FS(), from, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == allure.Dir && entry.IsDir():
			return fs.SkipDir
		case !entry.Type().IsRegular(), entry.Name() == junit.FileName, entry.Name() == ManifestFile:
			return nil
		}
		content, err := root.ReadFile(file)
		if err != nil {
			return err
		}
		return sub.Write(strings.TrimPrefix(file, from+"/"), content)
	})
}

func (a Artifacts) movedTo(f *Folder) Artifacts {
	for name, file := range map[string]*string{
		SummaryFile: &a.Summary, progressFile: &a.Progress, workerFile: &a.Worker, PageFile: &a.Report,
		diagnosticsFile: &a.Diagnostics, screenshotFile: &a.Screenshot,
	} {
		if *file != "" {
			*file = f.Path(name)
		}
	}
	return a
}

// contains reports whether a path, which need not exist, is a folder or lies inside it.
func contains(folder, inner string) bool {
	outer, err := os.Stat(folder)
	for inner, _ = filepath.Abs(inner); err == nil && inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
		if info, err := os.Stat(inner); err == nil && os.SameFile(outer, info) {
			return true
		}
	}
	return false
}
