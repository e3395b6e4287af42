package emu_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/isa"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func build(source string) *elf.Image {
	image, _, err := spukit.Build([]spukit.File{{Name: "kernel.s", Data: []byte(source)}}, spukit.Options{})
	return must(image, err)
}

// load returns a context that holds an image.
func load(m *emu.Machine, image *elf.Image, options emu.SPEOptions) *emu.SPE {
	spe := must(m.NewSPE(options))
	return must(spe, spe.Load(image))
}

func run(m *emu.Machine, main func(*emu.Thread) error) {
	if err := m.Run(context.Background(), main); err != nil {
		log.Fatal(err)
	}
}

// An SPE fetches four floats from main memory, squares them and puts them back.
func Example() {
	image := build(`
	.include "dma.inc"
	.comm	vector, 16, 16
	.global	main
main:	ila	$10, vector
	il	$11, 16
	il	$12, 0
	dma_get	$10, $4, $11, $12
	dma_wait $12
	lqd	$13, 0($10)
	fm	$13, $13, $13
	stqd	$13, 0($10)
	dma_put	$10, $4, $11, $12
	dma_wait $12
	il	$3, 0
	bi	$0`)

	m := must(emu.New(emu.Config{}))
	data := must(m.Alloc("data", 16))
	run(m, func(t *emu.Thread) error {
		vector := []float32{1, 2, 3, 4}
		if err := data.Store(0, vector); err != nil {
			return err
		}
		spe := load(m, image, emu.SPEOptions{})
		spe.SetArgs(data.Addr(), 0)
		stop := must(spe.Run(t))
		err := data.Load(0, vector)
		fmt.Println(stop.Reason, stop.Code, vector)
		return err
	})
	// Output: exit 0 [1 4 9 16]
}

// With no host program, sixteen copies each add 1 to a word of main memory.
func ExampleMachine_Execute() {
	image := build(`
	.include "mutex.inc"
	.comm	line, 128, 128
	.global	_start
_start:	ila	$10, line
	il	$11, 1
	atomic_add $12, $4, $11, $10
	stop	0x2000`)

	m := must(emu.New(emu.Config{Model: emu.QS20}))
	counter := must(m.Alloc("counter", 4))
	result := must(m.Execute(context.Background(), emu.Job{Image: image, SPEs: 16, Argp: counter.Addr()}))
	var count uint32
	err := counter.Load(0, &count)
	fmt.Println(result.Status, count, err)
	// Output: 0 16 <nil>
}

// Run returns at a stop instruction, and calling it again goes on from there.
func ExampleSPE_Run() {
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(".global _start; _start: stop 0x10; stop 0x11; stop 0x2005"), emu.SPEOptions{})
	run(m, func(t *emu.Thread) error {
		for {
			stop, err := spe.Run(t)
			fmt.Printf("%s %#x\n", stop.Reason, stop.Code)
			if stop.Reason != emu.Signaled {
				return err
			}
		}
	})
	// Output:
	// stop 0x10
	// stop 0x11
	// exit 0x5
}

const adder = `
	.global	_start
_start:	rdch	$3, $SPU_RdInMbox
	rdch	$4, $SPU_RdInMbox
	a	$3, $3, $4
	wrch	$SPU_WrOutMbox, $3
	stop	0x2000`

func ExampleSPE_WriteMailbox() {
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(adder), emu.SPEOptions{})
	run(m, func(t *emu.Thread) error {
		spe.Start(t)
		spe.WriteMailbox(t, 40, 2)
		fmt.Println(spe.ReadMailbox(t))
		return nil
	})
	// Output: 42
}

// In OR mode, signals add up until the SPU reads them.
func ExampleSPE_Signal1() {
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(`
	.global	_start
_start:	rdch	$3, $SPU_RdSigNotify1
	wrch	$SPU_WrOutMbox, $3
	stop	0x2000`), emu.SPEOptions{Signal1OR: true})
	run(m, func(t *emu.Thread) error {
		spe.Signal1(t, 0b001)
		spe.Signal1(t, 0b100)
		spe.Start(t)
		fmt.Printf("%03b\n", spe.ReadMailbox(t))
		return nil
	})
	// Output: 101
}

// The host fetches a variable from local store through the proxy queue.
func ExampleSPE_DMA() {
	image := build(`.global _start; _start: stop 0x2000; .data; .balign 16; greeting: .ascii "hello"; .balign 16`)
	greeting, _ := image.Lookup("greeting")
	m := must(emu.New(emu.Config{}))
	spe, data := load(m, image, emu.SPEOptions{}), must(m.Alloc("data", 16))
	run(m, func(t *emu.Thread) error {
		const tag = 3
		if err := spe.DMA(t, emu.Request{Op: emu.Put, LSA: greeting.Value, EA: data.Addr(), Size: 16, Tag: tag}); err != nil {
			return err
		}
		spe.WaitDMA(t, 1<<tag)
		text := make([]byte, 5)
		must(data.ReadAt(text, 0))
		fmt.Printf("%s\n", text)
		return nil
	})
	// Output: hello
}

