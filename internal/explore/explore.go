// Package explore walks an application that it does not know, maps its screens and reports what is broken.
package explore

import (
	"context"
	"errors"
	"time"

	"oko/internal/model"
	"oko/internal/report"
	"oko/internal/runner"
)

// Options say where a walk may go and what it may spend. Its time limit is the Setup's.
type Options struct {
	// Include and Exclude hold parts of captions, titles and metadata names. A * stands for any text.
	Include, Exclude []string
	// AllowWrites lets the walk save and post new objects, which it then marks for deletion.
	AllowWrites bool
	// MaxSteps bounds the inputs sent, and MaxTokens the model's cost. Zero is no limit.
	MaxSteps, MaxTokens int
	// Slow is how long a form may take to open. Zero is five seconds.
	Slow time.Duration
	// Goal, which needs Providers, tells a model where to go first and what to try.
	Goal      string
	Providers []model.Provider
	// Previous is the folder of an earlier walk to compare with; by default it is the output folder itself.
	// Resume goes on with what that walk left instead.
	Previous string
	Resume   bool
}

// Result is how a walk ended. The folder of Summary.Artifacts.Report holds findings.json and map.json.
type Result struct {
	Summary report.Summary
	// Text is a few lines for a person: coverage, findings and changes.
	Text string
}

// Run explores the target. A runner.UsageError means that nothing was started; any other error comes with
// the result. Running out of time is a normal end, and the status is failed only if a finding is an error.
func Run(ctx context.Context, s runner.Setup, o Options) (Result, error) {
	return Result{}, runner.UsageError{Cause: errors.ErrUnsupported}
}
