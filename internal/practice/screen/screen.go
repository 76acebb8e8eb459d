// Package screen lays the client out and draws it in the look of Taxi, and turns the mouse into
// calls on the model. It knows no operating system.
package screen

import (
	"image"
	"slices"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/paint"
	"oko/internal/practice/ui"
)

const (
	doubleClickTime = 400 * time.Millisecond
	wheelRows       = 3
)

// Screen is the picture of an application. The mouse acts on the picture last drawn.
type Screen struct {
	*paint.Canvas
	// Caret is the phase of the blinking caret.
	Caret bool

	app     *ui.App
	regions []region
	places  map[*ui.Element]image.Rectangle
	grids   map[*ui.Grid]int // the heights that tables had in the last picture

	drag        func(image.Point)
	lastClick   click
	contextMenu *ui.Popup
	contextAt   image.Point
}

// region is an area that takes the mouse. A later one covers the earlier ones.
type region struct {
	image.Rectangle
	click func(click)
	wheel func(rows int)
	menu  *ui.Element // the command bar that the right button offers
	popup bool
}

type click struct {
	image.Point
	when  time.Time
	count int
	shift bool
	spent bool // it changed what is under the pointer, so the rest of a double click is void
}

// New makes a screen of a size in pixels.
func New(app *ui.App, size image.Point) *Screen {
	return &Screen{app: app, grids: map[*ui.Grid]int{}, Canvas: paint.New(size, pick(app.Has(config.Scale125), 1.25, 1))}
}

// Draw paints the whole application.
func (s *Screen) Draw() *image.RGBA {
	s.regions, s.places = nil, map[*ui.Element]image.Rectangle{}
	all := s.bounds()
	if s.app.Tab == nil {
		s.Fill(all.Inset(-1), strip)
	} else {
		s.Fill(all.Inset(-1), white)
		s.mainWindow(all)
	}
	for depth, f := range s.app.Modals {
		s.regions = nil
		s.modal(f, all, depth)
	}
	if s.app.Popup != nil {
		s.popup(s.app.Popup, all)
	}
	return s.Image
}

func (s *Screen) bounds() image.Rectangle { return image.Rectangle{Max: s.Logical(s.Image.Rect.Max)} }

func (s *Screen) onClick(r image.Rectangle, run func()) {
	s.regions = append(s.regions, region{Rectangle: r, click: func(click) { run() }})
}

func (s *Screen) regionAt(p image.Point, takes func(region) bool) (region, bool) {
	for _, r := range slices.Backward(s.regions) {
		if p.In(r.Rectangle) && takes(r) {
			return r, !s.app.Opening()
		}
	}
	return region{}, false
}

// Press handles the left button going down. A click outside a popup closes it and then acts as usual.
func (s *Screen) Press(pixel image.Point, shift bool, when time.Time) {
	c := click{Point: s.Logical(pixel), when: when, count: 1, shift: shift}
	if last := s.lastClick; when.Sub(last.when) < doubleClickTime && c.In(box(last.X-3, last.Y-3, 7, 7)) {
		if last.spent {
			return
		}
		c.count = last.count + 1
	}
	r, found := s.regionAt(c.Point, func(r region) bool { return r.click != nil })
	open, form, section := s.app.Popup, s.app.Active(), s.app.Section
	if !r.popup {
		s.app.Popup = nil
	}
	if found {
		r.click(c)
	}
	if now := s.app.Popup; open != nil && now != nil && now != open && now.Owner == open.Owner && now.Owner.Input == nil {
		s.app.Popup = nil // a menu's button closes its own menu
	}
	c.spent = r.popup || form != s.app.Active() || section != s.app.Section
	s.lastClick = c
}

// ContextMenu handles the right button: over a table it selects the row and offers the table's commands.
func (s *Screen) ContextMenu(pixel image.Point) {
	at := s.Logical(pixel)
	r, found := s.regionAt(at, func(r region) bool { return r.click != nil })
	if !found || r.menu == nil {
		return
	}
	s.app.Popup = nil
	if r.click(click{Point: at}); s.app.Popup == nil && s.app.Active() == r.menu.Form {
		s.app.OpenMore(r.menu)
		s.contextMenu, s.contextAt = s.app.Popup, at
	}
}

// Move handles the pointer moving with the left button down.
func (s *Screen) Move(pixel image.Point) {
	if s.drag != nil {
		s.drag(s.Logical(pixel))
	}
}

// Release handles the left button going up.
func (s *Screen) Release() { s.drag = nil }

// Wheel scrolls what is under the pointer; positive is down.
func (s *Screen) Wheel(pixel image.Point, notches int) {
	if r, found := s.regionAt(s.Logical(pixel), func(r region) bool { return r.wheel != nil }); found {
		r.wheel(notches * wheelRows)
	}
}
