// Package terminal gets the user's terminal ready for live progress.
package terminal

// Prepare makes standard output and standard error obey escape sequences.
func Prepare() { prepare() }
