package window

import (
	"cmp"
	"errors"
	"strconv"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"oko/internal/practice/ui"
)

// extensionEvent is any event of an extension. The only ones selected say that the keyboard map changed.
type extensionEvent []byte

func (e extensionEvent) Bytes() []byte  { return e }
func (e extensionEvent) String() string { return "extension event" }

// acceptExtensionEvents must run before connecting: xgb reads this table without a lock.
func acceptExtensionEvents() {
	for number := 64; number < 128; number++ {
		xgb.NewEventFuncs[number] = func(raw []byte) xgb.Event { return extensionEvent(raw) }
	}
}

// useXKB makes the server put the layout's group into key events, which it does only for a client that
// declares XKB. Such a client must also ask to hear of changes to the map. xgb has no XKB package.
func useXKB(conn *xgb.Conn) error {
	const name = "XKEYBOARD"
	extension, err := xproto.QueryExtension(conn, uint16(len(name)), name).Reply()
	if err != nil || !extension.Present {
		return cmp.Or(err, errors.New("the display has no XKEYBOARD extension"))
	}
	send := func(minor byte, hasReply bool, words ...uint16) *xgb.Cookie {
		request := make([]byte, 4+2*len(words))
		request[0], request[1] = extension.MajorOpcode, minor
		xgb.Put16(request[2:], uint16(len(request)/4))
		for i, word := range words {
			xgb.Put16(request[4+2*i:], word)
		}
		cookie := conn.NewCookie(true, hasReply)
		conn.NewRequest(request, cookie)
		return cookie
	}
	const useExtension, selectEvents, coreKeyboard, newKeyboardAndMap, allParts = 0, 1, 0x100, 3, 0xff
	if _, err := send(useExtension, true, 1, 0).Reply(); err != nil {
		return err
	}
	return send(selectEvents, false, coreKeyboard, newKeyboardAndMap, 0, newKeyboardAndMap, allParts, allParts).Check()
}

type keymap struct {
	first   xproto.Keycode
	perCode int
	symbols []xproto.Keysym
}

func (m *keymap) load(conn *xgb.Conn) error {
	setup := xproto.Setup(conn)
	reply, err := xproto.GetKeyboardMapping(conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err == nil {
		*m = keymap{setup.MinKeycode, int(reply.KeysymsPerKeycode), reply.Keysyms}
	}
	return err
}

var (
	keyNames = map[xproto.Keysym]string{
		0xff08: "backspace", 0xff09: "tab", 0xff0d: "enter", 0xff8d: "enter", 0xff1b: "escape", 0xffff: "delete",
		0xff50: "home", 0xff51: "left", 0xff52: "up", 0xff53: "right", 0xff54: "down",
		0xff55: "pageup", 0xff56: "pagedown", 0xff57: "end", 0xff63: "insert",
	}
	punctuation = map[xproto.Keysym]rune{
		0xaa9: '—', 0xaaa: '–', 0xaae: '…', 0xad0: '‘', 0xad1: '’', 0xad2: '“', 0xad3: '”', 0xafe: '„', 0x20ac: '€',
	}
	// otherCyrillic is the keysyms from 0x6a1 to 0x6bf; those above them follow KOI8-R.
	otherCyrillic = []rune("ђѓёєѕіїјљњћќґўџ№ЂЃЁЄЅІЇЈЉЊЋЌҐЎЏ")
)

func character(sym xproto.Keysym) rune {
	const unicodeBase = 0x1000000
	switch {
	case sym >= 0x20 && sym <= 0xff:
		return rune(sym)
	case sym >= 0x6a1 && sym <= 0x6bf:
		return otherCyrillic[sym-0x6a1]
	case sym >= 0x6c0 && sym <= 0x6ff:
		return charmap.KOI8R.DecodeByte(byte(sym))
	case sym >= unicodeBase+0x20 && sym <= unicodeBase+unicode.MaxRune:
		return rune(sym - unicodeBase)
	}
	return punctuation[sym]
}

// decode names a key by the first group, and takes its text from the active one.
// The core map lists two levels of the first group and then two of the second.
func (m *keymap) decode(code xproto.Keycode, state uint16) ui.Key {
	const f1, f12 = 0xffbe, 0xffc9
	var symbols [4]xproto.Keysym
	copy(symbols[:], m.symbols[int(code-m.first)*m.perCode:][:m.perCode])
	key := ui.Key{
		Name: keyNames[symbols[0]],
		Ctrl: state&xproto.ModMaskControl != 0, Alt: state&xproto.ModMask1 != 0, Shift: state&xproto.ModMaskShift != 0,
	}
	if symbols[0] >= f1 && symbols[0] <= f12 {
		key.Name = "f" + strconv.Itoa(int(symbols[0]-f1+1))
	}
	levels := symbols[:2]
	if group := state >> 13 & 3; group == 1 && symbols[2] != 0 {
		levels = symbols[2:]
	}
	r := character(levels[0])
	if key.Shift {
		r = cmp.Or(character(levels[1]), unicode.ToUpper(r))
	}
	if r == 0 {
		return key
	}
	if state&xproto.ModMaskLock != 0 && key.Shift {
		r = unicode.ToLower(r)
	} else if state&xproto.ModMaskLock != 0 {
		r = unicode.ToUpper(r)
	}
	key.Name, key.Text = string(unicode.ToLower(character(symbols[0]))), string(r)
	return key
}
