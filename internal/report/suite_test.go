package report

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/internal/allure"
	"oko/internal/heal"
	"oko/internal/journal"
	"oko/internal/junit"
	"oko/internal/triage"
	"oko/internal/verdict"
	"oko/scenarios"
)

// markup is what a name or a value may hold.
const markup = `"><img src=x onerror="document.title='run'"></script>]]>{{.}}&amp;`

func reasonFor(status verdict.Status) *verdict.Error {
	if status == verdict.Passed {
		return nil
	}
	return verdict.Errorf(status, "Why", "it is %s", status)
}

// finished stores a scenario with one check in a suite's folder.
func finished(f *Folder, number int, r Run) Summary {
	sub := must(f.Sub(FolderName(number, r.Name, len(r.Attempts)+1)))
	screen := must(sub.SaveFrame(frame(uint8(number))))
	r.ID, r.Began = sub.Dir, time.Now().Add(time.Duration(len(r.Attempts))*time.Second)
	r.Ended = r.Began.Add(time.Millisecond)
	step := journal.Step{Description: "check " + r.Name, Check: true, Route: scenarios.ViaScreen, Seen: r.Name, Before: screen, After: screen}
	if r.Reason != nil {
		step.Error, r.LastScreen = r.Reason.Message, frame(uint8(number))
	}
	if r.Healing != nil {
		r.Healing.Proof = finished(sub, 9, Run{Name: "proof"}).Folder
		r.Healing.Runs = []string{r.Healing.Proof}
	}
	r.Steps = numbered(step)
	return must(sub.Finish(r))
}

// variedSuite has a scenario of every outcome: 3 passed, one of them flaky and one healed, 1 failed, 2 with no
// verdict and 1 skipped.
func variedSuite(t *testing.T) *Folder {
	t.Helper()
	f := must(Claim(t.TempDir()))
	odd := markup + "\x00\x1b[2J"
	diagnosis := &triage.Diagnosis{Class: triage.ApplicationBug, Title: "Ошибка (приложения)", Expected: odd, Seen: odd, Advice: odd}
	first := finished(f, 2, Run{Name: "Счёт", Scenario: "t/flaky.yaml", Reason: reasonFor(verdict.Failed)})
	must(f.FinishSuite(Suite{ID: "run", Name: odd, Target: odd, Began: time.Now(), Scenarios: []Summary{
		finished(f, 1, Run{Name: "plain", Scenario: "t/plain.v2.yaml", Tags: []string{"smoke"}}),
		finished(f, 2, Run{Name: "Счёт", Scenario: "t/flaky.yaml", Attempts: []Summary{first}}),
		finished(f, 3, Run{Name: "renamed", Scenario: "t/renamed.yaml", Tags: []string{"smoke"}, Triage: diagnosis, Healing: &heal.Result{
			Healed: true, Diff: "@@ -1 +1 @@\n-title: Создать\n+title: " + markup + "\n", Refused: []heal.Refusal{{Why: odd}},
		}}),
		finished(f, 4, Run{Name: odd, Scenario: "t/suite.yaml", Item: "a", Tags: []string{"<b>"}, Triage: diagnosis, Reason: verdict.Errorf(verdict.Failed, "Why", "%s\nmore", odd)}),
		finished(f, 5, Run{Name: "twin", Scenario: "t/suite.yaml", Item: "a", Reason: reasonFor(verdict.Broken)}),
		finished(f, 6, Run{Name: "task", Reason: reasonFor(verdict.Unverified), Saved: &Saved{Path: odd, Note: odd}}),
		{Name: "left", File: "t/left.yaml", Status: verdict.Skipped, Error: reasonFor(verdict.Skipped), StartedAt: time.Now()},
	}}))
	return f
}

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

func readJUnit(t *testing.T, dir string) (totals junitTotals) {
	t.Helper()
	if err := xml.Unmarshal(must(os.ReadFile(filepath.Join(dir, junit.FileName))), &totals); err != nil {
		t.Fatal(err)
	}
	return totals
}

// readAllure also requires every attachment to be there.
func readAllure(t *testing.T, dir string) []allure.Result {
	t.Helper()
	var results []allure.Result
	for _, file := range must(filepath.Glob(filepath.Join(dir, allure.Dir, "*-result.json"))) {
		var r allure.Result
		if err := json.Unmarshal(must(os.ReadFile(file)), &r); err != nil {
			t.Fatal(err)
		}
		for _, step := range append(r.Steps, r.Step) {
			for _, a := range step.Attachments {
				if _, err := os.Stat(filepath.Join(dir, allure.Dir, a.Source)); err != nil {
					t.Error(err)
				}
			}
		}
		results = append(results, r)
	}
	return results
}

