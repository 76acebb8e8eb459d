//go:build !linux

package wholefile

import "errors"

func writeUnnamed(string, []byte, bool) error { return errors.ErrUnsupported }