// The host serves whichever SPE finishes first.
func ExampleThread_WaitEvent() {
	image := build(`
	.global	_start
_start:	rdch	$3, $SPU_RdInMbox
1:	ai	$3, $3, -1
	brnz	$3, 1b
	wrch	$SPU_WrOutIntrMbox, $3
	stop	0x2000`)
	m := must(emu.New(emu.Config{}))
	run(m, func(t *emu.Thread) error {
		for _, work := range []uint32{3000, 1000, 2000} {
			spe := load(m, image, emu.SPEOptions{})
			spe.WriteMailbox(t, work)
			spe.Start(t)
		}
		for range m.SPEs() {
			spe, _ := t.WaitEvent(emu.InterruptMailboxFull, emu.Forever, m.SPEs()...)
			spe.ReadInterruptMailbox(t)
			fmt.Println(spe)
		}
		return nil
	})
	// Output:
	// SPE 1
	// SPE 2
	// SPE 0
}

// A stop code from 0x2100 up calls the host with the word that follows it.
func ExampleCallback() {
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(".global _start; _start: stop 0x2110; .long 7; stop 0x2000"), emu.SPEOptions{
		Callbacks: map[uint32]emu.Callback{0x2110: func(_ *emu.Thread, spe *emu.SPE, data uint32) error {
			fmt.Println(spe, "says", data)
			return nil
		}},
	})
	run(m, func(t *emu.Thread) error {
		stop, err := spe.Run(t)
		fmt.Println(stop.Reason)
		return err
	})
	// Output:
	// SPE 0 says 7
	// exit
}

// One thread for each SPE, as with libspe2. Launches and the host's own work cost simulated time.
func ExampleThread_Go() {
	image := build(".global _start; _start: stop 0x2000")
	m := must(emu.New(emu.Config{Model: emu.QS20, LaunchCycles: 3_200_000})) // a millisecond
	run(m, func(t *emu.Thread) error {
		var threads []*emu.Thread
		for range 4 {
			threads = append(threads, t.Go(func(t *emu.Thread) error {
				_, err := load(m, image, emu.SPEOptions{}).Run(t)
				return err
			}))
		}
		t.Join(threads...)
		t.Sleep(m.Cycles(500 * time.Microsecond))
		return nil
	})
	fmt.Println(m.Duration(m.Now()).Round(time.Microsecond))
	// Output: 4.5ms
}

// A context.Context ends a run that would go on for ever.
func ExampleMachine_Run() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(".global _start; _start: br _start"), emu.SPEOptions{})
	err := m.Run(ctx, func(t *emu.Thread) error {
		_, err := spe.Run(t)
		return err
	})
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

// The host sends one word of two, and both sides wait for ever.
func ExampleError() {
	m := must(emu.New(emu.Config{}))
	spe := load(m, build(adder), emu.SPEOptions{})
	err := m.Run(context.Background(), func(t *emu.Thread) error {
		spe.Start(t)
		spe.WriteMailbox(t, 40)
		spe.ReadMailbox(t)
		return nil
	})
	if e, ok := errors.AsType[*emu.Error](err); ok {
		fmt.Printf("%s:%d: %s\n", e.File, e.Line, e.Message)
	}
	// Output: kernel.s:4: deadlock; SPE 0 waits on SPU_RdInMbox (channel 29): the inbound mailbox is empty
}

// The host reads and writes local store by the image's symbols.
func ExampleSPE_LocalStore() {
	image := build(`
	.comm	vector, 16, 16
main:	lqa	$3, vector
	a	$3, $3, $3
	stqa	$3, vector
	il	$3, 0
	bi	$0`)
	vector, _ := image.Lookup("vector")

	m := must(emu.New(emu.Config{}))
	must(m.Execute(context.Background(), emu.Job{Image: image, Prepare: func(spe *emu.SPE) error {
		return spe.LocalStore().Store(int64(vector.Value), []int32{1, 2, 3, 4})
	}}))
	var doubled [4]int32
	err := m.SPEs()[0].LocalStore().Load(int64(vector.Value), &doubled)
	fmt.Println(doubled, err)
	// Output: [2 4 6 8] <nil>
}

// An observer hears of each DMA command, and of each instruction with its cycle.
func ExampleSPE_Observe() {
	image := build(`
	.include "dma.inc"
	.comm	line, 128, 128
	.global	_start
_start:	ila	$10, line
	il	$11, 128
	il	$12, 5
	dma_get	$10, $4, $11, $12
	dma_wait $12
	lqd	$13, 0($10)
	fm	$13, $13, $13
	stop	0x2000`)

	var arrived, loaded uint64
	m := must(emu.New(emu.Config{OnLoad: func(spe *emu.SPE) {
		spe.Observe(emu.Observer{
			OnDMA: func(r emu.Request, _, completed uint64) {
				fmt.Println(r.Op, "of", r.Size, "bytes with tag", r.Tag)
				arrived = completed
			},
			OnInstruction: func(_ uint32, inst isa.Inst, cycle uint64) {
				switch inst.Op() {
				case isa.LQD:
					fmt.Println("lqd comes after it:", arrived > 0 && cycle > arrived)
					loaded = cycle
				case isa.FM:
					fmt.Println("fm waits", cycle-loaded, "cycles for the load")
				}
			},
		})
	}}))
	must(m.Execute(context.Background(), emu.Job{Image: image, Argp: must(m.Alloc("data", 128)).Addr()}))
	// Output:
	// get of 128 bytes with tag 5
	// lqd comes after it: true
	// fm waits 6 cycles for the load
}
