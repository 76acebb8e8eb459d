// Package window is the one place where the practice base meets the operating system:
// a window that fills the screen, shows an image and reports input.
package window

import (
	"image"
	"time"

	"oko/internal/practice/ui"
)

// queueLength lets the reader run ahead of the client, which then draws once for a burst of keys.
const queueLength = 4096

// Window is a top-level window.
type Window interface {
	// Events starts with a Resize, and is closed when the display goes away.
	Events() <-chan Event
	Show(frame *image.RGBA)
	Close()
}

// Kind says what happened.
type Kind int

// The kinds of event.
const (
	Resize  Kind = iota // At is the new size; the whole frame must be shown again
	Key                 // Key
	Press               // the left button, at At
	Drag                // the pointer moved with the left button down
	Release             // the left button
	Menu                // the right button, at At
	Wheel               // Notches, positive down
	Ping                // call Answer once the earlier events are on the screen
	Quit                // the user closes the window
)

// Event is one piece of input.
type Event struct {
	Kind    Kind
	At      image.Point
	Time    time.Time
	Key     ui.Key
	Notches int
	Answer  func()
}

// Open makes the window, with the class of 1C's thin client.
func Open(title string) (Window, error) { return open(title) }
