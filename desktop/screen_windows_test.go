package desktop

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/win32"
	"oko/internal/win32/scene"
)

// copyWindow stands in for PrintWindow, which under Wine draws nothing of another process.
func copyWindow(w win32.Window, into win.HDC, size image.Point) {
	dc, _, _ := windows.NewLazySystemDLL("user32.dll").NewProc("GetWindowDC").Call(uintptr(w))
	defer win.ReleaseDC(win.HWND(w), win.HDC(dc))
	win.BitBlt(into, 0, 0, int32(size.X), int32(size.Y), win.HDC(dc), 0, 0, win.SRCCOPY)
}

func makeCapturable(d *Desktop) {
	if h, hidden := d.backend.(*hiddenDesktop); hidden && underWine() {
		h.paint = copyWindow
	}
}

func awaitColours(t *testing.T, d *Desktop, want map[image.Point]color.RGBA) {
	t.Helper()
	eventually(t, "the colours", func() bool {
		frame, err := d.Capture(nil)
		must(t, err)
		for at, c := range want {
			if frame.RGBAAt(at.X, at.Y) != c {
				return false
			}
		}
		return true
	})
}

func TestFrameHasWindowsInOrderWithMenus(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		makeCapturable(d)
		p := openProbe(t, d, "normal")
		overlap := image.Pt(550, 400)
		awaitColours(t, d, map[image.Point]color.RGBA{
			p.at(0, 0): probeColour, p.at(199, 150): probeColour, p.at(200, 150): paneColour, overlap: probeColour, {99, 200}: scene.Background,
		})
		press(t, d, "f3")
		awaitColours(t, d, map[image.Point]color.RGBA{p.at(0, 0): probeColour, overlap: dialogColour, {700, 500}: dialogColour})

		must(t, d.Click(bounded(t), p.at(50, 50), Right, 1))
		menu := win.GetSysColor(win.COLOR_MENU)
		awaitColours(t, d, map[image.Point]color.RGBA{p.at(56, 58): {R: uint8(menu), G: uint8(menu >> 8), B: uint8(menu >> 16), A: 255}})
		press(t, d, "esc")
	})
}

func TestBusyProgramKeepsItsLastPicture(t *testing.T) {
	d := open(t, Options{})
	makeCapturable(d)
	p := openProbe(t, d, "normal")
	awaitColours(t, d, map[image.Point]color.RGBA{p.at(0, 0): probeColour})
	d.backend.(*hiddenDesktop).paint = func(win32.Window, win.HDC, image.Point) { t.Error("a busy program was asked to print") }
	pressed := make(chan error)
	go func() { pressed <- d.Press(bounded(t), []string{"f9"}) }()
	p.expect(t, "probe key 78")
	awaitColours(t, d, map[image.Point]color.RGBA{p.at(0, 0): probeColour})
	must(t, <-pressed)
}

func TestMaximisedWindowIsNeverPrinted(t *testing.T) {
	d := open(t, Options{})
	makeCapturable(d)
	h := d.backend.(*hiddenDesktop)
	paint := h.paint
	h.paint = func(w win32.Window, dc win.HDC, size image.Point) {
		if win.IsZoomed(win.HWND(w)) {
			t.Error("it was printed")
		}
		paint(w, dc, size)
	}
	openProbe(t, d, "maximised")
	awaitColours(t, d, map[image.Point]color.RGBA{{20, 60}: probeColour, d.Size().Sub(image.Pt(20, 100)): probeColour})
}

func TestBlankOrStuckCaptureNamesTheRemedy(t *testing.T) {
	d := open(t, Options{})
	h := d.backend.(*hiddenDesktop)
	openProbe(t, d, "normal")
	if h.patience = time.Second; !underWine() {
		h.paint = func(win32.Window, win.HDC, image.Point) {}
	}
	freed := make(chan struct{})
	defer close(freed)
	for _, stuck := range []bool{false, true} {
		_, err := d.Capture(nil)
		if failure, ok := errors.AsType[*CaptureError](err); !ok || *failure != (CaptureError{"probe", stuck}) || !strings.Contains(err.Error(), "--desktop current") {
			t.Errorf("stuck %v: %v", stuck, err)
		}
		h.paint = func(win32.Window, win.HDC, image.Point) { <-freed }
	}
}

