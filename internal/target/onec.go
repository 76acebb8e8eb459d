package target

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/secret"
	"oko/testclient/bridge"
)

// OneC describes a 1C target. Base, Worker or both are set.
type OneC struct {
	// Name identifies the target in results, in every language. Title, if set, is what a person is told instead.
	Name   string
	Title  lang.Message
	Base   *onec.Base
	Worker *onec.Worker
	Host   onec.Host
	// TemporaryUsers has each run log in as users made for it.
	TemporaryUsers bool
}

type oneC struct {
	OneC
	platform onec.Platform
	// missing says why the platform cannot be started; server commands do without it.
	missing error
	// trial is a plan made ahead, which tells the bridges and the programs.
	trial        onec.Plan
	jobs, server *bridge.Service
}

// New checks the description, and hides its passwords, user names and addresses in the vault.
func (c OneC) New(vault *secret.Vault) (Target, error) {
	t := &oneC{OneC: c}
	if c.Worker != nil && UsesDevkit(t) {
		return nil, lang.Errorf("a worker file starts the bridge back end; leave it out for clientmcp")
	}
	if c.Base != nil && (c.Worker == nil || c.Worker.NeedsPlatform(c.Host.LookupEnv)) {
		if t.platform, t.missing = onec.FindPlatform(c.Base.Platform, c.Base.Client, c.Host); t.missing != nil {
			t.platform.Executable = "1cv8c"
		}
	}
	var err error
	if t.trial, err = t.plan(onec.Run{JobID: bridge.NewJobID(), ArtifactDir: ".", LogDir: ".", Port: 1538}); err != nil {
		return nil, err
	}
	vault.Hide(t.trial.Secrets...)
	t.TemporaryUsers = c.TemporaryUsers || c.Base != nil && c.Base.TemporaryUser
	if t.trial.Jobs == nil {
		if t.TemporaryUsers {
			return nil, lang.Errorf("a temporary user is made through the bridge, and this base has none")
		}
		return t, nil
	}
	if t.jobs, err = bridge.NewService(*t.trial.Jobs); err == nil {
		t.server, err = bridge.NewService(*t.trial.Target)
	}
	return t, err
}

func (t *oneC) plan(run onec.Run) (onec.Plan, error) {
	switch {
	case t.Worker == nil:
		return t.Base.Plan(t.platform, run)
	case t.Base == nil:
		return t.Worker.Plan(run, t.Host.LookupEnv)
	}
	return t.Worker.PlanFor(*t.Base, t.platform, run, t.Host.LookupEnv)
}

func (t *oneC) String() string { return t.Name }

// In implements lang.Translatable.
func (t *oneC) In(l lang.Language) string { return cmp.Or(t.Title.In(l), t.Name) }

func (t *oneC) Bridge() *bridge.Service { return t.server }

func (t *oneC) TimeLimit() time.Duration {
	if t.Worker == nil {
		return 0
	}
	return t.trial.StartupTimeout + t.trial.Timeout
}

func (t *oneC) Check() error {
	if t.missing != nil || t.trial.Dir != "" {
		// In a working folder of its own, a relative path is not ours to resolve.
		return t.missing
	}
	err := findProgram(t.trial.Client[0])
	if t.trial.Manager != nil {
		err = cmp.Or(err, findProgram(t.trial.Manager[0]))
	}
	return err
}

func (t *oneC) start(ctx context.Context, s *Session) error {
	s.OneC = true
	c := &client{Session: s, jobs: t.jobs}
	run, err := t.newRun(s)
	if err != nil {
		return err
	}
	// The plan is made again once there is a place for the logs.
	early, err := t.plan(run)
	if err != nil {
		return err
	}
	s.o.Vault.Hide(early.Secrets...)
	s.AlwaysCapture = early.CaptureOnFinish
	if t.jobs != nil {
		// A bridge that does not answer is known before 1C is started for nothing.
		s.o.Journal.Doingf(journal.Connect, "asking the bridge for its capabilities")
		if _, err := t.jobs.Capabilities(ctx); err != nil {
			return bridgeFailure(err)
		}
		if err := t.prepareUsers(ctx, s, run); err != nil {
			return bridgeFailure(err)
		}
	}

	s.o.Journal.Doingf(journal.Startup, "starting %s on %s", t, s.place())
	if s.Desktop, err = s.startDesktop(ctx, s.o.Desktop); err != nil {
		return err
	}
	// 1C's own logs are not masked, so they stay out of the run's folder, and must not outlive a run that is killed.
	if run.LogDir, err = os.MkdirTemp(s.Desktop.TempDir(), "oko-logs-"); err != nil {
		return err
	}
	s.onClose(func(context.Context) error { return os.RemoveAll(run.LogDir) })
	if c.plan, err = t.plan(run); err != nil {
		return err
	}
	if err := c.launch(ctx); err != nil {
		return err
	}
	s.onClose(c.close)
	s.explain = c.explain
	switch {
	case UsesDevkit(t):
		err = c.attachDevkit(ctx)
	case t.jobs != nil:
		err = c.attach(ctx, t.jobs, t.server)
	}
	if err != nil {
		return err
	}
	return c.awaitReady(ctx)
}

func (t *oneC) newRun(s *Session) (onec.Run, error) {
	run := onec.Run{JobID: s.o.RunID, ArtifactDir: s.o.Folder.Dir, LogDir: ".", Scenario: s.o.Scenario}
	if t.TemporaryUsers {
		run = run.WithTemporaryUsers()
	}
	err := freePorts(&run.Port, &run.ManagerPort)
	return run, err
}

// freePorts holds each port until it has found the rest, so that they differ.
func freePorts(ports ...*int) error {
	if len(ports) == 0 {
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	*ports[0] = listener.Addr().(*net.TCPAddr).Port
	return errors.Join(freePorts(ports[1:]...), listener.Close())
}

// prepareUsers removes the users that a killed run left, and makes this run's if it is to have any.
func (t *oneC) prepareUsers(ctx context.Context, s *Session, run onec.Run) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		if t.TemporaryUsers {
			return err
		}
		return nil
	}
	ledger := filepath.Join(cache, "oko", "temporary-users")
	for _, login := range []struct {
		users          onec.Users
		name, password string
	}{
		{onec.Users{Bridge: t.server, BridgeURL: t.trial.Target.URL, LedgerDir: ledger}, run.ClientUser, run.ClientPassword},
		{onec.Users{Bridge: t.jobs, BridgeURL: t.trial.Jobs.URL, LedgerDir: ledger}, run.ManagerUser, run.ManagerPassword},
	} {
		switch removed, err := login.users.Sweep(ctx); {
		case err != nil:
			s.o.Journal.Notef(journal.Warning, "a temporary user of an earlier run is still there: %v", err)
		case removed > 0:
			s.o.Journal.Notef(journal.Cleanup, "removed temporary users that an earlier run left: %d", removed)
		}
		if !t.TemporaryUsers {
			continue
		}
		user, err := login.users.Create(ctx, login.name, login.password)
		if err != nil {
			return err
		}
		s.onClose(user.Remove)
	}
	return nil
}

// client is a running 1C client.
type client struct {
	*Session
	plan     onec.Plan
	managers *managers
	// jobs is the bridge that the managers use, or nil.
	jobs *bridge.Service
	// connect waits for the back end, if there is one.
	connect func(context.Context) error
}

func (c *client) launch(ctx context.Context) error {
	return c.Session.launch(ctx, desktop.Command{Args: c.plan.Client, Line: c.plan.CommandLine(c.plan.Client), Dir: c.plan.Dir, Env: c.plan.Env}, c.plan.Masked(c.plan.Client))
}
