package supervise

import (
	"os"
	"sync"
	"syscall"
)

// output keeps the end of what is written to a pipe.
type output struct {
	pipe syscall.RawConn

	mu    sync.Mutex
	chunk [4096]byte
	tail  tail
}

// collect reads the pipe until its last writer has gone, then closes it.
func collect(pipe *os.File) *output {
	raw, _ := pipe.SyscallConn() // fails only for a nil file
	o := &output{pipe: raw}
	go func() {
		defer func() { _ = pipe.Close() }()
		_ = raw.Read(func(fd uintptr) bool {
			for {
				if n, err := o.readChunk(fd); n <= 0 {
					return err != syscall.EAGAIN //nolint:errorlint // a bare errno
				}
			}
		})
	}()
	return o
}

func (o *output) readChunk(fd uintptr) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := syscall.Read(int(fd), o.chunk[:])
	o.tail.add(o.chunk[:max(n, 0)])
	return n, err
}

// String first takes what is waiting in the pipe. So it holds all that an ended program wrote, even while
// a descendant keeps the pipe open.
func (o *output) String() string {
	_ = o.pipe.Control(func(fd uintptr) { // a closed pipe has been read to its end
		const pipeCapacity = 1 << 20 // the most that an ordinary user can set
		for range pipeCapacity / len(o.chunk) {
			if n, _ := o.readChunk(fd); n <= 0 {
				return
			}
		}
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.tail.text()
}
