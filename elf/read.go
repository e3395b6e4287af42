package elf

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// ReadObject decodes a relocatable object. The sections' data are slices of
// data, which must not change afterwards.
func ReadObject(name string, data []byte) (*Object, error) {
	return read(name, data, ObjectFile)
}

// reader decodes one file. It trusts no size, offset or index in it.
type reader struct {
	data    []byte
	headers []elf.Section32
	index   []int // from a section header's number to Object.Sections, or Undefined
	object  *Object
}

func read(name string, data []byte, want Kind) (*Object, error) {
	if kind := Identify(data); kind != want {
		return nil, fmt.Errorf("%s: %s", name, wrongKind(data, kind, want))
	}
	r := reader{data: data, object: &Object{Name: name}}
	for _, step := range []func() error{r.readHeaders, r.readSections, r.readSymbols, r.readAttachments, r.object.validate} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("%s: damaged ELF file: %w", name, err)
		}
	}
	return r.object, nil
}

func wrongKind(data []byte, kind, want Kind) string {
	names := [...]string{
		UnknownFile: "not an ELF file", ObjectFile: "a relocatable object", ImageFile: "a linked executable",
		ArchiveFile: "an archive",
	}
	switch {
	case len(data) == 0:
		return "the file is empty"
	case kind == UnknownFile:
		return names[kind]
	case kind != ForeignFile:
		return fmt.Sprintf("this is %s, not %s", names[kind], names[want])
	case len(data) < fileHeaderSize:
		return fmt.Sprintf("damaged ELF file: it ends after %d bytes, inside the header", len(data))
	}
	machine := elf.Machine(half(data, 18))
	if elf.Data(data[elf.EI_DATA]) == elf.ELFDATA2LSB {
		machine = elf.Machine(binary.LittleEndian.Uint16(data[18:]))
	}
	if machine == machineSPU {
		return "damaged ELF file: an SPU file must be 32-bit and big-endian"
	}
	return fmt.Sprintf("an ELF file for %s, not for the SPU", strings.TrimPrefix(machine.String(), "EM_"))
}

// slice returns size bytes at offset, which what names for the error.
func slice(data []byte, offset uint32, size uint64, what string) ([]byte, error) {
	end := uint64(offset) + size
	if size == 0 {
		return nil, nil
	}
	if end > uint64(len(data)) {
		return nil, fmt.Errorf("%s: %d bytes at offset %#x, but the file has %d", what, size, offset, len(data))
	}
	return data[offset:end:end], nil
}

func (r *reader) readHeaders() error {
	offset, count := word(r.data, 32), uint32(half(r.data, 48))
	if offset == 0 {
		return nil
	}
	if size := half(r.data, 46); size != sectionHeaderSize {
		return fmt.Errorf("section headers of %d bytes (offset 0x2e), not %d", size, sectionHeaderSize)
	}
	table, err := slice(r.data, offset, sectionHeaderSize, "section headers")
	if err != nil {
		return err
	}
	if count == 0 { // too many for the file header
		count = word(table, 20)
	}
	if table, err = slice(r.data, offset, uint64(count)*sectionHeaderSize, "section headers"); err != nil {
		return err
	}
	r.headers = make([]elf.Section32, count)
	var total uint64
	for i := range r.headers {
		b := table[i*sectionHeaderSize:]
		h := &r.headers[i]
		*h = elf.Section32{
			Name: word(b, 0), Type: word(b, 4), Flags: word(b, 8), Addr: word(b, 12), Off: word(b, 16),
			Size: word(b, 20), Link: word(b, 24), Info: word(b, 28), Addralign: word(b, 32), Entsize: word(b, 36),
		}
		if h.Type == uint32(elf.SHT_NULL) || h.Type == uint32(elf.SHT_NOBITS) {
			continue
		}
		if _, err := slice(r.data, h.Off, uint64(h.Size), "contents"); err != nil {
			return fmt.Errorf("section %d: %w", i, err)
		}
		// Sections that share bytes would let a small file decode to a huge object.
		if total += uint64(h.Size); total > uint64(len(r.data)) {
			return fmt.Errorf("section %d: the sections so far hold %d bytes, but the file has %d", i, total, len(r.data))
		}
	}
	return nil
}

func (r *reader) contents(h *elf.Section32) []byte {
	if h.Size == 0 || h.Type == uint32(elf.SHT_NOBITS) || h.Type == uint32(elf.SHT_NULL) {
		return nil
	}
	return r.data[h.Off : h.Off+h.Size : h.Off+h.Size]
}

// stringTable holds names that end in NUL. It is one string, which they all share.
type stringTable string

func (r *reader) stringTable(number uint32) (stringTable, error) {
	if uint64(number) >= uint64(len(r.headers)) {
		return "", fmt.Errorf("names are in section %d of %d", number, len(r.headers))
	}
	return stringTable(r.contents(&r.headers[number])), nil
}

// maxName bounds a name, so that a table without NULs cannot cost its size for every symbol.
const maxName = 1 << 16

func (t stringTable) at(offset uint32) (string, error) {
	if offset == 0 {
		return "", nil
	}
	if uint64(offset) < uint64(len(t)) {
		rest := string(t[offset:])
		if n := strings.IndexByte(rest[:min(len(rest), maxName)], 0); n >= 0 {
			return rest[:n], nil
		}
	}
	return "", fmt.Errorf("no name at offset %#x of a string table of %d bytes", offset, len(t))
}

// isBookkeeping reports whether a section is left out of the model.
func isBookkeeping(h *elf.Section32) bool {
	switch elf.SectionType(h.Type) {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_RELA, elf.SHT_REL, elf.SHT_GROUP, elf.SHT_SYMTAB_SHNDX:
		return true
	default:
		return false
	}
}

