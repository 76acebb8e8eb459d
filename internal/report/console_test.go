package report

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oko/internal/journal"
	"oko/internal/verdict"
)

func TestPlainLines(t *testing.T) {
	var out strings.Builder
	c := NewConsole(&out)
	c.Hear(journal.Event{Stage: journal.Running, Message: "step 1: type\n\x1b[2J", Activity: true})
	c.Hear(journal.Event{Stage: journal.Waiting, Message: "step 1 (10 s)"})
	c.Hear(journal.Event{Stage: "passed", Message: "every check held", Final: true})
	if want := "[running] step 1: type [2J\n[waiting] step 1 (10 s)\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestASkippedStepLeadsWithItsReason(t *testing.T) {
	var out strings.Builder
	step := numbered(journal.Step{Description: strings.Repeat("prose ", 50), Error: "no action"})[0]
	step.Status = verdict.Skipped
	NewConsole(&out).Hear(journal.Event{Stage: journal.Warning, Result: &step})
	if got := out.String(); !strings.HasPrefix(got, "[warning] step 1 skipped: no action (prose") || len(got) > 130 {
		t.Error(got)
	}
}

func TestATerminalHasOneLiveLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		c := &Console{out: &out, width: func() int { return 40 }}
		shows := func(want string) {
			t.Helper()
			c.mu.Lock()
			defer c.mu.Unlock()
			lines := strings.Split(out.String(), "\n")
			for i, line := range lines {
				drawn := strings.Split(line, clearLine)
				lines[i] = drawn[len(drawn)-1]
			}
			if got := strings.Join(lines, "\n"); got != want {
				t.Errorf("the terminal shows %q, want %q", got, want)
			}
		}
		begin := func(message string) {
			c.Hear(journal.Event{Stage: journal.Running, Message: message, Activity: true, At: time.Now()})
		}
		begin(strings.Repeat("я", 100))
		time.Sleep(2500 * time.Millisecond)
		c.Hear(journal.Event{Stage: journal.Waiting, Message: "a heartbeat"})
		shows(strings.Repeat("я", 28) + "…  2 s")

		begin("step 2")
		c.Hear(journal.Event{Stage: journal.Warning, Message: "careful"})
		shows("! careful\nstep 2  0 s")

		c.Prompt("Which?")
		time.Sleep(5 * time.Second)
		shows("! careful\nWhich?\n> ")

		begin("step 3")
		c.Hear(journal.Event{Stage: "passed", Final: true})
		time.Sleep(5 * time.Second)
		shows("! careful\nWhich?\n")
	})
}
