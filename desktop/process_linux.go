package desktop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"oko/internal/lang"
	"oko/internal/supervise"
)

// xProgram has a supervisor of its own, because only that tells whose descendant an orphan is.
type xProgram struct {
	tree  *supervise.Tree
	first int
}

func (p xProgram) pid() int              { return p.first }
func (p xProgram) done() <-chan struct{} { return p.tree.Done() }
func (p xProgram) exit() Exit            { return exitOf(p.tree.Status()) }
func (p xProgram) output() string        { return p.tree.Output() }
func (p xProgram) stop() error           { return p.tree.Stop() }

func exitOf(status syscall.WaitStatus) Exit {
	if status.Signaled() {
		return Exit{Code: -1, Signal: cmp.Or(unix.SignalName(status.Signal()), strconv.Itoa(int(status.Signal())))}
	}
	return Exit{Code: status.ExitStatus()}
}

func (x *xDesktop) launch(ctx context.Context, c Command) (program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Checked here because the kernel's error would not say whether the folder or the program is at fault.
	if _, err := os.Stat(cmp.Or(c.Dir, ".") + "/"); err != nil {
		return nil, lang.Errorf("its working folder: %w", err)
	}
	tree, err := x.newProgram()
	if err != nil {
		return nil, err
	}
	// If the caller is killed, a program that saves its settings on the way out must not bring the folder back.
	tree.Own(x.folder)
	pid, err := x.startIn(ctx, tree, c)
	if err != nil {
		return nil, errors.Join(err, tree.Stop())
	}
	return xProgram{tree, pid}, nil
}

// newProgram returns a tree that close knows about. Its supervisor is dismissed as soon as it has nothing to watch.
func (x *xDesktop) newProgram() (*supervise.Tree, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	select {
	case <-x.gone():
		return nil, ErrGone
	default:
	}
	tree, err := supervise.New(nil)
	if err != nil {
		return nil, err
	}
	x.programs[tree] = struct{}{}
	go func() {
		<-tree.Empty()
		_ = tree.Stop() // no process is left that could resist
		x.mu.Lock()
		defer x.mu.Unlock()
		delete(x.programs, tree)
	}()
	return tree, nil
}

func (x *xDesktop) startIn(ctx context.Context, tree *supervise.Tree, c Command) (pid int, err error) {
	path := c.Args[0]
	if filepath.Base(path) == path {
		if path, err = exec.LookPath(path); err != nil {
			return 0, err
		}
	}
	return tree.Start(ctx, supervise.Command{Path: path, Args: c.Args, Dir: c.Dir, Env: x.environment(c.Env)})
}

// stopPrograms stops them all at once, so that their grace periods do not add up.
func (x *xDesktop) stopPrograms() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	results := make(chan error)
	for tree := range x.programs {
		go func() { results <- tree.Stop() }()
	}
	var err error
	for range x.programs {
		err = errors.Join(err, <-results)
	}
	return err
}
