package window

import (
	"errors"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/win32"
	"oko/internal/win32/scene"
)

// className is that of the main window of 1C's clients.
const className = "V8TopLevelFrameSDI"

// frame is the process's one window. Only its own thread takes messages; the client calls Show from another.
type frame struct {
	handle win.HWND
	events chan Event
	closed chan struct{}
	size   image.Point
	// Windows writes these two in calls that come back into Go. On a goroutine's stack they could move meanwhile.
	message  win.MSG
	painting win.PAINTSTRUCT
	// surrogate is the first half of a character that comes in two messages.
	surrogate rune

	mu    sync.Mutex
	shown *image.RGBA
}

func open(title string) (Window, error) {
	f := &frame{events: make(chan Event, queueLength), closed: make(chan struct{})}
	created := make(chan error)
	go func() {
		runtime.LockOSThread() // a window belongs to its thread, and goes with it
		defer close(f.events)
		err := win32.JoinOwnDesk()
		if err == nil {
			err = f.create(title)
		}
		created <- err
		for err == nil && win.GetMessage(&f.message, 0, 0, 0) > 0 {
			win.TranslateMessage(&f.message)
			win.DispatchMessage(&f.message)
		}
	}()
	return f, <-created
}

// create makes a maximised window with no border, as the client draws its own title bar.
// It is unaware of the screen's scale, so Windows enlarges it with everything else.
func (f *frame) create(title string) error {
	class := win.WNDCLASSEX{
		CbSize: uint32(unsafe.Sizeof(win.WNDCLASSEX{})), LpfnWndProc: windows.NewCallback(f.receive),
		HInstance: win.GetModuleHandle(nil), HCursor: win.LoadCursor(0, win.MAKEINTRESOURCE(win.IDC_ARROW)),
		LpszClassName: windows.StringToUTF16Ptr(className),
	}
	name, err := windows.UTF16PtrFromString(title)
	if err != nil {
		return err
	}
	if win.RegisterClassEx(&class) == 0 {
		return errors.New("making the window: RegisterClassEx failed")
	}
	screen := win32.ScreenSize()
	f.handle = win.CreateWindowEx(win.WS_EX_APPWINDOW, class.LpszClassName, name, win.WS_POPUP|win.WS_SYSMENU|win.WS_MINIMIZEBOX,
		0, 0, int32(screen.X), int32(screen.Y), 0, 0, class.HInstance, nil)
	if f.handle == 0 {
		return errors.New("making the window: CreateWindowEx failed")
	}
	f.resized(screen)
	win.ShowWindow(f.handle, win.SW_SHOWMAXIMIZED)
	return nil
}

func (f *frame) Events() <-chan Event { return f.events }

func (f *frame) Close() {
	close(f.closed)
	win.PostMessage(f.handle, win.WM_CLOSE, 0, 0)
}

func (f *frame) Show(picture *image.RGBA) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown == nil || f.shown.Rect != picture.Rect {
		f.shown = image.NewRGBA(picture.Rect)
	}
	copy(f.shown.Pix, picture.Pix)
	win.InvalidateRect(f.handle, nil, false)
}

func (f *frame) emit(e Event) {
	select {
	case f.events <- e:
	case <-f.closed:
	}
}

func (f *frame) resized(size image.Point) {
	if size != f.size && size.X > 0 && size.Y > 0 {
		f.size = size
		f.emit(Event{Kind: Resize, At: size})
	}
}

func (f *frame) receive(handle win.HWND, message uint32, wParam, lParam uintptr) uintptr {
	switch message {
	case win.WM_SIZE:
		f.resized(pointOf(lParam))
	case win.WM_PAINT:
		f.paint(win.BeginPaint(handle, &f.painting))
		win.EndPaint(handle, &f.painting)
	case win.WM_PRINTCLIENT:
		f.paint(win.HDC(wParam))
	case win.WM_NULL:
		f.catchUp()
	case win.WM_CLOSE:
		select {
		case <-f.closed:
			win.DestroyWindow(handle)
			win.PostQuitMessage(0)
		default:
			f.emit(Event{Kind: Quit})
		}
	default:
		if !f.input(handle, message, wParam, lParam) {
			return win.DefWindowProc(handle, message, wParam, lParam)
		}
	}
	return 0
}

// catchUp makes the window respond only when the client does, as one with a single thread would.
func (f *frame) catchUp() {
	answered := make(chan struct{})
	f.emit(Event{Kind: Ping, Answer: func() { close(answered) }})
	select {
	case <-answered:
		win.UpdateWindow(f.handle)
	case <-f.closed:
	}
}

func (f *frame) paint(dc win.HDC) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown == nil {
		return
	}
	size := f.shown.Rect.Size()
	_ = win32.WithBitmap(size, func(bitmap win.HDC, pixels []byte) { // with no memory, the window stays as it was
		scene.SwapRedAndBlue(pixels, f.shown.Pix)
		win.BitBlt(dc, 0, 0, int32(size.X), int32(size.Y), bitmap, 0, 0, win.SRCCOPY)
	})
}
