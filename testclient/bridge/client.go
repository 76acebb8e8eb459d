// Package bridge talks to the CodexTestBridge extension: Service sends its server commands, and Client runs
// steps on one living 1C client, with a fresh test manager for each batch. A batch serves one call of Run, or
// several that were foreseen.
package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"oko/internal/about"
	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

const contractVersion = about.BridgeContract

// Manager is a running test manager process.
type Manager interface {
	// Done is closed when the process has ended.
	Done() <-chan struct{}
	// Stop ends the process. It is called once for every manager, also for one that has ended.
	Stop() error
	// Output is what the process has printed or logged.
	Output() string
}

// Progress names a step that has begun. Polling may miss a short step.
type Progress struct {
	// Index is the step's position, from zero, among the Total steps given to Run.
	Index, Total int
	Step         scenarios.Step
}

// Options configures a Client. Jobs and StartManager are required.
type Options struct {
	// Jobs is the service in the manager's infobase, and Target the one in the client's. A nil Target is Jobs.
	Jobs, Target *Service
	// JobID is the job named on the command lines of the client and of every manager.
	JobID        string
	StartManager func(ctx context.Context) (Manager, error)
	// Input serves the manager's request for real input, before its context ends. An error is passed to the
	// manager as a refusal, and a nil Input refuses everything.
	Input func(ctx context.Context, request InputRequest) error
	// RestartClient, if set, is called when the manager has accepted the client's offer to restart.
	RestartClient func(ctx context.Context) error
	// Progress, if set, is told of each step that is seen to begin.
	Progress func(Progress)

	// StartTimeout is how long a manager may take to pick up the job. Zero is 2 minutes.
	StartTimeout time.Duration
	// StepGrace is added to a step's own timeouts before it counts as stalled, and bounds the manager's
	// connecting. Zero is 2 minutes, which covers the 90 s that a manager spends on reconnecting.
	StepGrace time.Duration
	// ResultTimeout is how long the job is still watched after the manager has ended. Zero is 5 s.
	ResultTimeout time.Duration
	// ExitTimeout is how long a manager may take to end after its result or a Stop. Zero is 15 s.
	ExitTimeout time.Duration
	// PollInterval is the longest pause between looks at the job. Zero is 500 ms, and the most is 2 s, since
	// the manager waits only 10 s for a key.
	PollInterval time.Duration
	// KeepJob leaves the job in the infobase on Close.
	KeepJob bool
}

// Startup is what the first batch does before any step. The zero value gives the bridge's defaults.
type Startup struct {
	// DismissDialogs presses one of Buttons in each of up to Attempts start-up dialogs. Nil is true.
	DismissDialogs *bool    `json:"dismissStartupDialogs,omitempty"`
	Buttons        []string `json:"startupDialogButtons,omitempty"`
	Attempts       int      `json:"startupDialogAttempts,omitempty"`
	// Restart accepts a question that offers both a restart and an exit.
	Restart bool `json:"restartTestClientOnStartup,omitempty"`
	// SettleSeconds is the wait after the dialogs. Nil is 3.
	SettleSeconds *float64 `json:"startupSettleSeconds,omitempty"`
}

// Client is the bridge's back end. Its calls run one at a time, except that Close interrupts the others.
type Client struct {
	options Options
	// inputPoll is the time between the manager's looks for an answer to an input request.
	inputPoll time.Duration
	batches   atomic.Int64
	actions   atomic.Pointer[[]string]
	closed    chan struct{}
	closeOnce sync.Once

	busy       sync.Mutex
	aliases    aliases
	jobCreated bool
	// lingering is a manager that outlived its Stop. The job is not reset under it.
	lingering Manager
	// foreseen are the calls of Run that are likely to come, and tour is the batch that waits for the next one.
	foreseen []testclient.Leg
	tour     *tour
}

var _ testclient.Foreseeing = (*Client)(nil)

var errClosed = lang.Errorf("the bridge client is closed")

