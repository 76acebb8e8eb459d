package target

import (
	"context"

	"oko/internal/onec"
	"oko/internal/semantic"
	"oko/scenarios"
	"oko/testclient"
	"oko/testclient/clientmcp"
)

// BackEnd is a TestClient back end that runs steps as they are written.
type BackEnd interface {
	testclient.Client
	// Supports returns an error if the back end lacks one of the steps.
	Supports(steps []scenarios.Step) error
	Batches() int
}

// Forms runs steps carefully, and reads forms for a model.
type Forms interface {
	testclient.Client
	Describe(ctx context.Context) (semantic.Form, error)
	Title(ctx context.Context) (string, error)
	CompleteTyped(ctx context.Context, typed string, captions []string) (semantic.Typed, error)
}

// UsesDevkit reports whether a target's back end is clientmcp.
func UsesDevkit(t Target) bool {
	base, ok := t.(*oneC)
	return ok && base.Base != nil && base.Base.TestClient == onec.ClientMCP
}

// HasTestClient reports whether a target has a back end.
func HasTestClient(t Target) bool { return t.Bridge() != nil || UsesDevkit(t) }

// Lacks returns an error if it is known, with nothing started, that a target's back end cannot do a step.
func Lacks(t Target, step scenarios.Step) error {
	if UsesDevkit(t) {
		return clientmcp.Supports(step)
	}
	return nil
}
