package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/image/bmp"

	"oko/internal/about"
	"oko/internal/allure"
	"oko/internal/heal"
	"oko/internal/journal"
	"oko/internal/junit"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/triage"
	"oko/internal/verdict"
)

// Run is everything that a finished run leaves. Its texts are already masked.
type Run struct {
	ID string
	// Name is the task, or the scenario's name, and Scenario is the path of its file.
	Name, Scenario string
	// Target is the same in every language, and TargetTitle is for the page.
	Target, TargetTitle string
	// Item names the scenario among those of a suite file.
	Item string
	Tags []string
	// Lang is the language of Triage and Healing.
	Lang lang.Language
	// Worker counts from 1 in a suite. Warm is set if the client was taken over from an earlier scenario.
	Worker int
	Warm   bool
	// Attempts are the scenario's earlier runs, none of which passed.
	Attempts []Summary
	// Reason is nil for a pass.
	Reason *verdict.Error
	journal.Record
	Usage   model.Usage
	Batches int
	Processes
	// Stages holds the reports of server stages, under the names that the bridge's tools give them.
	Stages map[string]json.RawMessage
	// LastScreen is the screen at the end of the run. A pass usually has none.
	LastScreen *image.RGBA
	Saved      *Saved
	// Triage says why the run failed; a healed run keeps it. Healing is nil unless healing was asked for.
	Triage  *triage.Diagnosis
	Healing *heal.Result
}

// Saved is the scenario that a task was saved as.
type Saved struct {
	Path string `json:"path"`
	// Proved is set if the file has passed a replay. Otherwise Note says why it was not tried.
	Proved bool   `json:"proved"`
	Note   string `json:"note,omitempty"`
}

// Processes describes what a run started.
type Processes struct {
	Client     *Process `json:"client,omitempty"`
	Manager    *Process `json:"manager,omitempty"`
	JobID      string   `json:"jobId,omitempty"`
	ClientLog  string   `json:"clientLog,omitempty"`
	ManagerLog string   `json:"managerLog,omitempty"`
}

// Process is a started program, with a masked command line.
type Process struct {
	PID     int      `json:"pid"`
	Command []string `json:"command"`
}

// Status is the run's verdict.
func (r Run) Status() verdict.Status {
	if r.Reason == nil {
		return verdict.Passed
	}
	return r.Reason.Status
}

// Summary is summary.json: the fields of the bridge's worker, then Oko's.
type Summary struct {
	RunID              string            `json:"runId"`
	Status             verdict.Status    `json:"status"`
	DurationMs         int64             `json:"durationMs"`
	LastSuccessfulStep *journal.StepName `json:"lastSuccessfulStep"`
	Error              *verdict.Error    `json:"error"`
	Artifacts          Artifacts         `json:"artifacts"`

	Name              string `json:"name"`
	Steps             int    `json:"steps"`
	ModelCalls        int    `json:"modelCalls"`
	Tokens            Tokens `json:"tokens"`
	TestClientBatches int    `json:"testClientBatches"`
	Saved             *Saved `json:"saved,omitempty"`
	// Healed is set if the scenario passed only after a repair, which Healing describes.
	Healed  bool              `json:"healed,omitempty"`
	Triage  *triage.Diagnosis `json:"triage,omitempty"`
	Healing *heal.Result      `json:"healing,omitempty"`

	StartedAt   time.Time     `json:"startedAt,omitzero"`
	Target      string        `json:"target,omitempty"`
	TargetTitle string        `json:"-"`
	Lang        lang.Language `json:"lang,omitempty"`
	// File is the scenario's path from the working folder, with forward slashes.
	File string   `json:"file,omitempty"`
	Item string   `json:"item,omitempty"`
	Tags []string `json:"tags,omitempty"`
	// Folder is the run's own inside a suite's, and Picture is the frame in it that tells the most.
	Folder  string `json:"folder,omitempty"`
	Picture string `json:"picture,omitempty"`
	Worker  int    `json:"worker,omitempty"`
	Warm    bool   `json:"warm,omitempty"`
	// Flaky is set if the scenario passed only after its Attempts.
	Flaky    bool      `json:"flaky,omitempty"`
	Attempts []Summary `json:"attempts,omitempty"`

	// The rest is set for a suite. Counts goes by status, and by the marks "flaky" and "healed".
	Counts    map[string]int `json:"counts,omitzero"`
	Selection *Selection     `json:"selection,omitempty"`
	Problems  []Problem      `json:"problems,omitempty"`
	Scenarios []Summary      `json:"scenarios,omitempty"`
}

