package win32

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/lang"
)

// sessionInfo is the start of WTSINFOEXW, whose union is aligned for the 64-bit times further on.
type sessionInfo struct {
	level, _         uint32
	id, state, flags uint32
}

// Obstacle says why the desktop has no real screen and input just now, or returns "".
func (d *Desk) Obstacle() string {
	station, name, _ := strings.Cut(d.Path, `\`)
	var session uint32
	err := windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &session)
	if !strings.EqualFold(station, "WinSta0") || err == nil && session == 0 {
		return lang.Text("Oko runs as a service or in another session with no screen")
	}
	const locked = 0
	switch info, known := querySession(); {
	case known && info.state == windows.WTSDisconnected:
		return lang.Text("the session is disconnected")
	case known && info.flags == locked:
		return lang.Text("the session is locked")
	}
	input, err := openInputDesktop(0, false, desktopReadObjects)
	if err != nil {
		return lang.Text("the lock screen or a prompt for administrator's rights has the input")
	}
	defer func() { _ = closeDesktop(input) }()
	if inputName, _ := objectName(input); !strings.EqualFold(inputName, name) {
		return lang.Sprintf("another desktop, %q, has the input", inputName)
	}
	return ""
}

// querySession knows nothing where Remote Desktop Services do not run.
func querySession() (info sessionInfo, known bool) {
	const thisServer, thisSession, infoEx = 0, 0xffffffff, 25
	var buffer unsafe.Pointer
	var size uint32
	if wtsQuerySessionInformation(thisServer, thisSession, infoEx, &buffer, &size) != nil {
		return info, false
	}
	defer windows.WTSFreeMemory(uintptr(buffer))
	if uintptr(size) >= unsafe.Sizeof(info) {
		info = *(*sessionInfo)(buffer)
	}
	return info, info.level == 1
}

// WatchStopKey calls pressed at Ctrl+Alt and a key, in whatever program, and keeps the display awake, until the context
// ends. The channel is closed once the key is free again. It fails if another program has the key. It needs no On.
func WatchStopKey(ctx context.Context, key byte, pressed func()) (<-chan struct{}, error) {
	const id, altAndCtrl, noRepeat = 1, 3, 0x4000
	const continuous, displayAndSystem = 0x80000000, 3
	started, released := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread() // for good: the thread ends with this goroutine, and a late WM_QUIT with it
		defer close(released)
		var message win.MSG
		win.PeekMessage(&message, 0, 0, 0, win.PM_NOREMOVE) // makes the thread's queue
		err := registerHotKey(0, id, altAndCtrl|noRepeat, uint32(key))
		if started <- err; err != nil {
			return
		}
		defer func() { _ = unregisterHotKey(0, id) }()
		setThreadExecutionState(continuous | displayAndSystem)
		defer setThreadExecutionState(continuous)
		thread := windows.GetCurrentThreadId()
		defer context.AfterFunc(ctx, func() { _ = postThreadMessage(thread, win.WM_QUIT, 0, 0) })()
		for win.GetMessage(&message, 0, 0, 0) > 0 {
			if message.Message == win.WM_HOTKEY {
				pressed()
			}
		}
	}()
	return released, <-started
}

// ProgramName returns the file name of a process's program, or "". It needs no On.
func ProgramName(process uint32) string {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, process)
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	if windows.QueryFullProcessImageName(handle, 0, &path[0], &size) != nil {
		return ""
	}
	return filepath.Base(windows.UTF16ToString(path))
}
