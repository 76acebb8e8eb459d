//go:build !amd64

package x11

func convertBlocks(_, _ []byte) int { return 0 }