// Tokens is what the model's requests cost.
type Tokens struct {
	Prompt     int  `json:"prompt"`
	Completion int  `json:"completion"`
	Estimated  bool `json:"estimated,omitempty"`
}

// Artifacts holds the absolute paths of a run's files.
type Artifacts struct {
	Summary     string `json:"summary"`
	Progress    string `json:"progress,omitempty"`
	Worker      string `json:"worker,omitempty"`
	Report      string `json:"report"`
	Diagnostics string `json:"diagnostics,omitempty"`
	Screenshot  string `json:"screenshot,omitempty"`
}

// worker is worker.json, the report of the bridge's worker.
type worker struct {
	SchemaVersion int            `json:"schemaVersion"`
	OkoVersion    string         `json:"okoVersion"`
	OK            bool           `json:"ok"`
	RunID         string         `json:"runId"`
	Status        verdict.Status `json:"status"`
	Backend       string         `json:"backend"`
	Scenario      string         `json:"scenario,omitempty"`
	StartedAt     time.Time      `json:"startedAt"`
	FinishedAt    time.Time      `json:"finishedAt"`
	DurationMs    int64          `json:"durationMs"`
	Processes
	ResultTransport  string                     `json:"resultTransport,omitempty"`
	ManagerResult    stepResults                `json:"managerResult"`
	Server           map[string]json.RawMessage `json:"server,omitempty"`
	Progress         []journal.Event            `json:"progress"`
	Artifacts        Artifacts                  `json:"artifacts"`
	Error            *verdict.Error             `json:"error,omitempty"`
	AgentUI          agentUI                    `json:"agentUi"`
	AgentDiagnostics *agentDiagnostics          `json:"agentDiagnostics,omitempty"`
}

type stepResults struct {
	OK     bool           `json:"ok"`
	Status verdict.Status `json:"status"`
	Name   string         `json:"name"`
	Count  int            `json:"count"`
	Steps  []journal.Step `json:"steps"`
}

// Finish writes the files of a finished run, as many as it can, and the summary last.
func (f *Folder) Finish(r Run) (Summary, error) {
	if r.Reason == nil && r.FrameErr != nil {
		// Known this early, it reaches the page and worker.json too.
		r.Reason = unstored(r.FrameErr)
	}
	s := Summary{
		RunID: r.ID, Status: r.Status(), DurationMs: r.Ended.Sub(r.Began).Milliseconds(), Error: r.Reason,
		Artifacts: Artifacts{Summary: f.Path(SummaryFile), Progress: f.Path(progressFile), Worker: f.Path(workerFile), Report: f.Path(PageFile)},
		Name:      r.Name, Steps: len(r.Steps), ModelCalls: r.Usage.Calls, TestClientBatches: r.Batches, Saved: r.Saved,
		Tokens: Tokens{r.Usage.PromptTokens, r.Usage.CompletionTokens, r.Usage.Estimated},
		Triage: r.Triage, Healing: r.Healing, Healed: r.Healing != nil && r.Healing.Healed,
		StartedAt: r.Began, Target: r.Target, Lang: r.Lang, File: junit.Path(r.Scenario), Item: r.Item, Tags: r.Tags,
		Worker: r.Worker, Warm: r.Warm, Attempts: r.Attempts,
	}
	if s.Flaky = r.Reason == nil && len(r.Attempts) > 0 && !s.Healed; f.inner {
		s.Folder = filepath.Base(f.Dir)
	}
	for i, step := range r.Steps {
		if step.Status == verdict.Passed {
			s.LastSuccessfulStep = &r.Steps[i].StepName
		}
	}
	problems := []error{r.FrameErr}
	var lastFrame string
	if r.Reason != nil {
		s.Artifacts.Diagnostics = f.Path(diagnosticsFile)
		problems = append(problems, f.WriteJSON(diagnosticsFile, diagnostics(r, s.Artifacts.Diagnostics)))
	}
	if r.LastScreen != nil {
		var screenshot bytes.Buffer
		var err error
		s.Artifacts.Screenshot = f.Path(screenshotFile)
		lastFrame, err = f.SaveFrame(r.LastScreen)
		problems = append(problems, err, bmp.Encode(&screenshot, r.LastScreen), f.Write(screenshotFile, screenshot.Bytes()))
	}
	if s.Picture = lastFrame; r.Triage != nil && r.Triage.Picture != "" {
		s.Picture = r.Triage.Picture
	}
	problems = append(problems, f.WriteJSON(workerFile, workerOf(r, s)))
	f.spoil(&s, errors.Join(problems...))
	problems = append(problems, f.writeAllure(s))
	_ = os.Remove(f.Path(reserveFile)) // there may be none
	if f.spoil(&s, errors.Join(problems...)); r.Reason == nil {
		r.Reason = s.Error
	}
	return f.conclude(s, errors.Join(problems...), f.writePage(r, s, lastFrame))
}

