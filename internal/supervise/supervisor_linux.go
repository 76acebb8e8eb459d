package supervise

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"oko/internal/lang"
)

// Taking over in init spares every main function and test binary a hook. It also keeps the supervisor on the main
// thread, which matters because the parent-death signal follows the thread that started a child.
func init() {
	if len(os.Args) != 1 || os.Args[0] != supervisorName {
		return
	}
	if err := supervise(); err != nil {
		fmt.Fprintln(os.Stderr, supervisorName+":", err)
		syscall.Exit(1)
	}
	syscall.Exit(0) // unlike os.Exit, it skips the exit work of race and coverage builds
}

type supervisor struct {
	reports *gob.Encoder
	extra   *os.File       // for the first program only
	direct  map[int]bool   // programs started on request and not yet reaped
	owned   []ownedPath    // removed at the end
	deaths  chan os.Signal // SIGCHLD
	last    syscall.WaitStatus
	ended   bool
	running bool
}

func supervise() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return lang.Errorf("become a subreaper: %w", err)
	}
	if err := hideDescriptors(); err != nil {
		return err
	}
	s := &supervisor{
		reports: gob.NewEncoder(os.NewFile(reportsFD, "reports")),
		direct:  map[int]bool{},
		deaths:  make(chan os.Signal, 1),
	}
	if os.Getenv(extraVariable) != "" {
		s.extra = os.NewFile(extraFD, "extra")
	}
	signal.Notify(s.deaths, syscall.SIGCHLD)
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	requests := readRequests()
	for {
		select {
		case r, open := <-requests:
			if !open {
				s.endAll()
				return s.removeOwned()
			}
			s.serve(r)
		case <-s.deaths:
			s.reap()
		case <-stops:
			s.endAll()
		}
	}
}

// hideDescriptors keeps programs from inheriting our pipes, and whatever the caller's own parent left open.
func hideDescriptors() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

func readRequests() <-chan request {
	requests := make(chan request)
	go func() {
		defer close(requests)
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var r request
			if decoder.Decode(&r) != nil {
				return
			}
			requests <- r
		}
	}()
	return requests
}

func (s *supervisor) serve(r request) {
	switch {
	case r.Start != nil:
		answer := report{Kind: started}
		var err error
		if answer.PID, err = s.start(r.Start); err != nil && !errors.As(err, &answer.Errno) {
			answer.Errno = syscall.EINVAL
		}
		s.send(answer)
	case r.Disown:
		s.owned = nil
	default:
		if info, err := os.Lstat(r.Own); err == nil {
			s.owned = append(s.owned, ownedPath{r.Own, info})
		}
	}
}

func (s *supervisor) start(c *Command) (int, error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return 0, err
	}
	defer func() { _ = null.Close() }()
	files := []uintptr{null.Fd(), os.Stdout.Fd(), os.Stderr.Fd()}
	if extra := s.extra; extra != nil {
		s.extra = nil
		files = append(files, extra.Fd())
		defer func() { _ = extra.Close() }()
	}
	pid, err := syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{
		Dir: c.Dir, Env: c.Env, Files: files,
		// In a group of its own, a script's "kill 0" misses the supervisor.
		Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM},
	})
	if err != nil {
		return 0, err
	}
	s.direct[pid], s.running = true, true
	return pid, nil
}

// send ignores failure: it means that the caller is dead, which the request pipe shows too.
func (s *supervisor) send(r report) { _ = s.reports.Encode(r) }

// reap collects the children that have died and reports what follows from that.
func (s *supervisor) reap() {
	for s.running {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case errors.Is(err, syscall.ECHILD):
			s.running = false
			s.reportEnd()
			s.send(report{Kind: emptied})
		case pid <= 0:
			return
		default:
			s.last = status
			if s.direct[pid] && status != 0 {
				s.reportEnd()
			}
			delete(s.direct, pid)
		}
	}
}

func (s *supervisor) reportEnd() {
	if !s.ended {
		s.ended = true
		s.send(report{Kind: ended, Status: s.last})
	}
}

// endAll returns when no descendant is left.
func (s *supervisor) endAll() {
	if s.reap(); !s.running {
		return
	}
	signalDescendants(syscall.SIGTERM, syscall.SIGCONT)
	kill := time.After(grace)
	for s.running {
		select {
		case <-s.deaths:
			s.reap()
		case <-kill:
			// Repeated, because a process may fork between being listed and being killed.
			signalDescendants(syscall.SIGKILL)
			kill = time.After(20 * time.Millisecond)
		}
	}
}

type ownedPath struct {
	path string
	info fs.FileInfo
}

func (s *supervisor) removeOwned() error {
	var errs []error
	for _, o := range s.owned {
		// A file that was made anew under the same name is somebody else's.
		if now, err := os.Lstat(o.path); err == nil && (o.info.IsDir() || now.ModTime().Equal(o.info.ModTime())) {
			errs = append(errs, os.RemoveAll(o.path))
		}
	}
	return errors.Join(errs...)
}
