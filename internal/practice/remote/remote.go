// Package remote is how a client or a manager talks to the practice base's server:
// a private protocol that stands in for 1C's own.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/wording"
)

// Path is where the server takes these calls, under the base's name.
const Path = "/session"

// The calls.
const (
	OpLogin   = "login"
	OpLogout  = "logout"
	OpLoad    = "load"
	OpWrite   = "write"
	OpLog     = "log"
	OpJobGet  = "jobGet"
	OpJobSet  = "jobSet"
	OpFetched = "fetched"
)

// Applications that hold a session.
const (
	Client  = "1CV8C"
	Manager = "TestManager"
)

// Reasons why a session cannot start, in the words of 1C's dialogs.
var (
	ErrNoBase   = wording.Error("Информационная база не обнаружена")
	ErrPassword = wording.Error("Идентификация пользователя не выполнена")
)

// Job is a record of the bridge's job register.
type Job struct {
	ID        string `json:"jobId"`
	Scenario  string `json:"scenario"`
	Status    string `json:"status"`
	Result    string `json:"result"`
	UpdatedAt string `json:"updatedAt"`
}

// Request is one call; Op says which of the other fields count.
type Request struct {
	Op      string
	Session int
	Text    string
	Object  *data.Object
	Mode    data.Mode
	Job     Job
}

// Reply answers a Request.
type Reply struct {
	Error   string
	Session int
	Source  []byte
	Faults  []string
	Seed    int64
	Objects []*data.Object
	Job     Job
	Fetched bool
}

// Session is a logged-in connection.
type Session struct {
	Setup *config.Setup

	url, user, password string
	id                  int
	http                *http.Client
}

// Login opens a session in the base at host:port\name.
func Login(ctx context.Context, connection, user, password, application string) (*Session, error) {
	s := &Session{
		url:  "http://" + strings.ToLower(strings.Replace(connection, `\`, "/", 1)) + Path,
		user: user, password: password,
		http: &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{}},
	}
	reply, err := s.call(ctx, Request{Op: OpLogin, Text: application})
	if errors.Is(err, ErrPassword) {
		return nil, err
	} else if err != nil {
		return nil, ErrNoBase
	}
	c, err := config.Parse(reply.Source)
	if err != nil {
		return nil, err
	}
	s.id = reply.Session
	s.Setup, err = c.With(reply.Faults, reply.Seed)
	return s, err
}

func (s *Session) call(ctx context.Context, r Request) (Reply, error) {
	var reply Reply
	r.Session = s.id
	body, err := json.Marshal(r)
	if err != nil {
		return reply, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.SetBasicAuth(s.user, s.password)
	response, err := s.http.Do(request)
	if err != nil {
		return reply, wording.Error("Сеанс отсутствует или удален")
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusUnauthorized {
		return reply, ErrPassword
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return reply, fmt.Errorf("reading the server's answer: %w", err)
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

// Logout ends the session. A server that is gone has ended it already.
func (s *Session) Logout(ctx context.Context) {
	_, _ = s.call(ctx, Request{Op: OpLogout})
	s.http.CloseIdleConnections()
}

// Load fetches all the data; a practice base is small.
func (s *Session) Load(ctx context.Context) ([]*data.Object, error) {
	reply, err := s.call(ctx, Request{Op: OpLoad})
	return reply.Objects, err
}

// Write stores an object and returns it as stored.
func (s *Session) Write(ctx context.Context, o *data.Object, mode data.Mode) (*data.Object, error) {
	reply, err := s.call(ctx, Request{Op: OpWrite, Object: o, Mode: mode})
	if err != nil {
		return nil, err
	}
	return reply.Objects[0], nil
}

// LogError puts a script error into the event log.
func (s *Session) LogError(ctx context.Context, text string) error {
	_, err := s.call(ctx, Request{Op: OpLog, Text: text})
	return err
}

// Job reads a job.
func (s *Session) Job(ctx context.Context, id string) (Job, error) {
	reply, err := s.call(ctx, Request{Op: OpJobGet, Job: Job{ID: id}})
	return reply.Job, err
}

// Fetched reports whether a job's present record has been read through the bridge.
func (s *Session) Fetched(ctx context.Context, id string) (bool, error) {
	reply, err := s.call(ctx, Request{Op: OpFetched, Job: Job{ID: id}})
	return reply.Fetched, err
}

// SetJob replaces a job's status, and its result with the JSON text of result.
func (s *Session) SetJob(ctx context.Context, id, status string, result any) error {
	text, err := json.Marshal(result)
	if err != nil {
		return err
	}
	_, err = s.call(ctx, Request{Op: OpJobSet, Job: Job{ID: id, Status: status, Result: string(text)}})
	return err
}
