package codegen

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/arm64"
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
)

// A lookup in two vectors takes two instructions and two constants. The regular ones, which transposes and
// unaligned loads use, are each an instruction of NEON that needs no constant.

// permuteForARM returns the shuffle of x and y by such an instruction, or none.
func permuteForARM(b *ir.Builder, x, y ir.Value, control ir.Bytes) ir.Value {
	if v := permuted(b, x, y, control); v != 0 {
		return v
	}
	// What has just been loaded is in the opposite order. The reversal afterwards merges with the next shuffle or a store.
	// Builder.Reverse would merge it into this shuffle again, and come back here.
	if v := permuted(b, x, y, ir.Each(func(i int) int { return int(control[15-i]) })); v != 0 {
		return b.Op(ir.Lookup, v, b.Const(ir.Each(func(i int) int { return 15 - i }).Quad()))
	}
	return 0
}

func permuted(b *ir.Builder, x, y ir.Value, control ir.Bytes) ir.Value {
	if control[0] >= 16 { // every one of them starts with its first operand
		x, y, control = y, x, ir.Each(func(i int) int { return int(control[i] ^ 16) })
	}
	if first := control[0]; first < 16 && control == ir.Each(func(i int) int { return int(first) + i }) {
		return b.OpImm(armOwn(arm64.EXT, armB), first, x, y)
	}
	for size := armB; size <= armD; size++ {
		for op := arm64.UZP1; op <= arm64.TRN2; op++ {
			if control == ir.Each(func(i int) int { return permutedElement(op, i>>size, 16>>size)<<size | i&(1<<size-1) }) {
				return b.Op(armOwn(op, size), x, y)
			}
		}
	}
	return 0
}

// permutedElement returns which element becomes element i of the result. The second operand's are numbered from count.
func permutedElement(op arm64.Op, i, count int) int {
	switch op {
	case arm64.UZP1, arm64.UZP2:
		return 2*i + int(op-arm64.UZP1)
	case arm64.ZIP1, arm64.ZIP2:
		return i%2*count + i/2 + int(op-arm64.ZIP1)*count/2
	}
	return i%2*count + i&^1 + int(op-arm64.TRN1)
}
