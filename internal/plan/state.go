package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/internal/wholefile"
	"oko/scenarios"
)

const (
	// stateFile is hidden, so that a run of the folder passes over it.
	stateFile = ".oko-plan.json"
	pageFile  = "plan.md"
)

// state is a plan and how far it has come. Its texts are masked.
type state struct {
	Requirement string      `json:"requirement"`
	Cases       []*testCase `json:"cases"`
	dir         string
}

type testCase struct {
	Name     string                 `json:"name"`
	Basis    string                 `json:"basis,omitempty"`
	Negative bool                   `json:"negative,omitempty"`
	Writes   bool                   `json:"writes,omitempty"`
	Steps    []string               `json:"steps,omitempty"`
	Result   string                 `json:"result"`
	Data     []string               `json:"data,omitempty"`
	Formulas []string               `json:"formulas,omitempty"`
	Checks   []scenarios.Step       `json:"checks,omitempty"`
	Server   []scenarios.ServerStep `json:"server,omitempty"`
	// Refused says why the case cannot be used.
	Refused []string `json:"refused,omitempty"`
	// faults are the same while the model is planning, for it to read in English.
	faults  []error
	File    string  `json:"file"`
	Outcome outcome `json:"outcome,omitzero"`
}

// outcome is what came of the last try at a case.
type outcome struct {
	Status verdict.Status `json:"status"`
	Reason *verdict.Error `json:"reason,omitempty"`
	// Digest is that of the scenario as it was saved, and is empty if none was.
	Digest string `json:"digest,omitempty"`
	Proved bool   `json:"proved,omitempty"`
	Note   string `json:"note,omitempty"`
	// Repeats is set if a replay would do the case's work a second time.
	Repeats bool `json:"repeats,omitempty"`
}

func (c *testCase) onScreen() bool { return len(c.Steps) > 0 }

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s *state) path(name string) string { return filepath.Join(s.dir, name) }

// recorded reports whether a case has its scenario. Deleting the file has it recorded again.
func (s *state) recorded(c *testCase) bool { return c.Outcome.Digest != "" && exists(s.path(c.File)) }

var fileName = regexp.MustCompile(`^\d+-[\pL\pN-]*\.yaml$`)

// load reads the plan in a folder, which has no cases if there is none. Unless it is to be replaced, it must
// be an unfinished plan of this requirement.
func load(dir, requirement string, replace bool) (*state, error) {
	s := &state{dir: dir}
	content, err := os.ReadFile(s.path(stateFile))
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(s.path(pageFile)):
		return nil, lang.Errorf("%s was not written by Oko, and will not be replaced: choose another folder", s.path(pageFile))
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err != nil:
		return nil, lang.Errorf("cannot use the plan's folder: %w", err)
	}
	damaged := json.Unmarshal(content, s) != nil || slices.ContainsFunc(s.Cases, func(c *testCase) bool {
		return c == nil || !fileName.MatchString(c.File) || c.Outcome.Digest != "" && (c.Outcome.Reason == nil) != (c.Outcome.Status == verdict.Passed)
	})
	switch {
	case damaged && replace:
		return &state{dir: dir}, nil
	case replace:
	case damaged:
		return nil, lang.Errorf("%s is damaged; --force plans anew", s.path(stateFile))
	case s.Requirement != requirement:
		return nil, lang.Errorf("%s holds the plan of another requirement; choose another folder, or --force replaces it and its scenarios", dir)
	case !slices.ContainsFunc(s.Cases, func(c *testCase) bool { return c.Refused == nil && !s.recorded(c) }):
		return nil, lang.Errorf("the plan in %s has nothing left to record: oko run replays it, and --force plans anew", dir)
	}
	return s, nil
}

// replace puts a new plan in the place of this one and its scenarios. It leaves other files alone, and
// a scenario that somebody has edited since.
func (s *state) replace(requirement string, cases []*testCase) error {
	for _, old := range s.Cases {
		if content, err := os.ReadFile(s.path(old.File)); err == nil && digest(content) == old.Outcome.Digest {
			if err := os.Remove(s.path(old.File)); err != nil {
				return err
			}
		}
	}
	for i, c := range cases {
		c.File = fmt.Sprintf("%02d-%s.yaml", i+1, slug(c.Name))
		for n := 2; exists(s.path(c.File)); n++ {
			c.File = fmt.Sprintf("%02d-%s-%d.yaml", i+1, slug(c.Name), n)
		}
	}
	s.Requirement, s.Cases = requirement, cases
	return nil
}

func (s *state) store(l lang.Language) error {
	content, err := report.JSON(s)
	if err == nil {
		err = os.MkdirAll(s.dir, 0o755)
	}
	if err == nil {
		err = wholefile.Share(s.path(stateFile), content)
	}
	if err == nil {
		err = wholefile.Share(s.path(pageFile), []byte(s.markdown(l)))
	}
	if err != nil {
		return lang.Errorf("cannot store the plan: %w", err)
	}
	return nil
}
