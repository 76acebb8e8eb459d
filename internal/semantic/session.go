// Package semantic is the careful layer over a TestClient back end. It finds elements by the captions that
// a person sees, and reads back whatever the back end would take on trust.
package semantic

import (
	"context"
	"encoding/json"
	"errors"

	"oko/scenarios"
	"oko/testclient"
)

// Commander sends a server command to the client's infobase, as *bridge.Service does.
type Commander interface {
	Command(ctx context.Context, request json.RawMessage) (json.RawMessage, error)
}

// Session runs careful steps on one client. It is not safe for concurrent use.
type Session struct {
	client testclient.Client
	server Commander
	// last is the layout inspected last. It is only a guess at the next one, checked in the batch that uses it.
	last *layout
	// plain holds the fields that have no choice to complete.
	plain map[fieldKey]bool
	// ahead is set while the back end has a forecast. Steps are then spelt, where that is proved to mean the
	// same, as the forecast had to spell them: with no name that only the application knows.
	ahead bool
	// needsTableNames is set once the back end has found no table without its name.
	needsTableNames bool
	// rehearsing is set in the copy that makes the forecast.
	rehearsing bool
}

var _ testclient.Foreseeing = (*Session)(nil)

// New returns a session. With a nil server, the uniqueness of a choice cannot be established.
func New(client testclient.Client, server Commander) *Session {
	return &Session{client: client, server: server, plain: map[fieldKey]bool{}}
}

// Run implements testclient.Client. Its own hidden steps share a batch with the caller's, and a batch is cut
// only where the next step needs, or could outrun, a verdict.
func (s *Session) Run(ctx context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	r := s.newRun()
	for len(r.results) < len(steps) && !r.failed() {
		var err error
		if next := len(r.results) + len(r.pending); next < len(steps) {
			err = r.plan(ctx, steps[next], next)
		} else {
			err = r.flush(ctx)
		}
		if err != nil && !errors.Is(err, errReplan) {
			return r.results, err
		}
	}
	return r.results, nil
}

// plan queues one of the caller's steps, and may send batches to prepare it.
func (r *run) plan(ctx context.Context, step scenarios.Step, index int) error {
	step = withTimeouts(step)
	for _, earlier := range r.pending {
		if effectOf(step) > earlier.admits {
			return r.flush(ctx)
		}
	}
	r.begin(step, index)
	err := r.dispatch(ctx, step)
	if !keepsForm(step) {
		r.look = nil
	}
	if refusal, ok := errors.AsType[*failure](err); ok {
		r.await(looks, func() (testclient.Result, error) { return refusal.result, nil })
		return r.flush(ctx)
	}
	return err
}

func (r *run) dispatch(ctx context.Context, step scenarios.Step) error {
	if step.Action == scenarios.SelectReference {
		return r.selectReference(ctx, step)
	}
	step, err := r.address(ctx, step)
	switch {
	case err != nil:
		return err
	case step.Action == scenarios.AssertField:
		return r.assertField(ctx, step)
	case step.Action == scenarios.AssertTableRow && step.Exists != nil && !*step.Exists:
		return r.assertNoRow(ctx, step)
	case step.Action == scenarios.AssertTableRow || step.Action == scenarios.SelectTableRow:
		return r.goToRow(ctx, step)
	case step.Action == scenarios.OpenNavigationLink && !namesForm(step.TargetForm):
		r.openLink(step)
	case step.Action == scenarios.WaitForm:
		r.waitForm(step)
	case step.Table != nil && len(step.Row) > 0:
		return r.onRow(ctx, step)
	default:
		r.awaitCall(r.add(step))
	}
	return nil
}
