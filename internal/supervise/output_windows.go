package supervise

import (
	"sync"

	"golang.org/x/sys/windows"

	"oko/internal/win32"
)

// pipeCapacity lets a program write freely between two looks at its pipe.
const pipeCapacity = 1 << 20

// output keeps the end of what is written to a pipe. It never waits in a read, which could not be called off.
type output struct {
	mu   sync.Mutex
	pipe windows.Handle // zero once closed
	tail tail
}

// drain takes what is waiting in the pipe.
func (o *output) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	var waiting, read uint32
	if o.pipe == 0 || win32.PeekNamedPipe(o.pipe, nil, 0, nil, &waiting, nil) != nil || waiting == 0 {
		return
	}
	chunk := make([]byte, waiting)
	_ = windows.ReadFile(o.pipe, chunk, &read, nil) // a failure reads nothing
	o.tail.add(chunk[:read])
}

func (o *output) close() {
	o.drain()
	o.mu.Lock()
	defer o.mu.Unlock()
	_ = windows.CloseHandle(o.pipe)
	o.pipe = 0
}

// String holds all that an ended program wrote, even while a descendant keeps the pipe open.
func (o *output) String() string {
	o.drain()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.tail.text()
}
