package replay

import (
	"context"
	"image"
	"image/draw"
	"testing"
	"testing/synctest"
	"time"

	"oko/desktop"
	"oko/executor"
	"oko/internal/journal"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/perception"
	"oko/scenarios"
	"oko/testclient"
)

// failing is an application that answers text or Tab with an error after a delay. Esc closes the error.
type failing struct {
	executor.Desktop
	executor.Reader
	delay time.Duration
	// barrier is how long its manager takes to reach the next barrier.
	barrier time.Duration
	due     time.Time
	typed   bool
}

var (
	field  = perception.Element{Role: perception.Field, Caption: "Цена", Box: image.Rect(10, 10, 60, 30), Point: image.Pt(30, 20)}
	dialog = perception.Dialog{Box: image.Rect(80, 40, 190, 85), Text: "Поле объекта не обнаружено"}
)

func (f *failing) fails() bool { return !f.due.IsZero() && time.Now().After(f.due) }

func (f *failing) Capture(*image.RGBA) (*image.RGBA, error) {
	frame := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(frame, image.Rect(0, 0, 200, 90), image.White, image.Point{}, draw.Src)
	if f.typed {
		draw.Draw(frame, field.Box, image.Black, image.Point{}, draw.Src)
	}
	if f.fails() {
		draw.Draw(frame, dialog.Box, image.Black, image.Point{}, draw.Src)
	}
	return frame, nil
}

func (f *failing) Scan(_ context.Context, frame *image.RGBA) (perception.Scene, error) {
	if frame.RGBAAt(100, 60).R == 0 {
		return perception.Scene{Dialogs: []perception.Dialog{dialog}}, nil
	}
	return perception.Scene{}, nil
}

func (f *failing) Type(context.Context, string) error {
	f.typed, f.due = true, time.Now().Add(f.delay)
	return nil
}

func (f *failing) Press(_ context.Context, keys []string) error {
	switch {
	case keys[0] == "tab":
		f.due = time.Now().Add(f.delay)
	case keys[0] == "esc" && f.fails():
		f.due = time.Time{}
	}
	return nil
}

func (f *failing) Sync(context.Context) error                                    { return nil }
func (f *failing) Pointer() (image.Point, error)                                 { return image.Point{}, nil }
func (f *failing) Click(context.Context, image.Point, desktop.Button, int) error { return nil }

func (f *failing) Locate(context.Context, *image.RGBA, perception.Query) (perception.Element, error) {
	return field, nil
}

func (f *failing) Shows(_ context.Context, _ *image.RGBA, _ perception.Element, text string) (perception.Agreement, string, error) {
	// Reading takes time, and the application goes on meanwhile.
	time.Sleep(40 * time.Millisecond)
	return perception.Agrees, text, nil
}

func (f *failing) Run(context.Context, []scenarios.Step) ([]testclient.Result, error) {
	return []testclient.Result{{Passed: true}}, nil
}

func (f *failing) Foresee(context.Context, []testclient.Leg) error {
	time.Sleep(f.barrier)
	return nil
}

// mustFail replays a step that raises the error, and then Esc.
func (f *failing) mustFail(t *testing.T, step string) {
	t.Helper()
	file, err := scenarios.Parse("s.yaml", []byte("oko: 1\nsteps: ["+step+", {action: pressKey, key: esc}, {action: wait, seconds: 2}]"))
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		vault := secret.NewVault(func(string) (string, bool) { return "", false })
		j := journal.Start(journal.Options{Vault: vault, NameFrame: func(*image.RGBA) (string, func() error) { return "frame", func() error { return nil } }})
		defer j.Finish("", "")
		err := Run(t.Context(), file.UI, Options{
			Executor: executor.New(executor.Options{Desktop: f, Reader: f, TestClient: f}), Reader: f, Journal: j, Vault: vault, Barriers: true,
		})
		if err == nil || verdict.Of(err).Type != "UnexpectedError" {
			t.Errorf("the scenario ended with %v", err)
		}
	})
}

func TestAnErrorThatComesWhileABarrierIsAwaitedIsNotClosedUnseen(t *testing.T) {
	for _, barrier := range []time.Duration{0, 2 * time.Second} {
		t.Run(barrier.String(), func(t *testing.T) {
			(&failing{delay: time.Second, barrier: barrier}).mustFail(t, "{action: pressKey, key: tab}")
		})
	}
}

func TestAnErrorInTheQuietTimeAfterTypingIsNotClosedUnseen(t *testing.T) {
	(&failing{delay: 80 * time.Millisecond}).mustFail(t, "{action: inputText, field: {title: Цена}, value: 5}")
}
