package elf

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
)

// Bytes encodes the object as a relocatable ELF file.
func (o *Object) Bytes() ([]byte, error) {
	w := writer{object: o, fileType: elf.ET_REL}
	return w.encode()
}

// writer encodes one file. Section headers come in GNU's order: groups, each
// section followed by its relocations, then the symbol and string tables.
type writer struct {
	object   *Object
	fileType elf.Type
	entry    uint32
	segments []Segment

	sectionNumber []uint32 // the header's number for each of object.Sections
	symbolNumber  []uint32 // the place in the file's table of each of object.Symbols
	symbolTable   uint32   // the number of .symtab
	headers       []elf.Section32
	contents      [][]byte // for each of headers
	sectionNames  []byte
}

// maxFileAlign bounds the padding that a section's alignment adds to a file.
const maxFileAlign = 128

func (w *writer) encode() ([]byte, error) {
	if err := w.object.Validate(); err != nil {
		return nil, err
	}
	if len(w.object.Symbols) >= 1<<24 {
		return nil, fmt.Errorf("%s: %d symbols, but a relocation can name only %d", w.object.Name, len(w.object.Symbols), 1<<24-1)
	}
	w.numberSections()
	order, locals := w.numberSymbols()
	w.sectionNames = []byte{0}
	w.add("", elf.Section32{}, nil)
	w.addSections(w.addGroups())
	if len(order) > 0 || w.fileType == elf.ET_REL || w.hasRelocs() {
		w.addSymbols(order, locals)
	}
	w.add(".shstrtab", elf.Section32{Type: uint32(elf.SHT_STRTAB), Addralign: 1}, nil)
	last := len(w.headers) - 1
	w.headers[last].Size, w.contents[last] = uint32(len(w.sectionNames)), w.sectionNames
	return w.assemble()
}

func (w *writer) hasRelocs() bool {
	return slices.ContainsFunc(w.object.Sections, func(s Section) bool { return len(s.Relocs) > 0 })
}

func (w *writer) numberSections() {
	next := uint32(1 + len(w.object.Groups))
	w.sectionNumber = make([]uint32, len(w.object.Sections))
	for i := range w.object.Sections {
		w.sectionNumber[i] = next
		next++
		if len(w.object.Sections[i].Relocs) > 0 {
			next++
		}
	}
	w.symbolTable = next
}

// numberSymbols puts the local symbols first, as ELF requires.
func (w *writer) numberSymbols() (order []int, locals int) {
	symbols := w.object.Symbols
	order = make([]int, 0, len(symbols))
	w.symbolNumber = make([]uint32, len(symbols))
	for _, local := range []bool{true, false} {
		locals = len(order)
		for i := range symbols {
			if (symbols[i].Bind == Local) == local {
				order = append(order, i)
				w.symbolNumber[i] = uint32(len(order))
			}
		}
	}
	return order, locals
}

func (w *writer) add(name string, h elf.Section32, data []byte) {
	if name != "" {
		h.Name = uint32(len(w.sectionNames))
		w.sectionNames = append(append(w.sectionNames, name...), 0)
	}
	if h.Type != uint32(NoBits) {
		h.Size = uint32(len(data))
	}
	w.headers = append(w.headers, h)
	w.contents = append(w.contents, data)
}

// addGroups returns, for each section, the flag that marks it as a member of a group.
func (w *writer) addGroups() []elf.SectionFlag {
	flags := make([]elf.SectionFlag, len(w.object.Sections))
	for _, g := range w.object.Groups {
		data := make([]byte, 4)
		if g.Comdat {
			data[3] = comdatFlag
		}
		for _, member := range g.Sections {
			flags[member] = elf.SHF_GROUP
			data = appendWords(data, w.sectionNumber[member])
			if len(w.object.Sections[member].Relocs) > 0 {
				data = appendWords(data, w.sectionNumber[member]+1)
			}
		}
		w.add(".group", elf.Section32{
			Type: uint32(elf.SHT_GROUP), Link: w.symbolTable, Info: w.symbolNumber[g.Signature], Addralign: 4, Entsize: 4,
		}, data)
	}
	return flags
}

func (w *writer) addSections(groupFlags []elf.SectionFlag) {
	for i := range w.object.Sections {
		s := &w.object.Sections[i]
		h := elf.Section32{
			Type: uint32(s.Type), Flags: uint32(s.Flags) | uint32(groupFlags[i]), Addr: s.Addr, Size: s.Zeros,
			Addralign: max(s.Align, 1), Entsize: s.EntSize,
		}
		if s.Flags&LinkOrder != 0 {
			h.Link = w.sectionNumber[s.Link]
		}
		var base uint32
		if w.fileType != elf.ET_REL {
			h.Off, base = s.Offset, s.Addr
		}
		w.add(s.Name, h, s.Data)
		if len(s.Relocs) == 0 {
			continue
		}
		table := make([]byte, 0, len(s.Relocs)*relocSize)
		for _, r := range s.Relocs {
			info := uint32(r.Type)
			if r.Symbol != NoSymbol {
				info |= w.symbolNumber[r.Symbol] << 8
			}
			table = appendWords(table, base+r.Offset, info, uint32(r.Addend))
		}
		w.add(".rela"+s.Name, elf.Section32{
			Type: uint32(elf.SHT_RELA), Flags: uint32(elf.SHF_INFO_LINK | groupFlags[i]),
			Link: w.symbolTable, Info: w.sectionNumber[i], Addralign: 4, Entsize: relocSize,
		}, table)
	}
}

