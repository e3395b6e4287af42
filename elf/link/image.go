package link

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

func (l *linker) build(result *Result) {
	if l.Relocatable {
		result.Object = l.buildContents()
		return
	}
	if text := l.outputsByName[".text"]; text != nil && l.WritableText {
		text.flags |= elf.Write
	}
	segments := l.placeInFile()
	l.fillOverlaySupport()
	if contents := l.buildContents(); l.errors == 0 {
		var err error
		result.Image, err = elf.NewImage(contents, l.entry(), segments)
		l.failed(err)
	}
}

// buildContents makes the output's sections and symbols.
func (l *linker) buildContents() *elf.Object {
	contents := &elf.Object{Name: l.Output, Sections: make([]elf.Section, len(l.outputs))}
	r := relocator{linker: l, missing: map[*symbol]int{}}
	for i, o := range l.outputs {
		o.index = i
		s := &contents.Sections[i]
		*s = elf.Section{Name: o.name, Type: o.kind, Flags: o.flags, Align: o.align, EntSize: o.entSize, Addr: o.addr, Offset: o.offset}
		if o.addr != 0 {
			s.Align = min(s.Align, o.addr&-o.addr) // a given address may be less aligned than the contents, which are padded
		}
		if o.kind == elf.NoBits {
			s.Zeros = o.size
			continue
		}
		s.Data = o.background()
		for in := range o.sections {
			data := s.Data[in.offset:][:in.size]
			clear(data[copy(data, in.Data):])
			if !l.Relocatable {
				r.relocate(in, data)
			}
		}
	}
	l.writeSymbols(contents)
	r.addPlacement(contents)
	return contents
}

// background returns a section's bytes but for its inputs: fill patterns and data statements.
func (o *output) background() []byte {
	data := make([]byte, o.size)
	pattern, at := o.gaps, uint32(0)
	fillTo := func(end uint32) {
		if len(pattern) > 0 && end > at {
			copy(data[at:end], bytes.Repeat(pattern, int(end-at)/len(pattern)+1))
		}
		at = end
	}
	for _, it := range o.items {
		fillTo(it.offset)
		if it.Fill != nil {
			pattern = it.bytes
		} else {
			at += uint32(copy(data[at:], it.bytes))
		}
		for _, s := range it.sections {
			if !s.discarded {
				fillTo(s.offset)
				at += s.size
			}
		}
	}
	fillTo(o.size)
	return data
}

func (l *linker) entry() uint32 {
	name := l.entryName()
	if s := l.symbols.byName[name]; s != nil && s.state != undefined && !s.target().isDiscarded() {
		return s.target().address(0)
	}
	if addr, err := strconv.ParseUint(name, 0, 32); err == nil {
		return uint32(addr)
	}
	var addr uint32
	if text := l.outputsByName[".text"]; text != nil {
		addr = text.addr
	}
	if l.Entry != "" || l.scriptEntry != "" {
		d := diag.Diagnostic{Severity: diag.Warning, Message: fmt.Sprintf("cannot find entry symbol %s; the program starts at %#x", name, addr)}
		if name == "_start" {
			d.Notes = []diag.Note{{Message: `--runtime adds a _start that calls main; one of your own needs ".global _start"`}}
		}
		l.report(d)
	}
	return addr
}
