package dump_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf/dump"
)

func ExampleWrite() {
	object, _, err := asm.Assemble("add.s", []byte("add: a $3, $4, $5\n bi $lr"), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var text strings.Builder
	if err := dump.Write(&text, dump.Object(object), dump.Options{Disassemble: true, NoBytes: true}); err != nil {
		log.Fatal(err)
	}
	_, code, _ := strings.Cut(text.String(), "Disassembly of section .text:")
	fmt.Print(code)
	// Output:
	// 00000000 <add>:
	//    0:	a	$3,$4,$5
	//    4:	bi	$0
}
