package report

import (
	"errors"
	"os"
	"strings"
	"testing"

	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/scenarios"
)

func requireWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func numbered(steps ...journal.Step) []journal.Step {
	for i := range steps {
		steps[i].Index, steps[i].Status = i+1, verdict.Passed
		if steps[i].Error != "" {
			steps[i].Status = verdict.Failed
		}
	}
	return steps
}

func TestAFailedRunsFiles(t *testing.T) {
	f := must(Claim(t.TempDir()))
	a, b := must(f.SaveFrame(frame(1))), must(f.SaveFrame(frame(2)))
	r := failedRun()
	r.Events = []journal.Event{{Stage: journal.Warning, Message: "trying again", TotalSteps: 9}}
	r.Steps = numbered(
		journal.Step{Route: scenarios.ViaScreen, Thought: "the button is at the top", At: &scenarios.Point{X: 31, Y: 42}, Before: a, After: b},
		journal.Step{Route: scenarios.ViaScreen, Check: true, Seen: "Итого 15", Box: []int{200, 100, 260, 114}, Before: b, After: b},
		journal.Step{Route: scenarios.ViaTestClient, Check: true, Seen: "Банк", Actual: []byte(`"\u0411\u0430\u043d\u043a"`), Before: b, After: a},
		journal.Step{Route: scenarios.ViaTestClient, Error: "no such field", Diagnostics: []byte(`{"windows":[]}`), Before: b, After: a},
	)
	s := must(f.Finish(r))
	if s.Status != verdict.Failed || s.Steps != 4 || s.LastSuccessfulStep.Index != 3 || !strings.HasPrefix(read(f, screenshotFile), "BM") {
		t.Errorf("%+v", s)
	}
	requireWords(t, read(f, SummaryFile), `"status": "failed"`, `"type": "CheckFailed"`)
	requireWords(t, read(f, workerFile), `"ok": false`, `"diagnosticsArtifact"`, `"category": "ui-step-failure"`)
	requireWords(t, read(f, diagnosticsFile), `"step": 4`, `"windows": []`)
	page := read(f, PageFile)
	requireWords(t, page, "steps: 4 of 9", `href="#step-4"`, "trying again", "the button is at the top", `<circle cx="31" cy="42"`,
		"read from pixels: «Итого 15»", `viewBox="86 86 288 42"`, "TestClient read «Банк»", "from pixels: «Банк»", "no such field", "Before these steps")
	if cards := strings.Count(page, "<article>"); cards != 3 {
		t.Errorf("%d cards: the batch's two steps share their frames", cards)
	}
}

func TestAPassSaysWhatItRestsOn(t *testing.T) {
	for words, step := range map[string]journal.Step{
		"nothing was checked": {Author: journal.ByUser},
		"s own checks":        {Author: journal.ByModel, Check: true},
		"that you asked for":  {Author: journal.ByUser, Check: true},
	} {
		f := must(Claim(t.TempDir()))
		must(f.Finish(Run{Record: journal.Record{Steps: numbered(step)}}))
		requireWords(t, read(f, PageFile), words)
	}
}

func TestAPassWithoutItsEvidenceIsNoPass(t *testing.T) {
	f := must(Claim(t.TempDir()))
	s, err := f.Finish(Run{Record: journal.Record{FrameErr: errors.New("disk full")}})
	if err == nil || s.Status != verdict.Broken {
		t.Errorf("a lost frame: %+v, %v", s, err)
	}
	for _, name := range []string{SummaryFile, workerFile, PageFile} {
		requireWords(t, read(f, name), "broken", "ReportFailure", "disk full")
	}

	f = must(Claim(t.TempDir()))
	if err := os.RemoveAll(f.Dir); err != nil {
		t.Fatal(err)
	}
	if s, err := f.Finish(Run{}); err == nil || s.Status != verdict.Broken {
		t.Errorf("a lost folder: %+v, %v", s, err)
	}
}
