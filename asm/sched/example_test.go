package sched_test

import (
	"fmt"
	"log"

	"github.com/spukit/spukit/asm/sched"
)

func ExampleSchedule() {
	source := `
	.global	sum
sum:	lqd	$6, 0($4)
	fa	$3, $3, $6
	ai	$4, $4, 16
	ai	$5, $5, -1
	brnz	$5, sum
	bi	$lr
`
	result, err := sched.Schedule("sum.s", []byte(source), sched.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// result.Source is the new text. No order of this loop beats the latency of fa.
	loop := result.Loops[0]
	fmt.Println(loop.Label, "has a floor of", loop.Floor, "cycles, and is faster:", loop.After < loop.Before)
	// Output: sum has a floor of 6 cycles, and is faster: true
}
