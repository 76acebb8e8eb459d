package x11

import (
	"errors"
	"image"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

type atoms struct {
	stacking, name, visibleName, protocols, deleteWindow, ping, requestExtents, supported xproto.Atom
}

func (c *Conn) internAtoms() error {
	for name, atom := range map[string]*xproto.Atom{
		"_NET_CLIENT_LIST_STACKING":  &c.atoms.stacking,
		"_NET_WM_NAME":               &c.atoms.name,
		"_NET_WM_VISIBLE_NAME":       &c.atoms.visibleName,
		"WM_PROTOCOLS":               &c.atoms.protocols,
		"WM_DELETE_WINDOW":           &c.atoms.deleteWindow,
		"_NET_WM_PING":               &c.atoms.ping,
		"_NET_REQUEST_FRAME_EXTENTS": &c.atoms.requestExtents,
		"_NET_SUPPORTED":             &c.atoms.supported,
	} {
		reply, err := xproto.InternAtom(c.x, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	return nil
}

// Window is a window that the window manager shows.
type Window struct {
	Title  string
	Class  string
	Bounds image.Rectangle // without the frame
	Active bool
}

// Windows lists the windows on the screen from bottom to top.
func (c *Conn) Windows() ([]Window, error) {
	active, err := c.activeWindow()
	if err != nil {
		return nil, err
	}
	var windows []Window
	err = c.eachWindow(func(id xproto.Window) error {
		title, titleErr := c.title(id)
		bounds, boundsErr := c.bounds(id)
		names, classErr := c.property(id, xproto.AtomWmClass) // the instance and the class, each ended by a NUL
		if err := errors.Join(titleErr, boundsErr, classErr); err != nil {
			return err
		}
		_, class, _ := strings.Cut(strings.TrimSuffix(string(names), "\x00"), "\x00")
		windows = append(windows, Window{Title: title, Class: class, Bounds: bounds, Active: id == active})
		return nil
	})
	return windows, err
}

// CloseWindows asks every window that takes such requests to close.
func (c *Conn) CloseWindows() error {
	return c.eachWindow(func(id xproto.Window) error {
		_, err := c.sendProtocol(id, c.atoms.deleteWindow, xproto.TimeCurrentTime)
		return err
	})
}

// eachWindow visits the mapped windows from bottom to top, passing over those that vanish meanwhile.
func (c *Conn) eachWindow(visit func(xproto.Window) error) error {
	return c.do(func() error {
		ids, err := c.numbers(c.root, c.atoms.stacking)
		if err != nil {
			return err
		}
		for _, id := range ids {
			mapped, err := c.mapped(xproto.Window(id))
			if mapped {
				err = visit(xproto.Window(id))
			}
			if err := unlessVanished(err); err != nil {
				return err
			}
		}
		return nil
	})
}

// unlessVanished drops the error that a destroyed window causes.
func unlessVanished(err error) error {
	if errors.As(err, new(xproto.WindowError)) || errors.As(err, new(xproto.DrawableError)) {
		return nil
	}
	return err
}

// activeWindow returns the managed window that has the keyboard focus in it, or xproto.WindowNone.
// _NET_ACTIVE_WINDOW will not do: Openbox leaves a closed window's id there, and the next window may get that id
// and so look active before it takes keys.
func (c *Conn) activeWindow() (active xproto.Window, err error) {
	err = c.do(func() error {
		managed, listErr := c.numbers(c.root, c.atoms.stacking)
		focus, focusErr := xproto.GetInputFocus(c.x).Reply()
		if err := errors.Join(listErr, focusErr); err != nil {
			return err
		}
		for id := focus.Focus; id > xproto.InputFocusPointerRoot; {
			if slices.Contains(managed, uint32(id)) {
				active = id
				break
			}
			tree, err := xproto.QueryTree(c.x, id).Reply()
			if err != nil {
				return unlessVanished(err)
			}
			id = tree.Parent
		}
		return nil
	})
	return active, err
}

func (c *Conn) mapped(id xproto.Window) (bool, error) {
	attributes, err := xproto.GetWindowAttributes(c.x, id).Reply()
	return err == nil && attributes.MapState == xproto.MapStateViewable, unlessVanished(err)
}

func (c *Conn) title(id xproto.Window) (string, error) {
	title, err := c.property(id, c.atoms.name)
	if err == nil && len(title) == 0 {
		// An old program names its window in a legacy encoding, which the window manager has converted.
		title, err = c.property(id, c.atoms.visibleName)
	}
	return string(title), err
}

func (c *Conn) bounds(id xproto.Window) (image.Rectangle, error) {
	geometry, sizeErr := xproto.GetGeometry(c.x, xproto.Drawable(id)).Reply()
	corner, cornerErr := xproto.TranslateCoordinates(c.x, id, c.root, 0, 0).Reply()
	if err := errors.Join(sizeErr, cornerErr); err != nil {
		return image.Rectangle{}, err
	}
	return image.Rect(0, 0, int(geometry.Width), int(geometry.Height)).Add(image.Pt(int(corner.DstX), int(corner.DstY))), nil
}

// sendProtocol sends a WM_PROTOCOLS message, if the window has declared that it understands it.
func (c *Conn) sendProtocol(id xproto.Window, protocol xproto.Atom, stamp uint32) (sent bool, err error) {
	declared, err := c.numbers(id, c.atoms.protocols)
	if !slices.Contains(declared, uint32(protocol)) {
		return false, err
	}
	message := clientMessage(id, c.atoms.protocols, [5]uint32{uint32(protocol), stamp, uint32(id)})
	err = xproto.SendEventChecked(c.x, false, id, xproto.EventMaskNoEvent, message).Check()
	return err == nil, err
}

func clientMessage(about xproto.Window, kind xproto.Atom, data [5]uint32) string {
	return string(xproto.ClientMessageEvent{
		Format: 32, Window: about, Type: kind, Data: xproto.ClientMessageDataUnionData32New(data[:]),
	}.Bytes())
}

func (c *Conn) property(id xproto.Window, name xproto.Atom) ([]byte, error) {
	const maxWords = 4096
	reply, err := xproto.GetProperty(c.x, false, id, name, xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil {
		return nil, err
	}
	return reply.Value, nil
}

func (c *Conn) numbers(id xproto.Window, name xproto.Atom) ([]uint32, error) {
	value, err := c.property(id, name)
	var numbers []uint32
	for ; len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers, err
}
