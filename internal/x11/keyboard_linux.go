package x11

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"oko/internal/lang"
)

// Layouts is what the server must have loaded for NewKeyboard, in the notation of setxkbmap.
const Layouts = "us,ru"

// The XKB groups of Layouts.
const (
	latin = iota
	russian
)

// residents are common in Russian text and missing from both layouts. They keep a spare key each for good.
const residents = "«»—€"

// stroke is a way to produce a keysym.
type stroke struct {
	code  xproto.Keycode
	group byte
	shift bool
}

// Keyboard sends keys. Between its calls no key is down and the Latin group is in force.
type Keyboard struct {
	c      *Conn
	xkb    byte // the extension's opcode
	layout [2]map[xproto.Keysym]stroke
	shift  xproto.Keycode
	group  byte
	spares spares
}

// NewKeyboard prepares the keyboard of a server that has no windows yet. It calls load to have Layouts loaded.
func NewKeyboard(c *Conn, load func() error) (*Keyboard, error) {
	k := &Keyboard{c: c}
	// The first faked key makes the server switch to the XTEST device and that device's own keymap.
	// Getting it over with now keeps the switch from undoing the set-up or disturbing a program's first input.
	err := c.send(func() { k.tap(stroke{code: xproto.Setup(c.x).MinKeycode}) })
	if err != nil {
		return nil, err
	}
	if err := load(); err != nil {
		return nil, err
	}
	if err := c.do(func() error { return errors.Join(k.useXKB(), k.readLayout()) }); err != nil {
		return nil, err
	}
	if _, ok := k.layout[russian][symOf('я')]; !ok || len(k.spares.keys) <= len([]rune(residents)) {
		return nil, lang.Errorf("the keymap loaded for %q lacks Russian letters or spare keys", Layouts)
	}
	return k, c.send(func() {
		// Otherwise a key would repeat when a loaded machine delays its release.
		xproto.ChangeKeyboardControl(c.x, xproto.KbAutoRepeatMode, []uint32{xproto.AutoRepeatModeOff})
		for _, r := range residents {
			code := k.spares.withdraw()
			k.bind(code, symOf(r))
			k.layout[latin][symOf(r)] = stroke{code: code}
		}
	})
}

// useXKB sends XKB's UseExtension request for version 1.0. xgb has no package for this extension.
func (k *Keyboard) useXKB() error {
	const name = "XKEYBOARD"
	if err := k.c.useExtension(name); err != nil {
		return err
	}
	k.xkb = k.c.x.Extensions[name]
	cookie := k.c.x.NewCookie(true, true)
	k.c.x.NewRequest([]byte{k.xkb, 0, 2, 0, 1, 0, 0, 0}, cookie)
	_, err := cookie.Reply()
	return err
}

// lockGroup sends XKB's LatchLockState request, which the server keeps in order with faked keys.
func (k *Keyboard) lockGroup(group byte) {
	if group == k.group {
		return
	}
	k.group = group
	const latchLockState, coreKeyboard = 5, 0x100
	request := make([]byte, 16)
	request[0], request[1] = k.xkb, latchLockState
	xgb.Put16(request[2:], uint16(len(request)/4))
	xgb.Put16(request[4:], coreKeyboard)
	request[8], request[9] = 1, group // lock the group, and which
	k.c.x.NewRequest(request, k.c.x.NewCookie(false, false))
}

func (k *Keyboard) readLayout() error {
	setup := xproto.Setup(k.c.x)
	reply, err := xproto.GetKeyboardMapping(k.c.x, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return err
	}
	k.layout = [2]map[xproto.Keysym]stroke{{}, {}}
	code := setup.MinKeycode
	for syms := range slices.Chunk(reply.Keysyms, int(reply.KeysymsPerKeycode)) {
		if slices.Max(syms) == 0 && code != setup.MinKeycode { // some toolkits take the lowest code for "no key"
			k.spares.keys = append(k.spares.keys, spareKey{code: code})
		}
		// The first four columns are the two groups, each plain and with Shift.
		for column, sym := range syms[:min(4, len(syms))] {
			if _, known := k.layout[column/2][sym]; !known && sym != 0 {
				k.layout[column/2][sym] = stroke{code: code, group: byte(column / 2), shift: column%2 == 1}
			}
		}
		code++
	}
	k.shift = k.layout[latin][symShift].code
	return nil
}

// bind puts a keysym on both levels of a key. Given one level only, X would make a capital letter lower-case.
func (k *Keyboard) bind(code xproto.Keycode, sym xproto.Keysym) {
	xproto.ChangeKeyboardMapping(k.c.x, 1, code, 2, []xproto.Keysym{sym, sym})
}

// find looks a keysym up in the layouts, preferring the group in force.
func (k *Keyboard) find(sym xproto.Keysym) (stroke, bool) {
	s, ok := k.layout[k.group][sym]
	if !ok {
		s, ok = k.layout[1-k.group][sym]
	}
	return s, ok
}

func (k *Keyboard) tap(s stroke) {
	k.lockGroup(s.group)
	if s.shift {
		k.chord(k.shift, s.code)
	} else {
		k.chord(s.code)
	}
}

func (k *Keyboard) chord(codes ...xproto.Keycode) {
	for _, code := range codes {
		k.c.fake(xproto.KeyPress, byte(code))
	}
	for _, code := range slices.Backward(codes) {
		k.c.fake(xproto.KeyRelease, byte(code))
	}
}

// Press presses keys in order and releases them in reverse. A key is a name such as "ctrl" or "f4", or a character.
// A character of the Russian layout stands for its key, which is sent in the Latin group like the rest.
func (k *Keyboard) Press(keys []string) error {
	var codes []xproto.Keycode
	add := func(code xproto.Keycode) {
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	for _, name := range keys {
		sym, _ := namedSym(name)
		if runes := []rune(name); len(runes) == 1 {
			sym = symOf(runes[0])
		}
		s, ok := k.find(sym)
		if !ok {
			return lang.Errorf("the keyboard has no key %q", name)
		}
		if s.shift {
			add(k.shift)
		}
		add(s.code)
	}
	return k.c.send(func() { k.chord(codes...) })
}

// Type types text that holds no control characters but \n and \t, with a pause between characters.
func (k *Keyboard) Type(ctx context.Context, text []rune, pause time.Duration) (err error) {
	defer func() {
		if lockErr := k.c.send(func() { k.lockGroup(latin) }); err == nil {
			err = lockErr
		}
	}()
	burst := 128 // characters between two looks at the context
	if pause > 0 {
		burst = 1
	}
	for len(text) > 0 {
		ready, err := k.prepare(ctx, text)
		if err != nil {
			return err
		}
		for part := range slices.Chunk(text[:ready], burst) {
			if err := k.typeReady(ctx, part); err != nil {
				return err
			}
			if text = text[len(part):]; pause > 0 && len(text) > 0 {
				if err := k.c.sleep(ctx, pause); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// typeReady types characters that all have a key.
func (k *Keyboard) typeReady(ctx context.Context, text []rune) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	borrowed := false
	err := k.c.send(func() {
		for _, r := range text {
			s, ok := k.find(symOf(r))
			if !ok {
				s, borrowed = stroke{code: k.spares.holding(symOf(r)).code, group: k.group}, true
			}
			k.tap(s)
		}
	})
	if err != nil || !borrowed {
		return err
	}
	return k.noteReader()
}
