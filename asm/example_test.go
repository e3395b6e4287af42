package asm_test

import (
	"fmt"

	"github.com/spukit/spukit/asm"
)

func ExampleAssemble() {
	object, _, err := asm.Assemble("add.s", []byte("add: a $3, $4, $5\n bi $lr"), asm.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%x\n", object.Section(".text").Data)

	_, _, err = asm.Assemble("add.s", []byte("ai $3, $3, 512"), asm.Options{})
	fmt.Println(err)
	// Output:
	// 1801420335000000
	// add.s:1:12: error: 512 does not fit the immediate of ai (-512 to 511)
	//     1 | ai $3, $3, 512
	//       |            ^~~
	// note: load the constant with il, then add with a
}
