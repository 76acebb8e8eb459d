package desktop

import (
	"runtime"

	"oko/internal/lang"
)

// Mode says which desktop programs run on.
type Mode int

const (
	// Hidden is a desktop of its own, which the user does not see and whose input is not the user's.
	Hidden Mode = iota
	// Current is the desktop that Oko itself runs on, with its real screen, pointer and keyboard. Only Windows has it.
	Current
)

// String gives "hidden" or "current".
func (m Mode) String() string {
	if m == Current {
		return "current"
	}
	return "hidden"
}

// UnmarshalText reads "hidden" or "current".
func (m *Mode) UnmarshalText(text []byte) error {
	for _, known := range []Mode{Hidden, Current} {
		if string(text) == known.String() {
			*m = known
			return nil
		}
	}
	return lang.Errorf("there is no desktop mode %q: use hidden or current", text)
}

// Check returns an error if this operating system does not have the mode. It starts nothing.
func (m Mode) Check() error {
	switch {
	case m != Hidden && m != Current:
		return lang.Errorf("there is no desktop mode %d", m)
	case m == Current && runtime.GOOS != "windows":
		return lang.Errorf("the desktop mode current exists only on Windows: use hidden, which takes real input here")
	}
	return nil
}
