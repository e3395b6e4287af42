//go:build !(linux && amd64)

package native

import (
	"errors"

	"github.com/spukit/spukit/emu/internal/spu"
)

// HasAVX2 reports whether the host can run translated code.
func HasAVX2() bool { return false }

// HasAVX512 reports whether translated code may also use AVX-512.
func HasAVX512() bool { return false }

// Call runs the code of a node until it leaves. On this host no Arena can hold any.
func Call(*spu.Core, *Context, *Edge) {}

func reserve(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func release([]byte) {}

func protect([]byte, bool) error { return errors.ErrUnsupported }
