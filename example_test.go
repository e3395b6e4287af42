package spukit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/isa"
)

func ExampleBuild() {
	source := `
square:	mpyu	$3, $3, $3
	bi	$lr
`
	image, _, err := spukit.Build([]spukit.File{{Name: "square.s", Data: []byte(source)}}, spukit.Options{Call: "square"})
	if err != nil {
		log.Fatal(err)
	}
	machine, err := emu.New(emu.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := machine.Execute(context.Background(), emu.Job{Image: image, Call: "square", Prepare: func(s *emu.SPE) error {
		s.SetRegister(3, isa.Words(1, 2, 3, 12))
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.SPEs[0].Registers[3].Word(3), "after", result.SPEs[0].Instructions, "instructions")
	// Output: 144 after 2 instructions
}
