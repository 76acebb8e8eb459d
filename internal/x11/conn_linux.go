package x11

import (
	"context"
	"errors"
	"image"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"oko/internal/lang"
)

// serverPatience is how long the server may take to answer before it counts as dead.
const serverPatience = 20 * time.Second

var errClosed = lang.Errorf("the connection to the X server is closed")

func init() {
	// xgb logs to standard error whenever it finds no authority file or loses a connection.
	xgb.Logger.SetOutput(io.Discard)
}

// Conn is a connection to an X server. Calls that send input must not overlap; all others may.
type Conn struct {
	x      *xgb.Conn
	root   xproto.Window
	size   image.Point
	atoms  atoms
	pings  atomic.Uint32
	echoes echoes
	shared sharedImage
	gone   chan struct{}
	cut    func() // closes the socket and gone
}

// Dial connects to the server at a Unix socket. The screen must be 24 bits deep.
func Dial(ctx context.Context, socket string, cookie Cookie) (*Conn, error) {
	raw, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	c := &Conn{gone: make(chan struct{}), echoes: echoes{waiting: map[uint32]chan struct{}{}}}
	c.cut = sync.OnceFunc(func() { close(c.gone); _ = raw.Close() })
	defer context.AfterFunc(ctx, c.cut)()
	if c.x, err = xgb.NewConnNet(&cookieConn{Conn: raw, cookie: cookie}); err == nil {
		err = c.do(c.setUp)
	}
	if err != nil {
		c.Close()
		return nil, errors.Join(err, ctx.Err())
	}
	go c.readEvents()
	return c, nil
}

func (c *Conn) setUp() error {
	screen := xproto.Setup(c.x).DefaultScreen(c.x)
	c.root, c.size = screen.Root, image.Pt(int(screen.WidthInPixels), int(screen.HeightInPixels))
	if err := errors.Join(c.internAtoms(), c.useExtension("XTEST"), c.listenForEchoes()); err != nil {
		return err
	}
	c.shareMemory()
	return nil
}

// useExtension stands in for xgb's Init functions, which write global tables that other connections are reading.
func (c *Conn) useExtension(name string) error {
	reply, err := xproto.QueryExtension(c.x, uint16(len(name)), name).Reply()
	if err != nil {
		return err
	}
	if !reply.Present {
		return lang.Errorf("the X server lacks the %s extension", name)
	}
	c.x.ExtLock.Lock()
	defer c.x.ExtLock.Unlock()
	c.x.Extensions[name] = reply.MajorOpcode
	return nil
}

// readEvents must never stop early: xgb delivers no replies while its event queue is full.
func (c *Conn) readEvents() {
	defer c.cut()
	for {
		event, err := c.x.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		c.noteEcho(event)
	}
}

// do runs requests. If it fails because the server is dead or frozen, Gone is closed by the time it returns.
func (c *Conn) do(requests func() error) error {
	select {
	case <-c.gone:
		return errClosed
	default:
	}
	defer time.AfterFunc(serverPatience, c.cut).Stop()
	err := requests()
	if errors.Is(err, io.EOF) {
		c.cut()
		return errClosed
	}
	return err
}

// send runs requests that have no reply, and returns when the server has carried them out.
func (c *Conn) send(requests func()) error {
	return c.do(func() error {
		requests()
		_, err := xproto.GetInputFocus(c.x).Reply()
		return err
	})
}

// sleep waits for the given time, unless the context ends or the connection is lost first.
func (c *Conn) sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.gone:
		return errClosed
	}
}

// Gone is closed when the connection is lost or closed.
func (c *Conn) Gone() <-chan struct{} { return c.gone }

// Close ends the connection, and with it every call in progress.
func (c *Conn) Close() {
	c.cut() // xgb's own Close waits for the server
	c.shared.release()
}
