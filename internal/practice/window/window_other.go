//go:build !linux && !windows

package window

import (
	"errors"
	"fmt"
	"runtime"
)

func open(string) (Window, error) {
	return nil, fmt.Errorf("the practice base has no window on %s: %w", runtime.GOOS, errors.ErrUnsupported)
}
