package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// Author is who asked for a step.
type Author string

// The authors. ByOko is a step that code added, such as the completion of a typed reference.
const (
	ByModel Author = "model"
	ByUser  Author = "user"
	ByOko   Author = "oko"
)

// Step is the record of a step: the fields of the bridge's step result, then Oko's evidence.
type Step struct {
	StepName
	Status              verdict.Status  `json:"status"`
	Actual              json.RawMessage `json:"actual,omitempty"`
	Error               string          `json:"error,omitempty"`
	DurationMs          int64           `json:"durationMs"`
	DiagnosticsArtifact string          `json:"diagnosticsArtifact,omitempty"`
	Diagnostics         json.RawMessage `json:"-"`

	Description string           `json:"description"`
	Author      Author           `json:"author"`
	Check       bool             `json:"check,omitempty"`
	Route       scenarios.Route  `json:"route,omitempty"`
	StepBack    string           `json:"stepBack,omitempty"`
	Thought     string           `json:"thought,omitempty"`
	Observation string           `json:"observation,omitempty"`
	Seen        string           `json:"seen,omitempty"`
	Note        string           `json:"note,omitempty"`
	At          *scenarios.Point `json:"at,omitempty"`
	To          *scenarios.Point `json:"to,omitempty"`
	// Box is the step's target, or where a check by pixels read its text: left, top, right and bottom.
	Box []int `json:"box,omitempty"`
	// Before and After are frames in the run's folder.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Entry is a step to record.
type Entry struct {
	executor.Evidence
	Author            Author
	StepBack, Thought string
	// Description replaces the step's own.
	Description string
}

func nameOf(step scenarios.Step, index int) StepName {
	return StepName{Index: index, Action: step.Action, Name: cmp.Or(step.Name, fmt.Sprintf("step-%d", index))}
}

// Begin reports that a step has started. Ahead counts the steps before it that are not yet recorded.
func (j *Journal) Begin(step scenarios.Step, ahead int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	name := nameOf(step, len(j.steps)+ahead+1)
	name.Name = j.o.Vault.Mask(name.Name)
	j.emit(Event{Stage: Running, Message: lang.Sprintf("step %d: %s", name.Index, step), CurrentStep: name.Index, Step: &name, Activity: true})
}

// Add records a finished step.
func (j *Journal) Add(e Entry) {
	vault := j.o.Vault
	s := Step{
		Status: verdict.Passed, Actual: vault.MaskJSON(e.Actual), Diagnostics: vault.MaskJSON(e.Diagnostics),
		DurationMs: e.Duration.Milliseconds(), Description: vault.Mask(cmp.Or(e.Description, e.Step.In(lang.Current()))),
		Author: e.Author, Check: e.Step.Action.IsCheck(), Route: e.Route,
		StepBack: vault.MaskReading(e.StepBack), Thought: vault.MaskReading(e.Thought),
		Seen: vault.MaskReading(e.Sight().In(lang.Current())), Note: vault.MaskReading(e.Remark().In(lang.Current())),
		At: e.Point(), To: e.Step.To,
	}
	s.Before, s.After = j.keepFrames(e.Before, e.After)
	if !e.Box.Empty() {
		s.Box = []int{e.Box.Min.X, e.Box.Min.Y, e.Box.Max.X, e.Box.Max.Y}
	}
	if e.Failure != nil {
		s.Status, s.Error = verdict.Skipped, vault.MaskReading(e.Failure.Error())
		if failed := (*executor.FailedError)(nil); errors.As(e.Failure, &failed) {
			s.Status = verdict.Failed
		}
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	s.StepName = nameOf(e.Step, len(j.steps)+1)
	s.Name = vault.Mask(s.Name)
	j.steps = append(j.steps, s)
	stage, message := Running, lang.Sprintf("step %d %s: %s", s.Index, s.Status, s.Description)
	if s.Error != "" {
		stage, message = Warning, message+": "+s.Error
	}
	j.emit(Event{Stage: stage, Message: message, CurrentStep: s.Index, Step: &s.StepName, Result: &s})
}

// Observe attaches to the last step what the model was told of it.
func (j *Journal) Observe(observation string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.steps) > 0 {
		j.steps[len(j.steps)-1].Observation = j.o.Vault.Mask(observation)
	}
}

// keepFrames names a step's frames, and stores them while the next step runs. Only one step's can be waiting.
func (j *Journal) keepFrames(before, after *image.RGBA) (beforeName, afterName string) {
	beforeName, storeBefore := j.nameFrame(before)
	afterName, storeAfter := j.nameFrame(after)
	j.storing.Lock()
	go func() {
		defer j.storing.Unlock()
		j.frameErr = cmp.Or(j.frameErr, storeBefore(), storeAfter())
	}()
	return beforeName, afterName
}

func (j *Journal) nameFrame(frame *image.RGBA) (name string, store func() error) {
	if frame == nil {
		return "", func() error { return nil }
	}
	return j.o.NameFrame(frame)
}
