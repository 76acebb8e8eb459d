package win32

import (
	"errors"
	"fmt"
	"image"
	"unicode/utf16"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/lang"
	"oko/internal/win32/vkey"
)

// Everything in this file acts on the user's own screen, pointer and keyboard.

// Both are the INPUT structure, whose size SendInput checks.
var _ [unsafe.Sizeof(win.MOUSE_INPUT{})]byte = [unsafe.Sizeof(win.KEYBD_INPUT{})]byte{}

// send puts the events into the input stream together, so that the user's own cannot come between them.
func send[T win.MOUSE_INPUT | win.KEYBD_INPUT](events []T) error {
	sent, err := sendInput(uint32(len(events)), unsafe.Pointer(&events[0]), int32(unsafe.Sizeof(events[0])))
	if int(sent) < len(events) {
		return fmt.Errorf("SendInput: %w", errors.Join(lang.Errorf("the input is blocked"), err))
	}
	return nil
}

// RealChord presses and releases keys. Virtual keys make a shortcut the same under the English and Russian layouts.
func RealChord(chord vkey.Chord) error {
	var events []win.KEYBD_INPUT
	for _, s := range chord.Strokes() {
		key := win.KEYBDINPUT{WVk: uint16(s.Key), WScan: uint16(scanCode(s.Key))}
		if s.Key.Extended() {
			key.DwFlags |= win.KEYEVENTF_EXTENDEDKEY
		}
		if s.Up {
			key.DwFlags |= win.KEYEVENTF_KEYUP
		}
		events = append(events, win.KEYBD_INPUT{Type: win.INPUT_KEYBOARD, Ki: key})
	}
	return send(events)
}

// RealCharacter types a character, whatever the layout.
func RealCharacter(r rune) error {
	var events []win.KEYBD_INPUT
	for _, unit := range utf16.AppendRune(nil, r) {
		for _, direction := range []uint32{0, win.KEYEVENTF_KEYUP} {
			events = append(events, win.KEYBD_INPUT{Type: win.INPUT_KEYBOARD, Ki: win.KEYBDINPUT{WScan: unit, DwFlags: win.KEYEVENTF_UNICODE | direction}})
		}
	}
	return send(events)
}

// RealModifierHeld reports whether Shift, Ctrl, Alt or a Windows key is down, which would change what is sent.
func RealModifierHeld() bool {
	for _, key := range []int32{win.VK_SHIFT, win.VK_CONTROL, win.VK_MENU, win.VK_LWIN, win.VK_RWIN} {
		if getAsyncKeyState(key) < 0 {
			return true
		}
	}
	return false
}

// MouseEvent is a press, a release or a turn of a wheel.
type MouseEvent struct{ flags, data uint32 }

// Press returns the event of the button going down. Windows swaps the buttons of a left-handed mouse after SendInput.
func (b Button) Press() MouseEvent {
	switch swapped := win.GetSystemMetrics(win.SM_SWAPBUTTON) != 0; {
	case b == Middle:
		return MouseEvent{flags: win.MOUSEEVENTF_MIDDLEDOWN}
	case (b == Right) != swapped:
		return MouseEvent{flags: win.MOUSEEVENTF_RIGHTDOWN}
	}
	return MouseEvent{flags: win.MOUSEEVENTF_LEFTDOWN}
}

// Release returns the event of the button coming up.
func (b Button) Release() MouseEvent { return MouseEvent{flags: b.Press().flags << 1} }

// Turn returns the event of the notch.
func (n Notch) Turn() MouseEvent {
	if n.sideways {
		return MouseEvent{win.MOUSEEVENTF_HWHEEL, uint32(n.delta)}
	}
	return MouseEvent{win.MOUSEEVENTF_WHEEL, uint32(n.delta)}
}

// RealMouse moves the pointer to a pixel of the primary monitor and sends the events there.
func RealMouse(at image.Point, events ...MouseEvent) error {
	size := ScreenSize()
	// The monitor is 65536 units each way; aiming at the middle of the pixel survives the rounding back.
	middle := func(n, of int) int32 { return int32((2*n + 1) << 15 / max(of, 1)) }
	inputs := []win.MOUSE_INPUT{{Type: win.INPUT_MOUSE, Mi: win.MOUSEINPUT{
		Dx: middle(at.X, size.X), Dy: middle(at.Y, size.Y), DwFlags: win.MOUSEEVENTF_MOVE | win.MOUSEEVENTF_ABSOLUTE,
	}}}
	for _, e := range events {
		inputs = append(inputs, win.MOUSE_INPUT{Type: win.INPUT_MOUSE, Mi: win.MOUSEINPUT{DwFlags: e.flags, MouseData: e.data}})
	}
	return send(inputs)
}

// RealRelease lets go of a button wherever the pointer is. It needs no On.
func RealRelease(b Button) error {
	return send([]win.MOUSE_INPUT{{Type: win.INPUT_MOUSE, Mi: win.MOUSEINPUT{DwFlags: b.Release().flags}}})
}

// RealForeground returns the window that gets the real keys, or zero.
func RealForeground() Window { return Window(windows.GetForegroundWindow()) }

// RealRaise asks for the window to get the real keys. Windows refuses while the user works in another program.
func RealRaise(w Window) bool {
	return win.SetForegroundWindow(w.lxn()) &&
		win.SetWindowPos(w.lxn(), win.HWND_TOP, 0, 0, 0, 0, win.SWP_NOMOVE|win.SWP_NOSIZE|win.SWP_NOACTIVATE|doNotWait)
}

// RealWindowAt returns the top-level window that a real click would fall on. It waits for no program but this one.
func RealWindowAt(p image.Point) Window {
	// On 64-bit Windows a POINT is passed in one register.
	return Window(windowFromPoint(uintptr(uint32(p.X)) | uintptr(uint32(p.Y))<<32)).root()
}

// Process returns the id of the window's process, or zero.
func (w Window) Process() uint32 {
	_, process := w.owner()
	return process
}
