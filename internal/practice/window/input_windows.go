package window

import (
	"image"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/practice/ui"
	"oko/internal/win32/vkey"
)

var getMessageTime = windows.NewLazySystemDLL("user32.dll").NewProc("GetMessageTime")

func pointOf(lParam uintptr) image.Point { return image.Pt(int(int16(lParam)), int(int16(lParam>>16))) }

func held(key int32) bool { return win.GetKeyState(key) < 0 }

// input reports whether the message was the keyboard's or the mouse's, and is dealt with.
func (f *frame) input(handle win.HWND, message uint32, wParam, lParam uintptr) bool {
	switch message {
	case win.WM_KEYDOWN, win.WM_SYSKEYDOWN:
		return f.key(vkey.Key(wParam))
	case win.WM_CHAR:
		f.character(rune(wParam))
	case win.WM_SYSCHAR, win.WM_SYSKEYUP: // there is no menu bar for Alt to open
	case win.WM_LBUTTONDOWN:
		when, _, _ := getMessageTime.Call()
		win.SetCapture(handle)
		f.emit(Event{Kind: Press, At: pointOf(lParam), Time: time.UnixMilli(int64(uint32(when))), Key: ui.Key{Shift: wParam&win.MK_SHIFT != 0}})
	case win.WM_MOUSEMOVE:
		if wParam&win.MK_LBUTTON != 0 {
			f.emit(Event{Kind: Drag, At: pointOf(lParam)})
		}
	case win.WM_LBUTTONUP:
		win.ReleaseCapture()
		f.emit(Event{Kind: Release})
	case win.WM_RBUTTONDOWN:
		f.emit(Event{Kind: Menu, At: pointOf(lParam)})
	case win.WM_MOUSEWHEEL:
		const notch = 120
		at := win.POINT{X: int32(pointOf(lParam).X), Y: int32(pointOf(lParam).Y)}
		win.ScreenToClient(handle, &at)
		f.emit(Event{Kind: Wheel, At: image.Pt(int(at.X), int(at.Y)), Notches: -int(int16(wParam>>16)) / notch})
	default:
		return false
	}
	return true
}

// key leaves a key that types to its WM_CHAR, and Alt+F4 to Windows.
func (f *frame) key(code vkey.Key) bool {
	key := ui.Key{Name: code.Name(), Ctrl: held(win.VK_CONTROL), Alt: held(win.VK_MENU), Shift: held(win.VK_SHIFT)}
	_, types := vkey.Chord{code}.Character()
	switch key.Name {
	case "", "ctrl", "shift", "alt", "meta":
		return true
	case "esc":
		key.Name = "escape"
	case "space":
		key.Name, types = " ", true
	case "f4":
		if key.Alt {
			return false
		}
	}
	if !types || key.Ctrl || key.Alt {
		f.emit(Event{Kind: Key, Key: key})
	}
	return true
}

func (f *frame) character(r rune) {
	if utf16.IsSurrogate(r) {
		if f.surrogate == 0 {
			f.surrogate = r
			return
		}
		r, f.surrogate = utf16.DecodeRune(f.surrogate, r), 0
	}
	if !unicode.IsControl(r) {
		f.emit(Event{Kind: Key, Key: ui.Key{Text: string(r)}})
	}
}
