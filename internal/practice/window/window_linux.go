package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"oko/internal/practice/ui"
)

type x11 struct {
	conn   *xgb.Conn
	screen *xproto.ScreenInfo
	id     xproto.Window
	gc     xproto.Gcontext
	atoms  map[string]xproto.Atom
	keys   keymap
	events chan Event

	pixmap     xproto.Pixmap
	pixmapSize image.Point
	shown      *image.RGBA
	exposed    atomic.Bool
}

func open(title string) (Window, error) {
	xgb.Logger.SetOutput(io.Discard)
	acceptExtensionEvents()
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("opening the X display: %w", err)
	}
	w := &x11{conn: conn, screen: xproto.Setup(conn).DefaultScreen(conn), events: make(chan Event, queueLength)}
	if err := cmp.Or(useXKB(conn), w.keys.load(conn), w.internAtoms(), w.create(title)); err != nil {
		conn.Close()
		return nil, fmt.Errorf("making the window: %w", err)
	}
	go w.read()
	return w, nil
}

func (w *x11) internAtoms() error {
	w.atoms = map[string]xproto.Atom{}
	for _, name := range []string{
		"WM_PROTOCOLS", "WM_DELETE_WINDOW", "UTF8_STRING", "_NET_WM_NAME", "_NET_WM_PID",
		"_NET_WM_PING", "_NET_WM_STATE", "_NET_WM_STATE_FULLSCREEN",
	} {
		reply, err := xproto.InternAtom(w.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		w.atoms[name] = reply.Atom
	}
	return nil
}

func (w *x11) create(title string) error {
	if w.screen.RootDepth != 24 {
		return errors.New("the display must have a depth of 24 bits")
	}
	var ids [3]uint32
	for i := range ids {
		var err error
		if ids[i], err = w.conn.NewId(); err != nil {
			return err
		}
	}
	w.id, w.gc, w.pixmap = xproto.Window(ids[0]), xproto.Gcontext(ids[1]), xproto.Pixmap(ids[2])
	const wanted = xproto.EventMaskKeyPress | xproto.EventMaskButtonPress | xproto.EventMaskButtonRelease |
		xproto.EventMaskButton1Motion | xproto.EventMaskExposure | xproto.EventMaskStructureNotify
	xproto.CreateWindow(w.conn, w.screen.RootDepth, w.id, w.screen.Root, 0, 0, w.screen.WidthInPixels, w.screen.HeightInPixels,
		0, xproto.WindowClassInputOutput, w.screen.RootVisual, xproto.CwEventMask, []uint32{wanted})
	xproto.CreateGC(w.conn, w.gc, xproto.Drawable(w.id), xproto.GcGraphicsExposures, []uint32{0})
	w.setText(xproto.AtomWmClass, xproto.AtomString, "1cv8c\x001cv8c\x00")
	w.setText(xproto.AtomWmName, w.atoms["UTF8_STRING"], title)
	w.setText(w.atoms["_NET_WM_NAME"], w.atoms["UTF8_STRING"], title)
	w.setWords(w.atoms["_NET_WM_PID"], xproto.AtomCardinal, xproto.Atom(os.Getpid()))
	w.setWords(w.atoms["WM_PROTOCOLS"], xproto.AtomAtom, w.atoms["WM_DELETE_WINDOW"], w.atoms["_NET_WM_PING"])
	w.setWords(w.atoms["_NET_WM_STATE"], xproto.AtomAtom, w.atoms["_NET_WM_STATE_FULLSCREEN"])
	return xproto.MapWindowChecked(w.conn, w.id).Check()
}

func (w *x11) setText(property, kind xproto.Atom, text string) {
	xproto.ChangeProperty(w.conn, xproto.PropModeReplace, w.id, property, kind, 8, uint32(len(text)), []byte(text))
}

func (w *x11) setWords(property, kind xproto.Atom, words ...xproto.Atom) {
	encoded := make([]byte, 4*len(words))
	for i, word := range words {
		xgb.Put32(encoded[4*i:], uint32(word))
	}
	xproto.ChangeProperty(w.conn, xproto.PropModeReplace, w.id, property, kind, 32, uint32(len(words)), encoded)
}

func (w *x11) Events() <-chan Event { return w.events }

func (w *x11) Close() { w.conn.Close() }

func (w *x11) read() {
	defer close(w.events)
	size := image.Pt(int(w.screen.WidthInPixels), int(w.screen.HeightInPixels))
	w.events <- Event{Kind: Resize, At: size}
	for {
		event, err := w.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		switch e := event.(type) {
		case xproto.ConfigureNotifyEvent:
			size = image.Pt(int(e.Width), int(e.Height))
			w.events <- Event{Kind: Resize, At: size}
		case xproto.ExposeEvent:
			w.exposed.Store(true)
			w.events <- Event{Kind: Resize, At: size}
		case xproto.MappingNotifyEvent, extensionEvent:
			_ = w.keys.load(w.conn) // it fails only with the connection
		case xproto.KeyPressEvent:
			if key := w.keys.decode(e.Detail, e.State); key.Name != "" || key.Text != "" {
				w.events <- Event{Kind: Key, Key: key}
			}
		case xproto.ButtonPressEvent:
			w.button(e)
		case xproto.MotionNotifyEvent:
			w.events <- Event{Kind: Drag, At: image.Pt(int(e.EventX), int(e.EventY))}
		case xproto.ButtonReleaseEvent:
			w.events <- Event{Kind: Release}
		case xproto.ClientMessageEvent:
			w.message(e)
		}
	}
}

func (w *x11) button(e xproto.ButtonPressEvent) {
	event := Event{
		At: image.Pt(int(e.EventX), int(e.EventY)), Time: time.UnixMilli(int64(e.Time)),
		Key: ui.Key{Shift: e.State&xproto.ModMaskShift != 0},
	}
	switch e.Detail {
	case xproto.ButtonIndex1:
		event.Kind = Press
	case xproto.ButtonIndex3:
		event.Kind = Menu
	case xproto.ButtonIndex4:
		event.Kind, event.Notches = Wheel, -1
	case xproto.ButtonIndex5:
		event.Kind, event.Notches = Wheel, 1
	default:
		return
	}
	w.events <- event
}

func (w *x11) message(e xproto.ClientMessageEvent) {
	if e.Type != w.atoms["WM_PROTOCOLS"] {
		return
	}
	switch xproto.Atom(e.Data.Data32[0]) {
	case w.atoms["WM_DELETE_WINDOW"]:
		w.events <- Event{Kind: Quit}
	case w.atoms["_NET_WM_PING"]:
		e.Window = w.screen.Root
		w.events <- Event{Kind: Ping, Answer: func() {
			xproto.SendEvent(w.conn, false, e.Window, xproto.EventMaskSubstructureNotify|xproto.EventMaskSubstructureRedirect, string(e.Bytes()))
		}}
	}
}
