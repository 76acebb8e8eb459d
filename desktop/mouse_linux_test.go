package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestMouseReachesTheProgram(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{Size: image.Pt(1023, 767)}), bounded(t)
	x := openXev(t, d)
	at := x.bounds.Min.Add(image.Pt(7, 9))
	for _, c := range []struct {
		name, buttons string
		send          func() error
	}{
		{"left", "1", func() error { return d.Click(ctx, at, Left, 1) }},
		{"middle", "2", func() error { return d.Click(ctx, at, Middle, 1) }},
		{"right", "3", func() error { return d.Click(ctx, at, Right, 1) }},
		{"double", "1 1", func() error { return d.Click(ctx, at, Left, 2) }},
		{"triple", "1 1 1", func() error { return d.Click(ctx, at, Left, 3) }},
		{"wheel up", "4 4", func() error { return d.Scroll(ctx, 0, -2) }},
		{"wheel down", "5 5 5", func() error { return d.Scroll(ctx, 0, 3) }},
		{"wheel left", "6", func() error { return d.Scroll(ctx, -1, 0) }},
		{"wheel right", "7 7", func() error { return d.Scroll(ctx, 2, 0) }},
	} {
		at = at.Add(image.Pt(31, 23))
		if strings.HasPrefix(c.name, "wheel") {
			must(t, d.Move(ctx, at))
		}
		must(t, c.send())
		events := x.take(t)
		down, up := details(only(events, "ButtonPress")), details(only(events, "ButtonRelease"))
		if down != c.buttons || up != c.buttons {
			t.Errorf("%s: pressed %q and released %q, want %q", c.name, down, up, c.buttons)
		}
		for _, e := range events {
			if e.at != at {
				t.Errorf("%s: %s at %v, want %v", c.name, e.kind, e.at, at)
			}
		}
		if got, err := d.Pointer(); got != at {
			t.Errorf("%s: the pointer is at %v (%v), want %v", c.name, got, err, at)
		}
	}
}

func TestKeysDoNotOvertakeAClick(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	x := openXev(t, d)
	time.AfterFunc(300*time.Millisecond, freeze(t, member(t, d, "openbox")))
	must(t, d.Click(ctx, centre(x.bounds), Left, 2))
	must(t, d.Type(ctx, "a"))
	if got := details(only(x.take(t), "ButtonRelease", "KeyPress")); got != "1 1 a" {
		t.Errorf("the program got %q", got)
	}
}

func TestHoldKeepsTheButtonDownAndAlwaysReleasesIt(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	x := openXev(t, d)
	must(t, d.Hold(bounded(t), centre(x.bounds), 200*time.Millisecond))
	if e := only(x.take(t), "ButtonPress", "ButtonRelease"); len(e) != 2 || e[1].time-e[0].time < 195 {
		t.Errorf("the program got %v", e)
	}
	if err := d.Hold(brief(t), x.bounds.Min, time.Hour); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled hold gave %v", err)
	}
	if got := details(only(x.take(t), "ButtonPress", "ButtonRelease")); got != "1 1" {
		t.Errorf("after a cancelled hold the program got the buttons %q", got)
	}
}

func TestDragMovesInSteps(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	x := openXev(t, d)
	from, to := x.bounds.Max.Sub(image.Pt(1, 1)), x.bounds.Min.Add(image.Pt(13, 17))
	must(t, d.Drag(bounded(t), from, to))
	events := x.take(t)
	buttons := only(events, "ButtonPress", "ButtonRelease")
	if len(buttons) != 2 || buttons[0].at != from || buttons[1].at != to || len(only(events, "MotionNotify")) < 5 {
		t.Errorf("dragging from %v to %v gave %v", from, to, events)
	}
}

// GTK itself says how it took the clicks: typing replaces whatever they selected.
func TestGTKTellsGesturesApart(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	word := strings.Repeat("w", 40)
	file := filepath.Join(t.TempDir(), "words.txt")
	must(t, os.WriteFile(file, nil, 0o600))
	launch(t, d, "mousepad", file)
	at := awaitActive(t, d, "words.txt").Bounds.Min.Add(image.Pt(150, 150))
	const lines = 15
	text := strings.Repeat(word+" end\n", lines)
	click := func(count int) error { return d.Click(ctx, at, Left, count) }
	for i, c := range []struct {
		name     string
		gesture  func() error
		selected func(n int) bool
	}{
		{"two single clicks", func() error { return errors.Join(click(1), click(1)) }, func(n int) bool { return n == 0 }},
		{"a double click", func() error { return click(2) }, func(n int) bool { return n == len(word) }},
		{"a triple click", func() error { return click(3) }, func(n int) bool { return n == len(word+" end") }},
		{"a double and a single click", func() error { return errors.Join(click(2), click(1)) }, func(n int) bool { return n == 0 }},
		{"a drag", func() error { return d.Drag(ctx, at, at.Add(image.Pt(0, 60))) }, func(n int) bool { return n > 2*len(word) }},
	} {
		mark := fmt.Sprint(i)
		must(t, errors.Join(d.Press(ctx, []string{"ctrl", "a"}), d.Type(ctx, text), d.Press(ctx, []string{"ctrl", "home"}), d.Sync(ctx)))
		must(t, errors.Join(c.gesture(), d.Type(ctx, mark), d.Press(ctx, []string{"ctrl", "s"})))
		var saved []byte
		eventually(t, "the saved file", func() bool {
			saved, _ = os.ReadFile(file)
			return strings.Contains(string(saved), mark)
		})
		if n := len(text) + len(mark) - len(saved); !c.selected(n) {
			t.Errorf("%s selected %d characters", c.name, n)
		}
	}
}

func TestBadInputIsRefusedAndSendsNothing(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{Size: image.Pt(800, 600)}), bounded(t)
	x := openXev(t, d)
	at := centre(x.bounds)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for want, err := range map[string]error{
		"(800,0) is outside the screen of 800x600": d.Move(ctx, image.Pt(800, 0)),
		"(-1,5) is outside":                        d.Click(ctx, image.Pt(-1, 5), Left, 1),
		"(5,600) is outside":                       d.Drag(ctx, at, image.Pt(5, 600)),
		"no button 7":                              d.Click(ctx, at, 7, 1),
		"count must be":                            d.Click(ctx, at, Left, 0),
		"negative":                                 d.Hold(ctx, at, -1),
		"no key is named":                          d.Press(ctx, nil),
		`no key "hyper"`:                           d.Press(ctx, []string{"ctrl", "hyper"}),
		`no key "日"`:                               d.Press(ctx, []string{"ctrl", "日"}),
		"character 7 of the text is a control":     d.Type(ctx, "секрет\x1b"),
		"not valid UTF-8":                          d.Type(ctx, "секрет\xff"),
		"click: context canceled":                  d.Click(cancelled, at, Left, 1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "секрет") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if events := x.take(t); len(events) > 0 {
		t.Errorf("the program got %v", events)
	}
}

func TestNoPressOfAQuickSeriesIsLost(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	x := openXev(t, d)
	const series = 30 // xev's log of more would not be kept whole
	for i := range series {
		// Each at a new place, or it would wait for the last to be forgotten.
		at := x.bounds.Min
		at.X, at.Y = at.X+15+30*(i%15), at.Y+15+30*(i/15)
		must(t, d.Click(ctx, at, Left, 3))
	}
	if presses := len(only(x.take(t), "ButtonPress")); presses != 3*series {
		t.Errorf("the program got %d presses of %d", presses, 3*series)
	}
}
