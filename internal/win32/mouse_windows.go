package win32

import (
	"image"
	"iter"
	"time"

	"github.com/lxn/win"

	"oko/internal/win32/scene"
)

// Button is a mouse button. Its value is the distance of its messages from those of the left one.
type Button uint32

// The mouse buttons.
const (
	Left   Button = 0
	Right  Button = win.WM_RBUTTONDOWN - win.WM_LBUTTONDOWN
	Middle Button = win.WM_MBUTTONDOWN - win.WM_LBUTTONDOWN
)

var heldFlags = map[Button]uintptr{Left: win.MK_LBUTTON, Right: win.MK_RBUTTON, Middle: win.MK_MBUTTON}

const (
	// toFrame turns a mouse message of the client area into its twin of the frame.
	toFrame   = win.WM_MOUSEMOVE - win.WM_NCMOUSEMOVE
	askLimit  = 2 * time.Second
	wheelStep = 120
)

// Spot is the window that mouse messages for one point go to.
type Spot struct {
	Window Window
	// part is the answer to WM_NCHITTEST. The points are at the window's own scale.
	part           int32
	screen, client image.Point
	grabbed        bool
}

// Grab returns the spot if this window's thread takes the mouse wherever it is, for a menu or a drag.
func (w Window) Grab(p image.Point) (Spot, bool) {
	const inMenuMode = 4
	info := w.input()
	inMenu := info.Flags&inMenuMode != 0 && info.MenuOwner != 0
	holder := Window(info.Capture)
	if inMenu {
		holder = Window(info.MenuOwner)
	}
	if holder == 0 {
		return Spot{}, false
	}
	p, undo := holder.root().ownPoint(p)
	defer undo()
	spot := Spot{holder, win.HTCLIENT, p, p.Sub(holder.client().Min), true}
	if inMenu {
		spot.client = p // a menu's loop reads the screen's coordinates
	}
	return spot, true
}

// SpotAt finds the control of a top-level window that is at a point of the screen.
func (w Window) SpotAt(p image.Point) Spot {
	p, undo := w.ownPoint(p)
	defer undo()
	control, part := w.hit(p)
	return Spot{control, part, p, p.Sub(control.client().Min), false}
}

func (w Window) ownPoint(p image.Point) (own image.Point, undo func()) {
	physical := w.frame()
	undo = w.adoptScale()
	return scene.Rescale(p, physical, w.frame()), undo
}

// hit looks as Windows does: through disabled controls, and those that call themselves transparent, such as labels.
func (w Window) hit(p image.Point) (Window, int32) {
	const maxChildren = 10_000 // a list that changes under the walk may have no end
	if p.In(w.client()) {
		next := win.GetWindow(w.lxn(), win.GW_CHILD)
		for n := 0; next != 0 && n < maxChildren; n, next = n+1, win.GetWindow(next, win.GW_HWNDNEXT) {
			if child := Window(next); p.In(child.frame()) && win.IsWindowVisible(next) && win.IsWindowEnabled(next) {
				if control, part := child.hit(p); part != win.HTTRANSPARENT {
					return control, part
				}
			}
		}
	}
	part, err := w.ask(win.WM_NCHITTEST, 0, pack(p), askLimit)
	if err != nil {
		return w, win.HTCLIENT
	}
	return w, int32(part)
}

func pack(p image.Point) uintptr { return uintptr(uint16(p.X)) | uintptr(uint16(p.Y))<<16 }

// post picks the message of the client area or of the frame. Moving and resizing follow the real pointer,
// so the title bar and the borders get nothing.
func (s Spot) post(message uint32, held uintptr) error {
	defer s.Window.adoptScale()()
	switch s.part {
	case win.HTCLIENT:
		return s.Window.post(message, held, pack(s.client))
	case win.HTMENU, win.HTSYSMENU, win.HTHSCROLL, win.HTVSCROLL:
		return s.Window.post(message-toFrame, uintptr(s.part), pack(s.screen))
	case win.HTCLOSE:
		if message == win.WM_LBUTTONUP {
			return s.Window.post(win.WM_SYSCOMMAND, win.SC_CLOSE, pack(s.screen))
		}
	}
	return nil
}

// Move reports the pointer at the spot.
func (s Spot) Move(dragging bool) error {
	if dragging {
		return s.post(win.WM_MOUSEMOVE, win.MK_LBUTTON)
	}
	return s.post(win.WM_MOUSEMOVE, 0)
}

// Activates asks whether a press here is to make the window the active one.
func (s Spot) Activates(b Button) bool {
	const noActivate, noActivateAndEat = 3, 4
	if s.grabbed {
		return false
	}
	cause := pack(image.Pt(int(s.part), win.WM_LBUTTONDOWN+int(b)))
	answer, _ := s.Window.ask(win.WM_MOUSEACTIVATE, uintptr(s.Window.root()), cause, askLimit)
	return answer != noActivate && answer != noActivateAndEat
}

// Down presses a button. Windows does not join posted presses, so the second of a pair must say that it is.
func (s Spot) Down(b Button, second bool) error {
	const classStyle = -26
	if second && getClassLong(s.Window.sys(), classStyle)&win.CS_DBLCLKS != 0 {
		return s.post(win.WM_LBUTTONDBLCLK+uint32(b), heldFlags[b])
	}
	return s.post(win.WM_LBUTTONDOWN+uint32(b), heldFlags[b])
}

// Up releases a button.
func (s Spot) Up(b Button) error { return s.post(win.WM_LBUTTONUP+uint32(b), 0) }

// Notch is one step of a wheel.
type Notch struct {
	sideways bool
	delta    int32
}

// Notches lists the steps of a scroll; positive is right and down.
func Notches(dx, dy int) iter.Seq[Notch] {
	return func(yield func(Notch) bool) {
		for _, turn := range []struct {
			Notch
			count int
		}{{Notch{false, wheelStep}, -dy}, {Notch{false, -wheelStep}, dy}, {Notch{true, -wheelStep}, -dx}, {Notch{true, wheelStep}, dx}} {
			for range turn.count {
				if !yield(turn.Notch) {
					return
				}
			}
		}
	}
}

// Wheel turns a wheel over the spot.
func (s Spot) Wheel(n Notch) error {
	const sidewaysWheel = 0x020e
	defer s.Window.adoptScale()()
	message := uint32(win.WM_MOUSEWHEEL)
	if n.sideways {
		message = sidewaysWheel
	}
	return s.Window.post(message, uintptr(uint16(n.delta))<<16, pack(s.screen))
}
