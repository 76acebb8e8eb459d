package desktop

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience is generous because tests share the machine. Only a failing test waits that long.
const patience = 40 * time.Second

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bounded(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func brief(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func open(t testing.TB, o Options) *Desktop {
	t.Helper()
	d, err := Start(bounded(t), o)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func launch(t testing.TB, d *Desktop, args ...string) *Process {
	t.Helper()
	p, err := d.Launch(bounded(t), Command{Args: args})
	must(t, err)
	return p
}

func awaitExit(t testing.TB, p *Process) Exit {
	t.Helper()
	select {
	case <-p.Done():
	case <-time.After(patience):
		t.Fatalf("the program did not end; it printed:\n%s", p.Output())
	}
	return p.Exit()
}

// awaitActive waits until a window with the given text in its title is active and has read its events.
func awaitActive(t testing.TB, d *Desktop, title string) (active Window) {
	t.Helper()
	eventually(t, "the window "+title, func() bool {
		found, err := d.Windows()
		must(t, err)
		return slices.ContainsFunc(found, func(w Window) bool {
			active = w
			return w.Active && strings.Contains(w.Title, title)
		})
	})
	must(t, d.Sync(bounded(t)))
	return active
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
