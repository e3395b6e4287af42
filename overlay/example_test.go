package overlay_test

import (
	"fmt"
	"log"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/overlay"
)

func ExampleAnalyzeStack() {
	source := `
	.global	outer, inner
outer:	stqd	$lr, 16($sp)
	ai	$sp, $sp, -32
	brsl	$lr, inner
	ai	$sp, $sp, 32
	lqd	$lr, 16($sp)
	bi	$lr
inner:	ai	$sp, $sp, -160
	ai	$sp, $sp, 160
	bi	$lr
`
	image, _, err := spukit.Build([]spukit.File{{Name: "calls.s", Data: []byte(source)}}, spukit.Options{Call: "outer"})
	if err != nil {
		log.Fatal(err)
	}
	stack := overlay.AnalyzeStack(image)
	fmt.Println(stack.Bytes, stack.Path)
	// Output: 192 [outer inner]
}
