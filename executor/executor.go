// Package executor guards, routes and performs steps, and returns the evidence of each.
package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"time"

	"oko/desktop"
	"oko/internal/lang"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
)

// Desktop is the part of a *desktop.Desktop that steps need.
type Desktop interface {
	perception.Source
	Sync(ctx context.Context) error
	Pointer() (image.Point, error)
	Move(ctx context.Context, to image.Point) error
	Click(ctx context.Context, at image.Point, b desktop.Button, count int) error
	Hold(ctx context.Context, at image.Point, length time.Duration) error
	Drag(ctx context.Context, from, to image.Point) error
	Scroll(ctx context.Context, dx, dy int) error
	Type(ctx context.Context, text string) error
	Press(ctx context.Context, keys []string) error
}

// Reader is the part of a *perception.Reader that steps need.
type Reader interface {
	Read(ctx context.Context, frame *image.RGBA) ([]perception.Line, error)
	Find(ctx context.Context, frame *image.RGBA, phrase string) (perception.Match, error)
	Absent(ctx context.Context, frame *image.RGBA, phrase string) (bool, perception.Line, error)
	Scan(ctx context.Context, frame *image.RGBA) (perception.Scene, error)
	Locate(ctx context.Context, frame *image.RGBA, q perception.Query) (perception.Element, error)
	Shows(ctx context.Context, frame *image.RGBA, e perception.Element, text string) (perception.Agreement, string, error)
}

// Guard is asked before each input, with the screen that the input would meet.
type Guard interface {
	// Admit returns a *RefusedError to stop the step. A step of the mouse has its point by then, and typed
	// text comes without the keys in it, which are asked about one by one.
	Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error
}

// Options are the parts of an Executor.
type Options struct {
	Desktop Desktop
	Reader  Reader
	// Guard may be nil.
	Guard Guard
	// TestClient may be nil. A semantic step is then refused; it is never imitated by typing.
	TestClient testclient.Client
	// Fill replaces ${env:NAME} placeholders at the moment of input. Nil leaves texts as they are.
	Fill func(text string) (string, error)
	// Closed, if not nil, is closed when the application has exited normally.
	Closed <-chan struct{}
	Waits  Waits
}

// Waits are the time limits of looking at an application. A zero field takes its default.
type Waits struct {
	// Quiet is how long the screen must be still after input: 150 ms, and as long again if a window has come or gone.
	Quiet time.Duration
	// Reaction is how long a slow application gets to show a result: 6 s.
	Reaction time.Duration
	// Busy is how long it may ignore input, or show nothing at all: 30 s.
	Busy time.Duration
}

// Evidence is what came of one step.
type Evidence struct {
	Step  scenarios.Step
	Route scenarios.Route
	// Before and After are the screen around the step, or around its batch. After has settled.
	Before, After *image.RGBA
	// Failure is nil if the step did what it should, else a *FailedError, a *StaleError or a *RefusedError.
	Failure error
	// Target is the element that a step by the screen found.
	Target *perception.Element
	// Seen is the text that was read from pixels to check the step, and Box is where.
	Seen string
	Box  image.Rectangle
	// Actual and Diagnostics are TestClient's.
	Actual, Diagnostics json.RawMessage
	// Note says how the result was reached, or what it leaves open. The executor's own are English.
	Note     string
	Duration time.Duration

	remark, sight lang.Message
}

// SetNote sets a Note that can be shown in either language.
func (e *Evidence) SetNote(remark lang.Message) { e.Note, e.remark = remark.String(), remark }

// Remark is Note for a reader of either language.
func (e Evidence) Remark() lang.Message { return lang.Wording(e.Note, e.remark) }

// Sight is Seen for a reader of either language: of a check box, it is in Oko's own words.
func (e Evidence) Sight() lang.Message { return lang.Wording(e.Seen, e.sight) }

// Point returns where the step aimed the pointer, or nil.
func (e Evidence) Point() *scenarios.Point {
	if e.Target != nil {
		return pointOf(*e.Target)
	}
	return e.Step.At
}

// Executor performs steps on one application, one call at a time.
type Executor struct {
	o Options
	// aimed is set once a step has put the pointer somewhere.
	aimed   bool
	clicked press
	// still is the last settled screen, unless input has been sent since.
	still      *image.RGBA
	stillSince time.Time
}

// New returns an Executor.
func New(o Options) *Executor {
	o.Waits = Waits{
		Quiet:    cmp.Or(o.Waits.Quiet, 150*time.Millisecond),
		Reaction: cmp.Or(o.Waits.Reaction, 6*time.Second),
		Busy:     cmp.Or(o.Waits.Busy, 30*time.Second),
	}
	if o.Fill == nil {
		o.Fill = func(text string) (string, error) { return text, nil }
	}
	return &Executor{o: o}
}

// Waits returns the limits in force.
func (e *Executor) Waits() Waits { return e.o.Waits }

// Perform runs the first of the steps, together with those that follow it to TestClient in one batch. It
// returns evidence for each step that it took up, and stops at a failure.
//
// Seen, if not nil, is the frame on which the steps were decided: when the screen has since changed under
// the first step's target, no input is sent. An error means that there is no verdict on the step after
// the last evidence.
func (e *Executor) Perform(ctx context.Context, steps []scenarios.Step, seen *image.RGBA) ([]Evidence, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	if e.closed() {
		return nil, ErrClosed
	}
	began := time.Now()
	before, err := e.capture()
	if err != nil {
		return nil, err
	}
	step := steps[0]
	evidence := Evidence{Step: step, Route: RouteOf(step), Before: before, After: before}
	if evidence.Failure = Refusal(step, e.o.TestClient != nil); evidence.Failure != nil {
		return []Evidence{evidence}, nil //nolint:nilerr // a refusal is evidence, not a lack of verdict
	}
	switch {
	case evidence.Route == scenarios.ViaTestClient:
		return e.batch(ctx, steps, before)
	case seen != nil && isStale(step, seen, before):
		evidence.Failure = &StaleError{}
		evidence.After, err = e.Look(ctx)
	case step.Action == scenarios.AssertReaction, step.Action == scenarios.AssertReview, step.Action == scenarios.AssertScreenshot:
		evidence.Failure = Refusef("%s is made only within a scenario", step.Action)
	case step.Action == scenarios.AssertText:
		err = e.assertText(ctx, &evidence)
	case targetOf(step) != nil:
		err = e.actOnTarget(ctx, &evidence)
	default:
		err = e.send(ctx, &evidence, step)
	}
	if missed, ok := errors.AsType[*missedError](err); ok && e.fallsBack(step) {
		return e.fallBack(ctx, steps, evidence.After, missed)
	}
	if err = evidence.take(err); err != nil {
		return nil, err
	}
	evidence.Duration = time.Since(began)
	return []Evidence{evidence}, nil
}

// take keeps an error that is the step's failure, and returns any other.
func (e *Evidence) take(err error) error {
	if missed, ok := errors.AsType[*missedError](err); ok {
		err = (&FailedError{Untouched: true, Lacks: testclient.LacksElement}).because(lang.Deferf("%v", missed))
	}
	if errors.As(err, new(*FailedError)) || errors.As(err, new(*RefusedError)) {
		e.Failure, err = err, nil
	}
	return err
}
