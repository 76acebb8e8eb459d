// Package agent carries out a plain-language task: it shows the screen to a model, has its actions
// performed, and tells it what came of them, until code can give a verdict.
package agent

import (
	"context"
	"errors"
	"image"
	"time"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/prompt"
	"oko/scenarios"
)

// Model is the part of a *model.Client that the loop needs.
type Model interface {
	Ask(ctx context.Context, compose model.Compose) (model.Answer, error)
	Abandon(reason error) error
	Usage() model.Usage
}

// Task is what the user asks for.
type Task struct {
	Text string
	// Expect lists texts that the final screen must show. The model is not told of them: it could
	// otherwise put them on the screen itself.
	Expect []string
	// Check, if not nil, is a further check by the user, made after Expect.
	Check func(ctx context.Context) error
	// CheckSeesScreen says that Check itself judges an error dialog that is left open.
	CheckSeesScreen bool
	// JudgedLater says that the caller proves the outcome afterwards, so the model is asked for no proof.
	JudgedLater bool
	// MaxSteps bounds the model's replies, and MaxTokens, unless zero, their cost.
	MaxSteps, MaxTokens int
	// Answer, if not nil, puts the model's question to a person.
	Answer func(ctx context.Context, question string) (string, error)
}

// Options are the parts that a task runs on.
type Options struct {
	Model    Model
	Executor *executor.Executor
	Reader   executor.Reader
	Journal  *journal.Journal
	Vault    *secret.Vault
	// ClosedAt returns when the application exited normally.
	ClosedAt func() time.Time
	// Touched, if not nil, returns when a person last sent input to the desktop.
	Touched func() time.Time
	// Windows, if not nil, lists the application's windows.
	Windows func() ([]desktop.Window, error)
	// OneC says that the application is 1C:Enterprise, and ReadOnly that the executor's guard admits no write.
	OneC, ReadOnly bool
	// Record, if not nil, is given each action and check that has run.
	Record func(ctx context.Context, e executor.Evidence) error
	// Forms is nil without a TestClient.
	Forms Forms
}

type agent struct {
	Options
	task Task

	// frame is the latest settled screen.
	frame   *image.RGBA
	pointer *scenarios.Point
	// lastInput is when input was last sent.
	lastInput time.Time
	closed    bool
	// touched is the person's last input that the model has been told of.
	touched time.Time

	history prompt.History
	// stepBack and zoom are for the next request only.
	stepBack string
	zoom     *image.Rectangle

	proof    proof
	storing  storing
	loops    loopWatch
	refusals int
	stale    staleWatch
	// passedFault is the first error of the program itself that the model went past.
	passedFault string
}

// Run returns nil if the task passed. Otherwise verdict.Of tells the status from its error.
func Run(ctx context.Context, task Task, o Options) error {
	a := &agent{Options: o, task: task, stepBack: "This is the start of the task."}
	if a.Record == nil {
		a.Record = func(context.Context, executor.Evidence) error { return nil }
	}
	// A scenario of checks can look at the stored data, and decides by itself.
	if task.Check == nil && !task.JudgedLater && meaning.AsksToStore(task.Text) {
		a.storing = storing{asked: len(task.Expect) == 0, mustTry: len(task.Expect) > 0}
	}
	var err error
	if a.frame, err = a.Executor.Look(ctx); err != nil {
		return err
	}
	a.proof.start(a.frame)

	for range task.MaxSteps {
		if used := a.Model.Usage().Tokens(); task.MaxTokens > 0 && used >= task.MaxTokens {
			return verdict.Errorf(verdict.Failed, "TokenLimit", "the task has used %d tokens of its %d and is not finished", used, task.MaxTokens)
		}
		t, err := a.think(ctx)
		if err != nil {
			return err
		}
		err = a.act(ctx, t)
		a.remember(t)
		if errors.Is(err, errDone) {
			return a.judge(ctx)
		}
		if err != nil {
			return err
		}
	}
	return verdict.Errorf(verdict.Failed, "StepLimit", "the task is not finished after %d steps; --max-steps allows more", task.MaxSteps)
}
