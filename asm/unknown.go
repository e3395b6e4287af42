package asm

import (
	"slices"
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
	"github.com/spukit/spukit/isa"
)

// This file explains a word that is no instruction, directive or macro.

func (a *assembler) unknownWord() error {
	word := a.head.In(a.text)
	var p *problem
	if a.head.Kind != syntax.Name {
		p = problemAt(a.head.Span, "expected a label, an instruction or a directive, found '%s'", word)
		if a.head.Kind == syntax.Invalid {
			p.message = syntax.ExplainInvalid(word)
		}
		p.unknownWord = true
		return p
	}
	lower := strings.ToLower(word)
	if strings.HasPrefix(lower, ".cfi_") {
		return problemAt(a.head.Span, "the SPU has no call-frame directives such as %s", word)
	}
	if word[0] == '.' {
		p = problemAt(a.head.Span, "unknown directive %s", word)
	} else {
		p = problemAt(a.head.Span, "unknown instruction %s", word)
	}
	p.unknownWord = true
	if advice := foreignWords[lower]; advice != "" {
		return p.note("%s", advice)
	}
	if file := a.fileWithMacro(lower); file != "" {
		return p.note("it is a macro of the runtime: put .include %q before it", file)
	}
	if p.addSuggestion(lower, slices.Values(a.knownWords(word[0] == '.'))); len(p.notes) == 0 && a.input.scanner.Peek() == '\n' {
		p.addNote("a label needs a colon after it")
	}
	return p
}

// foreignWords has advice for what people bring from other assemblers.
var foreignWords = map[string]string{
	"add": "a adds registers and ai a constant", "addi": "ai adds a constant",
	"sub": "sf rt, ra, rb computes rb - ra", "mov": "lr copies a register and il loads a constant",
	"li": "il loads a constant, and ila an address", "mul": "mpy multiplies 16-bit integers and fm floats",
	"ret": "bi $lr returns", "call": "brsl $lr, function calls", "jmp": "br jumps", "b": "br jumps",
	"not": "nor rt, ra, ra complements", "set": "write .set, with its dot", ".dword": ".quad emits 8 bytes",
	"sections": "this looks like a linker script, whose name should end in .ld",
}

func (a *assembler) knownWords(dotted bool) (words []string) {
	if dotted {
		for name, d := range a.directives {
			if d.role != refused {
				words = append(words, "."+name)
			}
		}
	} else {
		for m := range isa.Mnemonics() {
			words = append(words, m.Name)
		}
	}
	if a.suggestionWork += len(a.keywords); a.suggestionWork < maxSuggestionWork {
		for _, k := range a.keywords {
			if k.macro != nil {
				words = append(words, k.macro.name)
			}
		}
	}
	return words
}
