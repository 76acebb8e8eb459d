package x11

import (
	"fmt"
	"unicode"

	"github.com/jezek/xgb/xproto"
)

const (
	symShift  = 0xffe1
	symReturn = 0xff0d
	symTab    = 0xff09
)

// namedSym returns the keysym of a key that has a name rather than a character.
func namedSym(name string) (xproto.Keysym, bool) {
	const symF1 = 0xffbe
	for n := range xproto.Keysym(12) {
		if name == fmt.Sprint("f", n+1) {
			return symF1 + n, true
		}
	}
	sym, ok := namedSyms[name]
	return sym, ok
}

var namedSyms = map[string]xproto.Keysym{
	"ctrl": 0xffe3, "shift": symShift, "alt": 0xffe9, "meta": 0xffeb,
	"enter": symReturn, "esc": 0xff1b, "tab": symTab, "space": ' ',
	"backspace": 0xff08, "delete": 0xffff, "insert": 0xff63,
	"home": 0xff50, "left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54,
	"pageup": 0xff55, "pagedown": 0xff56, "end": 0xff57,
}

// legacySyms holds the characters whose keysyms are not derived from their code points.
var legacySyms = func() map[rune]xproto.Keysym {
	syms := map[rune]xproto.Keysym{'\n': symReturn, '\t': symTab, 'ё': 0x6a3, 'Ё': 0x6b3, '№': 0x6b0}
	for i, letter := range []rune("юабцдефгхийклмнопярстужвьызшэщчъ") { // the order of KOI8
		syms[letter] = 0x6c0 + xproto.Keysym(i)
		syms[unicode.ToUpper(letter)] = 0x6e0 + xproto.Keysym(i)
	}
	return syms
}()

func symOf(r rune) xproto.Keysym {
	if sym, ok := legacySyms[r]; ok {
		return sym
	}
	if r <= unicode.MaxLatin1 {
		return xproto.Keysym(r)
	}
	return 0x01000000 + xproto.Keysym(r)
}
