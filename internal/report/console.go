package report

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/verdict"
)

// Console shows events. On a terminal the current activity is one live line under the finished ones;
// anywhere else every event is a plain line.
type Console struct {
	out io.Writer
	// width is nil unless out is a terminal.
	width func() int

	mu       sync.Mutex
	activity *journal.Event
	tick     *time.Timer
}

// NewConsole returns a console that writes to out.
func NewConsole(out io.Writer) *Console {
	c := &Console{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		c.width = func() int {
			width, _, _ := term.GetSize(int(file.Fd())) // zero on failure
			return max(width, 40)
		}
	}
	return c
}

const clearLine = "\r\x1b[K"

// Hear is a journal.Listener. The verdict is left to the caller, who prints it on standard output.
func (c *Console) Hear(e journal.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if step := e.Result; step != nil && step.Status == verdict.Skipped {
		// The description may be a model's whole reply, which would bury the reason.
		e.Message = lang.Sprintf("step %d skipped: %s (%s)", step.Index, step.Error, excerpt.Line(step.Description, 80))
	}
	message := excerpt.Line(e.Message, 1000)
	switch {
	case c.width == nil && !e.Final:
		c.printf("[%s] %s\n", stageName(e.Stage), message)
	case c.width == nil:
	case e.Final:
		c.activity = nil
		c.printf(clearLine)
	case e.Activity:
		c.activity = &e
		c.draw()
	case e.Stage != journal.Waiting:
		c.printf(clearLine+"%s%s\n", map[journal.Stage]string{journal.Thinking: "    ", journal.Warning: "! "}[e.Stage], message)
		c.draw()
	}
}

// Prompt puts a question in place of the live line, which returns with the next activity.
func (c *Console) Prompt(question string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.activity = nil; c.width != nil {
		c.printf(clearLine)
	}
	c.printf("%s\n> ", question)
}

// Above lets the caller print whole lines to the same terminal, above the live line.
func (c *Console) Above(write func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.activity != nil {
		c.printf(clearLine)
	}
	write()
	c.draw()
}

// draw needs the lock.
func (c *Console) draw() {
	if c.activity == nil {
		return
	}
	c.printf(clearLine+"%s", lang.Sprintf("%s  %d s", excerpt.Line(c.activity.Message, c.width()-12), int(time.Since(c.activity.At).Seconds())))
	if c.tick != nil {
		c.tick.Stop()
	}
	c.tick = time.AfterFunc(time.Second, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.draw()
	})
}

func (c *Console) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.out, format, args...) // a closed console must not end the run
}
