package cpu

import "math"

// Bits of the floating-point status and control register.
const (
	fpFX     = 1 << 31 // an exception bit has been set
	fpFEX    = 1 << 30 // an enabled exception bit is set
	fpVX     = 1 << 29 // an invalid-operation bit is set
	fpOX     = 1 << 28
	fpUX     = 1 << 27
	fpZX     = 1 << 26
	fpXX     = 1 << 25
	fpVXSNAN = 1 << 24
	fpVXISI  = 1 << 23
	fpVXIDI  = 1 << 22
	fpVXZDZ  = 1 << 21
	fpVXIMZ  = 1 << 20
	fpVXVC   = 1 << 19
	fpFR     = 1 << 18 // the last result was rounded up
	fpFI     = 1 << 17 // the last result was inexact
	fpClass  = 1 << 16 // with FPCC, the result flags FPRF
	fpFPCC   = 15 << 12
	fpVXSOFT = 1 << 10
	fpVXSQRT = 1 << 9
	fpVXCVI  = 1 << 8
	fpVE     = 1 << 7
	fpOE     = 1 << 6
	fpUE     = 1 << 5
	fpZE     = 1 << 4
	fpRN     = 3

	fpFPRF       = fpClass | fpFPCC
	fpReserved   = 1 << 11
	fpControl    = 0xff
	fpEnables    = 0xf8
	fpInvalid    = fpVXSNAN | fpVXISI | fpVXIDI | fpVXZDZ | fpVXIMZ | fpVXVC | fpVXSOFT | fpVXSQRT | fpVXCVI
	fpExceptions = fpOX | fpUX | fpZX | fpXX | fpInvalid

	enableToException = 22 // the distance from VE, OE, UE, ZE and XE to VX, OX, UX, ZX and XX
)

// fpscrOps move to and from FPSCR.
var fpscrOps = map[string]semantics{
	"mffs":  func(c *CPU, w word) { c.setFRT(w, uint64(c.FPSCR())) },
	"mffsl": func(c *CPU, w word) { c.setFRT(w, uint64(c.FPSCR()&(fpFR|fpFI|fpFPRF|fpControl))) },
	"mffsce": func(c *CPU, w word) {
		c.setFRT(w, uint64(c.FPSCR()))
		c.SetFPSCR(c.fpscr &^ fpEnables)
	},
	"mffscrn":  func(c *CPU, w word) { c.swapRoundingMode(w, uint32(c.frb(w))) },
	"mffscrni": func(c *CPU, w word) { c.swapRoundingMode(w, uint32(w.rb())) },
	"mcrfs": func(c *CPU, w word) {
		shift := 28 - 4*w.bfa()
		c.cr[w.bf()] = uint8(c.FPSCR() >> shift & 15)
		c.SetFPSCR(c.fpscr &^ (15 << shift & (fpFX | fpExceptions)))
	},
	"mtfsb0": func(c *CPU, w word) { c.replaceFPSCR(w, fpFX>>w.rt(), 0) },
	"mtfsb1": func(c *CPU, w word) {
		c.raise(fpFX >> w.rt() & fpExceptions)
		c.replaceFPSCR(w, fpFX>>w.rt(), math.MaxUint32)
	},
	// The W bit of these two selects the upper word that later processors have for decimal arithmetic.
	"mtfsfi": func(c *CPU, w word) {
		shift := 28 - 4*w.bf()
		c.replaceFPSCR(w, 15<<shift*uint32(^w>>16&1), uint32(w>>12&15)<<shift)
	},
	"mtfsf": func(c *CPU, w word) {
		mask := fieldMask(uint8(w>>17)) * uint32(^w>>16&1)
		if whole := w>>25&1 != 0; whole {
			mask = math.MaxUint32
		}
		c.replaceFPSCR(w, mask, uint32(c.frb(w)))
	},
}

// FPSCR returns the floating-point status and control register.
func (c *CPU) FPSCR() uint32 {
	if last := c.deferred; last.precision != nil {
		c.deferred.precision = nil
		v, flags := last.exact(c.fpscr)
		mask := uint32(fpFR | fpFI | fpFPRF)
		if last.compared {
			mask &^= fpFPCC
		}
		c.fpscr = c.fpscr&^mask | (flags|classify(v, last.precision))&mask
	}
	return c.fpscr
}

// SetFPSCR sets the floating-point status and control register, except for the summaries VX and FEX.
func (c *CPU) SetFPSCR(v uint32) {
	v &^= fpVX | fpFEX | fpReserved
	if v&fpInvalid != 0 {
		v |= fpVX
	}
	if v>>enableToException&v&fpEnables != 0 {
		v |= fpFEX
	}
	c.fpscr, c.deferred.precision = v, nil
}

func (c *CPU) replaceFPSCR(w word, mask, v uint32) {
	c.SetFPSCR(c.FPSCR()&^mask | v&mask)
	c.recordFloat(w)
}

func (c *CPU) swapRoundingMode(w word, mode uint32) {
	c.reg[regFPR+w.rt()] = uint64(c.FPSCR() & fpControl)
	c.fpscr = c.fpscr&^fpRN | mode&fpRN
}

// raise sets the exception bits among flags, and tells whether the target must keep
// its old value because an invalid operation or a division by zero is enabled.
func (c *CPU) raise(flags uint32) (suppressed bool) {
	if flags &= fpExceptions; flags == 0 {
		return false
	}
	if flags&^c.fpscr != 0 {
		c.SetFPSCR(c.FPSCR() | flags | fpFX)
	}
	if flags&fpInvalid != 0 {
		flags |= fpVX
	}
	enabled := flags >> enableToException & c.fpscr & fpEnables
	if enabled != 0 && c.TrapFloat {
		c.fail(FloatTrap, 0)
	}
	return enabled&(fpVE|fpZE) != 0
}

// classify returns FPRF for a result.
func classify(v uint64, p *precision) uint32 {
	side := uint32(crGT) << (v >> 63) << 12
	switch {
	case isNaN(v):
		return fpClass | crSO<<12
	case isInfinite(v):
		return side | crSO<<12
	case isZero(v):
		return uint32(v>>63)*fpClass | crEQ<<12
	case int(v>>52&0x7ff)-1023 <= -p.maxExponent:
		return fpClass | side
	}
	return side
}

func (c *CPU) recordFloat(w word) {
	if w.records() {
		c.cr[1] = uint8(c.fpscr >> 28)
	}
}
