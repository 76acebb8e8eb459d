// Package scene works on a list of Win32 windows: what is at a point, what covers what, and the picture that they make.
// It calls no operating system.
package scene

import (
	"image"
	"slices"
)

// Window is a visible top-level window. Its rectangles are in physical pixels of the screen.
type Window struct {
	Handle       uintptr
	Process      uint32
	Title, Class string
	// Frame is all of the window, Shown leaves out its invisible resizing border, and Client its title bar too.
	Frame, Shown, Client image.Rectangle
	// Foreign marks a window of a program that the desktop did not launch.
	Foreign bool
	// Popup marks a menu, a drop-down list or a tooltip, which a click does not activate.
	Popup               bool
	Disabled, Maximised bool
	// Shaped marks a window whose every pixel has a transparency of its own, as a shadow does.
	Shaped bool
	// Transparency is that of the whole window, from 0 to 255.
	Transparency uint8
	ClickThrough bool
}

// Stack is windows from bottom to top.
type Stack []Window

// Own leaves out the foreign windows.
func (s Stack) Own() Stack {
	return slices.DeleteFunc(slices.Clone(s), func(w Window) bool { return w.Foreign })
}

// Find returns the window with a handle.
func (s Stack) Find(handle uintptr) (Window, bool) {
	return s.top(func(w Window) bool { return w.Handle == handle })
}

// At returns the window that a click at a point falls on. A disabled one stops the click, and gets nothing.
func (s Stack) At(p image.Point) (Window, bool) {
	return s.top(func(w Window) bool { return !w.ClickThrough && p.In(w.Shown) })
}

// Front returns the highest window that can be the active one.
func (s Stack) Front() (Window, bool) {
	return s.top(func(w Window) bool { return !w.Foreign && !w.Popup && !w.Disabled && !w.ClickThrough })
}

func (s Stack) top(fits func(Window) bool) (Window, bool) {
	for _, w := range slices.Backward(s) {
		if fits(w) {
			return w, true
		}
	}
	return Window{}, false
}

// smallest is the side of the least area that can hold a legible character. Programs keep helper windows below it.
const smallest = 8

func legible(r image.Rectangle) bool { return min(r.Dx(), r.Dy()) >= smallest }

// solid is false for overlays and shadows, which may lie over the whole screen and hide nothing.
func (w Window) solid() bool { return !w.Shaped && !w.ClickThrough && w.Transparency < 255 }

// Ghost reports whether the window is what Windows shows in place of one whose program does not respond.
func (w Window) Ghost() bool { return w.Class == "Ghost" }

// Cover returns a foreign window that hides a part of an own one. The taskbar counts as the edge of the screen,
// and a ghost as the window that it stands for.
func (s Stack) Cover() (Window, bool) {
	for i, above := range slices.Backward(s) {
		if !above.Foreign || !above.solid() || above.Class == "Shell_TrayWnd" || above.Ghost() {
			continue
		}
		hidden := func(w Window) bool { return !w.Foreign && w.solid() && legible(w.Client.Intersect(above.Shown)) }
		if slices.ContainsFunc(s[:i], hidden) {
			return above, true
		}
	}
	return Window{}, false
}

// Rescale takes a point from one measure of a rectangle to another. A program that is unaware of the screen's scale
// sees its window in larger pixels than the physical ones.
func Rescale(p image.Point, from, to image.Rectangle) image.Point {
	if from.Empty() {
		return p
	}
	p = p.Sub(from.Min)
	// A pixel is taken by its middle.
	return to.Min.Add(image.Pt((2*p.X+1)*to.Dx()/(2*from.Dx()), (2*p.Y+1)*to.Dy()/(2*from.Dy())))
}
