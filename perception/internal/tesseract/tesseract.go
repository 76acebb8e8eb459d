// Package tesseract runs the Tesseract program on images held in memory.
package tesseract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// runLimit bounds one run; a dense 1920x1080 frame takes a few seconds.
const runLimit = 2 * time.Minute

var (
	errClosed  = errors.New("the text reader is closed")
	errTooSlow = fmt.Errorf("no answer within %s", runLimit)
)

// sheetArguments read a stack of dark lines on white in the given languages, such as "rus+eng".
func sheetArguments(languages string) []string {
	return []string{
		"stdin", "stdout", "-l", languages, "--dpi", "300", "--psm", "6",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1",
	}
}

// Engine reads images. For each set of languages in use it keeps one process that has loaded
// its models and waits on standard input; if Oko dies, that input ends and the
// process exits. An Engine is safe for concurrent use.
type Engine struct {
	command []string
	life    context.Context // ends at Close, and every process with it
	end     context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	waiting map[string]*process
}

// New returns an engine that runs command. It starts nothing yet.
func New(command []string) *Engine {
	life, end := context.WithCancel(context.Background())
	return &Engine{command: slices.Clone(command), life: life, end: end, waiting: map[string]*process{}}
}

// Languages lists the installed languages.
func (e *Engine) Languages(ctx context.Context) ([]string, error) {
	e.mu.Lock()
	p, err := e.start([]string{"--list-langs"})
	e.mu.Unlock()
	if err != nil {
		return nil, err
	}
	out, err := p.finish(ctx, nil)
	return strings.Fields(out), err
}

// Prepare starts the process that the next Read in these languages will use.
func (e *Engine) Prepare(languages string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.prepare(languages)
}

// Read returns the words of img.
func (e *Engine) Read(ctx context.Context, img *image.Gray, languages string) ([]Word, error) {
	p, err := e.take(languages)
	if err != nil {
		return nil, err
	}
	out, err := p.finish(ctx, portableGraymap(img))
	if err != nil {
		return nil, err
	}
	// Tesseract carries on, with status 0, as long as any one language loads.
	if complaint := p.stderr.String(); strings.Contains(complaint, "Failed loading language") {
		return nil, fmt.Errorf("running tesseract: %s", strings.TrimSpace(complaint))
	}
	if err := e.Prepare(languages); err != nil {
		return nil, err
	}
	return parseTSV(out)
}

// Close ends every process and waits for them.
func (e *Engine) Close() {
	e.mu.Lock()
	e.end()
	e.mu.Unlock()
	e.running.Wait()
}

func (e *Engine) take(languages string) (*process, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.prepare(languages); err != nil {
		return nil, err
	}
	defer delete(e.waiting, languages)
	return e.waiting[languages], nil
}

func (e *Engine) prepare(languages string) error {
	if p := e.waiting[languages]; p != nil && !p.exited() {
		return nil
	}
	p, err := e.start(sheetArguments(languages))
	e.waiting[languages] = p
	return err
}

// start needs e.mu held, so that nothing starts once Close has begun.
func (e *Engine) start(args []string) (*process, error) {
	if e.life.Err() != nil {
		return nil, errClosed
	}
	ctx, kill := context.WithCancel(e.life)
	p := &process{kill: kill, done: make(chan struct{})}
	cmd := exec.CommandContext(ctx, e.command[0], slices.Concat(e.command[1:], args)...)
	cmd.Env = environment()
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.WaitDelay = 5 * time.Second
	var err error
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, fmt.Errorf("starting tesseract: %w", err)
	}
	e.running.Go(func() {
		p.err = cmd.Wait()
		kill()
		close(p.done)
	})
	return p, nil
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

// process is one run of the program. Its output and err may be read once done is closed.
type process struct {
	stdin          io.WriteCloser
	stdout, stderr bytes.Buffer
	kill           context.CancelFunc
	done           chan struct{}
	err            error
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// finish feeds the process and returns what it printed.
func (p *process) finish(ctx context.Context, input []byte) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, runLimit, errTooSlow)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		p.kill()
		_ = p.stdin.Close() // frees the write below
	})()
	// A process that stops reading explains itself better by its status and its last words.
	_, _ = p.stdin.Write(input)
	_ = p.stdin.Close()
	<-p.done
	if ctx.Err() != nil {
		return "", fmt.Errorf("running tesseract: %w", context.Cause(ctx))
	}
	if p.err != nil {
		return "", fmt.Errorf("running tesseract: %w: %.500s", p.err, strings.TrimSpace(p.stderr.String()))
	}
	return p.stdout.String(), nil
}