func TestCurrentDesktopLeavesOtherProgramsAlone(t *testing.T) {
	d, ctx := open(t, Options{Mode: Current}), bounded(t)
	c := d.backend.(*currentDesktop)
	c.patience = 200 * time.Millisecond
	p := openProbe(t, d, "normal")
	awaitColours(t, d, map[image.Point]color.RGBA{p.at(0, 0): probeColour})

	var printed strings.Builder
	args := play("probe", "Чужое окно", "maximised")
	other := exec.CommandContext(ctx, args[0], args[1:]...)
	other.Stdout = &printed
	must(t, other.Start())
	eventually(t, "the other program to come in front", func() bool { return int(win32.RealForeground().Process()) == other.Process.Pid })
	_, captureErr := d.Capture(nil)
	for _, err := range []error{captureErr, d.Type(ctx, "я"), d.Press(ctx, []string{"enter"}), d.Click(ctx, p.at(5, 5), Left, 1), d.Scroll(ctx, 0, 1)} {
		if failure, ok := errors.AsType[*NotInFrontError](err); !ok || failure.Program != filepath.Base(args[0]) {
			t.Errorf("behind another program: %v", err)
		}
	}

	// With the application in front again, the other program is still all around it.
	eventually(t, "the application to come back", func() bool {
		c.raised.Clear()
		_, err := d.Capture(nil)
		return err == nil
	})
	awaitColours(t, d, map[image.Point]color.RGBA{p.at(0, 0): probeColour, {900, 500}: scene.Background})
	must(t, d.Click(ctx, image.Pt(900, 500), Left, 1))
	if found, err := d.Windows(); err != nil || len(found) != 1 || !found[0].Active {
		t.Errorf("the windows are %+v: %v", found, err)
	}
	must(t, d.CloseWindows())
	awaitExit(t, p.Process)
	p.expect(t)
	must(t, other.Process.Kill())
	if _ = other.Wait(); other.ProcessState.Success() || strings.TrimPrefix(printed.String(), "ready\n") != "" {
		t.Errorf("the other program ended with %v and got:\n%s", other.ProcessState, &printed)
	}
}

func TestStopKeyInterrupts(t *testing.T) {
	d := open(t, Options{Mode: Current})
	if _, err := Start(bounded(t), Options{Mode: Current}); err == nil || !strings.Contains(err.Error(), "is taken") {
		t.Errorf("a second run on the same desktop: %v", err)
	}
	p := openProbe(t, d, "normal")
	if err := d.Press(bounded(t), []string{"meta", "r"}); err == nil {
		t.Error("the Windows key was sent")
	}
	press(t, d, strings.ToLower(strings.ReplaceAll(StopKey, "+", " ")))
	select {
	case <-d.Stopped():
	case <-bounded(t).Done():
		t.Fatal("the key was not noticed")
	}
	_, captureErr := d.Capture(nil)
	for _, err := range []error{captureErr, d.Type(bounded(t), "я"), d.Click(bounded(t), p.at(5, 5), Left, 1)} {
		if !errors.Is(err, ErrStopped) || !errors.Is(err, context.Canceled) {
			t.Errorf("after the key: %v", err)
		}
	}
}

func TestCurrentDesktopMustHaveTheInput(t *testing.T) {
	p := launch(t, open(t, Options{}), play("owner", "current")...)
	if awaitExit(t, p); !strings.Contains(p.Output(), "has the input; --desktop current needs") {
		t.Errorf("started from a hidden desktop: %s", p.Output())
	}
}
