package hostcall

import (
	"bytes"
	"encoding/binary"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/isa"
)

const addressMask = isa.LocalStoreSize - 1

// localStore reads and writes through a guest's pointers. An address wraps, as
// it does on the SPU, but a buffer that runs past the end is an error.
type localStore struct {
	bytes *[isa.LocalStoreSize]byte
	wrote func(addr, size uint32)
}

func (l localStore) word(addr uint32) (value uint32) {
	for i := range uint32(4) {
		value = value<<8 | uint32(l.bytes[(addr+i)&addressMask])
	}
	return value
}

func (l localStore) double(addr uint32) uint64 {
	return uint64(l.word(addr))<<32 | uint64(l.word(addr+4))
}

// text returns the C string at addr, in place. The end of local store ends it too.
func (l localStore) text(addr uint32) []byte {
	text, _, _ := bytes.Cut(l.bytes[addr&addressMask:], []byte{0})
	return text
}

// span returns a buffer in place. Whoever changes it calls changed.
func (l localStore) span(addr uint32, size uint64) ([]byte, guestfs.Errno) {
	rest := l.bytes[addr&addressMask:]
	if size > uint64(len(rest)) {
		return nil, guestfs.EFAULT
	}
	return rest[:size], 0
}

func (l localStore) changed(addr uint32, size int) {
	if l.wrote != nil && size > 0 {
		l.wrote(addr&addressMask, uint32(size))
	}
}

func (l localStore) put(addr uint32, data []byte) guestfs.Errno {
	target, errno := l.span(addr, uint64(len(data)))
	l.changed(addr, copy(target, data))
	return errno
}

func (l localStore) putText(addr uint32, text []byte) guestfs.Errno {
	return l.put(addr, append(text[:len(text):len(text)], 0))
}

func (l localStore) putWords(addr uint32, words ...uint32) guestfs.Errno {
	data := make([]byte, 0, 4*len(words))
	for _, word := range words {
		data = binary.BigEndian.AppendUint32(data, word)
	}
	return l.put(addr, data)
}

// integerBytes returns the low size bytes of value, as the guest stores them.
func integerBytes(value uint64, size int) []byte {
	return binary.BigEndian.AppendUint64(nil, value)[8-size:]
}

// A vaList walks the variable arguments of a call, a quadword each. Those that
// came in registers lie just below the caller's frame, and the rest lie inside
// it, after the back chain and the link slot.
type vaList struct {
	ls          localStore
	next        uint32
	callerStack uint32
}

// vaList returns the list that arguments i and i+1 describe.
func (c *call) vaList(i uint32) vaList { return vaList{c.ls, c.word(i), c.word(i + 1)} }

// at returns the first eight bytes of argument i, counted from 0.
func (v vaList) at(i int) uint64 {
	offset := uint32(i) * 16
	if v.callerStack != 0 && (v.callerStack-v.next)&addressMask <= offset {
		offset += 32
	}
	return v.ls.double(v.next + offset)
}
