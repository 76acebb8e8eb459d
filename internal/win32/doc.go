// Package win32 is a thin layer over the calls of Windows that a desktop needs. It works on Windows 10 1607 and later.
//
// Windows ties desktops, the pixel scale, key state and device contexts to a thread. So all functions of this package
// must be called inside On, unless they say otherwise.
package win32

//go:generate go run golang.org/x/sys/windows/mkwinsyscall -output zsyscall_windows.go syscall_windows.go
