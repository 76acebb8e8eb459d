package x11

import (
	"bufio"
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

func TestToRGBAKeepsEveryPixelInPlace(t *testing.T) {
	for pixels := range 60 {
		var src, want []byte
		for i := range byte(pixels) {
			src, want = append(src, 4*i, 4*i+1, 4*i+2, 4*i+3), append(want, 4*i+2, 4*i+1, 4*i, 0xff)
		}
		got := make([]byte, len(src))
		if toRGBA(got, src); !bytes.Equal(got, want) {
			t.Errorf("%d pixels: got %v, want %v", pixels, got, want)
		}
	}
}

func TestCaptureFallsBackWithoutSharedMemory(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cookie, authority := NewCookie(), filepath.Join(t.TempDir(), "authority")
	check(os.WriteFile(authority, cookie.Authority(), 0o600))
	number := strconv.Itoa(52000 + rand.IntN(7000))
	server := exec.Command("Xvfb", ":"+number, "-displayfd", "1", "-auth", authority, "-nolisten", "tcp",
		"-screen", "0", "301x201x24", "-extension", "MIT-SHM")
	ready, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	defer func() { _ = server.Process.Signal(syscall.SIGTERM); _ = server.Wait() }()
	_, err = bufio.NewReader(ready).ReadString('\n')
	check(err)

	c, err := Dial(t.Context(), "/tmp/.X11-unix/X"+number, cookie)
	check(err)
	defer c.Close()
	frame := image.NewRGBA(image.Rect(0, 0, 301, 201))
	check(c.PaintRoot(0x123456))
	check(c.Capture(frame))
	if c.shared.pixels != nil || !bytes.Equal(frame.Pix, bytes.Repeat([]byte{0x12, 0x34, 0x56, 0xff}, 301*201)) {
		t.Errorf("memory shared: %t; the first pixel is %v", c.shared.pixels != nil, frame.At(0, 0))
	}
}
