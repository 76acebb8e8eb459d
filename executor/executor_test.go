package executor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oko/desktop"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
)

// world is a desktop, its reader and its TestClient. Its one field shows what was typed, unless it is stuck.
type world struct {
	Desktop
	Reader
	elements []perception.Element
	shown    string
	stuck    bool
	// value is what TestClient reads, and located runs after each look for a target.
	value   string
	located func()
	log     []string
}

var box = image.Rect(20, 20, 120, 44)

func control(role perception.Role, caption string) perception.Element {
	return perception.Element{Role: role, Caption: caption, Box: box, Point: image.Pt(70, 32)}
}

func (w *world) Capture(*image.RGBA) (*image.RGBA, error) {
	frame := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(frame, image.Rect(0, 0, 200, 90), image.White, image.Point{}, draw.Src)
	draw.Draw(frame, image.Rect(22, 24, 22+8*len(w.shown), 40), image.Black, image.Point{}, draw.Src)
	return frame, nil
}

func (w *world) did(format string, args ...any) error {
	w.log = append(w.log, fmt.Sprintf(format, args...))
	return nil
}

func (w *world) Sync(context.Context) error { return nil }

func (w *world) Pointer() (image.Point, error) { return image.Point{}, nil }

func (w *world) Click(_ context.Context, at image.Point, _ desktop.Button, _ int) error {
	return w.did("click %d", at.X)
}

func (w *world) Press(_ context.Context, keys []string) error {
	return w.did("%s", strings.Join(keys, "+"))
}

func (w *world) Type(_ context.Context, text string) error {
	if !w.stuck {
		w.shown = text
	}
	return w.did("type %s", text)
}

func (w *world) Scan(context.Context, *image.RGBA) (perception.Scene, error) {
	return perception.Scene{}, nil
}

func (w *world) Locate(_ context.Context, _ *image.RGBA, q perception.Query) (perception.Element, error) {
	found := slices.DeleteFunc(slices.Clone(w.elements), func(e perception.Element) bool { return e.Caption != q.Caption })
	if w.located != nil {
		w.located()
	}
	switch len(found) {
	case 0:
		return perception.Element{}, &perception.NotFoundError{Query: q}
	case 1:
		return found[0], nil
	}
	return perception.Element{}, &perception.AmbiguousError{Query: q, Candidates: found}
}

func (w *world) Shows(_ context.Context, _ *image.RGBA, _ perception.Element, text string) (perception.Agreement, string, error) {
	return map[bool]perception.Agreement{true: perception.Agrees, false: perception.Differs}[text == w.shown], w.shown, nil
}

func (w *world) Run(_ context.Context, steps []scenarios.Step) (results []testclient.Result, _ error) {
	for range steps {
		results = append(results, testclient.Result{Passed: true, Actual: []byte(`"` + w.value + `"`)})
	}
	return results, w.did("batch of %d", len(steps))
}

// perform returns what the world was sent, then the route and the failure of the last step taken up.
func (w *world) perform(t *testing.T, guard Guard, steps string) (outcome string) {
	t.Helper()
	file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: [{action: "+strings.ReplaceAll(steps, "; ", "}, {action: ")+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		evidence, err := New(Options{Desktop: w, Reader: w, TestClient: w, Guard: guard}).Perform(t.Context(), file.UI.Steps, nil)
		if err != nil {
			t.Fatal(err)
		}
		last := evidence[len(evidence)-1]
		outcome = fmt.Sprintf("%s | %s | %v", strings.Join(w.log, ", "), last.Route, last.Failure)
	})
	return outcome
}

