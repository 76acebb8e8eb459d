package target

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/verdict"
	"oko/perception"
)

const startupLook = 250 * time.Millisecond

// awaitReady waits for the first TestClient batch, or with no bridge for the main window. Meanwhile it
// reads the screens: a start-up dialog is invisible to TestClient, and would block until the deadline.
func (c *client) awaitReady(ctx context.Context) error {
	limit := c.plan.StartupTimeout
	if c.TestClient != nil {
		limit += c.plan.ManagerStartupTimeout
	}
	err := c.awaitStart(ctx, limit, func(ctx context.Context) error {
		if c.TestClient == nil {
			return c.watchStartup(ctx)
		}
		c.o.Journal.Doingf(journal.Connect, "waiting for TestClient")
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		watched := make(chan error, 1)
		go func() {
			err := c.watchStartup(ctx)
			stop(err)
			watched <- err
		}()
		err := c.connect(ctx)
		stop(nil)
		if problem := <-watched; errors.As(problem, new(*verdict.Error)) {
			return problem
		}
		return err
	})
	c.mu.Lock()
	c.restarting = false
	c.mu.Unlock()
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	// With its dialogs switched off, 1C writes the same words to its log and exits.
	if problem, ok := onec.RecogniseStartup(strings.Split(c.log(), "\n")); ok && c.culprit == nil {
		return startupFailure(problem, "1C")
	}
	return c.explain(ctx, err)
}

func (c *client) watchStartup(ctx context.Context) error {
	var frame, managerFrame *image.RGBA
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(startupLook):
		}
		// Asked before the screen is read, so that a dialog which comes with the window is not missed.
		windows, err := c.Desktop.Windows()
		if err != nil {
			return err
		}
		if len(windows) > 0 {
			if frame, _, err = perception.Settle(ctx, c.Desktop, perception.Settling{BlankTimeout: 24 * time.Hour}); err != nil {
				return err
			}
			if problem := c.problemOn(ctx, frame, "1C"); problem != nil {
				return problem
			}
		}
		if c.managers == nil {
			if slices.ContainsFunc(windows, isMain) {
				return nil
			}
			continue
		}
		// The manager's desktop is hidden in either mode, and is looked at only to explain a failure.
		if managerFrame, err = c.managers.desktop.Capture(managerFrame); err != nil && !errors.As(err, new(*desktop.CaptureError)) {
			return err
		}
		if problem := c.problemOn(ctx, managerFrame, lang.Text("the test manager")); problem != nil {
			return problem
		}
	}
}

func isMain(w desktop.Window) bool {
	return onec.IsMainWindow(w.Class, w.Bounds.Size())
}

// problemOn returns the verdict for a start-up dialog on a frame, or nil. The frame becomes the run's screenshot.
func (c *client) problemOn(ctx context.Context, frame *image.RGBA, who string) error {
	if frame == nil {
		return nil
	}
	lines, _ := c.o.Reader.Read(ctx, frame) // unread, the dialog ends in the deadline's error
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	problem, ok := onec.RecogniseStartup(texts)
	if !ok {
		return nil
	}
	c.culprit = frame
	problem.Text = c.o.Vault.MaskReading(problem.Text)
	return startupFailure(problem, who)
}

func startupFailure(problem onec.StartupProblem, who string) error {
	return verdict.Errorf(verdict.Broken, "StartupDialog", "%s did not start (%s): «%s». %s", who, problem.Name, problem.Text, problem.Hint)
}

func (c *client) log() string { return c.process.Output() + onec.ReadLog(c.plan.ClientLog) }
