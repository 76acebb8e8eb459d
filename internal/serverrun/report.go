package serverrun

import (
	"encoding/json"
	"time"

	"oko/internal/verdict"
)

// CleanupFailed is the status of a scenario whose steps passed and whose clean-up did not.
// It is for reports only: the exit code comes from Report.Err.
const CleanupFailed verdict.Status = "cleanupFailed"

// Report is the outcome of a server scenario, with the fields of the bridge worker's report.
type Report struct {
	SchemaVersion int    `json:"schemaVersion"`
	OK            bool   `json:"ok"`
	RunID         string `json:"runId"`
	Name          string `json:"name"`
	// Status is passed, failed, broken, interrupted or CleanupFailed.
	Status     verdict.Status  `json:"status"`
	StartedAt  time.Time       `json:"startedAt"`
	FinishedAt time.Time       `json:"finishedAt"`
	DurationMs int64           `json:"durationMs"`
	Steps      []StepReport    `json:"steps"`
	Cleanup    []CleanupReport `json:"cleanup"`
	// Outputs holds the answers that the scenario saved, by alias.
	Outputs        map[string]json.RawMessage `json:"outputs"`
	CreatedObjects []Object                   `json:"createdObjects"`
	Error          string                     `json:"error,omitempty"`
	// Err is nil exactly when OK is true. verdict.Of tells a failure from the lack of a verdict.
	Err error `json:"-"`
}

// StepReport is the outcome of one step.
type StepReport struct {
	// Index starts at 1.
	Index    int            `json:"index"`
	Name     string         `json:"name"`
	Status   verdict.Status `json:"status"`
	Attempts int            `json:"attempts"`
	// Request keeps its ${env:NAME} placeholders, and shows redacted parts as ***.
	Request    json.RawMessage `json:"request"`
	Response   json.RawMessage `json:"response,omitempty"`
	SaveAs     string          `json:"saveAs,omitempty"`
	Error      string          `json:"error,omitempty"`
	DurationMs int64           `json:"durationMs"`
}

// CleanupReport is the outcome of one deletion, or of one command of "finally".
type CleanupReport struct {
	Request  json.RawMessage `json:"request"`
	OK       bool            `json:"ok"`
	Response json.RawMessage `json:"response,omitempty"`
	Error    string          `json:"error,omitempty"`
	// Err is nil exactly when OK is true.
	Err error `json:"-"`
}

// Object is something that a step created in the infobase.
type Object struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	UUID string `json:"uuid"`
}

func (r *Report) finish(status verdict.Status, err error) {
	r.OK, r.Status, r.Err, r.Error = err == nil, status, err, errorText(err)
	r.FinishedAt = time.Now().UTC()
	r.DurationMs = r.FinishedAt.Sub(r.StartedAt).Milliseconds()
}

func statusOf(err error) verdict.Status {
	if err == nil {
		return verdict.Passed
	}
	return verdict.Of(err).Status
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// failure is an error that is a verdict on the application, or on the scenario's idea of it.
func failure(format string, args ...any) error {
	return verdict.Errorf(verdict.Failed, "ScenarioFailure", format, args...)
}
