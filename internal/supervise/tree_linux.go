package supervise

import (
	"context"
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"oko/internal/lang"
)

// Tree is a set of programs and all their descendants.
type Tree struct {
	output  *output
	answers chan report
	status  syscall.WaitStatus
	done    chan struct{}
	empty   chan struct{}
	exited  chan struct{} // the supervisor itself is gone

	mu       sync.Mutex
	pipe     *os.File
	requests *gob.Encoder
}

// New starts a supervisor. If extra is not nil, the first program gets it as descriptor 3.
// The tree must be ended with Stop or Close.
func New(extra *os.File) (*Tree, error) {
	requestsOut, requestsIn, err1 := os.Pipe()
	reportsOut, reportsIn, err2 := os.Pipe()
	outputOut, outputIn, err3 := os.Pipe()
	defer closeAll(requestsOut, reportsIn, outputIn)
	cmd := &exec.Cmd{
		Path:  "/proc/self/exe", // works even after the binary was replaced or deleted
		Args:  []string{supervisorName},
		Env:   []string{"GOMAXPROCS=1", "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")},
		Stdin: requestsOut, Stdout: outputIn, Stderr: outputIn,
		ExtraFiles:  []*os.File{reportsIn},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if extra != nil {
		cmd.ExtraFiles = append(cmd.ExtraFiles, extra)
		cmd.Env = append(cmd.Env, extraVariable+"=1")
	}
	err := errors.Join(err1, err2, err3)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(requestsIn, reportsOut, outputOut)
		return nil, lang.Errorf("start a supervisor: %w", err)
	}
	t := &Tree{
		output: collect(outputOut), pipe: requestsIn, requests: gob.NewEncoder(requestsIn),
		answers: make(chan report, 1),
		done:    make(chan struct{}), empty: make(chan struct{}), exited: make(chan struct{}),
	}
	go t.follow(cmd, reportsOut)
	return t, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (t *Tree) follow(supervisor *exec.Cmd, reports *os.File) {
	defer close(t.exited)
	defer closeAll(reports)
	var endOnce sync.Once
	end := func(status syscall.WaitStatus) {
		endOnce.Do(func() { t.status = status; close(t.done) })
	}
	markEmpty := sync.OnceFunc(func() { close(t.empty) })
	for decoder := gob.NewDecoder(reports); ; {
		var r report
		if decoder.Decode(&r) != nil {
			break
		}
		switch r.Kind {
		case started:
			t.answers <- r
		case ended:
			end(r.Status)
		case emptied:
			markEmpty()
		}
	}
	// A supervisor that went without a word was killed, and its programs did not end well.
	_ = supervisor.Wait()
	end(syscall.WaitStatus(syscall.SIGKILL))
	markEmpty()
}

// send ignores failure: it means that the supervisor is gone or going, which follow sees too.
func (t *Tree) send(r request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.requests.Encode(r)
}

// Start runs a program in the tree and returns its process id. Calls must not overlap, and after an error
// the tree is only good for ending.
func (t *Tree) Start(ctx context.Context, c Command) (int, error) {
	t.send(request{Start: &c})
	select {
	case answer := <-t.answers:
		if answer.Errno != 0 {
			return 0, answer.Errno
		}
		return answer.PID, nil
	case <-t.exited:
		return 0, lang.Errorf("the supervisor ended: %s", t.Output())
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// Own has an existing file or folder removed after the tree's processes, on Close or when the caller dies.
func (t *Tree) Own(path string) { t.send(request{Own: path}) }

// Done is closed when a program given to Start has failed, or else when the last descendant has ended.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Empty is closed when no process is left in the tree.
func (t *Tree) Empty() <-chan struct{} { return t.empty }

// Status is that of the process whose end closed Done, and zero before that.
func (t *Tree) Status() syscall.WaitStatus {
	select {
	case <-t.done:
		return t.status
	default:
		return 0
	}
}

// Output returns the last 64 KiB that the tree has written to standard output and standard error.
func (t *Tree) Output() string { return t.output.String() }

// Stop is Close that leaves the owned paths in place.
func (t *Tree) Stop() error {
	t.send(request{Disown: true})
	return t.Close()
}

// Close ends every process with SIGTERM, then SIGKILL, removes the owned paths, and returns when that is done.
func (t *Tree) Close() error {
	const patience = grace + 8*time.Second
	closeAll(t.pipe)
	select {
	case <-t.exited:
		return nil
	case <-time.After(patience):
		return lang.Errorf("some processes are still there %v after they were told to end", patience)
	}
}
