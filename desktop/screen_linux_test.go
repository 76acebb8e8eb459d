package desktop

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"syscall"
	"testing"
	"time"
)

func capture(t testing.TB, d *Desktop, reuse *image.RGBA) *image.RGBA {
	t.Helper()
	frame, err := d.Capture(reuse)
	must(t, err)
	return frame
}

func TestCaptureShowsTheRootAndTheWindows(t *testing.T) {
	t.Parallel()
	d := open(t, Options{Size: image.Pt(801, 603)})
	frame := capture(t, d, image.NewRGBA(image.Rect(0, 0, 5, 5)))
	if frame.Rect.Size() != d.Size() || !bytes.Equal(frame.Pix, bytes.Repeat([]byte{0x6b, 0x7c, 0x8c, 0xff}, 801*603)) {
		t.Fatalf("the empty screen of %v is not of one plain colour", frame.Rect)
	}
	if found := windows(t, d); len(found) > 0 {
		t.Errorf("the empty screen has the windows %v", found)
	}
	bounds := openXev(t, d).bounds
	if off := centre(bounds).Sub(d.Size().Div(2)); bounds.Size() != image.Pt(500, 400) || !off.In(image.Rect(-2, 0, 3, 30)) {
		t.Errorf("the window is at %v, want 500x400 in the centre", bounds)
	}
	if capture(t, d, frame) != frame {
		t.Error("the image was not reused")
	}
	white := color.RGBA{0xff, 0xff, 0xff, 0xff}
	one := image.Pt(1, 1)
	for p, want := range map[image.Point]bool{bounds.Min: true, bounds.Min.Sub(one): false, bounds.Max.Sub(one): true, bounds.Max: false} {
		if got := frame.RGBAAt(p.X, p.Y); (got == white) != want {
			t.Errorf("the pixel %v beside the corner of the white window %v is %v", p, bounds, got)
		}
	}
}

func TestWindowsFollowFocusAndStacking(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	x := openXev(t, d)
	e := openEntry(t, d, "Окно «№1»")
	if w := windows(t, d); len(w) != 2 || w[0].Title != "Event Tester" || w[0].Active || w[1].Title != "Окно «№1»" || w[1].Class != "Zenity" {
		t.Fatalf("the windows are %+v", w)
	}
	must(t, d.Click(ctx, x.bounds.Min, Left, 1))
	if w := windows(t, d); w[1].Title != "Event Tester" || !w[1].Active || w[0].Active {
		t.Errorf("after a click the windows are %+v", w)
	}
	must(t, d.CloseWindows())
	if first, second := awaitExit(t, x.Process), awaitExit(t, e.Process); !first.Clean() || second != (Exit{Code: 1}) {
		t.Errorf("asked to close, xev ended with %v and zenity with %v", first, second)
	}
}

func TestTitleBarMovesMaximisesAndCloses(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, Options{}), bounded(t)
	x := openXev(t, d)
	bar, shift := x.bounds.Min.Add(image.Pt(200, -12)), image.Pt(-120, 60)
	must(t, d.Drag(ctx, bar, bar.Add(shift)))
	eventually(t, "the window to move", func() bool { return windows(t, d)[0].Bounds == x.bounds.Add(shift) })
	must(t, d.Click(ctx, bar.Add(shift), Left, 2))
	eventually(t, "the window to fill the screen", func() bool { return windows(t, d)[0].Bounds.Max == d.Size() })
	must(t, d.Click(ctx, image.Pt(d.Size().X-16, 13), Left, 1))
	if exit := awaitExit(t, x.Process); !exit.Clean() {
		t.Errorf("the close button ended the program with %v", exit)
	}
}

func TestSync(t *testing.T) {
	t.Parallel()
	d := open(t, Options{})
	must(t, d.Sync(bounded(t))) // no window
	freeze(t, openXev(t, d).PID())
	must(t, d.Sync(bounded(t))) // a window that takes no pings

	e := openEntry(t, d, "Ввод")
	thaw := freeze(t, e.PID())
	if err := d.Sync(brief(t)); !errors.Is(err, ErrUnresponsive) || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a frozen program gave %v", err)
	}
	thaw()
	must(t, d.Sync(bounded(t)))

	freeze(t, e.PID())
	time.AfterFunc(100*time.Millisecond, func() { _ = syscall.Kill(e.PID(), syscall.SIGKILL) })
	must(t, d.Sync(bounded(t))) // a window that goes away
}
