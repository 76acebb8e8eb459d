package x11

import "golang.org/x/sys/cpu"

// convertBlocks converts as many whole blocks of 64 bytes as the processor can at once, and returns their length.
func convertBlocks(dst, src []byte) int {
	length := min(len(dst), len(src)) &^ 63
	if length == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	shuffleAVX2(&dst[0], &src[0], length)
	return length
}

//go:noescape
func shuffleAVX2(dst, src *byte, length int)
