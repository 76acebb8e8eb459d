//go:build !linux && !windows

package desktop

import (
	"context"
	"errors"
	"fmt"
	"runtime"
)

func requirements() []Requirement { return nil }

func start(context.Context, Options) (backend, error) {
	return nil, fmt.Errorf("%w on %s", errors.ErrUnsupported, runtime.GOOS)
}
