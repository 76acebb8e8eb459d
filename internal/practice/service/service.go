// Package service is the practice base's server: the bridge's HTTP service,
// and the sessions of clients and managers.
package service

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
	"oko/internal/practice/remote"
	"oko/internal/practice/wording"
)

// Where the base and its bridge are published.
const (
	BaseName   = "practice"
	BridgePath = "/" + BaseName + "/hs/codex-test"
)

const maxBody = 16 << 20

// Service holds everything that the server knows.
type Service struct {
	user, password string
	actions        []string

	mu    sync.Mutex
	store *data.Store
	jobs  map[string]remote.Job
	// fetched holds the jobs whose present record has been read through the bridge.
	fetched     map[string]bool
	sessions    map[int]data.Actor
	lastSession int
}

// New makes a server with one user. The actions are the UI actions that its manager serves.
func New(setup *config.Setup, user, password string, actions []string) *Service {
	return &Service{
		user: user, password: password, actions: actions,
		store: data.NewStore(setup), jobs: map[string]remote.Job{}, fetched: map[string]bool{}, sessions: map[int]data.Actor{},
	}
}

// State reports the job ids, the applications with an open session, and a digest of the data.
func (s *Service) State() (jobs, sessions []string, digest string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(s.sessions)) {
		sessions = append(sessions, s.sessions[id].Application)
	}
	return slices.Sorted(maps.Keys(s.jobs)), sessions, s.store.Digest()
}

// Handler serves the bridge and the private protocol.
func (s *Service) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+BridgePath+"/health", s.endpoint(func([]byte) (int, any) { return s.bridge([]byte(`{"command":"Health"}`)) }))
	mux.Handle("POST "+BridgePath+"/command", s.endpoint(s.bridge))
	mux.Handle("POST /"+BaseName+remote.Path, s.endpoint(s.session))
	return mux
}

func (s *Service) endpoint(answer func(body []byte) (status int, reply any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if !strings.EqualFold(user, s.user) || subtle.ConstantTimeCompare([]byte(password), []byte(s.password)) != 1 {
			w.Header().Set("WWW-Authenticate", `Basic realm="1C:Enterprise"`)
			http.Error(w, remote.ErrPassword.Error(), http.StatusUnauthorized)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		status, reply := func() (int, any) {
			s.mu.Lock()
			defer s.mu.Unlock()
			return answer(body)
		}()
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply) // the caller has gone
	}
}

func (s *Service) newSession(application string) data.Actor {
	s.lastSession++
	return data.Actor{User: s.user, Application: application, Session: s.lastSession}
}

func (s *Service) session(body []byte) (int, any) {
	var request remote.Request
	var reply remote.Reply
	err := json.Unmarshal(body, &request)
	if err == nil {
		reply, err = s.sessionCall(request)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	return http.StatusOK, reply
}

func (s *Service) sessionCall(r remote.Request) (reply remote.Reply, err error) {
	who, open := s.sessions[r.Session]
	switch {
	case r.Op == remote.OpLogin:
		who = s.newSession(r.Text)
		s.sessions[who.Session] = who
		reply = remote.Reply{Session: who.Session, Source: s.store.Source, Faults: s.store.Active, Seed: s.store.Seed}
	case !open:
		err = wording.Error("Сеанс отсутствует или удален")
	case r.Op == remote.OpLogout:
		delete(s.sessions, r.Session)
	case r.Op == remote.OpLoad:
		reply.Objects = slices.Clone(s.store.Objects)
	case r.Op == remote.OpWrite && r.Object != nil:
		reply.Objects = make([]*data.Object, 1)
		reply.Objects[0], err = s.store.Write(who, r.Object, r.Mode)
	case r.Op == remote.OpLog:
		s.store.LogError(who, r.Text)
	case r.Op == remote.OpJobGet:
		reply.Job, err = s.job(r.Job.ID)
	case r.Op == remote.OpFetched:
		reply.Fetched = s.fetched[cut(r.Job.ID, jobIDWidth)]
	case r.Op == remote.OpJobSet:
		reply.Job = s.setJob(r.Job.ID, r.Job.Status, r.Job.Result)
	default:
		err = fmt.Errorf("unknown call %q", r.Op)
	}
	return reply, err
}
