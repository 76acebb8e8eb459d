package x11

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	// echoPoll is how often a wait for another client looks whether it is still worth waiting.
	echoPoll = 25 * time.Millisecond
	// startPoll is for a wait that only polling ends.
	startPoll = 3 * time.Millisecond
)

// echoes matches questions put to other clients with their answers. A client answers from its event loop,
// so an answer shows that it has read everything sent to it earlier.
type echoes struct {
	mu      sync.Mutex
	waiting map[uint32]chan struct{}
}

// expect returns a channel that is closed on the answer to the question with the given token.
func (e *echoes) expect(token uint32) <-chan struct{} {
	e.mu.Lock()
	defer e.mu.Unlock()
	answer := make(chan struct{})
	e.waiting[token] = answer
	return answer
}

func (e *echoes) settle(token uint32) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if answer, ok := e.waiting[token]; ok {
		close(answer)
		delete(e.waiting, token)
	}
}

func (c *Conn) listenForEchoes() error {
	return xproto.ChangeWindowAttributesChecked(c.x, c.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check()
}

func (c *Conn) noteEcho(event xgb.Event) {
	switch e := event.(type) {
	case xproto.ClientMessageEvent:
		if data := e.Data.Data32; e.Type == c.atoms.protocols && xproto.Atom(data[0]) == c.atoms.ping {
			c.echoes.settle(data[1])
		}
	case xproto.PropertyNotifyEvent:
		c.echoes.settle(uint32(e.Window))
	}
}

// await waits for an answer. It calls poll at intervals, and stops waiting when that returns false.
func (c *Conn) await(ctx context.Context, answer <-chan struct{}, interval time.Duration, poll func() (bool, error)) error {
	for waiting := true; waiting; {
		select {
		case <-answer:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-c.gone:
			return errClosed
		case <-time.After(interval):
		}
		if err := c.do(func() (err error) { waiting, err = poll(); return err }); err != nil {
			return err
		}
	}
	return nil
}

// Sync waits until the active window has read the input sent so far, if it can be asked.
func (c *Conn) Sync(ctx context.Context) error {
	active, err := c.activeWindow()
	if err != nil || active == xproto.WindowNone {
		return err
	}
	_, err = c.ping(ctx, active)
	return err
}

// ping waits until the window answers or goes away. It returns false if the window cannot be asked.
func (c *Conn) ping(ctx context.Context, id xproto.Window) (asked bool, err error) {
	token := c.pings.Add(1) // stays far below the window ids, which are tokens too
	answer := c.echoes.expect(token)
	defer c.echoes.settle(token)
	err = c.do(func() (err error) {
		asked, err = c.sendProtocol(id, c.atoms.ping, token)
		return unlessVanished(err)
	})
	if !asked {
		return false, err
	}
	return true, c.await(ctx, answer, echoPoll, func() (bool, error) { return c.mapped(id) })
}

// AwaitManager waits until a window manager has claimed the screen. It may still be loading its theme and fonts,
// but a program can start: its windows wait in the manager's queue, until a SyncManager at the latest.
func (c *Conn) AwaitManager(ctx context.Context) error {
	return c.await(ctx, nil, startPoll, func() (bool, error) {
		supported, err := c.property(c.root, c.atoms.supported)
		return len(supported) == 0, err
	})
}

// SyncManager waits until a window manager is running and has handled the events sent to it so far.
// It asks how thick the frame of an unmapped window would be.
func (c *Conn) SyncManager(ctx context.Context) error {
	// A window for each question keeps a late answer to an earlier one from being taken for this one's.
	probe, err := xproto.NewWindowId(c.x)
	if err != nil {
		c.cut() // the connection is lost, or of no more use without ids
		return err
	}
	answer := c.echoes.expect(uint32(probe))
	defer c.echoes.settle(uint32(probe))
	ask := func() (bool, error) {
		message := clientMessage(probe, c.atoms.requestExtents, [5]uint32{})
		return true, xproto.SendEventChecked(c.x, false, c.root, xproto.EventMaskSubstructureRedirect, message).Check()
	}
	err = c.do(func() error {
		xproto.CreateWindow(c.x, 0, probe, c.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0,
			xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
		_, err := ask()
		return err
	})
	if err != nil {
		return err
	}
	// The question is repeated because one put before the window manager listens is lost.
	err = c.await(ctx, answer, echoPoll, ask)
	return errors.Join(err, c.send(func() { xproto.DestroyWindow(c.x, probe) }))
}
