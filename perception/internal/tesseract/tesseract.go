// Package tesseract runs the Tesseract program on images held in memory.
package tesseract

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"

	"oko/internal/lang"
)

var errClosed = lang.Errorf("the text reader is closed")

// sheetArguments read a stack of dark lines on white in the given languages, such as "rus+eng".
func sheetArguments(languages string) []string {
	return []string{
		"stdin", "stdout", "-l", languages, "--dpi", "300", "--psm", "6",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1",
	}
}

// Engine reads images. Loading the models takes far longer than reading a line, so for each set of languages in use
// it keeps one process that has loaded them and waits on standard input; if Oko dies, that input ends and the
// process exits. An Engine is safe for concurrent use.
type Engine struct {
	command []string
	// resident says that one process reads image after image.
	resident func() bool
	life     context.Context // ends at Close, and every process with it
	end      context.CancelFunc
	running  sync.WaitGroup

	mu      sync.Mutex
	waiting map[string]*process
}

// New returns an engine that runs command, or with none the tesseract on PATH. It starts nothing yet.
// A command may be a wrapper that shares only its standard streams, so it is run once for each image.
func New(command []string) *Engine {
	life, end := context.WithCancel(context.Background())
	e := &Engine{command: slices.Clone(command), life: life, end: end, waiting: map[string]*process{}}
	if len(command) == 0 {
		e.command = []string{"tesseract"}
	}
	e.resident = sync.OnceValue(func() bool { return len(command) == 0 && hasMemoryFiles && e.printsAsItGoes() })
	return e
}

// Program names what the engine runs.
func (e *Engine) Program() string { return e.command[0] }

// Languages lists the installed languages.
func (e *Engine) Languages(ctx context.Context) ([]string, error) {
	e.mu.Lock()
	p, err := e.start([]string{"--list-langs"}, nil)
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
	read := p.finish
	if e.resident() {
		read = p.readNext
	}
	table, err := read(ctx, portableGraymap(img))
	// Tesseract carries on, with status 0, as long as any one language loads.
	if complaint := p.stderr.String(); err == nil && strings.Contains(complaint, "Failed loading language") {
		err = lang.Errorf("running tesseract: %s", strings.TrimSpace(complaint))
	}
	if err != nil {
		p.kill()
		return nil, err
	}
	if err := e.giveBack(languages, p); err != nil {
		return nil, err
	}
	return parseTSV(table)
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

// giveBack leaves one process waiting: this one, if it can read again and no other has come back first.
func (e *Engine) giveBack(languages string, p *process) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.waiting[languages] == nil {
		e.waiting[languages] = p
	} else {
		p.kill()
	}
	return e.prepare(languages)
}

func (e *Engine) prepare(languages string) (err error) {
	if p := e.waiting[languages]; p != nil && !p.exited() {
		return nil
	}
	if e.resident() {
		e.waiting[languages], err = e.startResident(sheetArguments(languages))
	} else {
		e.waiting[languages], err = e.start(sheetArguments(languages), nil)
	}
	return err
}
