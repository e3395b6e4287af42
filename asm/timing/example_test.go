package timing_test

import (
	"log"
	"os"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/asm/timing"
)

func ExampleCode_WriteListing() {
	code, _, err := timing.Read("square.s", []byte("lqd $3, 0($4)\nfm $3, $3, $3\nstqd $3, 0($4)\n"), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := code.WriteListing(os.Stdout, timing.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1  012345                                                  lqd $3, 0($4)
	// 0   -----678901                                            fm $3, $3, $3
	// 1         -----234567                                      stqd $3, 0($4)
}
