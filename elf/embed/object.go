package embed

import (
	stdelf "debug/elf"
	"encoding/binary"
	"slices"
)

// This file writes a relocatable PowerPC object of either word size.

const (
	writable           = stdelf.SHF_ALLOC | stdelf.SHF_WRITE
	relocatableLibrary = 0x8000 // EF_PPC_RELOCATABLE_LIB
)

type object struct {
	narrow   bool
	flags    uint32
	sections []*section
	symbols  []*symbol // but for those of sections
	byName   map[string]*symbol
}

type section struct {
	name   string
	flags  stdelf.SectionFlag
	noBits bool
	align  uint32
	data   []byte
	relocs []reloc

	self   symbol
	number int // of its header
}

// start returns the section's own symbol.
func (s *section) start() *symbol {
	s.self.section, s.self.kind = s, stdelf.STT_SECTION
	return &s.self
}

type symbol struct {
	name        string
	section     *section // nil if undefined
	bind        stdelf.SymBind
	kind        stdelf.SymType
	value, size uint32
	number      uint32 // in the symbol table
}

type reloc struct {
	offset uint32
	wide   bool // it fills 8 bytes, not 4
	target *symbol
	addend int32
}

// external returns the symbol of a name, which starts out global and undefined.
func (o *object) external(name string) *symbol {
	if o.byName[name] == nil {
		if o.byName == nil {
			o.byName = map[string]*symbol{}
		}
		o.byName[name] = &symbol{name: name, bind: stdelf.STB_GLOBAL}
		o.symbols = append(o.symbols, o.byName[name])
	}
	return o.byName[name]
}

func (o *object) pointerSize() uint32 {
	if o.narrow {
		return 4
	}
	return 8
}

// fields builds records whose addresses and sizes are as wide as a pointer.
type fields struct {
	narrow bool
	bytes  []byte
}

func (f *fields) halves(values ...int) {
	for _, v := range values {
		f.bytes = binary.BigEndian.AppendUint16(f.bytes, uint16(v))
	}
}

func (f *fields) words(values ...uint32) {
	for _, v := range values {
		f.bytes = binary.BigEndian.AppendUint32(f.bytes, v)
	}
}

func (f *fields) pointers(values ...uint64) {
	for _, v := range values {
		if !f.narrow {
			f.words(uint32(v >> 32))
		}
		f.words(uint32(v))
	}
}

func (f *fields) alignTo(n uint64) {
	f.bytes = append(f.bytes, make([]byte, -uint64(len(f.bytes))&(n-1))...)
}

type stringTable []byte

func (t *stringTable) add(s string) uint32 {
	if s == "" {
		return 0
	}
	*t = append(append(*t, s...), 0)
	return uint32(len(*t) - len(s) - 1)
}

func (o *object) encode() []byte {
	pointer := uint64(o.pointerSize())
	headerSize, sectionHeaderSize := 40+3*int(pointer), 16+6*int(pointer)
	file, headers := fields{o.narrow, make([]byte, headerSize)}, fields{o.narrow, make([]byte, sectionHeaderSize)}
	names := stringTable{0}
	add := func(h stdelf.Section64, data []byte) {
		file.alignTo(h.Addralign)
		headers.words(h.Name, h.Type)
		headers.pointers(h.Flags, 0, uint64(len(file.bytes)), uint64(len(data)))
		headers.words(h.Link, h.Info)
		headers.pointers(h.Addralign, h.Entsize)
		file.bytes = append(file.bytes, data...)
	}

	symbolTable := 1
	for _, s := range o.sections {
		s.number = symbolTable
		symbolTable += 1 + min(len(s.relocs), 1)
	}
	symbols, symbolNames, firstGlobal := o.encodeSymbols()
	for _, s := range o.sections {
		kind := stdelf.SHT_PROGBITS
		if s.noBits {
			kind = stdelf.SHT_NOBITS
		}
		add(stdelf.Section64{Name: names.add(s.name), Type: uint32(kind), Flags: uint64(s.flags), Addralign: uint64(max(s.align, 1))}, s.data)
		if len(s.relocs) > 0 {
			add(stdelf.Section64{
				Name: names.add(".rela" + s.name), Type: uint32(stdelf.SHT_RELA), Flags: uint64(stdelf.SHF_INFO_LINK),
				Link: uint32(symbolTable), Info: uint32(s.number), Addralign: pointer, Entsize: 3 * pointer,
			}, o.encodeRelocs(s.relocs))
		}
	}
	add(stdelf.Section64{
		Name: names.add(".symtab"), Type: uint32(stdelf.SHT_SYMTAB),
		Link: uint32(symbolTable + 1), Info: firstGlobal, Addralign: pointer, Entsize: 8 + 2*pointer,
	}, symbols)
	add(stdelf.Section64{Name: names.add(".strtab"), Type: uint32(stdelf.SHT_STRTAB), Addralign: 1}, symbolNames)
	last := stdelf.Section64{Name: names.add(".shstrtab"), Type: uint32(stdelf.SHT_STRTAB), Addralign: 1}
	add(last, names)
	file.alignTo(pointer)

	class, machine := stdelf.ELFCLASS64, stdelf.EM_PPC64
	if o.narrow {
		class, machine = stdelf.ELFCLASS32, stdelf.EM_PPC
	}
	header := fields{o.narrow, append([]byte(stdelf.ELFMAG), byte(class), byte(stdelf.ELFDATA2MSB), byte(stdelf.EV_CURRENT))}
	header.alignTo(stdelf.EI_NIDENT)
	header.halves(int(stdelf.ET_REL), int(machine))
	header.words(uint32(stdelf.EV_CURRENT))
	header.pointers(0, 0, uint64(len(file.bytes)))
	header.words(o.flags)
	header.halves(headerSize, 0, 0, sectionHeaderSize, symbolTable+3, symbolTable+2)
	copy(file.bytes, header.bytes)
	return append(file.bytes, headers.bytes...)
}

// encodeSymbols also numbers the symbols, the local ones first.
func (o *object) encodeSymbols() (table []byte, names stringTable, firstGlobal uint32) {
	all := []*symbol{{}}
	for _, s := range o.sections {
		all = append(all, s.start())
	}
	all = append(all, o.symbols...)
	slices.SortStableFunc(all, func(a, b *symbol) int { return int(a.bind - b.bind) })
	out, names := fields{narrow: o.narrow}, stringTable{0}
	for i, s := range all {
		if s.number = uint32(i); s.bind == stdelf.STB_LOCAL {
			firstGlobal++
		}
		home := 0
		if s.section != nil {
			home = s.section.number
		}
		out.words(names.add(s.name))
		if o.narrow {
			out.words(s.value, s.size)
		}
		out.halves(int(stdelf.ST_INFO(s.bind, s.kind))<<8, home)
		if !o.narrow {
			out.pointers(uint64(s.value), uint64(s.size))
		}
	}
	return out.bytes, names, firstGlobal
}

func (o *object) encodeRelocs(relocs []reloc) []byte {
	out := fields{narrow: o.narrow}
	for _, r := range relocs {
		info := stdelf.R_INFO(r.target.number, uint32(stdelf.R_PPC64_ADDR32))
		switch {
		case o.narrow:
			info = uint64(stdelf.R_INFO32(r.target.number, uint32(stdelf.R_PPC_ADDR32)))
		case r.wide:
			info = stdelf.R_INFO(r.target.number, uint32(stdelf.R_PPC64_ADDR64))
		}
		out.pointers(uint64(r.offset), info, uint64(r.addend))
	}
	return out.bytes
}
