package terminal

import "golang.org/x/sys/windows"

// A Windows console shows escape sequences as text until it is told otherwise. Cyrillic needs no such step:
// Go writes to a console in UTF-16, whatever its code page.
func prepare() {
	for _, stream := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(stream, &mode) == nil {
			// It fails only on the legacy console, where the live line is then untidy.
			_ = windows.SetConsoleMode(stream, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
		}
	}
}
