// Package target starts the application under test on a hidden desktop, watches its life and ends it.
package target

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"oko/desktop"
	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/perception"
	"oko/testclient/bridge"
	"oko/testclient/clientmcp"
)

// Target is something that can be tested. Making one checks its description and starts nothing.
type Target interface {
	// String names the target for reports, with no secret in it.
	String() string
	// Check returns an error if the target's program is not there to start.
	Check() error
	// Bridge returns the service in the application's base, or nil.
	Bridge() *bridge.Service
	// TimeLimit is the target's own limit on a run, or zero.
	TimeLimit() time.Duration
	start(ctx context.Context, s *Session) error
}

// Options are the surroundings of one session.
type Options struct {
	RunID   string
	Desktop desktop.Options
	// Interrupt, if not nil, is called at the stop key of the current desktop.
	Interrupt func()
	// Env is added to the application's environment.
	Env []string
	// Startup bounds the wait for the application; zero is the target's own limit.
	Startup time.Duration
	// Scenario is the path of the scenario file, and Connect its options for the first TestClient batch.
	Scenario string
	Connect  bridge.Startup

	Folder  *report.Folder
	Journal *journal.Journal
	Vault   *secret.Vault
	Reader  *perception.Reader
}

// Session is one start of a target.
type Session struct {
	// Desktop is nil until it has started.
	Desktop *desktop.Desktop
	// OneC is set for 1C:Enterprise.
	OneC bool
	// TestClient runs steps as they are written, and Forms runs them carefully. Both are nil with no back end.
	TestClient BackEnd
	Forms      Forms
	Processes  report.Processes
	// AlwaysCapture asks for a screenshot after a pass too.
	AlwaysCapture bool

	o       Options
	process *desktop.Process
	// desktops are Desktop and that of the test managers.
	desktops []*desktop.Desktop
	// culprit is the frame that shows why the run ended, if it is not the desktop's last.
	culprit *image.RGBA
	// ends undo the start, last first.
	ends []func(ctx context.Context) error
	// explain, if set, may know better why a run on this target ended.
	explain func(ctx context.Context, err error) error

	closed  chan struct{}
	crashed context.Context
	crash   context.CancelCauseFunc

	mu       sync.Mutex
	closedAt time.Time
	// restarting is set while the application is expected to exit and come back.
	restarting bool
}

// Start starts a target and waits until it can be worked with. The session must be closed even if that fails.
func Start(ctx context.Context, t Target, o Options) (*Session, error) {
	s := &Session{o: o, closed: make(chan struct{})}
	s.crashed, s.crash = context.WithCancelCause(context.Background())
	err := t.start(ctx, s)
	if err != nil && !errors.Is(err, context.Canceled) {
		err = cmp.Or(lost(s.desktops...), err)
	}
	return s, err
}

// lost returns the verdict if a desktop has died. Programs die with their desktop, through no fault of their own.
func lost(desktops ...*desktop.Desktop) error {
	for _, d := range desktops {
		if _, gone := d.Pointer(); gone != nil {
			return verdict.Errorf(verdict.Broken, "DesktopFailure", "%v", gone)
		}
	}
	return nil
}

func (s *Session) onClose(end func(ctx context.Context) error) { s.ends = append(s.ends, end) }

// Close ends all that the session started, also after cancellation.
func (s *Session) Close(ctx context.Context) error {
	var problems []error
	for _, end := range slices.Backward(s.ends) {
		problems = append(problems, end(context.WithoutCancel(ctx)))
	}
	s.ends = nil
	return errors.Join(problems...)
}

func (s *Session) startDesktop(ctx context.Context, o desktop.Options) (*desktop.Desktop, error) {
	d, err := desktop.Start(ctx, o)
	if err != nil {
		return nil, err
	}
	s.desktops = append(s.desktops, d)
	closed := make(chan struct{})
	s.onClose(func(context.Context) error {
		close(closed)
		return d.Close()
	})
	if interrupt := s.o.Interrupt; interrupt != nil {
		go func() {
			select {
			case <-d.Stopped():
				interrupt()
			case <-closed:
			}
		}()
	}
	return d, nil
}

