package spu

import "encoding/binary"

// A shuffler is shufb's table from control bytes to result bytes. Its first 32 entries are filled
// with the two sources for each use; those from 0x80 hold the constants.
type shuffler [256]byte

func (s *shuffler) init() {
	for control := 0xc0; control < len(s); control++ {
		s[control] = 0xff
		if control >= 0xe0 {
			s[control] = 0x80
		}
	}
}

func (s *shuffler) shuffle(a, b, control Quad) Quad {
	a.Put(s[:16])
	b.Put(s[16:32])
	if movesWords(control.Lo) && movesWords(control.Hi) {
		return Quad{Lo: s.pickWords(control.Lo), Hi: s.pickWords(control.Hi)}
	}
	return Quad{Lo: s.pick(control.Lo), Hi: s.pick(control.Hi)}
}

// movesWords reports whether half a control takes two whole words of the sources, as most do.
func movesWords(control uint64) bool {
	return control == control>>24&(everyWord*0x1c)*0x01010101+everyWord*0x00010203
}

func (s *shuffler) pickWords(control uint64) uint64 {
	left, right := control>>56&0x1c, control>>24&0x1c
	return uint64(binary.BigEndian.Uint32(s[left:left+4]))<<32 | uint64(binary.BigEndian.Uint32(s[right:right+4]))
}

func (s *shuffler) pick(control uint64) uint64 {
	control &^= ^control >> 7 & everyByte * 0x60 // only the constants use these two bits
	return uint64(s[uint8(control)]) | uint64(s[uint8(control>>8)])<<8 |
		uint64(s[uint8(control>>16)])<<16 | uint64(s[uint8(control>>24)])<<24 |
		uint64(s[uint8(control>>32)])<<32 | uint64(s[uint8(control>>40)])<<40 |
		uint64(s[uint8(control>>48)])<<48 | uint64(s[control>>56])<<56
}

// insertControl makes the shufb control that copies rb, but puts the preferred slot of ra over the
// element of a size in bytes at address.
func insertControl(address, size uint32) Quad {
	ones := uint64(1)<<(8*size) - 1
	preferred := uint64(0x00010203) & ones
	if size == 8 {
		preferred = 0x0001020304050607
	}
	shift := 8 * (8 - size - address&7&^(size-1))
	control := Quad{Hi: 0x1011121314151617, Lo: 0x18191a1b1c1d1e1f}
	if address&8 == 0 {
		control.Hi = control.Hi&^(ones<<shift) | preferred<<shift
	} else {
		control.Lo = control.Lo&^(ones<<shift) | preferred<<shift
	}
	return control
}
