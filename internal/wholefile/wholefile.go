// Package wholefile writes files so that a reader sees the old content or the new, never a part.
// On Linux a writer that is killed leaves no part under another name either.
package wholefile

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/natefinch/atomic"
)

// Write replaces a file and keeps its permissions. A new file is private.
func Write(path string, content []byte) error {
	if err := writeUnnamed(path, content, true); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return writeBeside(path, content)
}

// Share replaces a file with one that other users can read, such as a CI server that collects artifacts.
func Share(path string, content []byte) error {
	if err := Write(path, content); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}

// Create makes a file with the usual permissions. If the name is taken, the error is fs.ErrExist.
func Create(path string, content []byte) error {
	if err := writeUnnamed(path, content, false); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(claim.Close(), writeBeside(path, content)); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// writeBeside keeps trying for a second on Windows, which will not replace a file that a reader or an antivirus has open.
func writeBeside(path string, content []byte) error {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(5 * time.Millisecond) {
		err := atomic.WriteFile(path, bytes.NewReader(content))
		if err == nil || runtime.GOOS != "windows" || time.Now().After(deadline) {
			return err
		}
	}
}