func TestRouting(t *testing.T) {
	button, field := control(perception.Button, "А"), control(perception.Field, "Б")
	covered := button
	covered.Covered = true
	for _, c := range []struct {
		world       world
		steps, want string
	}{
		{world{elements: []perception.Element{button}}, "click, button: {title: А}", "click 70 | screen | <nil>"},
		{world{}, "click, button: {title: А}; closeForm", "batch of 2 | testclient | <nil>"},
		{world{elements: []perception.Element{button, button}}, "click, button: {title: А}", "batch of 1 | testclient"},
		{world{elements: []perception.Element{button}}, "click, button: {objectName: А}", "batch of 1 | testclient"},
		{world{elements: []perception.Element{button}}, "click, button: {title: А}, formName: Ф", "batch of 1 | testclient"},
		{world{}, "click, button: {title: А}, via: screen", " | screen | no "},
		{world{}, "click, button: {title: А, near: В}", " | screen | no "},
		{world{elements: []perception.Element{covered}}, "click, button: {title: А}", ` | screen | button`},
		{world{}, "handleDialog, dialogButton: Да, optional: true", " | screen | <nil>"},
		{world{elements: []perception.Element{field}}, "inputText, field: {title: Б}, value: x", "click 70, ctrl+a, type x | screen | <nil>"},
		// Input was sent, so TestClient must not do it again.
		{world{elements: []perception.Element{field}, shown: "y", stuck: true}, "inputText, field: {title: Б}, value: x", "click 70, ctrl+a, type x | screen | after typing, the box shows «y»"},
		{world{elements: []perception.Element{control(perception.Checkbox, "В")}}, "setCheckbox, field: {title: В}, checked: false", " | screen | <nil>"},
		{world{elements: []perception.Element{control(perception.Checkbox, "В")}}, "setCheckbox, field: {title: В}", "click 70 | screen | the click did not change"},
		{world{elements: []perception.Element{field}, shown: "x", value: "x"}, "assertField, field: {title: Б}, expected: x; assertField, field: {title: В}, expected: x; closeForm", "batch of 2 | testclient | <nil>"},
		{world{elements: []perception.Element{field}, shown: "y", value: "x"}, "assertField, field: {title: Б}, expected: x", `batch of 1 | testclient | the two witnesses disagree: the value is "x", and the screen shows «y»`},
		{world{elements: []perception.Element{control(perception.Checkbox, "В")}, value: "Да"}, "assertField, field: {title: В}, expected: Да", "batch of 1 | testclient | the two witnesses"},
	} {
		if got := c.world.perform(t, nil, c.steps); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\ngot  %s\nwant %s…", c.steps, got, c.want)
		}
	}
}

func TestATargetIsAwaitedAndCheckedJustBeforeTheClick(t *testing.T) {
	w := &world{}
	var began time.Time
	w.located = func() {
		switch {
		case began.IsZero():
			began = time.Now()
		case len(w.elements) == 0 && time.Since(began) > 3*time.Second:
			w.elements = []perception.Element{control(perception.Button, "А")}
		case len(w.elements) > 0 && w.shown == "":
			// It moves while it is being read.
			w.shown, w.elements[0].Point.X = "elsewhere", 150
		}
	}
	if got := w.perform(t, nil, "click, button: {title: А}"); got != "click 150 | screen | <nil>" {
		t.Error(got)
	}
}

type noKeys struct{}

func (noKeys) Admit(_ context.Context, step scenarios.Step, _ *image.RGBA) error {
	if step.Key == "enter" || step.Key == "space" || step.OnPrompt == "save" {
		return &RefusedError{Reason: "no " + step.Key}
	}
	return nil
}

func TestTheGuardIsAskedAboutKeysInsideText(t *testing.T) {
	for steps, want := range map[string]string{
		`typeText, value: "a\tb\nc"`:           "type a, tab, type b | screen | only its beginning was sent, since no enter",
		"typeText, value: '', submit: true":    " | screen | no enter",
		"typeText, value: a b":                 "type a | screen | only its beginning was sent, since no space",
		"closeForm; closeForm, onPrompt: save": "batch of 1 | testclient | <nil>",
		"closeForm, onPrompt: save":            " | testclient | no ",
	} {
		if got := (&world{stuck: true}).perform(t, noKeys{}, steps); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", steps, got, want)
		}
	}
	if err := Refusal(scenarios.Step{Action: scenarios.SelectReference}, false); !errors.As(err, new(*RefusedError)) {
		t.Errorf("with no TestClient: %v", err)
	}
}
