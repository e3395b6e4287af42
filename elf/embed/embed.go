// Package embed puts SPU images in PowerPC objects, and finds them there again.
//
// The format is the Cell's embedded SPE object format, CESOF. An object has three sections:
//
//	.rodata.speelf   the image's whole file
//	.data.spetoe     the toe shadow: the host's address for each _EAR_ slot in the image's .toe
//	.data.spehandle  a spe_program_handle_t that points to both, and the _SPUEAR_ addresses
//
// The PowerPC linker fills in the addresses. When a program is loaded, libspe2
// copies the shadow over .toe in local store.
//
// A host written in Go needs none of this: it holds the image's file with go:embed.
package embed

import (
	"cmp"
	stdelf "debug/elf"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
)

// Options say what kind of object to make. The zero value is 64-bit and not position-independent.
type Options struct {
	Pointers32 bool
	// PIC keeps an image that has host addresses in it out of read-only data.
	PIC bool
}

const (
	localAddressPrefix = "_SPUEAR_" // a symbol whose address in local store the host wants
	slotSize           = 16
	dmaAlign           = 128

	imageSymbol = "__speelf__"
)

var identifier = regexp.MustCompile(`^[\pL_.$][\pL\d_.$]*$`)

// Object returns a relocatable PowerPC object that defines symbol as the program handle of image.
func Object(symbol string, image *elf.Image, options Options) ([]byte, error) {
	if !identifier.MatchString(symbol) {
		return nil, fmt.Errorf("%q cannot name the program handle: a symbol is letters, digits and _, and starts with no digit", symbol)
	}
	if image == nil || image.Data == nil {
		return nil, fmt.Errorf("no image to embed as %s", symbol)
	}
	e := embedder{
		image:  image,
		object: &object{narrow: options.Pointers32},
		shadow: &section{name: ".data.spetoe", flags: writable, align: dmaAlign},
		file:   &section{name: ".rodata.speelf", flags: stdelf.SHF_ALLOC, align: dmaAlign, data: image.Data},
	}
	if err := e.addSlots(); err != nil {
		return nil, fmt.Errorf("%s: %w", image.Name, err)
	}
	e.addHostRelocs()
	switch ea := image.Section("._ea"); {
	case ea != nil && ea.Type == elf.ProgBits: // variables that the SPEs write in place
		e.file.name, e.file.flags = ".data.speelf", writable
	case options.PIC && len(e.file.relocs) > 0:
		e.file.name, e.file.flags = ".data.rel.ro.speelf", writable
	}
	if options.PIC && options.Pointers32 {
		e.flags = relocatableLibrary
	}
	handle, err := e.handle(symbol)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", image.Name, err)
	}
	// The empty sections, and the order, are those of GNU's object.
	text, data := &section{name: ".text", flags: stdelf.SHF_ALLOC | stdelf.SHF_EXECINSTR}, &section{name: ".data", flags: writable}
	e.sections = []*section{text, e.file, data, e.shadow}
	if e.file.flags == writable {
		e.sections = []*section{text, data, e.shadow, e.file}
	}
	e.sections = append(e.sections, handle, &section{name: ".bss", flags: writable, noBits: true}, &section{name: ".note.GNU-stack"})
	return e.encode(), nil
}

type embedder struct {
	*object
	image        *elf.Image
	shadow, file *section
}

// withPrefix returns the image's defined symbols that have a prefix, by address.
func (e *embedder) withPrefix(prefix string) []elf.Symbol {
	symbols := slices.DeleteFunc(slices.Clone(e.image.Symbols), func(s elf.Symbol) bool {
		return !strings.HasPrefix(s.Name, prefix) || s.Section == elf.Undefined || s.Type == elf.FileSymbol
	})
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name)) })
	return symbols
}

// addSlots has the linker fill each _EAR_ slot: in the shadow for one in .toe, else in the file itself.
func (e *embedder) addSlots() error {
	for _, slot := range e.withPrefix(elf.SlotPrefix) {
		if slot.Section < 0 {
			return fmt.Errorf("%s is in no section, so it cannot hold an address: define it in .toe", slot.Name)
		}
		target := e.file.start()
		if name := slot.Name[len(elf.SlotPrefix):]; name != "" {
			target = e.external(name)
		}
		switch home := &e.image.Sections[slot.Section]; {
		case home.Name == ".toe":
			next := uint32(len(e.shadow.data))
			if slot.Value != home.Addr+next {
				return fmt.Errorf("%s is at %#x, but the next slot of .toe is at %#x: each _EAR_ symbol takes %d bytes, with nothing in between",
					slot.Name, slot.Value, home.Addr+next, slotSize)
			}
			e.shadow.data = append(e.shadow.data, make([]byte, slotSize)...)
			e.shadow.relocs = append(e.shadow.relocs, e.doubleword(next, target, 0))
		case uint64(slot.Value-home.Addr)+8 <= uint64(len(home.Data)):
			e.file.relocs = append(e.file.relocs, e.doubleword(home.Offset+slot.Value-home.Addr, target, 0))
		default:
			return fmt.Errorf("%s has no 8 bytes in the file to hold an address, in %s: define it in .toe or in initialised data", slot.Name, home.Name)
		}
	}
	return nil
}

// addHostRelocs passes the @ppu relocations on. One with no symbol refers to the file itself.
func (e *embedder) addHostRelocs() {
	for _, home := range e.image.Sections {
		for _, r := range home.Relocs {
			if !r.Type.IsHostAddress() {
				continue
			}
			var target *symbol
			if r.Symbol == elf.NoSymbol {
				target = e.external(imageSymbol)
				target.section, target.bind = e.file, stdelf.STB_LOCAL
			} else {
				target = e.external(e.image.SymbolName(r.Symbol))
			}
			field := reloc{offset: home.Offset + r.Offset, target: target, addend: r.Addend}
			if r.Type == elf.RelocPPU64 {
				field = e.doubleword(field.offset, target, r.Addend)
			}
			e.file.relocs = append(e.file.relocs, field)
		}
	}
}

// doubleword relocates 8 bytes, of which a 32-bit host fills the last 4.
func (e *embedder) doubleword(offset uint32, target *symbol, addend int32) reloc {
	if e.narrow {
		offset += 4
	}
	return reloc{offset, !e.narrow, target, addend}
}

// handle returns the section with the handle: its own size, then pointers to the file and the shadow.
func (e *embedder) handle(name string) (*section, error) {
	pointer := e.pointerSize()
	s := &section{name: ".data.spehandle", flags: writable, align: pointer, data: make([]byte, 3*pointer)}
	binary.BigEndian.PutUint32(s.data, 3*pointer)
	s.relocs = []reloc{{pointer, !e.narrow, e.file.start(), 0}, {2 * pointer, !e.narrow, e.shadow.start(), 0}}
	define := func(name string, offset uint32) error {
		defined := e.external(name)
		if defined.section != nil {
			return fmt.Errorf("the object would define %s twice", name)
		}
		defined.section, defined.kind, defined.value, defined.size = s, stdelf.STT_OBJECT, offset, uint32(len(s.data))-offset
		return nil
	}
	if err := define(name, 0); err != nil {
		return nil, err
	}
	for _, exported := range e.withPrefix(localAddressPrefix) {
		s.data = binary.BigEndian.AppendUint32(s.data, exported.Value)
		if err := define(name+"_"+exported.Name[len(localAddressPrefix):], uint32(len(s.data))-4); err != nil {
			return nil, err
		}
	}
	return s, nil
}
