package win32

import (
	"fmt"
	"unicode/utf16"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/win32/vkey"
)

func scanCode(key vkey.Key) uint8 {
	const toScanCode = 0
	return uint8(mapVirtualKey(uint32(key), toScanCode))
}

// PostStroke posts a key's message. A posted key changes no key state, so this sets it too, which needs ShareInput.
// The state must stay until the program has read the message.
func (w Window) PostStroke(s vkey.Stroke) error {
	state := s.State()
	if err := setKeyboardState(&state); err != nil {
		return fmt.Errorf("SetKeyboardState: %w", err)
	}
	message, details := s.Message(scanCode(s.Key))
	return w.post(message, uintptr(s.Key), uintptr(details))
}

// PostCharacter types a character with no key.
func (w Window) PostCharacter(r rune) error {
	for _, unit := range utf16.AppendRune(nil, r) {
		if err := w.post(win.WM_CHAR, uintptr(unit), 1); err != nil {
			return err
		}
	}
	return nil
}

// Mistypes returns the character that a chord is meant to type, if the window's keyboard layout would make another of it.
func (w Window) Mistypes(chord vkey.Chord) (rune, bool) {
	r, ok := chord.Character()
	thread, _ := w.owner()
	// The low byte is the key, and the high one is 1 for Shift.
	meant := int16(chord[len(chord)-1]) | int16(len(chord)-1)<<8
	return r, ok && vkKeyScanEx(uint16(r), windows.GetKeyboardLayout(thread)) != meant
}
