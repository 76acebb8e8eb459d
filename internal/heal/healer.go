package heal

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"oko/executor"
	"oko/internal/agent"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/recorder"
	"oko/internal/replay"
	"oko/internal/secret"
	"oko/internal/triage"
	"oko/internal/verdict"
	"oko/scenarios"
)

const (
	// maxProposals bounds the model's replies for one failed step, and maxCandidates the candidates of a whole run.
	maxProposals  = 20
	maxCandidates = 50
	// maxRepairs is how many steps of a scenario the model may repair. With more, it is another scenario.
	maxRepairs = 5
	// maxSameRefusals ends a search that goes round in a circle.
	maxSameRefusals = 3
)

// Budget counts the candidates of a run. The zero value is ready, and safe for concurrent use.
type Budget struct{ spent atomic.Int32 }

// Application is a target that has just been started.
type Application struct {
	Reader  recorder.Reader
	Journal *journal.Journal
	// Executor returns an executor under a guard, which may be nil.
	Executor func(executor.Guard) *executor.Executor
	// Replay runs a scenario with no model, from the step at an index.
	Replay func(ctx context.Context, scenario *scenarios.Scenario, from int) error
	// Forms is nil without a TestClient.
	Forms    agent.Forms
	ClosedAt func() time.Time
}

// Trial is one run of the failed case from its start, server stages included.
type Trial struct {
	// Name says what the run is for.
	Name string
	// Steps returns the UI steps to run in place of the case's own.
	Steps func([]scenarios.Step) []scenarios.Step
	// Play, if not nil, runs them instead of a plain replay.
	Play func(ctx context.Context, app Application, scenario *scenarios.Scenario) error
	// Reset is set if the reset command must come first.
	Reset bool
}

// Options describe a failed case.
type Options struct {
	// File holds the scenario, and Item is its index in a suite.
	File    *scenarios.File
	Item    int
	Failure *replay.Failure
	OneC    bool

	Model     agent.Model
	MaxTokens int
	Budget    *Budget
	Vault     *secret.Vault
	Lang      lang.Language

	// MayRepeat is the user's permission to run a scenario that writes again. CanReset says that a command can
	// restore the base.
	MayRepeat, CanReset bool
	// Write applies a proved repair at once.
	Write bool
	// Run carries a trial out, and returns its folder and the error that ended it.
	Run func(ctx context.Context, trial Trial) (folder string, err error)
}

type healer struct {
	Options
	scenario *scenarios.Scenario
	result   Result
	// repairs are in the order of their steps, and follow holds the steps that follow a rename.
	repairs []repair
	follow  []scenarios.StepChange
	// tried holds the candidates that have been run.
	tried map[string]bool
	// proposals and notes are what the model has spent on a step, and been told of it.
	proposals map[int]int
	notes     map[int][]string
	// pressedDefault is set once a run is known to have pressed a form's default button.
	pressedDefault bool
}

func newHealer(o Options) *healer {
	return &healer{
		Options: o, scenario: o.File.Scenario(o.Item), pressedDefault: o.Failure.PressedDefault,
		tried: map[string]bool{}, proposals: map[int]int{}, notes: map[int][]string{},
	}
}

// Run heals a failed case. Without Write it changes no file, and Result.Apply can do so later.
func Run(ctx context.Context, o Options) Result {
	h := newHealer(o)
	err := h.heal(ctx)
	if err == nil {
		err = h.describe()
	}
	if err != nil {
		h.result.Why = h.word(err)
	}
	return h.result
}

func (h *healer) heal(ctx context.Context) error {
	if !triage.Healable(h.Failure) {
		return stop("only a step whose target has changed is healed")
	}
	if err := (loss{scenario: h.scenario, index: h.Failure.Index}).hopeless(); err != nil {
		return err
	}
	for {
		if err := h.mayAsk(h.Failure.Index); err != nil && len(h.repairs) == 0 {
			return err
		}
		err := h.search(ctx)
		if err == nil {
			err = h.prove(ctx)
		}
		if why, ok := errors.AsType[*reason](err); !ok || why.rule == "" || ctx.Err() != nil {
			return err
		}
	}
}

// word puts an error in the tester's language.
func (h *healer) word(err error) string {
	text := err.Error()
	if why, ok := errors.AsType[*reason](err); ok {
		text = why.In(h.Lang)
	} else if verdict.Of(err).Status == verdict.Interrupted {
		text = h.Lang.Sprintf("healing was interrupted")
	}
	return h.Vault.MaskReading(text)
}

func (h *healer) refuse(index int, err error) {
	why, _ := errors.AsType[*reason](err)
	h.result.Refused = append(h.result.Refused, Refusal{Step: index + 1, Rule: why.rule, Why: h.word(why)})
	h.notes[index] = append(h.notes[index], h.Vault.MaskReading(why.Error()))
}

// mayAsk says why the model is not asked about a step again, or is nil.
func (h *healer) mayAsk(index int) error {
	counts := map[string]int{}
	for _, refusal := range h.result.Refused {
		if refusal.Step != index+1 {
			continue
		}
		if counts[refusal.Why]++; counts[refusal.Why] == maxSameRefusals {
			return stop("the model keeps proposing the same for step %d: %s", index+1, refusal.Why)
		}
	}
	switch {
	case h.proposals[index] >= maxProposals:
		return stop("%d proposals gave no repair of step %d", maxProposals, index+1)
	case h.Budget.spent.Load() >= maxCandidates:
		return errSpent
	case len(h.repairs) == maxRepairs:
		return stop("more than %d steps need a repair: record the scenario again", maxRepairs)
	}
	return nil
}

var errSpent = stop("this run has tried its %d candidates", maxCandidates)
