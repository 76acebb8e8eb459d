package desktop

import (
	"context"

	"oko/internal/lang"
)

var (
	// ErrGone is wrapped by every error that arises because the desktop was closed or its display server died.
	ErrGone = lang.Errorf("the hidden desktop is gone")
	// ErrUnresponsive is wrapped, together with the context's error, when Sync gets no answer in time.
	ErrUnresponsive = lang.Errorf("the application is not responding")
	// ErrStopped is wrapped by the errors that follow StopKey. It is a context.Canceled, as Ctrl+C is.
	ErrStopped = lang.Errorf("%s was pressed: %w", StopKey, context.Canceled)
)

// StopKey ends the use of the current desktop, whichever program it is pressed in.
const StopKey = "Ctrl+Alt+Q"

// CaptureError says that a window on a hidden Windows desktop gives no picture, although its program responds.
type CaptureError struct {
	Class string
	// Stuck says that the capture did not return. Otherwise it came out blank.
	Stuck bool
}

func (e *CaptureError) Error() string {
	outcome := lang.Text("comes out blank")
	if e.Stuck {
		outcome = lang.Text("does not return")
	}
	return lang.Sprintf("the capture of a window of class %q %s on the hidden desktop; use --desktop current", e.Class, outcome)
}

// SessionError says that the current desktop has no real screen and input, as in a locked or disconnected session.
type SessionError struct{ Cause string }

func (e *SessionError) Error() string {
	return lang.Sprintf("%s; --desktop current needs a session that stays unlocked, connected and not minimised", e.Cause)
}

// NotInFrontError says that the application on the current desktop is covered, or would not get the input.
type NotInFrontError struct {
	// Program is the file name of the program that is in the way, if that is known.
	Program string
}

func (e *NotInFrontError) Error() string {
	if e.Program == "" {
		return lang.Text("the application's window is not in front")
	}
	return lang.Sprintf("the application's window is not in front: one of %s is", e.Program)
}

// MissingError names a required program that is not installed.
type MissingError struct {
	Program string
	Package string // the Debian and Ubuntu package that holds it
}

func (e *MissingError) Error() string {
	return lang.Sprintf("%s is not installed; on Debian or Ubuntu run: sudo apt-get install %s", e.Program, e.Package)
}
