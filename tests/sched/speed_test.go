package sched

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm/sched"
)

// polynomials is a loop of 500 instructions that was unrolled with no thought for the order.
func polynomials() string {
	var b strings.Builder
	b.WriteString("kernel:\nloop:\n")
	for i := range 62 {
		fmt.Fprintf(&b, "lqd $10, %d($4); fma $11, $10, $20, $21; shufb $12, $10, $10, $22; fma $11, $11, $12, $23\n", 16*i)
		fmt.Fprintf(&b, "cflts $11, $11, 4; rotqbyi $12, $11, 4; a $11, $11, $12; stqd $11, %d($5)\n", 16*i)
	}
	b.WriteString("a $4, $4, $6; a $5, $5, $6; ai $3, $3, -1; brnz $3, loop\nbi $lr\n")
	return b.String()
}

// BenchmarkLongLoop schedules loops of 500 instructions. MB/op is all that is allocated, which bounds the memory in use.
func BenchmarkLongLoop(b *testing.B) {
	run := func(name, text string, options sched.Options) {
		b.Run(name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			var loop sched.Loop
			for b.Loop() {
				loop = schedule(b, "kernel.s", []byte(text), options).Loops[0]
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/1e6, "MB/op")
			b.ReportMetric(loop.After/loop.Floor, "cycles/floor")
		})
	}
	run("unrolled", polynomials(), sched.Options{NoAlias: true})
	run("unrolled-aliased", polynomials(), sched.Options{})
	for seed := range uint64(6) {
		g := newGenerator(seed)
		run(fmt.Sprint("random-", seed), g.program(500, true), sched.Options{Chip: g.chip, NoAlias: g.apart})
	}
}
