// Package x11 drives a private X server that has an EWMH window manager: capture, windows, pointer and keyboard.
// It works on Linux. It reads no DISPLAY and changes none of xgb's global tables, so connections to several servers
// can work at once.
package x11
