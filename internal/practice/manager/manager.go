// Package manager is the practice base's TestManager: it reads one job, runs the bridge's
// UI actions on a client, and writes progress and the result back into the job.
package manager

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"oko/internal/practice/remote"
	"oko/internal/practice/testport"
	"oko/internal/practice/wording"
)

const (
	pollInterval   = 25 * time.Millisecond
	connectTimeout = 90 * time.Second
	quitTimeout    = 5 * time.Second
)

// object is a JSON object written into the job.
type object = map[string]any

type manager struct {
	session      *remote.Session
	job, address string

	conn    *testport.Conn
	view    *testport.View
	aliases map[string]int
}

// Run serves one job against the client at address. The verdict goes into the job;
// an error means that it could not be stored.
func Run(ctx context.Context, session *remote.Session, job, address string) error {
	m := &manager{session: session, job: job, address: address}
	result, closeClient, err := m.runJob(ctx)
	if err != nil {
		result = object{"ok": false, "status": "failed", "error": err.Error()}
	}
	err = session.SetJob(ctx, job, fmt.Sprint(result["status"]), result)
	if m.conn != nil {
		if closeClient {
			quit, cancel := context.WithTimeout(ctx, quitTimeout)
			defer cancel()
			_ = m.do(quit, testport.OpQuit, nil) // the client exits without answering
		}
		_ = m.conn.Close()
	}
	return err
}

func (m *manager) runJob(ctx context.Context) (result object, closeClient bool, err error) {
	job, err := m.session.Job(ctx, m.job)
	if err != nil {
		return nil, false, err
	}
	if err := m.session.SetJob(ctx, m.job, "running", object{"ok": true, "status": "running", "stage": "manager-startup"}); err != nil {
		return nil, false, err
	}
	var s suite
	if err := json.Unmarshal([]byte(job.Scenario), &s); err != nil {
		return nil, false, wording.Errorf("Ошибка чтения JSON: %v", err)
	}
	if !m.connect(ctx) {
		return nil, false, wording.Error("TestClient initial connection was not established")
	}
	if s.Scenarios != nil {
		return m.runSuite(ctx, s), true, nil
	}
	scenario, err := parseScenario([]byte(job.Scenario))
	if err == nil {
		result, err = m.runScenario(ctx, scenario)
	}
	return result, scenario.CloseTestClientOnFinish, err
}

func (m *manager) connect(ctx context.Context) bool {
	connected, _ := poll(ctx, connectTimeout, func() (bool, error) {
		conn, err := testport.Dial(ctx, m.address)
		m.conn = conn
		return err == nil && m.look(ctx) == nil, nil
	})
	return connected
}

// poll tries until it succeeds, fails or runs out of time; it always tries once.
func poll(ctx context.Context, timeout time.Duration, try func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(timeout)
	for {
		if done, err := try(); done || err != nil || !time.Now().Before(deadline) {
			return done, err
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return false, err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// call sends a request and keeps the view that comes back.
func (m *manager) call(ctx context.Context, r testport.Request) error {
	view, err := m.conn.Do(ctx, r)
	m.view = cmp.Or(view, m.view)
	return err
}

func (m *manager) do(ctx context.Context, op testport.Op, n *testport.Node) error {
	r := testport.Request{Op: op}
	if n != nil {
		r.ID = n.ID
	}
	return m.call(ctx, r)
}

func (m *manager) look(ctx context.Context) error { return m.do(ctx, testport.OpLook, nil) }

// until looks at the client until holds is true of the view, and returns missed if it never is.
func (m *manager) until(ctx context.Context, timeout time.Duration, missed error, holds func() bool) error {
	ok, err := poll(ctx, timeout, func() (bool, error) {
		if holds() {
			return true, nil
		}
		err := m.look(ctx)
		return err == nil && holds(), err
	})
	if !ok {
		return cmp.Or(err, missed)
	}
	return nil
}

// exchange puts a request into the job's one slot and waits for an answer that it accepts.
func (m *manager) exchange(ctx context.Context, status string, request object, timeout time.Duration, accept func(remote.Job) bool) (bool, error) {
	if err := m.session.SetJob(ctx, m.job, status, request); err != nil {
		return false, err
	}
	return poll(ctx, timeout, func() (bool, error) {
		job, err := m.session.Job(ctx, m.job)
		return err == nil && accept(job), err
	})
}

// askWorker requests input from the operating system.
func (m *manager) askWorker(ctx context.Context, timeout time.Duration, request object) error {
	// The request overwrites the step's starting record, which in the bridge lasts about a second. The rest of
	// that second is skipped once the record has been read, so a worker sees no more than it would there.
	if _, err := poll(ctx, time.Second, func() (bool, error) { return m.session.Fetched(ctx, m.job) }); err != nil {
		return err
	}
	id := rand.Text()
	request["status"], request["requestId"] = "uia-request", id
	var answer struct {
		Status, RequestID, Error string
		OK                       bool
	}
	answered, err := m.exchange(ctx, "uia-request", request, timeout, func(job remote.Job) bool {
		return json.Unmarshal([]byte(job.Result), &answer) == nil && answer.Status == "uia-response" && answer.RequestID == id
	})
	switch {
	case !answered:
		return cmp.Or(err, fmt.Errorf("UIA %s response timeout", request["action"]))
	case !answer.OK:
		return fmt.Errorf("UIA %s failed: %s", request["action"], answer.Error)
	}
	// The input travels through the display, so it can arrive after the answer.
	return sleep(ctx, 4*pollInterval)
}
