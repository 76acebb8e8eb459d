package desktop

import (
	"errors"
	"fmt"
)

var (
	// ErrGone is wrapped by every error that arises because the desktop was closed or its display server died.
	ErrGone = errors.New("the hidden desktop is gone")
	// ErrUnresponsive is wrapped, together with the context's error, when Sync gets no answer in time.
	ErrUnresponsive = errors.New("the application is not responding")
)

// MissingError names a required program that is not installed.
type MissingError struct {
	Program string
	Package string // the Debian and Ubuntu package that holds it
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s is not installed; on Debian or Ubuntu run: sudo apt-get install %s", e.Program, e.Package)
}