const reportFailure = "ReportFailure"

func unstored(err error) *verdict.Error {
	return verdict.Errorf(verdict.Broken, reportFailure, "the results could not be stored: %v", err)
}

// spoil takes a pass away if its evidence could not be stored.
func (s *Summary) spoil(err error) {
	if err == nil || s.Status != verdict.Passed {
		return
	}
	s.Status, s.Error, s.Flaky = verdict.Broken, unstored(err), false
	if s.Counts != nil {
		s.Problems = append(s.Problems, Problem{s.Status, s.Error.Type, s.Error.Message})
	}
}

// spoil also removes the files that already tell of the pass.
func (f *Folder) spoil(s *Summary, err error) {
	if err == nil || s.Status != verdict.Passed {
		return
	}
	s.spoil(err)
	f.mu.Lock()
	defer f.mu.Unlock()
	for name := range f.ours {
		// In a suite, Allure's results are those of its scenarios, whose verdicts stand.
		if name == workerFile || name == PageFile || name == junit.FileName || s.Counts == nil && path.Dir(name) == allure.Dir {
			_ = os.Remove(f.Path(name)) // it may be the one that could not be written
		}
	}
	if s.Artifacts.Worker = ""; f.ours[PageFile] {
		s.Artifacts.Report = ""
	}
}

// conclude writes what programs read: junit.xml, and the summary last.
func (f *Folder) conclude(s Summary, err, pageErr error) (Summary, error) {
	if err = errors.Join(err, pageErr); pageErr != nil {
		s.Artifacts.Report = ""
	}
	f.spoil(&s, err)
	err = errors.Join(err, f.writeJUnit(s))
	f.spoil(&s, err)
	err = errors.Join(err, f.WriteJSON(SummaryFile, s))
	f.spoil(&s, err)
	return s, err
}

// backends are the names that the bridge's worker has for each system's desktop.
var backends = map[string]string{"linux": "xvfb", "windows": "windowsDesktop"}

func workerOf(r Run, s Summary) worker {
	ok := r.Reason == nil
	w := worker{
		SchemaVersion: about.ResultsFormat, OkoVersion: about.This().Version(),
		OK: ok, RunID: r.ID, Status: s.Status, Backend: backends[runtime.GOOS], Scenario: r.Scenario,
		StartedAt: r.Began, FinishedAt: r.Ended, DurationMs: s.DurationMs, Processes: r.Processes,
		ManagerResult: stepResults{OK: ok, Status: s.Status, Name: r.Name, Count: len(r.Steps), Steps: append([]journal.Step{}, r.Steps...)},
		Server:        r.Stages, Progress: r.Events, Artifacts: s.Artifacts, Error: r.Reason,
		AgentUI:          agentUI{OK: ok, RunID: r.ID, Artifacts: s.Artifacts, Screens: screens(r.Steps)},
		AgentDiagnostics: advise(r.Reason),
	}
	if r.JobID != "" {
		w.ResultTransport = "bridgeJob"
	}
	return w
}

type diagnostic struct {
	Step   int             `json:"step"`
	Action string          `json:"action"`
	Data   json.RawMessage `json:"data"`
}

// diagnostics lists the failed steps with TestClient's view of the windows, where it gave one, and points
// each of them to the file.
func diagnostics(r Run, path string) []diagnostic {
	list := []diagnostic{}
	for i, step := range r.Steps {
		if step.Status != verdict.Failed {
			continue
		}
		data := step.Diagnostics
		if len(data) == 0 {
			data, _ = json.Marshal(map[string]string{"error": step.Error, "seen": step.Seen, "frame": step.After}) // only strings
		}
		r.Steps[i].DiagnosticsArtifact = path
		list = append(list, diagnostic{Step: step.Index, Action: string(step.Action), Data: data})
	}
	if len(list) == 0 {
		data, _ := json.Marshal(map[string]string{"error": r.Reason.Message}) // only strings
		list = append(list, diagnostic{Step: len(r.Steps), Action: "run", Data: data})
	}
	return list
}
