package embed_test

import (
	"context"
	_ "embed"
	"fmt"
	"log"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/emu"
)

//go:generate go run ../../cmd/spu-as testdata/double.s -o testdata/double.o
//go:generate go run ../../cmd/spu-ld -s testdata/double.o -o testdata/double.elf

//go:embed testdata/double.elf
var kernel []byte

// A host written in Go carries its image with go:embed, and needs no PowerPC object.
func Example_goHost() {
	image, err := elf.ReadImage("double.elf", kernel)
	if err != nil {
		log.Fatal(err)
	}
	machine, err := emu.New(emu.Config{})
	if err != nil {
		log.Fatal(err)
	}
	err = machine.Run(context.Background(), func(t *emu.Thread) error {
		spe, err := machine.NewSPE(emu.SPEOptions{})
		if err != nil {
			return err
		}
		if err := spe.Load(image); err != nil {
			return err
		}
		spe.Start(t)
		spe.WriteMailbox(t, 21)
		fmt.Println(spe.ReadMailbox(t))
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 42
}