func (s *Session) place() string {
	if s.o.Desktop.Mode == desktop.Current {
		return lang.Sprintf("your desktop; %s stops the run", desktop.StopKey)
	}
	return lang.Text("a hidden desktop")
}

// launch starts the application and follows it to its end.
func (s *Session) launch(ctx context.Context, command desktop.Command, shown []string) error {
	command.Env = append(slices.Clone(s.o.Env), command.Env...)
	process, err := s.Desktop.Launch(ctx, command)
	if err != nil {
		return err
	}
	s.process = process
	s.Processes.Client = &report.Process{PID: process.PID(), Command: shown}
	go s.follow(process)
	return nil
}

func (s *Session) follow(process *desktop.Process) {
	<-process.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.restarting:
		s.restarting = false
	case process.Exit().Clean():
		s.closedAt = time.Now()
		close(s.closed)
	default:
		s.crash(verdict.Errorf(verdict.Failed, "ApplicationCrash", "the application ended with %s%s", process.Exit(), lastWords(process.Output())))
	}
}

func lastWords(output string) string {
	if words := excerpt.Line(excerpt.Tail(output, 800), 801); words != "" {
		return lang.Sprintf("; it printed: %s", words)
	}
	return ""
}

// Closed is closed when the application exits normally.
func (s *Session) Closed() <-chan struct{} { return s.closed }

// ClosedAt returns when that was.
func (s *Session) ClosedAt() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closedAt
}

// Watch returns a context that ends when the application crashes, with the verdict as its cause.
func (s *Session) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.crashed, func() { cancel(context.Cause(s.crashed)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// Screen returns the picture that goes with a failure, or nil.
func (s *Session) Screen() *image.RGBA {
	if s.culprit != nil || s.Desktop == nil {
		return s.culprit
	}
	frame, _ := s.Desktop.Capture(nil) // a dead desktop shows nothing
	return frame
}

// Explain turns the outcome of work on a started application into the run's: a crash is never a pass,
// and a symptom gives way to its cause.
func (s *Session) Explain(ctx context.Context, err error) error {
	var blank *perception.BlankError
	if errors.Is(err, context.Canceled) {
		return err
	}
	if errors.Is(err, bridge.ErrClientLost) || errors.Is(err, clientmcp.ErrClientLost) {
		// The manager may notice a dying client before we do.
		select {
		case <-s.process.Done():
		case <-time.After(time.Second):
		}
	}
	if gone := lost(s.Desktop); gone != nil {
		return gone
	}
	switch {
	case s.crashed.Err() != nil:
		return context.Cause(s.crashed)
	case errors.Is(err, desktop.ErrUnresponsive):
		return verdict.Errorf(verdict.Failed, "ApplicationHang", "the application has stopped responding")
	case errors.As(err, &blank):
		return verdict.Errorf(verdict.Broken, "BlankScreen", "%v", blank)
	case err != nil && s.explain != nil:
		return s.explain(ctx, err)
	}
	return err
}

// awaitStart runs a wait for the application under the start-up deadline. However the wait fails, there is
// no verdict on the application.
func (s *Session) awaitStart(ctx context.Context, limit time.Duration, wait func(context.Context) error) error {
	limit = cmp.Or(s.o.Startup, limit)
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	living, stop := s.Watch(ctx)
	defer stop()
	go func() {
		select {
		case <-s.closed:
			stop()
		case <-living.Done():
		}
	}()

	err := wait(living)
	var named *verdict.Error
	switch {
	case err == nil, errors.As(err, &named):
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return verdict.Errorf(verdict.Broken, "StartupTimeout", "the application %s in %s%s",
			map[bool]string{false: lang.Text("showed no window"), true: lang.Text("was not ready")}[s.OneC], time.Since(began).Round(time.Second), lastWords(s.process.Output()))
	case living.Err() != nil:
		return verdict.Errorf(verdict.Broken, "StartupFailure", "the application ended with %s before it showed a window%s", s.process.Exit(), lastWords(s.process.Output()))
	}
	return err
}

// keepLog stores a program's output in the run's folder, masked, and returns its path.
func (s *Session) keepLog(role, text string) (string, error) {
	name := role + "-" + s.o.RunID + ".log"
	return s.o.Folder.Path(name), s.o.Folder.Write(name, []byte(s.o.Vault.Mask(text)))
}
