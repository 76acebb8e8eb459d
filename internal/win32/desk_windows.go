package win32

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/lang"
)

const (
	// perMonitorAware is DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE, which is -3. Its second version differs only for
	// a thread that makes windows, and Windows Server 2016 lacks it.
	perMonitorAware = ^uintptr(2)

	desktopReadObjects = 0x0001
	// desktopUse is every right to a desktop but DESKTOP_SWITCHDESKTOP, so this handle cannot bring it on the screen.
	desktopUse = 0x00ff

	// windDown is the time that work gets to tidy up after its context has ended.
	windDown = 500 * time.Millisecond
)

// Desk is a Win32 desktop. Its methods need no On.
type Desk struct {
	handle windows.Handle
	// Path is the name of the window station and of the desktop, as CreateProcess takes them.
	Path string

	mu      sync.Mutex
	closed  chan struct{}
	threads sync.WaitGroup
}

// home is the desktop that this process was started on. Package variables are set on the first thread, and under
// Wine only that one is sure to be there. The handle is not to be closed.
var home, errHome = getThreadDesktop(windows.GetCurrentThreadId())

// JoinOwnDesk puts a locked thread that has no windows on the desktop that this process was started on.
func JoinOwnDesk() error { return cmp.Or(errHome, setThreadDesktop(home)) }

// OwnDesk returns the desktop that this process was started on.
func OwnDesk() (*Desk, error) { return newDesk(home) }

// CreateDesk makes a desktop. Its name is random, because a name that is taken would open that desktop.
func CreateDesk() (*Desk, error) {
	return onThread(context.Background(), nil, func() (*Desk, error) {
		handle, err := createDesktop(windows.StringToUTF16Ptr("oko-"+rand.Text()), nil, 0, 0, desktopUse, nil)
		if err != nil {
			return nil, fmt.Errorf("CreateDesktop: %w", err)
		}
		d, err := newDesk(handle)
		if err != nil {
			return nil, errors.Join(err, closeDesktop(handle))
		}
		return d, nil
	})
}

func newDesk(handle windows.Handle) (*Desk, error) {
	station, err := getProcessWindowStation()
	if err != nil {
		return nil, fmt.Errorf("GetProcessWindowStation: %w", err)
	}
	stationName, stationErr := objectName(station)
	name, err := objectName(handle)
	if err := errors.Join(stationErr, err); err != nil {
		return nil, err
	}
	d := &Desk{handle: handle, Path: stationName + `\` + name, closed: make(chan struct{})}
	d.occupy()
	return d, nil
}

// occupy keeps a thread on the desktop until Close. Wine takes a desktop down once it has had no thread for a second,
// and serves its root window from a helper that must not become some program's descendant.
func (d *Desk) occupy() {
	ready := make(chan struct{})
	arrived := sync.OnceFunc(func() { close(ready) })
	go func() {
		defer arrived() // the next call meets the same error
		_, _ = On(context.Background(), d, func() (struct{}, error) {
			windows.GetDesktopWindow()
			arrived()
			return <-d.closed, nil
		})
	}()
	<-ready
}

func objectName(object windows.Handle) (string, error) {
	const uoiName = 2
	var name [windows.MAX_PATH]uint16
	if err := getUserObjectInformation(object, uoiName, unsafe.Pointer(&name), uint32(unsafe.Sizeof(name)), nil); err != nil {
		return "", fmt.Errorf("GetUserObjectInformation: %w", err)
	}
	return windows.UTF16ToString(name[:]), nil
}

// On runs work on a thread that is on the desktop and measures in physical pixels. Some calls wait for another program
// without a limit, so work that has not returned soon after the context's end is left behind.
func On[T any](ctx context.Context, d *Desk, work func() (T, error)) (T, error) {
	var none T
	d.mu.Lock()
	select {
	case <-d.closed:
		d.mu.Unlock()
		return none, lang.Errorf("the desktop is closed")
	default:
	}
	d.threads.Add(1)
	d.mu.Unlock()
	return onThread(ctx, d.threads.Done, func() (T, error) {
		if err := setThreadDesktop(d.handle); err != nil {
			return none, fmt.Errorf("SetThreadDesktop: %w", err)
		}
		scale, err := setThreadDpiAwarenessContext(perMonitorAware)
		if err != nil {
			return none, lang.Errorf("set the DPI awareness, which needs Windows 10 1607 or Server 2016: %w", err)
		}
		defer restoreScale(scale)
		return work()
	})
}

func restoreScale(previous uintptr) { _, _ = setThreadDpiAwarenessContext(previous) } // it was valid a moment ago

// onThread lends work a thread, and calls left once that is back on its home desktop.
func onThread[T any](ctx context.Context, left func(), work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		runtime.LockOSThread()
		var r result
		r.value, r.err = work()
		if JoinOwnDesk() == nil {
			runtime.UnlockOSThread() // otherwise the thread ends with this goroutine
		}
		if left != nil {
			left()
		}
		done <- r
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		select {
		case r = <-done:
		case <-time.After(windDown):
			r.err = ctx.Err()
		}
	}
	return r.value, r.err
}

// Close is called once. It must follow the end of the desktop's programs, which frees any thread that is waiting for one.
func (d *Desk) Close() error {
	d.mu.Lock()
	close(d.closed)
	d.mu.Unlock()
	if d.handle == home {
		return nil
	}
	left := make(chan struct{})
	go func() {
		d.threads.Wait()
		close(left)
	}()
	select {
	case <-left:
	case <-time.After(5 * time.Second):
	}
	if err := closeDesktop(d.handle); err != nil {
		return fmt.Errorf("CloseDesktop: %w", err)
	}
	return nil
}

// ScreenSize returns the size of the primary monitor, whose corner is the origin of the screen's coordinates.
func ScreenSize() image.Point {
	return image.Pt(int(win.GetSystemMetrics(win.SM_CXSCREEN)), int(win.GetSystemMetrics(win.SM_CYSCREEN)))
}
