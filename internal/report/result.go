package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"runtime"
	"time"

	"golang.org/x/image/bmp"

	"oko/internal/heal"
	"oko/internal/journal"
	"oko/internal/model"
	"oko/internal/triage"
	"oko/internal/verdict"
)

// Run is everything that a finished run leaves. Its texts are already masked.
type Run struct {
	ID string
	// Name is the task, or the scenario's name, and Scenario is the path of its file.
	Name, Scenario string
	Target         string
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
	// Scenarios is set when the run had several.
	Scenarios []Summary `json:"scenarios,omitempty"`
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
	problems = append(problems, f.WriteJSON(workerFile, workerOf(r, s)), f.writePage(r, s, lastFrame))
	return f.conclude(s, errors.Join(problems...))
}

func unstored(err error) *verdict.Error {
	return verdict.Errorf(verdict.Broken, "ReportFailure", "the results could not be stored: %v", err)
}

// conclude writes the summary. A pass whose evidence could not be stored is no verdict.
func (f *Folder) conclude(s Summary, err error) (Summary, error) {
	spoil := func() {
		if err != nil && s.Status == verdict.Passed {
			s.Status, s.Error = verdict.Broken, unstored(err)
		}
	}
	spoil()
	err = errors.Join(err, f.WriteJSON(SummaryFile, s))
	spoil()
	return s, err
}

// backends are the names that the bridge's worker has for each system's desktop.
var backends = map[string]string{"linux": "xvfb", "windows": "windowsDesktop"}

func workerOf(r Run, s Summary) worker {
	ok := r.Reason == nil
	w := worker{
		SchemaVersion: 1, OK: ok, RunID: r.ID, Status: s.Status, Backend: backends[runtime.GOOS], Scenario: r.Scenario,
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
