package x11

import (
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"sync"

	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"
)

// sharedImage is memory into which the server copies the screen.
type sharedImage struct {
	mu      sync.Mutex
	segment shm.Seg
	pixels  []byte // nil when memory is not shared
}

func (s *sharedImage) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pixels != nil {
		_ = unix.SysvShmDetach(s.pixels) // fails only for an address that is not attached
		s.pixels = nil
	}
}

// shareMemory sets up MIT-SHM where the system allows it. Elsewhere the screen travels through the socket.
func (c *Conn) shareMemory() {
	if c.useExtension("MIT-SHM") != nil {
		return
	}
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4*c.size.X*c.size.Y, unix.IPC_CREAT|0o600)
	if err != nil {
		return
	}
	pixels, err := unix.SysvShmAttach(id, 0, unix.SHM_RDONLY)
	// Marked for removal, the segment goes with its last user however that ends. Linux still lets the server attach.
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	if err != nil {
		return
	}
	c.shared.pixels = pixels
	c.shared.segment, err = shm.NewSegId(c.x)
	if err != nil || shm.AttachChecked(c.x, c.shared.segment, uint32(id), false).Check() != nil {
		c.shared.release()
	}
}

// Capture copies the screen, without the pointer, into an image of exactly the screen's size.
func (c *Conn) Capture(into *image.RGBA) error {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	root, width, height := xproto.Drawable(c.root), uint16(c.size.X), uint16(c.size.Y)
	const allPlanes, format = math.MaxUint32, xproto.ImageFormatZPixmap
	return c.do(func() error {
		if c.shared.pixels == nil {
			reply, err := xproto.GetImage(c.x, format, root, 0, 0, width, height, allPlanes).Reply()
			if err == nil {
				toRGBA(into.Pix, reply.Data)
			}
			return err
		}
		_, err := shm.GetImage(c.x, root, 0, 0, width, height, allPlanes, format, c.shared.segment, 0).Reply()
		if err == nil {
			toRGBA(into.Pix, c.shared.pixels)
		}
		return err
	})
}

// toRGBA converts the server's BGRX pixels, many at a time while it can.
func toRGBA(dst, src []byte) {
	done := convertBlocks(dst, src)
	dst, src = dst[done:], src[done:]
	for ; len(src) >= 32 && len(dst) >= 32; dst, src = dst[32:], src[32:] {
		convertPair(dst[0:8], src[0:8])
		convertPair(dst[8:16], src[8:16])
		convertPair(dst[16:24], src[16:24])
		convertPair(dst[24:32], src[24:32])
	}
	for ; len(src) >= 4; dst, src = dst[4:], src[4:] {
		dst[0], dst[1], dst[2], dst[3] = src[2], src[1], src[0], 0xff
	}
}

// convertPair reads BGRX bgrx backwards, as xrgb XRGB, and rotates that into RGBx rgbX.
func convertPair(dst, src []byte) {
	const opaque = 0xff000000_ff000000
	binary.LittleEndian.PutUint64(dst, bits.RotateLeft64(binary.BigEndian.Uint64(src), 24)|opaque)
}

// PaintRoot gives the empty screen one colour, written as 0xRRGGBB.
func (c *Conn) PaintRoot(colour uint32) error {
	return c.send(func() {
		xproto.ChangeWindowAttributes(c.x, c.root, xproto.CwBackPixel, []uint32{colour})
		xproto.ClearArea(c.x, false, c.root, 0, 0, 0, 0)
	})
}
