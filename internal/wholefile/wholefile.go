// Package wholefile writes files so that a reader sees the old content or the new, never a part.
package wholefile

import (
	"bytes"
	"runtime"
	"time"

	"github.com/natefinch/atomic"
)

// Write replaces a file. On Windows, which will not replace one that a reader or an antivirus has open, it
// keeps trying for a second.
func Write(path string, content []byte) error {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(5 * time.Millisecond) {
		err := atomic.WriteFile(path, bytes.NewReader(content))
		if err == nil || runtime.GOOS != "windows" || time.Now().After(deadline) {
			return err
		}
	}
}
