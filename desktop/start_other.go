//go:build !linux && !windows

package desktop

import (
	"context"
	"errors"
	"runtime"

	"oko/internal/lang"
)

func requirements() []Requirement { return nil }

func start(context.Context, Options) (backend, error) {
	return nil, lang.Errorf("%w on %s", errors.ErrUnsupported, runtime.GOOS)
}
