package cpu

import (
	"encoding/binary"
	"math/bits"
)

// Run executes until the clock reaches until, which it tests only after taken branches and at
// the end of a page, or until an instruction needs the operating system.
//
// The frequent instructions are cases of one switch, for speed; the others are called through
// inst.exec. Instructions are counted a straight run at a time.
func (c *CPU) Run(until uint64) Stop {
	c.stop = Stop{}
	c.PC &= c.mask &^ 3
	for !c.failed() && c.Clock < until {
		c.runPage(c.space.codeAt(c.PC), until)
	}
	return c.stop
}

// retire counts n instructions.
func (c *CPU) retire(n uint64) {
	c.Retired += n
	c.Clock += n * c.space.instructionCycles
}

// runPage executes from PC until control leaves the page, the time is up or an instruction stops the run.
func (c *CPU) runPage(page *codePage, until uint64) {
	s := c.space
	i := c.PC & pageOffsetMax / 4
	first := i // of the instructions not yet counted
	for ; ; i++ {
		in := &page.insts[i]
		a, b := c.reg[in.a], c.reg[in.b]
		var v, addr uint64

		switch in.op {
		case opDecode:
			if c.decodeAt(in, page.base+4*i); c.failed() {
				goto stopped
			}
			i--
			continue
		case opNextPage:
			c.retire(i - first)
			c.PC = (page.base + PageSize) & c.mask
			return
		case opCall:
			in.exec(c, in.word)
			if c.failed() {
				goto stopped
			}
			continue
		case opStop:
			c.fail(Reason(in.imm), page.base+4*i)
			goto stopped
		case opTimebase:
			c.retire(i - first)
			first = i
			v = s.config.Timebase(c.Clock) >> in.shift

		case opAdd:
			v = a + b + in.imm
		case opSubtractFrom:
			v = b - a
		case opAnd:
			v = a & (b | in.imm)
		case opAndComplement:
			v = a &^ b
		case opOr:
			v = a | b | in.imm
		case opNor:
			v = ^(a | b)
		case opXor:
			v = a ^ b ^ in.imm
		case opExtendSign:
			v = uint64(int64(a<<(in.shift&63)) >> (in.shift & 63))
		case opRotateWord:
			v = rotateWord(a, b+uint64(in.shift)) & in.imm
		case opInsertWord:
			v = rotateWord(a, uint64(in.shift))&in.imm | b&^in.imm
		case opRotate:
			v = bits.RotateLeft64(a, int(b)+int(in.shift)) & in.imm
		case opInsert:
			v = bits.RotateLeft64(a, int(in.shift))&in.imm | b&^in.imm
		case opShiftLeftWord:
			v = uint64(uint32(a << (b & 63)))
		case opShiftRightWord:
			v = uint64(uint32(a)) >> (b & 63)
		case opShiftLeft:
			v = a << (b & 127)
		case opShiftRight:
			v = a >> (b & 127)

		case opCompare:
			c.cr[in.d&7] = order(int64(a<<(in.shift&63)), int64((b|in.imm)<<(in.shift&63))) | c.so
			continue
		case opCompareLogical:
			c.cr[in.d&7] = order(a<<(in.shift&63), (b|in.imm)<<(in.shift&63)) | c.so
			continue

		case opLoad8:
			addr = (a + b + in.imm) & c.mask
			e := &s.loads[addr/PageSize%tlbEntries]
			if !e.hits(addr, 1) {
				goto slowLoad
			}
			c.reg[in.d], c.reg[in.update] = uint64(e.bytes[addr%PageSize]), addr
			continue
		case opLoad16:
			addr = (a + b + in.imm) & c.mask
			e := &s.loads[addr/PageSize%tlbEntries]
			if !e.hits(addr, 2) {
				goto slowLoad
			}
			c.reg[in.d], c.reg[in.update] = in.extend(uint64(binary.BigEndian.Uint16(e.bytes[addr&(PageSize-2):]))), addr
			continue
		case opLoad32:
			addr = (a + b + in.imm) & c.mask
			e := &s.loads[addr/PageSize%tlbEntries]
			if !e.hits(addr, 4) {
				goto slowLoad
			}
			c.reg[in.d], c.reg[in.update] = in.extend(uint64(binary.BigEndian.Uint32(e.bytes[addr&(PageSize-4):]))), addr
			continue
		case opLoad64:
			addr = (a + b + in.imm) & c.mask
			e := &s.loads[addr/PageSize%tlbEntries]
			if !e.hits(addr, 8) {
				goto slowLoad
			}
			c.reg[in.d], c.reg[in.update] = binary.BigEndian.Uint64(e.bytes[addr&(PageSize-8):]), addr
			continue

		case opStore8:
			addr = (a + b + in.imm) & c.mask
			e := &s.stores[addr/PageSize%tlbEntries]
			if !e.hits(addr, 1) {
				goto slowStore
			}
			e.bytes[addr%PageSize] = uint8(c.reg[in.d])
			c.reg[in.update] = addr
			continue
		case opStore16:
			addr = (a + b + in.imm) & c.mask
			e := &s.stores[addr/PageSize%tlbEntries]
			if !e.hits(addr, 2) {
				goto slowStore
			}
			binary.BigEndian.PutUint16(e.bytes[addr&(PageSize-2):], uint16(c.reg[in.d]))
			c.reg[in.update] = addr
			continue
		case opStore32:
			addr = (a + b + in.imm) & c.mask
			e := &s.stores[addr/PageSize%tlbEntries]
			if !e.hits(addr, 4) {
				goto slowStore
			}
			binary.BigEndian.PutUint32(e.bytes[addr&(PageSize-4):], uint32(c.reg[in.d]))
			c.reg[in.update] = addr
			continue
		case opStore64:
			addr = (a + b + in.imm) & c.mask
			e := &s.stores[addr/PageSize%tlbEntries]
			if !e.hits(addr, 8) {
				goto slowStore
			}
			binary.BigEndian.PutUint64(e.bytes[addr&(PageSize-8):], c.reg[in.d])
			c.reg[in.update] = addr
			continue

		case opBranchCount:
			c.reg[regCTR]--
			if (c.reg[regCTR]&c.mask == 0) != in.onZero {
				c.reg[in.d] = (page.base + 4*i + 4) & c.mask
				continue
			}
			fallthrough
		case opBranch:
			c.reg[in.d] = (page.base + 4*i + 4) & c.mask
			if c.cr[in.field&7]&in.test != in.want {
				continue
			}
			target := (a + in.imm) & c.mask &^ 3
			c.retire(i + 1 - first)
			if target&^pageOffsetMax != page.base || c.Clock >= until {
				c.PC = target
				return
			}
			first = target & pageOffsetMax / 4
			i = first - 1
			continue
		}

		c.reg[in.d] = v
		if in.record {
			c.record(v)
		}
		continue

	slowLoad:
		if v = c.load(addr, 1<<(in.op-opLoad8)); c.failed() {
			goto stopped
		}
		c.reg[in.d], c.reg[in.update] = in.extend(v), addr
		continue

	slowStore:
		if c.store(addr, 1<<(in.op-opStore8), c.reg[in.d]); c.failed() {
			goto stopped
		}
		c.reg[in.update] = addr
	}

stopped:
	if c.stop.Reason == SystemCall {
		i++
	}
	c.retire(i - first)
	c.PC = page.base + 4*i
}

// rotateWord rotates the low word of v and returns it in both halves.
func rotateWord(v, count uint64) uint64 {
	w := uint64(bits.RotateLeft32(uint32(v), int(count)))
	return w<<32 | w
}
