// Package client is the loop of the practice base's client process. It joins the model
// to a window and to the test port.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"oko/internal/practice/data"
	"oko/internal/practice/remote"
	"oko/internal/practice/screen"
	"oko/internal/practice/testport"
	"oko/internal/practice/ui"
	"oko/internal/practice/window"
)

const (
	tickInterval = 20 * time.Millisecond
	caretPhase   = 530 * time.Millisecond
)

// Ways in which a client ends other than by being closed. It then leaves its session open, as 1C does.
var (
	ErrCrashed     = errors.New("the client crashed")
	ErrDisplayLost = errors.New("the display has gone")
)

// Options are the client's part of the command line.
type Options struct {
	Port string // the test port; empty for none
	Job  string // the job that asks for forms to be opened
	Link string // opened at the start
}

// Opener makes a window with a title.
type Opener func(title string) (window.Window, error)

type loop struct {
	app      *ui.App
	window   window.Window
	screen   *screen.Screen
	calls    <-chan testport.Call
	navigate func() error

	stale     bool // the model has changed since it was drawn
	lastInput time.Time
	owed      func() // the answer to a call, held back until its forms have appeared
}

// Run shows the application until it is closed, and then ends the session.
func Run(ctx context.Context, session *remote.Session, o Options, open Opener) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l := &loop{app: ui.New(session.Setup, base{ctx, session})}
	l.navigate = func() error { return openRequestedForm(ctx, session, o.Job, l.app) }
	if o.Link != "" {
		l.app.Follow(o.Link)
	}
	var err error
	if o.Port != "" {
		l.calls, err = testport.Listen(ctx, o.Port)
	}
	if err == nil {
		err = l.run(ctx, open)
	}
	if !errors.Is(err, ErrCrashed) && !errors.Is(err, ErrDisplayLost) && ctx.Err() == nil {
		session.Logout(ctx)
	}
	return err
}

// Refuse shows why the client cannot start, until the dialog is closed. No test port is open.
func Refuse(ctx context.Context, reason string, open Opener) error {
	return (&loop{app: ui.Refused(reason)}).run(ctx, open)
}

func (l *loop) run(ctx context.Context, open Opener) (err error) {
	if l.window, err = open(screen.Title(l.app)); err != nil {
		return err
	}
	defer l.window.Close()
	l.screen, l.stale = screen.New(l.app, (<-l.window.Events()).At), true
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for l.app.Fate == ui.Running && err == nil {
		l.catchUp()
		err = l.step(ctx, ticker.C)
	}
	switch l.app.Fate {
	case ui.Crashed:
		return ErrCrashed
	case ui.Hung:
		<-ctx.Done()
		return ctx.Err()
	}
	return err
}

// catchUp draws and answers, unless more input is already waiting.
func (l *loop) catchUp() {
	if len(l.window.Events()) > 0 {
		return
	}
	now := time.Now()
	caret := now.Sub(l.lastInput)/caretPhase%2 == 0 && l.app.Active().Editing() != nil
	if l.app.Tick(now) || caret != l.screen.Caret {
		l.screen.Caret, l.stale = caret, true
	}
	l.draw()
	if l.owed != nil && !l.app.Waiting() {
		l.owed()
		l.owed = nil
	}
}

func (l *loop) draw() {
	if l.stale {
		l.window.Show(l.screen.Draw())
		l.stale = false
	}
}

func (l *loop) step(ctx context.Context, tick <-chan time.Time) error {
	calls := l.calls
	if l.owed != nil || l.app.Waiting() || len(l.window.Events()) > 0 {
		calls = nil
	}
	select {
	case event, ok := <-l.window.Events():
		if !ok {
			return ErrDisplayLost
		}
		l.handle(event)
	case call := <-calls:
		l.serve(call)
	case <-tick:
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

func (l *loop) handle(e window.Event) {
	if e.Kind != window.Key {
		l.draw() // the mouse acts on what is shown, and a ping vouches for it
	}
	switch e.Kind {
	case window.Ping:
		e.Answer()
		return
	case window.Release:
		l.screen.Release()
		return
	case window.Resize:
		if e.At != l.screen.Image.Rect.Max {
			l.screen = screen.New(l.app, e.At)
		}
	case window.Key:
		l.app.Key(e.Key)
	case window.Press:
		l.screen.Press(e.At, e.Key.Shift, e.Time)
	case window.Menu:
		l.screen.ContextMenu(e.At)
	case window.Drag:
		l.screen.Move(e.At)
	case window.Wheel:
		l.screen.Wheel(e.At, e.Notches)
	case window.Quit:
		l.app.Quit()
	}
	l.stale, l.lastInput = true, time.Now()
}

func (l *loop) serve(call testport.Call) {
	var err error
	if call.Op == testport.OpNavigate {
		err = l.navigate()
	} else {
		err = testport.Apply(l.app, call.Request)
	}
	l.stale = l.stale || call.Op != testport.OpLook
	l.owed = func() {
		reply := testport.Reply{View: testport.Look(l.app)}
		if err != nil {
			reply.Error = err.Error()
		}
		call.Reply <- reply
	}
}

// openRequestedForm serves a client-form-request in the client's own job. If the manager
// wrote to another job, there is none and nothing happens.
func openRequestedForm(ctx context.Context, session *remote.Session, jobID string, app *ui.App) error {
	var request struct{ FormName string }
	job, err := session.Job(ctx, jobID)
	if requested := err == nil && job.Status == "client-form-request" && json.Unmarshal([]byte(job.Result), &request) == nil; !requested {
		return nil
	}
	answer := struct {
		OK       bool   `json:"ok"`
		FormName string `json:"formName,omitempty"`
		Error    string `json:"error,omitempty"`
	}{OK: true, FormName: request.FormName}
	if err := app.OpenForm(request.FormName); err != nil {
		answer.OK, answer.FormName, answer.Error = false, "", err.Error()
	}
	return session.SetJob(ctx, jobID, "client-form-response", answer)
}

// base gives the model the server for the length of Run.
type base struct {
	ctx     context.Context
	session *remote.Session
}

func (b base) Load() ([]*data.Object, error) { return b.session.Load(b.ctx) }
func (b base) LogError(text string) error    { return b.session.LogError(b.ctx, text) }

func (b base) Write(o *data.Object, mode data.Mode) (*data.Object, error) {
	return b.session.Write(b.ctx, o, mode)
}
