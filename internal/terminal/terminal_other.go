//go:build !windows

package terminal

func prepare() {}
