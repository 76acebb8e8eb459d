// Package practice is the practice base: a small desktop application that looks and behaves like a
// 1C:Enterprise client, takes its command line and serves the CodexTestBridge protocol.
//
// There are three parties, as with 1C. Serve starts the server; Main is the client or the test manager.
package practice

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/manager"
	"oko/internal/practice/service"
)

// userName occurs nowhere else, so that masking it spoils no other text.
const userName = "PracticeTester"

// Options choose the application and what is wrong with it.
type Options struct {
	// ConfigFile describes the application. Empty means the built-in one.
	ConfigFile string
	// Faults are names from Faults.
	Faults []string
	// Seed fixes the moment of the popup fault and the delays of the slow one.
	Seed int64
}

func (o Options) setup() (*config.Setup, error) {
	c, err := config.Load(o.ConfigFile)
	if err != nil {
		return nil, err
	}
	return c.With(o.Faults, o.Seed)
}

// Validate checks the configuration and the faults, and starts nothing.
func Validate(o Options) error {
	_, err := o.setup()
	return err
}

// Faults lists the faults that the base can be started with.
func Faults() []string { return config.FaultNames() }

// Server is the base's server. Its data are in memory and end with it.
type Server struct {
	address, password string
	service           *service.Service
	http              *http.Server
}

// Serve starts a server on a free loopback port.
func Serve(o Options) (*Server, error) {
	setup, err := o.setup()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the practice base: %w", err)
	}
	s := &Server{address: listener.Addr().String(), password: rand.Text()}
	s.service = service.New(setup, userName, s.password, manager.Actions())
	s.http = &http.Server{Handler: s.service.Handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // it ends only at Close
	return s, nil
}

// Connection is the value of /S.
func (s *Server) Connection() string { return s.address + `\` + service.BaseName }

// BridgeURL is the base URL of the bridge's HTTP service.
func (s *Server) BridgeURL() string { return "http://" + s.address + service.BridgePath }

// Credentials are needed by the bridge and at log-in.
func (s *Server) Credentials() (user, password string) { return userName, s.password }

// Close stops the server.
func (s *Server) Close() error { return s.http.Close() }

// Snapshot is the server's state, for tests of what a run leaves behind.
type Snapshot struct {
	// Jobs are the ids in the job register, sorted.
	Jobs []string
	// Users are the names of the base's users.
	Users []string
	// Sessions has "1CV8C" for each client and "TestManager" for each manager that is logged in.
	// A client that was killed or crashed stays here.
	Sessions []string
	// Digest changes whenever the data do.
	Digest string
}

// Snapshot reports the server's state.
func (s *Server) Snapshot() Snapshot {
	jobs, sessions, digest := s.service.State()
	return Snapshot{Jobs: jobs, Users: []string{userName}, Sessions: sessions, Digest: digest}
}
