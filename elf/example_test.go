package elf_test

import (
	"fmt"
	"log"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/elf"
)

func ExampleReadImage() {
	built, err := spukit.BuildFS(spukit.Kernels(), spukit.Options{}, "hello.s")
	if err != nil {
		log.Fatal(err)
	}
	file := built.Data // what spu-ld would write

	image, err := elf.ReadImage("hello", file)
	if err != nil {
		log.Fatal(err)
	}
	main, _ := image.Lookup("main")
	fmt.Println(image.Describe(main.Value+16, 0))
	fmt.Printf("%.5s\n", image.Section(".rodata").Data)
	// Output:
	// main+0x10 (hello.s:17)
	// Hello
}
