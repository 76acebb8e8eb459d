package tesseract

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"oko/internal/lang"
)

// runLimit bounds one reading; a dense 1920x1080 frame takes a few seconds.
const runLimit = 2 * time.Minute

var errTooSlow = lang.Errorf("no answer within %s", runLimit)

// process is one run of the program. Its err may be read once done is closed.
type process struct {
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr firstWords
	kill   context.CancelFunc
	done   chan struct{}
	err    error

	// sheet is where a resident process finds its next image, and pages counts those that it has read.
	sheet *os.File
	pages int
}

// start needs e.mu held, so that nothing starts once Close has begun. The files are closed with the process.
func (e *Engine) start(args []string, files []*os.File) (*process, error) {
	ctx, kill := context.WithCancel(e.life)
	context.AfterFunc(ctx, func() { closeAll(files) })
	if e.life.Err() != nil {
		kill()
		return nil, errClosed
	}
	output, printed := io.Pipe()
	p := &process{stdout: bufio.NewReader(output), kill: kill, done: make(chan struct{})}
	cmd := exec.CommandContext(ctx, e.command[0], slices.Concat(e.command[1:], args)...)
	cmd.Env, cmd.ExtraFiles = environment(), files
	cmd.Stdout, cmd.Stderr = printed, &p.stderr
	cmd.WaitDelay = 5 * time.Second
	var err error
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, lang.Errorf("starting tesseract: %w", err)
	}
	// This frees whoever still writes to a killed process or reads from it, and ends the output of one that has exited.
	context.AfterFunc(ctx, func() { _, _ = p.stdin.Close(), printed.Close() })
	e.running.Go(func() {
		p.err = cmd.Wait()
		kill()
		close(p.done)
	})
	return p, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // they are in memory
	}
}

// environment holds what Tesseract needs to start, and so none of the user's secrets.
func environment() []string {
	env := []string{"OMP_THREAD_LIMIT=1"}
	for _, name := range []string{"PATH", "TESSDATA_PREFIX", "LD_LIBRARY_PATH", "SYSTEMROOT", "TEMP", "TMP"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// limit kills the process if the work outlasts the context or runLimit. Call stop when it is over.
func (p *process) limit(ctx context.Context) (limited context.Context, stop func()) {
	limited, cancel := context.WithTimeoutCause(ctx, runLimit, errTooSlow)
	spare := context.AfterFunc(limited, p.kill)
	return limited, func() {
		if !spare() {
			<-p.done // a dying process must not be taken for a waiting one
		}
		cancel()
	}
}

// failure waits for the end of the process, and returns what was wrong with it.
func (p *process) failure(ctx context.Context) error {
	<-p.done
	if ctx.Err() != nil {
		return lang.Errorf("running tesseract: %w", context.Cause(ctx))
	}
	if p.err != nil {
		return lang.Errorf("running tesseract: %w: %.500s", p.err, strings.TrimSpace(p.stderr.String()))
	}
	return nil
}

// finish gives the process all its input and returns what it printed.
func (p *process) finish(ctx context.Context, input []byte) (string, error) {
	ctx, stop := p.limit(ctx)
	defer stop()
	go func() {
		// A process that stops reading explains itself better by its status and its last words.
		_, _ = p.stdin.Write(input)
		_ = p.stdin.Close()
	}()
	out, _ := io.ReadAll(p.stdout) // the pipe has no error but its end
	return string(out), p.failure(ctx)
}

// firstWords keeps the beginning of a stream. A resident process writes a line there for every image.
type firstWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *firstWords) Write(more []byte) (int, error) {
	const room = 4096
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, more[:min(len(more), room-len(w.text))]...)
	return len(more), nil
}

func (w *firstWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.text)
}
