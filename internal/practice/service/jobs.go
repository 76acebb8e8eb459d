package service

import (
	"encoding/json"
	"errors"
	"time"

	"oko/internal/practice/remote"
	"oko/internal/practice/wording"
)

// The widths of the job register's columns; longer text is cut without a word.
const (
	jobIDWidth  = 36
	statusWidth = 20
)

func cut(text string, width int) string {
	runes := []rune(text)
	return string(runes[:min(width, len(runes))])
}

// jsonText reads a string that holds JSON. Like the bridge, it turns an object into useless text.
func jsonText(raw json.RawMessage) string {
	var text string
	if len(raw) > 0 && json.Unmarshal(raw, &text) != nil {
		return "Соответствие"
	}
	return text
}

func (s *Service) job(id string) (remote.Job, error) {
	job, ok := s.jobs[cut(id, jobIDWidth)]
	if !ok {
		return job, wording.Error("Codex UI job was not found: " + id)
	}
	return job, nil
}

func (s *Service) setJob(id, status, result string) remote.Job {
	id = cut(id, jobIDWidth)
	delete(s.fetched, id)
	s.jobs[id] = remote.Job{
		ID: id, Scenario: s.jobs[id].Scenario, Status: cut(status, statusWidth), Result: result,
		UpdatedAt: time.Now().Format("2006-01-02T15:04:05"),
	}
	return s.jobs[id]
}

func (s *Service) queue(r *request, scenario string) (any, error) {
	id := cut(required[string](r, "jobId"), jobIDWidth)
	if r.err != nil {
		return nil, r.err
	}
	s.jobs[id] = remote.Job{Scenario: scenario}
	return s.setJob(id, "queued", ""), nil
}

func (s *Service) jobCreate(r *request) (any, error) {
	return s.queue(r, jsonText(required[json.RawMessage](r, "scenario")))
}

func (s *Service) suiteCreate(r *request) (any, error) {
	scenarios := required[[]json.RawMessage](r, "scenarios")
	if len(scenarios) == 0 {
		return nil, errors.New("scenarios must be a non-empty array")
	}
	suite, err := json.Marshal(object{
		"name": optional(r, "name", "ui-suite"), "scenarios": scenarios, "failFast": optional(r, "failFast", false),
	})
	if err != nil {
		return nil, err
	}
	return s.queue(r, string(suite))
}

func (s *Service) jobGet(r *request) (any, error) {
	job, err := s.job(required[string](r, "jobId"))
	if err == nil {
		s.fetched[job.ID] = true
	}
	return job, err
}

func (s *Service) jobSet(r *request) (any, error) {
	id, status := required[string](r, "jobId"), required[string](r, "status")
	if r.err != nil {
		return nil, r.err
	}
	return s.setJob(id, status, jsonText(r.fields["result"])), nil
}

func (s *Service) jobSetScenario(r *request) (any, error) {
	if _, err := s.jobGet(r); err != nil {
		return nil, err
	}
	return s.jobCreate(r)
}

func (s *Service) jobDelete(r *request) (any, error) {
	id := required[string](r, "jobId")
	delete(s.jobs, cut(id, jobIDWidth))
	delete(s.fetched, cut(id, jobIDWidth))
	return object{"jobId": id}, nil
}
