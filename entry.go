package spukit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

// This file chooses where a program starts.

// entry returns the symbol where the image starts.
func (b *builder) entry() (string, error) {
	switch call := b.options.Call; {
	case call == "" && (b.export("_start") || b.export("main") || !b.complete):
		return "_start", nil
	case call == "":
		return "", b.noEntry("the program has no main and no _start", "to run one function, use --call NAME")
	case b.export(call) || !b.complete || indexRuntime()[call].Name != "":
		return call, nil
	default:
		hint := ""
		if near := diag.Nearest(call, slices.Values(b.functions())); near != "" {
			hint = fmt.Sprintf("did you mean %s?", near)
		}
		return "", b.noEntry(fmt.Sprintf("the program has no symbol %s to call", call), hint)
	}
}

// export reports whether an object defines a symbol. If only a local one has the name, it becomes
// global: a kernel in one file need not say .global for the place where it starts.
func (b *builder) export(name string) bool {
	var local *elf.Symbol
	for _, object := range b.objects {
		for i := range object.Symbols {
			switch symbol := &object.Symbols[i]; {
			case symbol.Name != name || symbol.Section == elf.Undefined || symbol.Type == elf.FileSymbol:
			case symbol.Bind != elf.Local:
				return true
			case local == nil:
				local = symbol
			}
		}
	}
	if local != nil {
		local.Bind = elf.Global
	}
	return local != nil
}

// functions returns the labels of code: the global ones or, if there are none, the others.
func (b *builder) functions() []string {
	var global, local []string
	for _, object := range b.objects {
		for _, symbol := range object.Symbols {
			switch {
			case symbol.Name == "" || symbol.Section < 0 || object.Sections[symbol.Section].Flags&elf.Exec == 0:
			case symbol.Bind == elf.Local:
				local = append(local, symbol.Name)
			default:
				global = append(global, symbol.Name)
			}
		}
	}
	if len(global) == 0 {
		return local
	}
	return global
}

func (b *builder) noEntry(message, hint string) error {
	const listed = 8
	d := diag.Diagnostic{Message: message}
	if hint != "" {
		d.Notes = append(d.Notes, diag.Note{Message: hint})
	}
	if names := b.functions(); len(names) > 0 {
		if len(names) > listed {
			names = append(names[:listed], "...")
		}
		d.Notes = append(d.Notes, diag.Note{Message: "it defines " + strings.Join(names, ", ")})
	}
	return diag.List{d}
}
