package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/lang"
	"oko/internal/verdict"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFolderIsResumedAndNeverOverwritten(t *testing.T) {
	s := &state{dir: t.TempDir()}
	refused := func(text, want string) {
		t.Helper()
		if _, err := load(s.dir, text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, os.WriteFile(s.path(pageFile), nil, 0o600))
	refused(requirement, "not written by Oko")

	must(t, os.WriteFile(s.path("01-итог.yaml"), nil, 0o600))
	c := &testCase{Name: "../Итог |"}
	must(t, s.replace(requirement, []*testCase{c}))
	must(t, s.store(lang.English))
	if resumed, err := load(s.dir, requirement, false); err != nil || resumed.Cases[0].File != "01-итог-2.yaml" {
		t.Fatalf("%+v, %v", resumed, err)
	}
	if page := s.markdown(lang.English); !strings.Contains(page, `| 1 | ../Итог \| | not recorded |`) {
		t.Error(page)
	}
	refused("Другое", "another requirement")

	c.Outcome = outcome{Status: verdict.Passed, Digest: digest(nil)}
	must(t, os.WriteFile(s.path(c.File), nil, 0o600))
	must(t, s.store(lang.English))
	refused(requirement, "nothing left")
	edited := &testCase{File: "02-правка.yaml", Outcome: c.Outcome}
	must(t, os.WriteFile(s.path(edited.File), []byte("# mine"), 0o600))
	s.Cases = append(s.Cases, edited)
	must(t, s.replace("Другое", nil))
	if exists(s.path(c.File)) || !exists(s.path("01-итог.yaml")) || !exists(s.path(edited.File)) {
		t.Error("a new plan must remove the old one's scenarios, and no other file")
	}

	must(t, os.WriteFile(s.path(stateFile), []byte(`{"cases": [{"file": "../01-x.yaml"}]}`), 0o600))
	refused(requirement, "damaged")
}

func TestARequirementIsATextOrAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "need.md")
	if _, err := ReadRequirement(path); err == nil {
		t.Error("a missing file was taken for a text")
	}
	must(t, os.WriteFile(path, []byte("\ufeff"+requirement), 0o600))
	for _, argument := range []string{path, requirement} {
		if text, err := ReadRequirement(argument); text != requirement {
			t.Errorf("%q: %q, %v", argument, text, err)
		}
	}
	for _, text := range []string{" #\n", "а\xff", strings.Repeat("а", maxRequirement)} {
		if checkRequirement(text) == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}