func (w *writer) addSymbols(order []int, locals int) {
	table := make([]byte, symbolSize, (len(order)+1)*symbolSize)
	namesSize := 1
	for i := range w.object.Symbols {
		namesSize += len(w.object.Symbols[i].Name) + 1
	}
	names := make([]byte, 1, namesSize)
	var extended []byte // section numbers that do not fit a symbol's 16 bits
	if w.symbolTable >= uint32(elf.SHN_LORESERVE) {
		extended = make([]byte, 4*(len(order)+1))
	}
	for n, i := range order {
		s := &w.object.Symbols[i]
		var name, section uint32
		if s.Name != "" {
			name = uint32(len(names))
			names = append(append(names, s.Name...), 0)
		}
		switch s.Section {
		case Undefined:
		case Absolute:
			section = uint32(elf.SHN_ABS)
		case Common:
			section = uint32(elf.SHN_COMMON)
		default:
			if section = w.sectionNumber[s.Section]; section >= uint32(elf.SHN_LORESERVE) {
				binary.BigEndian.PutUint32(extended[4*(n+1):], section)
				section = uint32(elf.SHN_XINDEX)
			}
		}
		table = appendWords(table, name, s.Value, s.Size, uint32(s.Bind)<<28|uint32(s.Type)<<24|uint32(s.Visibility)<<16|section)
	}
	w.add(".symtab", elf.Section32{
		Type: uint32(elf.SHT_SYMTAB), Link: w.symbolTable + 1, Info: uint32(locals + 1), Addralign: 4, Entsize: symbolSize,
	}, table)
	w.add(".strtab", elf.Section32{Type: uint32(elf.SHT_STRTAB), Addralign: 1}, names)
	if extended != nil {
		w.add(".symtab_shndx", elf.Section32{Type: uint32(elf.SHT_SYMTAB_SHNDX), Link: w.symbolTable, Addralign: 4, Entsize: 4}, extended)
	}
}

// place gives a file offset to each section that has none, after all that
// have one, and returns the offset of the section headers.
func (w *writer) place() uint64 {
	end := uint64(fileHeaderSize + len(w.segments)*programHeaderSize)
	for _, s := range w.segments {
		end = max(end, uint64(s.Offset)+uint64(s.FileSize))
	}
	for i, h := range w.headers {
		end = max(end, uint64(h.Off)+uint64(len(w.contents[i]))*uint64(min(h.Off, 1)))
	}
	for i := 1; i < len(w.headers); i++ {
		if h := &w.headers[i]; h.Off == 0 {
			align := uint64(min(h.Addralign, maxFileAlign))
			end = (end + align - 1) &^ (align - 1)
			h.Off = uint32(end)
			end += uint64(len(w.contents[i]))
		}
	}
	return (end + 3) &^ 3
}

func (w *writer) assemble() ([]byte, error) {
	headersAt := w.place()
	size := headersAt + uint64(len(w.headers))*sectionHeaderSize
	// Symbols and relocations come on top of sections that may themselves reach the limit.
	if size > 2*maxSize {
		return nil, fmt.Errorf("%s: the file would have %d bytes; the limit is %d MiB", w.object.Name, size, 2*maxSize>>20)
	}
	count, namesAt := uint32(len(w.headers)), uint32(len(w.headers)-1)
	if count >= uint32(elf.SHN_LORESERVE) {
		w.headers[0].Size, w.headers[0].Link = count, namesAt
		count, namesAt = 0, uint32(elf.SHN_XINDEX)
	}
	var segmentsAt, segmentSize uint32
	if len(w.segments) > 0 {
		segmentsAt, segmentSize = fileHeaderSize, programHeaderSize
	}
	file := append(make([]byte, 0, size), elf.ELFMAG...)
	file = append(file, byte(elf.ELFCLASS32), byte(elf.ELFDATA2MSB), byte(elf.EV_CURRENT))
	file = appendWords(file[:elf.EI_NIDENT],
		uint32(w.fileType)<<16|uint32(machineSPU), uint32(elf.EV_CURRENT), w.entry, segmentsAt, uint32(headersAt), 0,
		fileHeaderSize<<16|segmentSize, uint32(len(w.segments))<<16|sectionHeaderSize, count<<16|namesAt)
	for _, s := range w.segments {
		file = appendWords(file, uint32(s.Type), s.Offset, s.Addr, s.LoadAddr, s.FileSize, s.MemSize, uint32(s.Flags), s.Align)
	}
	file = file[:headersAt]
	for i, h := range w.headers {
		if len(w.contents[i]) > 0 {
			copy(file[h.Off:], w.contents[i])
		}
		file = appendWords(file, h.Name, h.Type, h.Flags, h.Addr, h.Off, h.Size, h.Link, h.Info, h.Addralign, h.Entsize)
	}
	return file, nil
}
