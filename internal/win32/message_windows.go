package win32

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/lang"
)

// ask sends a message and waits a limited time for the answer.
func (w Window) ask(message uint32, wParam, lParam uintptr, limit time.Duration) (answer uintptr, err error) {
	err = sendMessageTimeout(w.sys(), message, wParam, lParam, 0, uint32(limit.Milliseconds()), &answer)
	return answer, err
}

// Busy reports whether the window fails to answer within the limit. One that is gone or cannot be asked is not busy.
// A sent message overtakes the posted ones, so an answer shows only that the program is reading its queue.
func (w Window) Busy(limit time.Duration) bool {
	_, err := w.ask(win.WM_NULL, 0, 0, limit)
	return err != nil && !errors.Is(err, windows.ERROR_ACCESS_DENIED) && windows.IsWindow(w.sys())
}

func (w Window) post(message uint32, wParam, lParam uintptr) error {
	err := postMessage(w.sys(), message, wParam, lParam)
	switch {
	case err == nil || !windows.IsWindow(w.sys()):
		return nil
	case errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return lang.Errorf("the program runs with more rights than Oko: %w", err)
	}
	return fmt.Errorf("PostMessage: %w", err)
}

// AskToClose does not wait. It needs On only for a desktop other than the process's own.
func (w Window) AskToClose() error { return w.post(win.WM_CLOSE, 0, 0) }

// input returns the state of the window's thread, which is kept on any desktop, unlike the foreground window.
func (w Window) input() windows.GUIThreadInfo {
	info := windows.GUIThreadInfo{Size: uint32(unsafe.Sizeof(windows.GUIThreadInfo{}))}
	if thread, _ := w.owner(); thread != 0 { // zero would mean the user's foreground thread
		_ = windows.GetGUIThreadInfo(thread, &info)
	}
	return info
}

// Active returns the active window of this window's thread, or zero.
func (w Window) Active() Window { return Window(w.input().Active) }

// Focus returns the window of this window's thread that gets the keys, or zero.
func (w Window) Focus() Window { return Window(w.input().Focus) }

// ShareInput gives this thread the key state and the focus of the window's thread, until detach.
func (w Window) ShareInput() (detach func(), err error) {
	own := windows.GetCurrentThreadId()
	thread, _ := w.owner()
	if err := attachThreadInput(own, thread, true); err != nil {
		return nil, fmt.Errorf("AttachThreadInput: %w", err)
	}
	return func() {
		_ = setKeyboardState(&[256]byte{})
		_ = attachThreadInput(own, thread, false) // it fails only if that thread has ended
	}, nil
}

// Activate raises a window and makes it its thread's active one. It waits for the program.
func (w Window) Activate() error {
	detach, err := w.ShareInput()
	if err != nil {
		return err
	}
	defer detach()
	win.SetWindowPos(w.lxn(), win.HWND_TOP, 0, 0, 0, 0, win.SWP_NOMOVE|win.SWP_NOSIZE|win.SWP_NOACTIVATE)
	win.SetActiveWindow(w.lxn())
	return nil
}
