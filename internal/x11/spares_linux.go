package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
)

// blindWait is the time to read its keys that a program gets if it does not answer pings.
const blindWait = 300 * time.Millisecond

// spares are the keys that the layouts leave empty. They are lent to characters that have no key.
//
// A program translates a key with the map of the moment at which it gets to the event. So a key that was sent
// must keep its character until the program has read it.
type spares struct {
	keys    []spareKey
	readers []xproto.Window // were active when pending keys were sent
}

type spareKey struct {
	code    xproto.Keycode
	sym     xproto.Keysym
	pending bool // sent or about to be, and perhaps not yet read
}

// withdraw takes a key out of the pool for good.
func (s *spares) withdraw() xproto.Keycode {
	code := s.keys[0].code
	s.keys = s.keys[1:]
	return code
}

func (s *spares) holding(sym xproto.Keysym) *spareKey {
	return s.first(func(key spareKey) bool { return key.sym == sym })
}

func (s *spares) first(match func(spareKey) bool) *spareKey {
	if i := slices.IndexFunc(s.keys, match); i >= 0 {
		return &s.keys[i]
	}
	return nil
}

// prepare gives a key to as many leading characters as it can, at least one, and returns their number.
func (k *Keyboard) prepare(ctx context.Context, text []rune) (ready int, err error) {
	for {
		if err := k.c.send(func() { ready = k.lend(text) }); err != nil || ready > 0 {
			return ready, err
		}
		if err := k.reclaim(ctx); err != nil {
			return 0, err
		}
	}
}

func (k *Keyboard) lend(text []rune) (ready int) {
	for i, r := range text {
		sym := symOf(r)
		if _, ok := k.find(sym); ok {
			continue
		}
		key := k.spares.holding(sym)
		if key == nil {
			if key = k.spares.first(func(key spareKey) bool { return !key.pending }); key == nil {
				return i
			}
			key.sym = sym
			k.bind(key.code, sym)
		}
		key.pending = true
	}
	return len(text)
}

func (k *Keyboard) noteReader() error {
	active, err := k.c.activeWindow()
	if err == nil && !slices.Contains(k.spares.readers, active) {
		k.spares.readers = append(k.spares.readers, active)
	}
	return err
}

// reclaim waits until the pending keys have been read, and frees them.
func (k *Keyboard) reclaim(ctx context.Context) error {
	if err := k.noteReader(); err != nil {
		return err
	}
	blind := false
	for _, reader := range k.spares.readers {
		// A toolkit may answer the first ping on reading it, with earlier keys still in its own queue.
		for range 2 {
			asked, err := k.c.ping(ctx, reader)
			if err != nil {
				return err
			}
			blind = blind || !asked
		}
	}
	if blind {
		if err := k.c.sleep(ctx, blindWait); err != nil {
			return err
		}
	}
	k.spares.readers = nil
	for i := range k.spares.keys {
		k.spares.keys[i].pending = false
	}
	return nil
}
