package x11

import (
	"crypto/rand"
	"encoding/binary"
	"net"

	"github.com/jezek/xgb"
)

const authProtocol = "MIT-MAGIC-COOKIE-1"

// Cookie is the secret that admits a client to a server.
type Cookie [16]byte

// NewCookie returns a random cookie.
func NewCookie() Cookie {
	var c Cookie
	_, _ = rand.Read(c[:]) // never fails
	return c
}

// Authority returns the contents of an authority file that offers the cookie to any display.
func (c Cookie) Authority() []byte {
	const anyFamily = 0xffff
	file := binary.BigEndian.AppendUint16(nil, anyFamily)
	for _, field := range []string{"", "", authProtocol, string(c[:])} { // address, display number, protocol, data
		file = append(binary.BigEndian.AppendUint16(file, uint16(len(field))), field...)
	}
	return file
}

// cookieConn replaces the first write, xgb's set-up request, with one that carries our cookie.
// xgb itself takes a cookie only from the environment of the process.
type cookieConn struct {
	net.Conn
	cookie  Cookie
	greeted bool
}

func (c *cookieConn) Write(p []byte) (int, error) {
	if c.greeted {
		return c.Conn.Write(p)
	}
	c.greeted = true
	const header = 12
	request := make([]byte, header+xgb.Pad(len(authProtocol)))
	copy(request, p[:6]) // byte order and protocol version
	xgb.Put16(request[6:], uint16(len(authProtocol)))
	xgb.Put16(request[8:], uint16(len(c.cookie)))
	copy(request[header:], authProtocol)
	if _, err := c.Conn.Write(append(request, c.cookie[:]...)); err != nil {
		return 0, err
	}
	return len(p), nil
}
