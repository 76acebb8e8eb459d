package bridge

import (
	"encoding/json"
	"strings"

	"oko/internal/lang"
)

const (
	statusPassed = "passed"
	statusFailed = "failed"
)

// jobRequest is a command on the job register. Scenario and Result are strings that hold JSON.
type jobRequest struct {
	Command  string `json:"command"`
	JobID    string `json:"jobId"`
	Scenario string `json:"scenario,omitempty"`
	Status   string `json:"status,omitempty"`
	Result   string `json:"result,omitempty"`
}

// record is the job's one slot, which the manager, the client and we overwrite in turn.
type record struct {
	Status string `json:"status"`
	Result string `json:"result"`
}

func (r record) finished() bool { return r.Status == statusPassed || r.Status == statusFailed }

// report is a record's result: progress, or the final verdict.
type report struct {
	OK          bool      `json:"ok"`
	Status      string    `json:"status"`
	Name        string    `json:"name"`
	Error       string    `json:"error"`
	Stage       string    `json:"stage"`
	CurrentStep int       `json:"currentStep"`
	Steps       []outcome `json:"steps"`
}

// outcome is the manager's word on one step.
type outcome struct {
	Index       int             `json:"index"`
	Action      string          `json:"action"`
	Status      string          `json:"status"`
	Actual      json.RawMessage `json:"actual"`
	Error       string          `json:"error"`
	Diagnostics json.RawMessage `json:"diagnostics"`
	DurationMs  float64         `json:"durationMs"`
}

func (o outcome) passed() bool { return o.Status == statusPassed }

// fits checks that the report's steps are the start of this batch, and that only the last of them failed.
func (r report) fits(batch scenario) error {
	if r.Name != batch.Name {
		return lang.Errorf("it is of the batch %q, not %q", r.Name, batch.Name)
	}
	if len(r.Steps) > len(batch.Steps) {
		return lang.Errorf("it has %d steps, and %d were sent", len(r.Steps), len(batch.Steps))
	}
	for i, step := range r.Steps {
		if step.Index != i+1 || !strings.EqualFold(step.Action, string(batch.Steps[i].Action)) {
			return lang.Errorf("its step %d is not the %s that was sent", i+1, batch.Steps[i].Action)
		}
		if !step.passed() && (step.Status != statusFailed || i != len(r.Steps)-1) {
			return lang.Errorf("its step %d of %d has the status %q", i+1, len(r.Steps), step.Status)
		}
	}
	return nil
}

// agrees checks that a final report and its steps all tell the same verdict as the record's status.
func (r report) agrees(status string, batch scenario) error {
	if r.Status != status || r.OK != (status == statusPassed) {
		return lang.Errorf("the job is %s, but its result says %q and ok: %t", status, r.Status, r.OK)
	}
	if len(r.Steps) == 0 {
		return lang.Errorf("the job is %s, but its result has no steps", status)
	}
	if err := r.fits(batch); err != nil {
		return err
	}
	if last := r.Steps[len(r.Steps)-1]; last.passed() != r.OK {
		return lang.Errorf("the job is %s, but its last step is %s", status, last.Status)
	}
	if r.OK && len(r.Steps) < len(batch.Steps) {
		return lang.Errorf("it passed after %d of %d steps", len(r.Steps), len(batch.Steps))
	}
	return nil
}

// finalOutcomes reads a finished record. With no error there is at least one outcome.
func finalOutcomes(final record, batch scenario) ([]outcome, error) {
	var result report
	if err := json.Unmarshal([]byte(final.Result), &result); err != nil {
		return nil, lang.Errorf("%w: %w", ErrBadResult, err)
	}
	if final.Status == statusFailed && len(result.Steps) == 0 && result.Error != "" {
		if reportsLostClient(result.Error) {
			return nil, lang.Errorf("%w: %s", ErrClientLost, result.Error)
		}
		return nil, lang.Errorf("%w: %s", ErrNoResult, result.Error)
	}
	if err := result.agrees(final.Status, batch); err != nil {
		return nil, lang.Errorf("%w: %w", ErrBadResult, err)
	}
	last := len(result.Steps) - 1
	if step := result.Steps[last]; !step.passed() && reportsLostClient(step.Error) {
		return result.Steps[:last], lang.Errorf("%w: %s", ErrClientLost, step.Error)
	}
	return result.Steps, nil
}
