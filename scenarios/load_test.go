package scenarios

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// folder writes files by their relative paths into a fresh working directory.
func folder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func loaded(t *testing.T, path string) *File {
	t.Helper()
	file, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func samples(t testing.TB) []string {
	t.Helper()
	paths, err := Find([]string{"examples", "testdata", "testdata/stages/store.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestEveryActionLoadsAndDescribesItself(t *testing.T) {
	var seen []string
	for _, step := range loaded(t, "testdata/every-action.yaml").UI.Steps {
		same(t, step.String(), step.Name)
		seen = append(seen, string(step.Action))
	}
	slices.Sort(seen)
	same(t, slices.Compact(seen), actionNames)
	same(t, Step{Action: Done, Expectation: Expectation{Text: "Готово"}}.String(), `done "Готово"`)
}

func TestActionTable(t *testing.T) {
	inBridge := 0
	for action, spec := range actions {
		if action.InBridge() {
			inBridge++
		}
		checks := strings.HasPrefix(string(action), "assert") || strings.HasPrefix(string(action), "wait")
		if action.IsCheck() != (checks && action != AssertConnected && action != Wait) || !action.InBridge() && !action.OnScreen() {
			t.Errorf("%s has the wrong traits", action)
		}
		for _, key := range spec.fields() {
			if _, known := fieldSpecs[key]; !known {
				t.Errorf("%s reads the unknown field %q", action, key)
			}
		}
	}
	same(t, inBridge, 50) // The 49 public actions, and pause.
	same(t, []bool{Click.OnScreen(), SelectReference.OnScreen(), Done.OnScreen(), Done.InBridge()}, []bool{true, false, false, false})
}

func TestWindowsFilesReadAlike(t *testing.T) {
	clean := loaded(t, "examples/receipt.yaml").UI
	crlf := strings.ReplaceAll(string(Receipt()), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	folder(t, map[string]string{"bom.yaml": "\uFEFF" + crlf, "utf16.yaml": utf16})
	same(t, loaded(t, "bom.yaml").UI, clean)
	same(t, loaded(t, "utf16.yaml").UI, clean)
}

func TestStages(t *testing.T) {
	hybrid := loaded(t, "testdata/hybrid.yaml").Hybrid
	same(t, string(hybrid.Arrange.Steps[0].Request),
		`{"command":"CreateCatalogItem","catalog":"Склады","fields":{"Наименование":"Склад ${run.id}","Код":"000000012","Площадь":1250.50}}`)
	same(t, string(hybrid.Arrange.Finally[0].Request), `{"command":"Health"}`)
	same(t, *hybrid.UI.Steps[1].Expected, "1250.50")
	same(t, string(hybrid.Assert.Steps[0].Assert[1].Expected), "null")
	same(t, []int{hybrid.UI.Oko, hybrid.Assert.Oko}, []int{0, 1}) // Only an inline stage takes its parent's format.

	items := loaded(t, "testdata/suite.json").Suite.Items
	same(t, items[0].UI.Steps, []Step{{Action: AssertConnected}})
	same(t, items[1], SuiteItem{ID: "open", Source: "stages/open.ui.json", Before: hybrid.Arrange, UI: hybrid.UI})
}

func TestAllProblemsWithFilesAndLines(t *testing.T) {
	folder(t, map[string]string{
		"a.yaml": "ui: ui.yaml\nassert: ui.yaml\ncleanup: ansi.yaml\nnames: x",
		"ui.yaml": `oko: 1
steps:
  - action: clik
  - action: inputText
    field: {titel: a, objectName: b}
    value:
  - action: waitFormClosed
    form: doc
    timeout: soon`,
		"ansi.yaml": "steps:\n# \xc1\xe0\xed\xea",
	})
	_, err := Load("a.yaml")
	problems, _ := errors.AsType[Problems](err)
	same(t, problems.Error(), `a.yaml:2: "assert" must be a server scenario or the path of one, but is a UI scenario
a.yaml:3: cannot read "cleanup": ansi.yaml:2: this is not UTF-8 text; save the file as UTF-8
a.yaml:4: unknown field "names"; did you mean "name"?
ui.yaml:3: unknown action "clik"; did you mean "click"?
ui.yaml:5: unknown field "titel"; did you mean "title"?
ui.yaml:6: "value" has no value; write "" for an empty text
ui.yaml:8: no earlier step saves a form as "doc"
ui.yaml:9: "timeout" must be a number, such as 5, with no quotes`)
}

func TestFileLimits(t *testing.T) {
	const ui = "steps: [{action: pause}]\n#"
	folder(t, map[string]string{
		"full.yaml": ui + strings.Repeat("x", maxFileBytes-len(ui)), "over.yaml": ui + strings.Repeat("x", maxFileBytes),
		"many.yaml": "scenarios:\n" + strings.Repeat("- ui: full.yaml\n", 1000), "self.yaml": "ui: self.yaml",
	})
	loaded(t, "full.yaml")
	for path, want := range map[string]string{
		"over.yaml": "over.yaml: the file is larger than the limit of 1048576 bytes",
		"many.yaml": "many.yaml:18: the stage files together exceed the limit of 16777216 bytes",
		"self.yaml": `self.yaml:1: "ui" must be a UI scenario or the path of one, but is a hybrid scenario`,
	} {
		if _, err := Load(path); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAliasesOfStagesCountTogether(t *testing.T) {
	ones := "[" + strings.Repeat("1,", 998) + "1]"
	folder(t, map[string]string{
		"ui.yaml":      "steps: [{action: pause}]",
		"aliases.yaml": "steps: [{request: {command: Health, a: &a " + ones + ", b: [" + strings.Repeat("*a,", 99) + "1]}}]",
		"suite.yaml":   "scenarios:\n" + strings.Repeat("- {before: aliases.yaml, ui: ui.yaml}\n", 1000),
	})
	const want = "suite.yaml:21: the stage files together exceed the limit of 2000000 values"
	if _, err := Load("suite.yaml"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAnErrorCountsWhatItDoesNotList(t *testing.T) {
	_, err := Parse("a.yaml", []byte("steps:\n"+strings.Repeat("- action: clik\n", 150)))
	problems, _ := errors.AsType[Problems](err)
	if len(problems) != 101 {
		t.Fatalf("%d problems", len(problems))
	}
	same(t, problems[99:].Error(), `a.yaml:101: unknown action "clik"; did you mean "click"?
a.yaml:102: 50 more problems start here`)
}

func TestBridgeCorpus(t *testing.T) {
	const corpus = "../../shared/corpus/bridge"
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("the corpus of the bridge's files is absent")
	}
	paths, err := Find([]string{corpus, "../../shared/examples"})
	if err != nil {
		t.Fatal(err)
	}
	validate := publishedSchema(t)
	var refusals []string
	for _, path := range paths {
		_, err := Load(path)
		if err = errors.Join(err, validate(read(t, path))); err != nil {
			refusals = append(refusals, filepath.Base(err.Error()))
		}
	}
	same(t, refusals, []string{`hybrid-reference.ui.json:21: openNavigationLink needs "targetForm"`})
	if len(paths) < 15 {
		t.Errorf("found only %v", paths)
	}
}

// FuzzLoad requires that any text gives either problems or a file, and that a UI scenario survives saving.
func FuzzLoad(f *testing.F) {
	fuzzFiles(f, func(t *testing.T, path, text string) {
		file, err := Parse(path, []byte(text))
		if problems, _ := errors.AsType[Problems](err); (file == nil) != (len(problems) > 0) {
			t.Fatalf("got %v and %v", file, err)
		}
		if file == nil || file.UI == nil {
			return
		}
		saved, err := json.Marshal(file.UI)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse(path, saved)
		if err != nil {
			t.Fatalf("%s: %v", saved, err)
		}
		if diff := cmp.Diff(file, again, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}