// NewJobID returns a fresh identifier for Options.JobID.
func NewJobID() string {
	var id [16]byte
	_, _ = rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// New returns a client that has sent nothing yet. Call Connect first, and Close last.
func New(options Options) *Client {
	options.Target = cmp.Or(options.Target, options.Jobs)
	options.StartTimeout = cmp.Or(options.StartTimeout, 2*time.Minute)
	options.StepGrace = cmp.Or(options.StepGrace, 2*time.Minute)
	options.ResultTimeout = cmp.Or(options.ResultTimeout, 5*time.Second)
	options.ExitTimeout = cmp.Or(options.ExitTimeout, 15*time.Second)
	options.PollInterval = min(cmp.Or(options.PollInterval, 500*time.Millisecond), 2*time.Second)
	return &Client{options: options, inputPoll: time.Second, closed: make(chan struct{}), aliases: aliases{}}
}

// Connect checks the bridge's build and attaches a first manager to the client. No input may be sent to the
// client before it returns.
func (c *Client) Connect(ctx context.Context, startup Startup) error {
	ctx, leave := c.enter(ctx)
	defer leave()
	if c.options.Jobs == nil || c.options.StartManager == nil || c.options.JobID == "" {
		return lang.Errorf("the bridge client needs Jobs, JobID and StartManager")
	}
	capabilities, err := c.options.Jobs.Capabilities(ctx)
	if err != nil {
		return err
	}
	actions, err := uiActions(capabilities)
	if err != nil {
		return err
	}
	if err := c.touch(ctx, scenario{Startup: startup}); err != nil {
		return err
	}
	c.actions.Store(&actions)
	return nil
}

func uiActions(capabilities Capabilities) ([]string, error) {
	if len(capabilities.UI.Actions) == 0 || (capabilities.Variant != "" && capabilities.Variant != "full") {
		return nil, lang.Errorf("UI steps are %w: it is the legacy build; run the manager in an infobase with the full build", ErrUnsupported)
	}
	if capabilities.ContractVersion != contractVersion {
		return nil, lang.Errorf("contract version %d is %w, which has version %d", contractVersion, ErrUnsupported, capabilities.ContractVersion)
	}
	// No build lists pause, which came with 0.8.3.
	version := make([]int, 3)
	_, _ = fmt.Sscanf(capabilities.BridgeVersion, "%d.%d.%d", &version[0], &version[1], &version[2])
	if slices.Compare(version, []int{0, 8, 3}) >= 0 {
		return append(capabilities.UI.Actions, string(scenarios.Pause)), nil
	}
	return capabilities.UI.Actions, nil
}

// Supports returns an error that wraps ErrUnsupported and names the actions that this bridge lacks.
func (c *Client) Supports(steps []scenarios.Step) error {
	actions := c.actions.Load()
	if actions == nil {
		return lang.Errorf("the bridge client is not connected")
	}
	var missing []string
	for _, step := range steps {
		action := string(step.Action)
		known := slices.ContainsFunc(*actions, func(listed string) bool { return strings.EqualFold(listed, action) })
		if !known && !slices.Contains(missing, action) {
			missing = append(missing, action)
		}
	}
	if len(missing) > 0 {
		return lang.Errorf("%w: %s", ErrUnsupported, strings.Join(missing, ", "))
	}
	return nil
}

// Run implements testclient.Client. It starts one manager, or more when an alias turns out to be stale, or
// none when a manager waits with these very steps.
func (c *Client) Run(ctx context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	ctx, leave := c.enter(ctx)
	defer leave()
	if err := c.Supports(steps); err != nil {
		return nil, err
	}
	prepared, refusal, err := c.prepare(ctx, steps)
	if err != nil {
		return nil, err
	}
	var results []testclient.Result
	for len(results) < len(prepared) {
		more, err := c.advance(ctx, steps, prepared, len(results))
		results = append(results, more...)
		if err != nil || (len(more) > 0 && !more[len(more)-1].Passed) {
			return results, err
		}
	}
	if refusal != nil {
		results = append(results, testclient.Result{}.Because(lang.Deferf("%v", refusal)))
	}
	return results, nil
}

// advance runs as many of the prepared steps as one batch can, starting at from.
func (c *Client) advance(ctx context.Context, written, prepared []scenarios.Step, from int) ([]testclient.Result, error) {
	if result, decided := c.aliases.verdict(prepared[from]); decided {
		return []testclient.Result{result}, nil
	}
	reported := -1
	calls, outcomes, err := c.runLeg(ctx, prepared, from, func(begun call) {
		if begun.role == roleStep && begun.step > reported && c.options.Progress != nil {
			reported = begun.step
			c.options.Progress(Progress{Index: begun.step, Total: len(written), Step: written[begun.step]})
		}
	})
	if stall, ok := errors.AsType[*StallError](err); ok {
		stall.Index = calls[stall.Index].step
		if calls[0].role != roleStep && reported < 0 {
			stall.Index = from
		}
		stall.Action, stall.Name = written[stall.Index].Action, written[stall.Index].Name
	}
	return c.aliases.absorb(calls, outcomes, from), err
}

// Batches is the number of managers started so far.
func (c *Client) Batches() int { return int(c.batches.Load()) }

// Quit runs a last batch, whose manager closes the client's main window.
func (c *Client) Quit(ctx context.Context) error {
	ctx, leave := c.enter(ctx)
	defer leave()
	if err := c.Supports(nil); err != nil {
		return err
	}
	last := quietScenario()
	last.CloseClient = true
	return c.touch(ctx, last)
}

// touch runs a batch that only checks the connection.
func (c *Client) touch(ctx context.Context, batch scenario) error {
	batch.Steps = []scenarios.Step{{Action: scenarios.AssertConnected}}
	w, err := c.launch(ctx, batch)
	if err != nil {
		return err
	}
	outcomes, err := w.finish(ctx, w.follow(ctx, never))
	if err == nil && !outcomes[0].passed() {
		return lang.Errorf("%w: %s", ErrClientLost, outcomes[0].Error)
	}
	return err
}

// Close stops any manager and deletes the job, even when ctx has already ended. It leaves the client running.
func (c *Client) Close(ctx context.Context) error {
	c.closeOnce.Do(func() { close(c.closed) })
	c.busy.Lock()
	defer c.busy.Unlock()
	_ = c.dismiss(ctx) // no step is left to blame it on, and a manager that stays is reported below
	if !c.jobCreated || c.options.KeepJob {
		return c.checkNoManager()
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	if err := c.options.Jobs.call(ctx, jobRequest{Command: "uiJobDelete", JobID: c.options.JobID}, nil); err != nil {
		return lang.Errorf("deleting the job: %w", err)
	}
	c.jobCreated = false
	return c.checkNoManager()
}

// enter takes the client for one call, and returns a context that Close ends.
func (c *Client) enter(ctx context.Context) (_ context.Context, leave func()) {
	c.busy.Lock()
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-c.closed:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		cancel()
		c.busy.Unlock()
	}
}

func ended(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
