package native

import (
	"os"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"

	"github.com/spukit/spukit/emu/internal/spu"
)

// HasAVX2 reports whether the host can run translated code.
func HasAVX2() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2 }

// HasAVX512 reports whether translated code may also use AVX-512.
func HasAVX512() bool {
	x := &cpu.X86
	return x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512CD
}

// Call runs the code of a node until it leaves.
//
//go:noescape
func Call(core *spu.Core, context *Context, node *Edge)

func reserve(size int) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return memory, os.NewSyscallError("mmap", err)
}

func release(memory []byte) { _ = unix.Munmap(memory) } // it fails only for memory that is not mapped

func protect(pages []byte, executable bool) error {
	access := unix.PROT_WRITE
	if executable {
		access = unix.PROT_EXEC
	}
	return os.NewSyscallError("mprotect", unix.Mprotect(pages, unix.PROT_READ|access))
}
