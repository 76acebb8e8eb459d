package jobs

import (
	"time"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
)

// The refusals that a caller may want to tell apart. Any other error of a Queue's method is a wrong request.
var (
	// ErrNotFound is also the answer about another caller's job.
	ErrNotFound = lang.Errorf("there is no such job")
	// ErrBusy means that a limit is reached, and the same request may succeed later.
	ErrBusy = lang.Errorf("the server is busy")
	// ErrForbidden means that the configuration does not let this caller do that.
	ErrForbidden = lang.Errorf("not allowed")
)

// State is where a job is in its life. It says nothing of the verdict.
type State string

// The states. Interrupted is for a job that a stop of the server cut off.
const (
	Queued      State = "queued"
	Running     State = "running"
	Finished    State = "finished"
	Cancelled   State = "cancelled"
	Interrupted State = "interrupted"
)

// Job is a snapshot of a job. Its texts have their secrets masked.
type Job struct {
	ID     string `json:"job_id"`
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"`
	// Name is that of its first case.
	Name  string `json:"name"`
	State State  `json:"state"`
	// Completed says that nothing more will happen, and Passed that it finished and every case passed.
	Completed bool `json:"completed"`
	Passed    bool `json:"passed"`

	Created time.Time `json:"created"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`

	// Cases are those that have ended, in order. Pending holds the ids of the rest; the first is under way.
	Cases   []Result `json:"cases"`
	Pending []string `json:"pending,omitempty"`
	// Parts are the scenarios that have ended in the case under way, if it has several.
	Parts []Part `json:"parts_so_far,omitempty"`
	// Doing is the message of the latest event.
	Doing string `json:"doing,omitempty"`

	Attended bool `json:"attended,omitempty"`
	// Live says that there is a desktop to watch, and Held that a person has taken it over.
	Live bool `json:"live,omitempty"`
	Held bool `json:"held,omitempty"`
	// Paused says that a held job has finished its step, so the person's input is taken.
	Paused   bool      `json:"paused,omitempty"`
	Question *Question `json:"question,omitempty"`
}

// Result is how a case ended.
type Result struct {
	ID     string         `json:"id"`
	Name   string         `json:"name,omitempty"`
	Status verdict.Status `json:"status"`
	Passed bool           `json:"passed"`
	Error  *verdict.Error `json:"error,omitempty"`
	// Text sums up a plan, a walk or a review for a person.
	Text       string `json:"text,omitempty"`
	Steps      int    `json:"steps"`
	ModelCalls int    `json:"model_calls"`
	DurationMs int64  `json:"duration_ms"`
	// Folder is the run's folder. It is empty if nothing was started.
	Folder string `json:"folder,omitempty"`
	// Parts are the scenarios of a suite, a folder or a plan.
	Parts []Part `json:"parts,omitempty"`

	Saved *report.Saved `json:"saved,omitempty"`
	// Draft is set for a task that passed and was not saved. A job of kind Save saves it.
	Draft *runner.Draft `json:"draft,omitempty"`
	// Heals are the repairs that a run proposes. AcceptHeal applies one.
	Heals []Heal `json:"heals,omitempty"`
	// TakenOver says that a person used the mouse or the keyboard during the case.
	TakenOver bool `json:"taken_over,omitempty"`
}

// Part is one scenario of a case that has several.
type Part struct {
	Name   string         `json:"name"`
	Status verdict.Status `json:"status"`
	Error  string         `json:"error,omitempty"`
	// Folder is its own inside the case's.
	Folder string `json:"folder,omitempty"`
}

// Heal is a scenario that passed once it was repaired.
type Heal struct {
	// Path is the scenario's in the caller's folder. It is empty for one that was sent inline.
	Path string `json:"path,omitempty"`
	// Diff is the repair, as the text of a unified diff.
	Diff string `json:"diff"`
	// Caution names the renames that are guesses.
	Caution string `json:"caution,omitempty"`
	// Accepted is set once the file has been changed.
	Accepted bool `json:"accepted,omitempty"`
}

// Event is a journal's event within a job.
type Event struct {
	// Seq counts a job's events from 1.
	Seq  int    `json:"seq"`
	Case string `json:"case"`
	journal.Event
	// Record is the step whose end the event reports. Its frames are files of the case's folder.
	Record *journal.Step `json:"record,omitempty"`
}

// Question waits for the person who attends a job.
type Question struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
	// Permission is set for a guarded write, which takes Reply.Allow. Otherwise the model asks, and takes Reply.Text.
	Permission bool `json:"permission"`
}

// Reply answers the question with that ID.
type Reply struct {
	ID    int    `json:"id"`
	Text  string `json:"text,omitempty"`
	Allow bool   `json:"allow,omitempty"`
}

// Case returns the ended case with an id. An empty id is the only case of a job that has one.
func (j Job) Case(id string) (Result, bool) {
	for _, c := range j.Cases {
		if c.ID == id || id == "" && len(j.Cases)+len(j.Pending) == 1 {
			return c, true
		}
	}
	return Result{}, false
}

// CaseIDs lists the cases in order, ended or not.
func (j Job) CaseIDs() []string {
	var ids []string
	for _, ended := range j.Cases {
		ids = append(ids, ended.ID)
	}
	return append(ids, j.Pending...)
}

// end completes a job. The cases that were still to come get a result too, so that none is lost.
func (j *Job) end(state State) {
	for _, id := range j.Pending {
		reason := verdict.Errorf(verdict.Interrupted, "Interrupted", "the job was %s before this case ended", state)
		j.Cases = append(j.Cases, Result{ID: id, Status: verdict.Interrupted, Error: reason})
	}
	j.State, j.Completed, j.Passed, j.Ended = state, true, state == Finished, time.Now().UTC()
	j.Pending, j.Parts, j.Doing, j.Live, j.Held, j.Question = nil, nil, "", false, false, nil
	for _, c := range j.Cases {
		j.Passed = j.Passed && c.Passed
	}
}

func resultOf(s report.Summary) Result {
	r := Result{
		Name: s.Name, Status: s.Status, Passed: s.Status == verdict.Passed, Error: s.Error,
		Steps: s.Steps, ModelCalls: s.ModelCalls, DurationMs: s.DurationMs, Saved: s.Saved,
	}
	for _, scenario := range s.Scenarios {
		r.Parts = append(r.Parts, partOf(scenario))
	}
	return r
}

func partOf(scenario report.Summary) Part {
	part := Part{Name: scenario.Name, Status: scenario.Status, Folder: scenario.Folder}
	if scenario.Error != nil {
		part.Error = scenario.Error.Message
	}
	return part
}
