package win32

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"syscall"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/win32/scene"
)

// doNotWait is SWP_ASYNCWINDOWPOS.
const doNotWait = 0x4000

// Window is the handle of a window. A window can vanish at any moment, and then yields zeros and takes nothing.
type Window uintptr

func (w Window) sys() windows.HWND { return windows.HWND(w) }
func (w Window) lxn() win.HWND     { return win.HWND(w) }

// A process can make only so many callbacks and never free one, so all listings share this one.
var (
	listing    sync.Mutex
	listed     []Window
	listWindow = windows.NewCallback(func(w Window, _ uintptr) uintptr {
		listed = append(listed, w)
		return 1
	})
)

func (d *Desk) handles() ([]Window, error) {
	listing.Lock()
	defer listing.Unlock()
	listed = nil
	err := enumDesktopWindows(d.handle, listWindow, 0)
	// On an empty desktop the call fails: with no code, which reads as EINVAL, or with this one.
	if err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, windows.ERROR_INVALID_HANDLE) {
		return nil, fmt.Errorf("EnumDesktopWindows: %w", err)
	}
	return listed, nil
}

// Stack lists the visible windows, and waits for no program. Those of a process that is not own are marked as foreign.
func (d *Desk) Stack(own func(process uint32) bool) (scene.Stack, error) {
	handles, err := d.handles()
	var stack scene.Stack
	for _, w := range slices.Backward(handles) {
		if !w.visible() {
			continue
		}
		if described := w.describe(); !described.Shown.Empty() {
			described.Foreign = !own(described.Process)
			stack = append(stack, described)
		}
	}
	return stack, err
}

// visible is false also for a cloaked window: one on another virtual desktop, or of a suspended Store application.
func (w Window) visible() bool {
	if !windows.IsWindowVisible(w.sys()) || win.IsIconic(w.lxn()) {
		return false
	}
	var cloaked uint32
	err := windows.DwmGetWindowAttribute(w.sys(), windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), uint32(unsafe.Sizeof(cloaked)))
	return err != nil || cloaked == 0
}

func (w Window) describe() scene.Window {
	style, extended := uint32(win.GetWindowLong(w.lxn(), win.GWL_STYLE)), win.GetWindowLong(w.lxn(), win.GWL_EXSTYLE)
	var title, class [512]uint16
	getWindowText(w.sys(), &title[0], int32(len(title))) // for another process, it sends no message
	_, _ = windows.GetClassName(w.sys(), &class[0], int32(len(class)))
	d := scene.Window{
		Handle: uintptr(w), Title: windows.UTF16ToString(title[:]), Class: windows.UTF16ToString(class[:]),
		Frame: w.frame(), Client: w.client(), Disabled: style&win.WS_DISABLED != 0, Maximised: style&win.WS_MAXIMIZE != 0,
	}
	_, d.Process = w.owner()
	const menuClass = "#32768"
	d.Popup = d.Class == menuClass || style&win.WS_CHILD != 0 || extended&win.WS_EX_NOACTIVATE != 0 ||
		extended&win.WS_EX_TOOLWINDOW != 0 && style&win.WS_CAPTION != win.WS_CAPTION

	d.Shown = d.Frame
	var shown win.RECT
	if windows.DwmGetWindowAttribute(w.sys(), windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&shown), uint32(unsafe.Sizeof(shown))) == nil &&
		d.Client.In(rectangle(shown)) {
		d.Shown = d.Frame.Intersect(rectangle(shown))
	}

	if extended&win.WS_EX_LAYERED != 0 {
		const byColour, byAlpha = 1, 2
		var alpha byte
		var flags uint32
		// The call fails for a window that is drawn with UpdateLayeredWindow.
		d.Shaped = getLayeredWindowAttributes(w.sys(), nil, &alpha, &flags) != nil || flags&byColour != 0
		if flags&byAlpha != 0 {
			d.Transparency = ^alpha
		}
		d.ClickThrough = extended&win.WS_EX_TRANSPARENT != 0 || d.Transparency == 255
	}
	return d
}

func rectangle(r win.RECT) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

func (w Window) frame() image.Rectangle {
	var r win.RECT
	win.GetWindowRect(w.lxn(), &r)
	return rectangle(r)
}

// client is in the screen's coordinates.
func (w Window) client() image.Rectangle {
	var r win.RECT
	var corner win.POINT
	win.GetClientRect(w.lxn(), &r)
	win.ClientToScreen(w.lxn(), &corner)
	return rectangle(r).Add(image.Pt(int(corner.X), int(corner.Y)))
}

func (w Window) owner() (thread, process uint32) {
	thread, _ = windows.GetWindowThreadProcessId(w.sys(), &process)
	return thread, process
}

func (w Window) root() Window { return Window(win.GetAncestor(w.lxn(), win.GA_ROOT)) }

// adoptScale makes this thread measure as the window's program does, until undo. Whether Windows would convert
// the points in a message, or the size of a print, between two scales is not documented; this leaves it nothing to convert.
func (w Window) adoptScale() (undo func()) {
	previous, err := setThreadDpiAwarenessContext(getWindowDpiAwarenessContext(w.sys()))
	if err != nil {
		return func() {} // the window has gone
	}
	return func() { restoreScale(previous) }
}

// Unmaximise gives a maximised window the same place as an ordinary one. It waits for the program.
func (w Window) Unmaximise() {
	monitor := win.MONITORINFO{CbSize: uint32(unsafe.Sizeof(win.MONITORINFO{}))}
	if !win.GetMonitorInfo(win.MonitorFromWindow(w.lxn(), win.MONITOR_DEFAULTTOPRIMARY), &monitor) {
		return
	}
	area := monitor.RcWork
	win.ShowWindow(w.lxn(), win.SW_SHOWNOACTIVATE)
	win.SetWindowPos(w.lxn(), 0, area.Left, area.Top, area.Right-area.Left, area.Bottom-area.Top, win.SWP_NOZORDER|win.SWP_NOACTIVATE)
}

// Fetch asks a window that is on another monitor to move to the primary one, and reports whether it had to.
func (w Window) Fetch() bool {
	const primary = 1 // MONITORINFOF_PRIMARY
	monitor := win.MONITORINFO{CbSize: uint32(unsafe.Sizeof(win.MONITORINFO{}))}
	if !win.GetMonitorInfo(win.MonitorFromWindow(w.lxn(), win.MONITOR_DEFAULTTONULL), &monitor) || monitor.DwFlags&primary != 0 {
		return false
	}
	size, screen := w.frame().Size(), ScreenSize()
	return win.SetWindowPos(w.lxn(), 0, 0, 0, int32(min(size.X, screen.X)), int32(min(size.Y, screen.Y)), win.SWP_NOZORDER|win.SWP_NOACTIVATE|doNotWait)
}
