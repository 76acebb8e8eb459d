package target

import (
	"context"
	"errors"
	"image"
	"runtime"
	"slices"
	"strings"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/report"
	"oko/internal/semantic"
	"oko/internal/verdict"
	"oko/testclient/bridge"
	"oko/testclient/clientmcp"
)

// bridgePatience is how long the bridge gets to show that it is alive, once a wait has come to nothing.
const bridgePatience = 5 * time.Second

// managers starts a test manager for each batch, on a desktop of their own, where one cannot cover the
// client or take its focus.
type managers struct {
	desktop *desktop.Desktop
	plan    onec.Plan
	env     []string
	// info is the latest manager, and log is what all of them have printed.
	info report.Process
	log  strings.Builder
	// lastScreen is what a manager that had to be stopped was showing.
	lastScreen *image.RGBA
}

type manager struct {
	*desktop.Process
	of *managers
}

func (m *managers) start(ctx context.Context) (bridge.Manager, error) {
	process, err := m.desktop.Launch(ctx, desktop.Command{
		Args: m.plan.Manager, Line: m.plan.CommandLine(m.plan.Manager), Dir: m.plan.Dir, Env: slices.Concat(m.env, m.plan.Env),
	})
	if err != nil {
		return nil, err
	}
	m.info.PID = process.PID()
	return manager{process, m}, nil
}

func (m manager) Output() string { return m.Process.Output() + onec.ReadLog(m.of.plan.ManagerLog) }

func (m manager) Stop() error {
	select {
	case <-m.Done():
	default:
		m.of.lastScreen, _ = m.of.desktop.Capture(nil) // only ever a help in explaining a failure
	}
	err := m.Process.Stop()
	m.of.log.WriteString(m.Output())
	return err
}

func (c *client) prepareManagers(ctx context.Context) error {
	d, err := c.startDesktop(ctx, desktop.Options{Size: image.Pt(1024, 768)})
	if err != nil {
		return err
	}
	c.managers = &managers{desktop: d, plan: c.plan, env: c.o.Env, info: report.Process{Command: c.plan.Masked(c.plan.Manager)}}
	c.Processes.Manager = &c.managers.info
	return nil
}

// attach prepares the bridge back end. It connects later, in awaitReady.
func (c *client) attach(ctx context.Context, jobs, server *bridge.Service) error {
	if err := c.prepareManagers(ctx); err != nil {
		return err
	}
	c.Processes.JobID = c.plan.JobID
	c.restarting = c.o.Connect.Restart
	backEnd := bridge.New(bridge.Options{
		Jobs: jobs, Target: server, JobID: c.plan.JobID, KeepJob: c.plan.KeepJob,
		StartManager: c.managers.start, Input: c.serveInput, RestartClient: c.restart, Progress: c.progress,
		StartTimeout: c.plan.ManagerStartupTimeout, ResultTimeout: c.plan.ResultWait, PollInterval: c.plan.PollInterval,
	})
	c.TestClient, c.Forms = backEnd, semantic.New(backEnd, server)
	c.connect = func(ctx context.Context) error { return backEnd.Connect(ctx, c.o.Connect) }
	c.onClose(func(ctx context.Context) (err error) {
		if err := backEnd.Close(ctx); err != nil {
			// A job that stays behind does no harm, and says nothing of the application.
			c.o.Journal.Notef(journal.Warning, "the bridge's job was not deleted: %v", err)
		}
		c.Processes.ManagerLog, err = c.keepLog("manager", c.managers.log.String())
		return err
	})
	return nil
}

func (c *client) progress(p bridge.Progress) {
	c.o.Journal.Within(p.Step.In(lang.Current()))
}

// restart replaces a client that has accepted its own offer to restart.
func (c *client) restart(ctx context.Context) error {
	select {
	case <-c.process.Done():
	case <-time.After(15 * time.Second):
		// The platform started its successor itself, and that one belongs to the same process tree.
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
	return c.launch(ctx)
}

func bridgeFailure(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return verdict.Errorf(verdict.Broken, "BridgeFailure", "%v", err)
}

// explain finds the cause behind a failure of TestClient.
func (c *client) explain(ctx context.Context, err error) error {
	var stall *bridge.StallError
	var unavailable *bridge.UnavailableError
	var named *verdict.Error
	timedOut := errors.As(err, &named) && named.Type == "Timeout"
	stalled := errors.As(err, &stall) || errors.Is(err, clientmcp.ErrStalled)
	waitedInVain := timedOut || stalled || named != nil && named.Type == "StartupTimeout"
	if waitedInVain && runtime.GOOS == "windows" && c.o.Desktop.Mode == desktop.Hidden && c.plan.StallsWhenHidden() {
		return verdict.Errorf(verdict.Broken, "HiddenDesktopStall", "%v; platform 8.5 is reported to stall on a hidden desktop: use --desktop current", err)
	}
	if (timedOut || stalled || errors.Is(err, bridge.ErrClientLost) || errors.Is(err, clientmcp.ErrClientLost)) && !c.responds(ctx) {
		return verdict.Errorf(verdict.Failed, "ApplicationHang", "the 1C client has stopped responding: %v", err)
	}
	if waitedInVain && c.managers != nil && c.jobs != nil {
		// Time that a silent bridge has used up says nothing of the application.
		probe, cancel := context.WithTimeout(context.WithoutCancel(ctx), bridgePatience)
		defer cancel()
		if _, silent := c.jobs.Capabilities(probe); silent != nil {
			return verdict.Errorf(verdict.Broken, "BridgeFailure", "the bridge has stopped answering: %v", err)
		}
	}
	if named != nil {
		return err
	}
	if gone := lost(c.desktops...); gone != nil {
		return gone
	}
	switch {
	case errors.Is(err, bridge.ErrManagerNotStarted):
		if problem := c.problemOn(ctx, c.managers.lastScreen, lang.Text("the test manager")); problem != nil {
			return problem
		}
		return verdict.Errorf(verdict.Broken, "ManagerStartupTimeout", "%v", err)
	case errors.Is(err, bridge.ErrNoResult):
		return verdict.Errorf(verdict.Broken, "MissingResult", "%v", err)
	case stall != nil, errors.Is(err, bridge.ErrClientLost), errors.Is(err, bridge.ErrBadResult):
		return verdict.Errorf(verdict.Broken, "ManagerFailure", "%v", err)
	case errors.As(err, &unavailable), errors.Is(err, bridge.ErrUnsupported):
		return bridgeFailure(err)
	}
	return devkitVerdict(err)
}

func (c *client) responds(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return c.Desktop.Sync(ctx) == nil
}