func (r *reader) readSections() error {
	if len(r.headers) == 0 {
		return nil
	}
	namesAt := uint32(half(r.data, 50))
	if namesAt == uint32(elf.SHN_XINDEX) {
		namesAt = r.headers[0].Link
	}
	names, err := r.stringTable(namesAt)
	if err != nil {
		return err
	}
	r.index = make([]int, len(r.headers))
	sections := make([]Section, 0, len(r.headers))
	for i := range r.headers {
		h := &r.headers[i]
		name, err := names.at(h.Name)
		if err != nil {
			return fmt.Errorf("section %d: %w", i, err)
		}
		if isBookkeeping(h) || uint32(i) == namesAt || h.Type == uint32(elf.SHT_STRTAB) && name == ".strtab" {
			r.index[i] = Undefined
			continue
		}
		r.index[i] = len(sections)
		s := Section{
			Name: name, Type: SectionType(h.Type), Flags: SectionFlags(h.Flags &^ uint32(elf.SHF_GROUP)),
			Align: h.Addralign, EntSize: h.Entsize, Data: r.contents(h), Addr: h.Addr, Offset: h.Off,
		}
		if s.Type == NoBits {
			s.Zeros = h.Size
		}
		sections = append(sections, s)
	}
	r.object.Sections = sections
	return nil
}

// section turns a section header's number into an index of the model, or Undefined.
func (r *reader) section(number uint32) int {
	if uint64(number) >= uint64(len(r.index)) {
		return Undefined
	}
	return r.index[number]
}

func (r *reader) firstOfType(t elf.SectionType) *elf.Section32 {
	for i := range r.headers {
		if r.headers[i].Type == uint32(t) {
			return &r.headers[i]
		}
	}
	return &elf.Section32{}
}

func (r *reader) readSymbols() error {
	h := r.firstOfType(elf.SHT_SYMTAB)
	table := r.contents(h)
	if len(table) <= symbolSize {
		return nil
	}
	names, err := r.stringTable(h.Link)
	if err != nil {
		return err
	}
	extended := r.contents(r.firstOfType(elf.SHT_SYMTAB_SHNDX))
	r.object.Symbols = make([]Symbol, len(table)/symbolSize-1)
	for i := range r.object.Symbols {
		b := table[(i+1)*symbolSize:]
		s := &r.object.Symbols[i]
		*s = Symbol{
			Value: word(b, 4), Size: word(b, 8),
			Bind: Binding(b[12] >> 4), Type: SymbolType(b[12] & 15), Visibility: Visibility(b[13] & 3),
		}
		if s.Name, err = names.at(word(b, 0)); err != nil {
			return fmt.Errorf("symbol %d: %w", i+1, err)
		}
		number := uint32(half(b, 14))
		switch elf.SectionIndex(number) {
		case elf.SHN_UNDEF:
			s.Section = Undefined
		case elf.SHN_ABS:
			s.Section = Absolute
		case elf.SHN_COMMON:
			s.Section = Common
		case elf.SHN_XINDEX:
			if len(extended) >= 4*(i+2) {
				number = word(extended, 4*(i+1))
			}
			fallthrough
		default:
			if uint64(number) >= uint64(len(r.headers)) {
				return fmt.Errorf("symbol %q is in section %d of %d", s.Name, number, len(r.headers))
			}
			if s.Section = r.section(number); s.Section == Undefined {
				s.Section = Absolute // the symbol of a group or of another table
			}
		}
	}
	return nil
}

// readAttachments reads what refers to sections: relocations, groups and links.
func (r *reader) readAttachments() error {
	for i := range r.headers {
		h := &r.headers[i]
		var err error
		switch {
		case h.Type == uint32(elf.SHT_RELA):
			err = r.readRelocs(h)
		case h.Type == uint32(elf.SHT_REL):
			err = errors.New("REL relocations; the SPU has only RELA")
		case h.Type == uint32(elf.SHT_GROUP):
			r.readGroup(h)
		case SectionFlags(h.Flags)&LinkOrder != 0 && r.index[i] != Undefined:
			s := &r.object.Sections[r.index[i]]
			if s.Link = r.section(h.Link); s.Link == Undefined {
				s.Link, s.Flags = 0, s.Flags&^LinkOrder
			}
		}
		if err != nil {
			return fmt.Errorf("section %d: %w", i, err)
		}
	}
	return nil
}

func (r *reader) readRelocs(h *elf.Section32) error {
	target := r.section(h.Info)
	if target == Undefined {
		return fmt.Errorf("relocations for section %d, which holds no code or data", h.Info)
	}
	s := &r.object.Sections[target]
	var base uint32
	if Identify(r.data) == ImageFile {
		base = s.Addr
	}
	table := r.contents(h)
	if s.Relocs == nil && len(table) >= relocSize {
		s.Relocs = make([]Reloc, 0, len(table)/relocSize)
	}
	for ; len(table) >= relocSize; table = table[relocSize:] {
		info := word(table, 4)
		s.Relocs = append(s.Relocs, Reloc{
			Offset: word(table, 0) - base, Addend: int32(word(table, 8)), Symbol: int(info>>8) - 1, Type: RelocType(info),
		})
	}
	return nil
}

func (r *reader) readGroup(h *elf.Section32) {
	table := r.contents(h)
	if len(table) < 4 {
		return
	}
	g := Group{Signature: int(h.Info) - 1, Comdat: word(table, 0)&comdatFlag != 0}
	for at := 4; at+4 <= len(table); at += 4 {
		if member := r.section(word(table, at)); member != Undefined {
			g.Sections = append(g.Sections, member)
		}
	}
	r.object.Groups = append(r.object.Groups, g)
}
