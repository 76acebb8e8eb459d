package wholefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// writeUnnamed gives the file a name only once it is whole. Some file systems, such as NFS, do not support that.
func writeUnnamed(path string, content []byte, replace bool) error {
	dir, _ := filepath.Split(path)
	mode := map[bool]fs.FileMode{true: 0o600, false: 0o666}[replace]
	file, err := os.OpenFile(cmp.Or(dir, "."), os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		// If the folder is at fault, the other way says so.
		return errors.ErrUnsupported
	}
	defer file.Close() //nolint:errcheck // Sync has reported what Close could
	_, err = file.Write(content)
	if old, absent := os.Stat(path); err == nil && absent == nil {
		err = file.Chmod(old.Mode())
	}
	if err = cmp.Or(err, file.Sync()); err != nil {
		return err
	}
	name := func(name string) error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}
	if err = name(path); replace && errors.Is(err, fs.ErrExist) {
		// A link replaces nothing, and a rename does.
		beside := dir + ".oko-" + rand.Text()
		if err = name(beside); err == nil {
			if err = os.Rename(beside, path); err != nil {
				return errors.Join(err, os.Remove(beside))
			}
		}
	}
	if err != nil {
		// The other way may work, and otherwise says what is wrong.
		return errors.ErrUnsupported
	}
	return nil
}
