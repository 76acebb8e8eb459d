//go:build !linux

package tesseract

import (
	"errors"
	"os"
)

const hasMemoryFiles = false

func memoryFile() (*os.File, error) { return nil, errors.ErrUnsupported }
