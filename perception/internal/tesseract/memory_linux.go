package tesseract

import (
	"os"

	"golang.org/x/sys/unix"
)

const hasMemoryFiles = true

func memoryFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("oko-sheet", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), "oko-sheet"), nil
}