func TestEveryReportTellsTheWholeStory(t *testing.T) {
	f := variedSuite(t)
	if got := readJUnit(t, f.Dir); got != (junitTotals{7, 1, 2, 1}) {
		t.Errorf("junit.xml counts %+v", got)
	}
	requireWords(t, read(f, junit.FileName), `classname="t.plain_v2"`, `file="t/flaky.yaml"`, `name="flaky" value="true"`, "attempt 1 failed: it is failed",
		`name="healed"`, "passed: check proof", "-title: Создать", "Ошибка (приложения)", "read from pixels: «plain»", "/005-twin/frames/0001.png]]")
	requireWords(t, read(f, PageFile), "1 flaky", "1 healed", "-title: Создать", "Ошибка (приложения)", "/report.html\">attempt 1</a>")
	requireWords(t, read(f, "003-renamed/"+PageFile), "passed after a repair", `<span class="removed">-title: Создать`)

	var names []string
	for _, r := range readAllure(t, f.Dir) {
		names = append(names, r.FullName+" "+string(r.Status))
		if r.Name == "renamed" && (!slices.Contains(r.Labels, allure.Pair{Name: "tag", Value: "healed"}) || len(r.Attachments) != 1 || r.Steps[0].Name != "check proof") {
			t.Errorf("healed: %+v", r)
		}
	}
	want := []string{
		"t/flaky.yaml failed", "t/flaky.yaml passed", "t/left.yaml skipped", "t/plain.v2.yaml passed", "t/renamed.yaml passed",
		"t/suite.yaml#a (2) broken", "t/suite.yaml#a failed", "task broken",
	}
	if slices.Sort(names); !slices.Equal(names, want) {
		t.Errorf("Allure has %q", names)
	}
	if inner := must(filepath.Glob(f.Path("*/" + junit.FileName))); len(inner) > 0 {
		t.Errorf("CI would count these twice: %q", inner)
	}
	for _, page := range append(must(filepath.Glob(f.Path("*/"+PageFile))), f.Path(PageFile)) {
		if text := string(must(os.ReadFile(page))); strings.Contains(text, "<img src=x") || strings.Contains(text, "<b><") {
			t.Errorf("markup got through to %s", page)
		}
	}
	must(Claim(f.Dir))
	requireTree(t, f.Dir, ManifestFile)
}

func TestOneRunHasTheReportsToo(t *testing.T) {
	f := must(Claim(t.TempDir()))
	must(f.Finish(failedRun()))
	if results := readAllure(t, f.Dir); readJUnit(t, f.Dir) != (junitTotals{1, 1, 0, 0}) || len(results) != 1 || len(results[0].Attachments) != 1 {
		t.Errorf("%+v", results)
	}
	f = must(Claim(f.Dir))
	_ = f.Write(junit.FileName, []byte("the command's own"))
	must(f.Finish(Run{Saved: &Saved{Path: "a.yaml", Proved: true}}))
	requireWords(t, read(f, junit.FileName), "the command's own")
	requireWords(t, read(f, PageFile), "a.yaml", `href="replay/report.html"`)
}

func TestASuiteReportsItsWorst(t *testing.T) {
	for statuses, want := range map[string]verdict.Status{
		"passed passed": verdict.Passed, "broken failed passed": verdict.Failed, "failed broken skipped": verdict.Failed,
		"unverified broken": verdict.Broken, "failed interrupted": verdict.Interrupted,
		"passed skipped": verdict.Broken, "skipped": verdict.Broken, "": verdict.Broken,
	} {
		var runs []Summary
		for word := range strings.FieldsSeq(statuses) {
			status := verdict.Status(word)
			runs = append(runs, Summary{Status: status, Error: reasonFor(status), ModelCalls: 2, Tokens: Tokens{Prompt: 5}})
		}
		f := must(Claim(t.TempDir()))
		total := must(f.FinishSuite(Suite{Scenarios: runs}))
		if total.Status != want || (total.Error == nil) != (want == verdict.Passed) || total.ModelCalls != 2*len(runs) || total.Tokens.Prompt != 5*len(runs) {
			t.Errorf("%q: %+v", statuses, total)
		}
		if got := readJUnit(t, f.Dir); (got.Failures+got.Errors == 0) != (want == verdict.Passed) {
			t.Errorf("%q: junit.xml counts %+v", statuses, got)
		}
	}
}

func TestAReportThatCannotBeWrittenSpoilsTheOthers(t *testing.T) {
	f := must(Claim(t.TempDir()))
	passed := finished(f, 1, Run{Name: "a"})
	put(t, f.Dir, allure.Dir, "a file where the folder should be")
	total, err := f.FinishSuite(Suite{ID: "run", Scenarios: []Summary{passed}})
	if err == nil || total.Status != verdict.Broken || readJUnit(t, f.Dir) != (junitTotals{2, 0, 1, 0}) {
		t.Errorf("%+v, %v", total, err)
	}
	requireWords(t, read(f, PageFile), "could not be stored")
}
