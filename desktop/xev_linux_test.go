package desktop

import (
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// xev is a window that logs the input it receives.
type xev struct {
	*Process
	d      *Desktop
	bounds image.Rectangle
	taken  int
}

type event struct {
	kind   string
	time   int // milliseconds
	at     image.Point
	detail string // the button's number or the keysym's name
}

var xevEvent = regexp.MustCompile(`(\w+) event, .*\n.* time (\d+), .* root:\((\d+),(\d+)\),\n.*?(?:button (\d+)|keysym \w+, (\w+)|is_hint)`)

func openXev(t testing.TB, d *Desktop) *xev {
	t.Helper()
	p := launch(t, d, "xev", "-geometry", "500x400", "-event", "mouse", "-event", "keyboard")
	return &xev{Process: p, d: d, bounds: awaitActive(t, d, "Event Tester").Bounds}
}

// take returns the events since the last call. It knows that it has them all when a marker key has arrived.
func (x *xev) take(t testing.TB) []event {
	t.Helper()
	must(t, x.d.Press(bounded(t), []string{"f9"}))
	var events []event
	eventually(t, "xev to log the marker", func() bool {
		events = parseXev(x.Output())[x.taken:]
		return len(events) > 1 && events[len(events)-1].kind == "KeyRelease" && events[len(events)-1].detail == "F9"
	})
	x.taken += len(events)
	return events[:len(events)-2]
}

func parseXev(log string) []event {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	var events []event
	for _, m := range xevEvent.FindAllStringSubmatch(log, -1) {
		events = append(events, event{m[1], number(m[2]), image.Pt(number(m[3]), number(m[4])), m[5] + m[6]})
	}
	return events
}

func only(events []event, kinds ...string) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !slices.Contains(kinds, e.kind) })
}

func details(events []event) string {
	var words []string
	for _, e := range events {
		words = append(words, e.detail)
	}
	return strings.Join(words, " ")
}
