package report

import (
	"time"

	"oko/internal/journal"
	"oko/internal/verdict"
)

// progressEvents bounds progress.json, which is rewritten at every event. worker.json has them all.
const progressEvents = 200

type progress struct {
	Status          verdict.Status  `json:"status"`
	LastHeartbeatAt time.Time       `json:"lastHeartbeatAt"`
	Current         journal.Event   `json:"current"`
	Events          []journal.Event `json:"events"`
}

// Begin writes the summary of a run that has only started, and returns the listener that keeps its
// progress.json current.
func (f *Folder) Begin(runID string) (journal.Listener, error) {
	now := time.Now().UTC()
	err := f.WriteJSON(SummaryFile, struct {
		RunID           string    `json:"runId"`
		Status          string    `json:"status"`
		StartedAt       time.Time `json:"startedAt"`
		LastHeartbeatAt time.Time `json:"lastHeartbeatAt"`
	}{runID, "starting", now, now})
	if err == nil && !f.inner {
		err = f.Reserve(1)
	}

	state := progress{Status: verdict.Running}
	return func(e journal.Event) {
		state.LastHeartbeatAt, state.Current = e.At, e
		state.Events = append(state.Events[max(0, len(state.Events)+1-progressEvents):], e)
		if e.Final {
			state.Status = verdict.Status(e.Stage)
		}
		_ = f.WriteJSON(progressFile, state) // a disk that fails here is reported with the final files
	}, err
}
