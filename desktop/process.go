package desktop

import (
	"context"
	"strings"

	"oko/internal/lang"
)

// Command is a program to run.
type Command struct {
	// Args is the program and its arguments; no shell is involved. A bare name is looked up in the caller's PATH.
	Args []string
	// Line is for a Windows program with its own rules of quoting: it is the whole command line, and of Args only the
	// program counts. Empty means Args quoted as the C runtime expects. Other systems have no command line and ignore it.
	Line string
	// Dir is the working folder. Empty means the caller's.
	Dir string
	// Env holds KEY=value entries that go on top of the desktop's base environment.
	// The variables that name the display cannot be changed.
	Env []string
}

// Exit says how a program ended.
type Exit struct {
	Code   int    // -1 if a signal ended it
	Signal string // such as "SIGSEGV"; empty if it exited
}

// Clean reports whether the program exited with code 0.
func (e Exit) Clean() bool { return e == Exit{} }

// String gives "exit code 3" or "signal SIGSEGV".
func (e Exit) String() string { return e.In(lang.English) }

// In is String in one of the languages of Oko's command line.
func (e Exit) In(l lang.Language) string {
	if e.Signal != "" {
		return l.Sprintf("signal %s", e.Signal)
	}
	if e.Code > 0xffff { // Windows reports a crash by a status, which is known in this form
		return l.Sprintf("exit code 0x%08X", e.Code)
	}
	return l.Sprintf("exit code %d", e.Code)
}

// program is a Process of one operating system.
type program interface {
	pid() int
	done() <-chan struct{}
	exit() Exit
	output() string
	stop() error
}

// Process is a launched program with all its descendants.
type Process struct{ program program }

// Launch starts a program on the desktop and does not wait for a window. The context bounds only the start.
// If there is no such program, the error wraps exec.ErrNotFound or fs.ErrNotExist. No error quotes an argument
// or a variable's value.
func (d *Desktop) Launch(ctx context.Context, c Command) (*Process, error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return nil, lang.Errorf("launch: no program is named")
	}
	for i, entry := range c.Env {
		if strings.IndexByte(entry, '=') < 1 {
			return nil, lang.Errorf("launch %s: environment entry %d is not of the form KEY=value", c.Args[0], i+1)
		}
	}
	p, err := d.backend.launch(ctx, c)
	if err != nil {
		return nil, d.failed(lang.Deferf("launch %s", c.Args[0]), err)
	}
	return &Process{p}, nil
}

// PID returns the id of the program's first process.
func (p *Process) PID() int { return p.program.pid() }

// Done is closed when the program has ended. That is at once if its first process fails or is killed.
// A launcher that exits with code 0 has not ended until its last descendant has.
func (p *Process) Done() <-chan struct{} { return p.program.done() }

// Exit returns the status of the process whose end closed Done. It is valid only after Done.
func (p *Process) Exit() Exit { return p.program.exit() }

// Output returns the last 64 KiB of standard output and standard error together. It is complete once Done is closed.
func (p *Process) Output() string { return p.program.output() }

// Stop asks the program and all its descendants to end, kills those that are still there after a short grace,
// and returns when they are gone. It may be called again, and after Done.
func (p *Process) Stop() error { return p.program.stop() }
