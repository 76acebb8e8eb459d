// Package clientmcp is the TestClient back end over onec-client-mcp-devkit, which serves MCP from one test
// manager that lives as long as the client. What the devkit lacks is done with real keys and by sight.
package clientmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
)

const (
	startTool = "test_client_start"
	poll      = 100 * time.Millisecond
)

// neededTools leaves out the search and table tools, which are defective.
var neededTools = []string{startTool, "activate", "click", "input", "select", "close", "open_form", "get_value"}

// Screen is the client's desktop.
type Screen interface {
	// Press sends a chord such as "ctrl+f", and Type sends text. Both return once the client has taken it.
	Press(ctx context.Context, chord string) error
	Type(ctx context.Context, text string) error
	// ChooseRow double-clicks the row in front that has the cells, if there is exactly one. It returns how many
	// there are.
	ChooseRow(ctx context.Context, cells []Cell) (rows int, err error)
	// Field looks at the field with a caption. It is nil if the screen does not show exactly one.
	Field(ctx context.Context, caption string) (*Sight, error)
}

// Cell is the whole text of a cell. Its column's title may be empty.
type Cell struct{ Column, Text string }

// Sight is what the screen shows of a field.
type Sight struct {
	Text string
	// Choice is set if the field has a drop-down or a selection button.
	Choice bool
}

// Options are the parts of a Client.
type Options struct {
	// URL is the manager's MCP endpoint, and Port the client's test port on the manager's machine.
	URL    string
	Port   int
	Screen Screen
	// Same compares a value as the application shows it with one that a test wrote.
	Same func(shown, written string) bool
	// Progress, if not nil, is told of each step as it begins.
	Progress func(scenarios.Step)
	// CallTimeout bounds one call; zero is 2 minutes.
	CallTimeout time.Duration
}

// Client is the devkit's back end. Its calls run one at a time.
type Client struct {
	o       Options
	batches atomic.Int64

	mu      sync.Mutex
	session *mcp.ClientSession
	// aliases and met hold the addresses of forms: those saved, and all that were seen.
	aliases map[string]string
	met     []string
	// references holds the addresses of the fields in which a choice was made.
	references map[string]bool
}

var _ testclient.Partial = (*Client)(nil)

// New returns a Client. It sends nothing until Connect.
func New(o Options) *Client {
	o.CallTimeout = cmp.Or(o.CallTimeout, 2*time.Minute)
	return &Client{o: o, aliases: map[string]string{}, references: map[string]bool{}}
}

// Connect waits for the devkit's tools until ctx ends, and attaches the manager. The client must be listening
// already: a manager that finds none starts one of its own.
func (c *Client) Connect(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for last := ErrUnavailable; ; {
		err := c.hasTools(ctx)
		if err == nil {
			break
		}
		if ctx.Err() == nil {
			last = err
		}
		if err := sleep(ctx, poll); err != nil {
			return lang.Errorf("%w (%w)", last, err)
		}
	}
	var attached struct{ Started, Connected bool }
	if err := c.call(ctx, startTool, arguments{"port": c.o.Port}, &attached); err != nil {
		return err
	}
	if attached.Started || !attached.Connected {
		return lang.Errorf("%w on port %d, and may have started another, which Oko does not see", ErrClientLost, c.o.Port)
	}
	_, err := c.activeWindow(ctx)
	return err
}

func (c *Client) hasTools(ctx context.Context) error {
	missing := slices.Clone(neededTools)
	err := c.send(ctx, lang.Text("the list of tools"), func(ctx context.Context, s *mcp.ClientSession) error {
		list, err := s.ListTools(ctx, nil)
		if err == nil {
			missing = slices.DeleteFunc(missing, func(name string) bool {
				return slices.ContainsFunc(list.Tools, func(t *mcp.Tool) bool { return t != nil && t.Name == name })
			})
		}
		return err
	})
	if err == nil && len(missing) > 0 {
		return lang.Errorf("%w: it lacks the tools %s; is the test_client extension installed and active?", ErrUnavailable, strings.Join(missing, ", "))
	}
	return err
}

// Close ends the MCP session. The processes are the caller's to end: the devkit's own way of closing a client
// may never return.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hangUp()
}

// Batches counts the calls of Run.
func (c *Client) Batches() int { return int(c.batches.Load()) }

// Run implements testclient.Client. A reference that it cannot prove gives an *UnprovedError, and no result.
func (c *Client) Run(ctx context.Context, steps []scenarios.Step) ([]testclient.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.batches.Add(1)
	var results []testclient.Result
	for _, step := range steps {
		if c.o.Progress != nil {
			c.o.Progress(step)
		}
		result, err := c.judge(ctx, func() (outcome, error) {
			if err := Supports(step); err != nil {
				return outcome{}, failf("%v", err)
			}
			return actions[step.Action](c, ctx, step)
		})
		if err != nil {
			return results, err
		}
		if results = append(results, result); !result.Passed {
			break
		}
	}
	return results, nil
}

// outcome is what a step that passed has read, and its caveat.
type outcome struct {
	actual any
	note   lang.Message
}

func (c *Client) judge(ctx context.Context, perform func() (outcome, error)) (testclient.Result, error) {
	began := time.Now()
	o, err := perform()
	result := testclient.Result{Passed: err == nil}.Noting(o.note)
	if f, ok := errors.AsType[*failure](err); ok {
		result = result.Because(lang.Deferf("%v", err))
		result.Lacks, result.Diagnostics, err = f.lacks, c.diagnostics(ctx), nil
	}
	if err == nil && o.actual != nil {
		result.Actual, err = json.Marshal(o.actual)
	}
	result.DurationMs = time.Since(began).Milliseconds()
	return result, err
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// until repeats a look that fails until its time is up. The devkit's own waits are defective.
func until(ctx context.Context, seconds float64, look func() error) error {
	for began := time.Now(); ; {
		if err := look(); !isFailure(err) || time.Since(began).Seconds() >= seconds {
			return err
		}
		if err := sleep(ctx, poll); err != nil {
			return err
		}
	}
}
