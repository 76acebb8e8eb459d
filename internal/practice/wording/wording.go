// Package wording makes errors in the words of 1C and of the bridge. They are sentences that
// people read and programs match, so they keep their capitals, unlike Go's own errors.
package wording

import "fmt"

// Error is a message as 1C or the bridge gives it.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf formats an Error.
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }
