package link_test

import (
	"fmt"
	"log"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf/link"
)

func ExampleLink() {
	var inputs []link.Input
	for _, source := range []string{
		".global _start\n_start: brsl $lr, finish",
		".global finish\nfinish: stop 0x2000",
	} {
		object, _, err := asm.Assemble("part.s", []byte(source), asm.Options{})
		if err != nil {
			log.Fatal(err)
		}
		inputs = append(inputs, link.Object(object))
	}
	result, err := link.Link(inputs, link.Options{SectionStart: map[string]uint32{".text": 0x1000}})
	if err != nil {
		log.Fatal(err)
	}
	finish, _ := result.Image.Lookup("finish")
	fmt.Printf("entry %#x, finish %#x\n", result.Image.Entry, finish.Value)
	// Output: entry 0x1000, finish 0x1004
}
