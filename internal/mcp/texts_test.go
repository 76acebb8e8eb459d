package mcp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/jobs"
	"oko/scenarios"
)

// A model copies these.
func TestTheExamplesOfActAreValidSteps(t *testing.T) {
	examples := strings.Split(text("act"), `{"action"`)[1:]
	for _, example := range examples {
		var step json.RawMessage
		err := json.NewDecoder(strings.NewReader(`{"action"` + example)).Decode(&step)
		if err == nil {
			_, err = scenarios.Parse("act.json", []byte(`{"oko": 1, "steps": [`+string(step)+`]}`))
		}
		if err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
	if len(examples) < 10 {
		t.Errorf("only %d examples were found", len(examples))
	}
}

func TestTheToolsAreThoseThatDoctorExpects(t *testing.T) {
	near, far := sdk.NewInMemoryTransports()
	if _, err := newServer(nil, &jobs.Caller{}).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close() //nolint:errcheck // it is in memory
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if names = append(names, tool.Name); strings.Contains(compact(tool.InputSchema), `"null"`) {
			t.Errorf("%s has a value of two types", tool.Name)
		}
	}
	if want := slices.Sorted(slices.Values(Tools)); !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}
