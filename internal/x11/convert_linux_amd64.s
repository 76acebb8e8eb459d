#include "textflag.h"

// Where each byte of four RGBx pixels comes from in BGRX.
DATA order<>+0(SB)/8, $0x0704050603000102
DATA order<>+8(SB)/8, $0x0f0c0d0e0b08090a
GLOBL order<>(SB), RODATA|NOPTR, $16

// func shuffleAVX2(dst, src *byte, length int)
TEXT ·shuffleAVX2(SB), NOSPLIT, $0-24
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           length+16(FP), CX
	VBROADCASTI128 order<>(SB), Y2
	VPCMPEQB       Y3, Y3, Y3
	VPSLLD         $24, Y3, Y3       // an opaque alpha in each pixel

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPSHUFB Y2, Y0, Y0
	VPSHUFB Y2, Y1, Y1
	VPOR    Y3, Y0, Y0
	VPOR    Y3, Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $64, CX
	JNZ     block
	VZEROUPPER
	RET
