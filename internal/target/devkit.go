package target

import (
	"context"
	"errors"
	"net"
	"slices"
	"strconv"
	"time"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/semantic"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient/bridge"
	"oko/testclient/clientmcp"
)

// attachDevkit starts the one manager of the clientmcp back end. It connects later, in awaitReady.
func (c *client) attachDevkit(ctx context.Context) error {
	if err := c.prepareManagers(ctx); err != nil {
		return err
	}
	manager, err := c.managers.start(ctx)
	if err != nil {
		return err
	}
	devkit := clientmcp.New(clientmcp.Options{
		URL: c.plan.ManagerURL, Port: c.plan.Port, Screen: sight{c.Session}, Same: semantic.SameValue,
		Progress: func(step scenarios.Step) { c.o.Journal.Within(step.In(lang.Current())) },
	})
	c.TestClient, c.Forms = devkit, devkitForms{devkit}
	c.connect = func(ctx context.Context) error { return c.connectDevkit(ctx, devkit, manager) }
	c.onClose(func(context.Context) (err error) {
		// Stopped first, so that no call in flight holds the session open.
		stopErr := manager.Stop()
		devkit.Close()
		c.Processes.ManagerLog, err = c.keepLog("manager", c.managers.log.String())
		return errors.Join(stopErr, err)
	})
	return nil
}

func (c *client) connectDevkit(ctx context.Context, devkit *clientmcp.Client, manager bridge.Manager) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		select {
		case <-manager.Done():
			stop(verdict.Errorf(verdict.Broken, "ManagerFailure", "the test manager ended before it served MCP%s", lastWords(manager.Output())))
		case <-ctx.Done():
		}
	}()
	err := c.awaitTestPort(ctx)
	if err == nil {
		c.o.Journal.Doingf(journal.Connect, "waiting for the devkit's tools")
		err = devkit.Connect(ctx)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && errors.Is(err, clientmcp.ErrUnavailable):
		return verdict.Errorf(verdict.Broken, "ManagerStartupTimeout", "%v; see docs/clientmcp.md", err)
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}

// awaitTestPort waits until the client can be attached to. Asked any sooner, the devkit starts another.
func (c *client) awaitTestPort(ctx context.Context) error {
	for {
		windows, err := c.Desktop.Windows()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(windows, isMain) {
			if conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(c.plan.Port))); err == nil {
				return conn.Close()
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(startupLook):
		}
	}
}

// devkitVerdict names a failure of the clientmcp back end. It returns any other error as it is.
func devkitVerdict(err error) error {
	switch {
	case errors.As(err, new(*clientmcp.UnprovedError)):
		return verdict.Errorf(verdict.Unverified, "UnprovedReference", "%v", err)
	case errors.Is(err, clientmcp.ErrUnsupported):
		return verdict.Errorf(verdict.Broken, "UnsupportedStep", "%v", err)
	case errors.Is(err, clientmcp.ErrUnavailable), errors.Is(err, clientmcp.ErrClientLost), errors.Is(err, clientmcp.ErrStalled):
		return verdict.Errorf(verdict.Broken, "ManagerFailure", "%v", err)
	}
	return err
}

// devkitForms gives a model the devkit's reading of forms. The back end is careful by itself.
type devkitForms struct{ *clientmcp.Client }

func (d devkitForms) Describe(ctx context.Context) (semantic.Form, error) {
	seen, err := d.Client.Describe(ctx)
	form := semantic.Form{Title: seen.Title, Name: seen.Name, Buttons: seen.Buttons}
	for _, field := range seen.Fields {
		if field.Table == "" {
			form.Fields = append(form.Fields, semantic.Field{Title: field.Title, Name: field.Name, Value: field.Text})
			continue
		}
		if n := len(form.Tables); n == 0 || form.Tables[n-1].Title != field.Table {
			form.Tables = append(form.Tables, semantic.Table{Title: field.Table, Row: scenarios.Row{}})
		}
		table := &form.Tables[len(form.Tables)-1]
		if table.Columns = append(table.Columns, field.Title); field.Text != nil {
			table.Row[field.Title] = *field.Text
		}
	}
	return form, err
}

func (d devkitForms) CompleteTyped(ctx context.Context, text string, captions []string) (semantic.Typed, error) {
	field, result, err := d.Client.CompleteTyped(ctx, text, captions)
	if err != nil {
		return semantic.Typed{}, lang.Errorf("after typing: %w", err)
	}
	if field == nil {
		return semantic.Typed{Outcome: semantic.Plain}, nil
	}
	typed := semantic.Typed{Outcome: semantic.Unresolved, Title: field.Title, Cell: field.Table != "", Reason: result.Reason(), Note: result.Remark()}
	if result.Passed {
		typed.Outcome, typed.Value, typed.Step.Action = semantic.Chosen, text, scenarios.SelectReference
		if typed.Step.Field, typed.Step.Value = (&scenarios.Selector{Title: field.Title}), &text; typed.Cell {
			typed.Step.Table = &scenarios.Selector{}
		}
	}
	return typed, nil
}

func (d devkitForms) Title(ctx context.Context) (string, error) {
	form, err := d.Client.Describe(ctx)
	return form.Title, err
}
