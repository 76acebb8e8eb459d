package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"time"

	"oko/desktop"
	"oko/internal/lang"
	"oko/perception"
	"oko/testclient"
)

// screen is the part of a *desktop.Desktop that probes need.
type screen interface {
	perception.Source
	Sync(ctx context.Context) error
	Move(ctx context.Context, to image.Point) error
	Click(ctx context.Context, at image.Point, b desktop.Button, count int) error
	Scroll(ctx context.Context, dx, dy int) error
	Type(ctx context.Context, text string) error
	Press(ctx context.Context, keys []string) error
}

// reader is the part of a *perception.Reader that probes need.
type reader interface {
	Read(ctx context.Context, frame *image.RGBA) ([]perception.Line, error)
	Find(ctx context.Context, frame *image.RGBA, text string) (perception.Match, error)
	Absent(ctx context.Context, frame *image.RGBA, text string) (bool, perception.Line, error)
}

// prober tries things on a running 1C client. It sends input only to what it has opened and seen, and
// never a key that confirms: no Enter, Delete or Ctrl+S reaches a form of the configuration.
type prober struct {
	screen screen
	reader reader
	// client and command are nil with no bridge.
	client  testclient.Client
	command func(context.Context, json.RawMessage) (json.RawMessage, error)
	// list is the full name of the list to open, or empty to choose one.
	list string
	// reaction is how long the client gets to show a result.
	reaction time.Duration

	// now is the latest look at the screen.
	now view
	// dialog is where the go-to-link dialog's heading and cancel button were seen.
	dialog     struct{ heading, cancel image.Rectangle }
	menuIsOpen bool
	// works holds the subjects of the probes that have passed.
	works map[string]bool
	// batches holds the time of each manager in the row.
	batches []time.Duration
}

// The probes' subjects.
const (
	captureProbe  = "capture"
	shortcutProbe = "shortcut Shift+F11"
	textProbe     = "Cyrillic text"
	selectProbe   = "shortcut Ctrl+A"
	clickProbe    = "click"
	listProbe     = "opening a form"
	popupProbe    = "pop-up"
	wheelProbe    = "wheel"
	managersProbe = "managers in a row"
	timeProbe     = "a manager's time"
)

type probe struct {
	subject string
	// needs is the probe without which this one shows nothing, or is not safe.
	needs string
	// try returns its evidence, or an error: an untried if it could not be tried.
	try func(*prober, context.Context) (string, error)
}

var probes = []probe{
	{captureProbe, "", (*prober).capture},
	{shortcutProbe, captureProbe, (*prober).openDialog},
	{textProbe, shortcutProbe, (*prober).typeText},
	{selectProbe, textProbe, (*prober).selectAll},
	{clickProbe, shortcutProbe, (*prober).clickCancel},
	{listProbe, captureProbe, (*prober).openList},
	{popupProbe, listProbe, (*prober).openMenu},
	{wheelProbe, listProbe, (*prober).turnWheel},
	{managersProbe, "", (*prober).attachManagers},
	{timeProbe, managersProbe, (*prober).timeManagers},
}

// probeLimit ends a probe on a client that has stalled. It leaves room for a slow manager's start.
const probeLimit = 90 * time.Second

// untried says why a probe could not be tried.
type untried string

func (u untried) Error() string { return string(u) }

// run tells each probe's finding, with the screen after it if there is one.
func (p *prober) run(ctx context.Context, tell func(Finding, *image.RGBA)) {
	p.works = map[string]bool{}
	var stopped string
	for _, probe := range probes {
		finding := Finding{Level: NotTried, Subject: probe.subject, Detail: stopped}
		if stopped == "" && probe.needs != "" && !p.works[probe.needs] {
			finding.Detail = lang.Sprintf("it needs %q to work", titleOf(probe.needs))
		}
		if finding.Detail != "" {
			tell(finding, nil)
			continue
		}
		limited, cancel := context.WithTimeoutCause(ctx, probeLimit, lang.Errorf("no result in %s: the client or its manager has stalled", probeLimit))
		evidence, err := probe.try(p, limited)
		switch {
		case errors.Is(err, desktop.ErrStopped), errors.Is(err, desktop.ErrGone):
			stopped = lang.Text("the desktop was stopped")
		case err != nil && limited.Err() != nil:
			err, stopped = context.Cause(limited), lang.Text("the client has stalled or ended")
		}
		cancel()
		if finding = outcome(probe.subject, evidence, err); errors.As(err, new(untried)) {
			finding.Level = NotTried
		}
		p.works[probe.subject] = err == nil
		tell(finding, p.now.frame)
	}
}

// view is a settled frame and its text.
type view struct {
	frame *image.RGBA
	lines []perception.Line
}

func (p *prober) look(ctx context.Context) error {
	if err := p.screen.Sync(ctx); err != nil {
		return err
	}
	frame, _, err := perception.Settle(ctx, p.screen, perception.Settling{BlankTimeout: p.reaction})
	if err != nil {
		return err
	}
	p.now.frame = frame
	p.now.lines, err = p.reader.Read(ctx, frame)
	return err
}

// await looks until the screen shows something, or the client has had its time.
func (p *prober) await(ctx context.Context, holds func() bool) (bool, error) {
	for deadline := time.Now().Add(p.reaction); ; {
		// Reading takes time, so only a look that began after the deadline is the last.
		late := time.Now().After(deadline)
		if err := p.look(ctx); err != nil {
			return false, err
		}
		if held := holds(); held || late {
			return held, ctx.Err()
		}
		if _, err := perception.AwaitChange(ctx, p.screen, p.now.frame, max(time.Until(deadline), 0)+time.Millisecond, nil); err != nil {
			return false, err
		}
	}
}

// expect is await for something whose absence is a failure, which complaint names.
func (p *prober) expect(ctx context.Context, holds func() bool, complaint string) error {
	held, err := p.await(ctx, holds)
	if err == nil && !held {
		return errors.New(complaint)
	}
	return err
}

// find returns the first of the phrases that is on the screen.
func (p *prober) find(ctx context.Context, phrases ...string) (perception.Line, bool) {
	for _, phrase := range phrases {
		// The frame has just been read, so an error here is the context's, which await reports.
		if match, _ := p.reader.Find(ctx, p.now.frame, phrase); match.Found {
			return match.Line, true
		}
	}
	return perception.Line{}, false
}

// since returns the lines that an earlier view did not have at their place.
func (v view) since(earlier view) []perception.Line {
	return slices.DeleteFunc(slices.Clone(v.lines), func(line perception.Line) bool {
		return slices.ContainsFunc(earlier.lines, func(old perception.Line) bool {
			return centre(old.Box).In(line.Box) && perception.SameText(old.Text, line.Text)
		})
	})
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

func (p *prober) capture(ctx context.Context) (string, error) {
	// A title bar alone has a line or two.
	const enough = 3
	err := p.expect(ctx, func() bool { return len(p.now.lines) >= enough }, lang.Text("the frame shows next to no text"))
	return lang.Sprintf("%d lines of text were read from the frame", len(p.now.lines)), err
}
