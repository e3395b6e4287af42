package debug_test

import (
	"bufio"
	"context"
	"log"
	"os"
	"strings"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/debug"
)

func ExampleDebugger() {
	source := `
count:	il	$4, 1000
again:	ai	$4, $4, -1
	brnz	$4, again
	bi	$lr
`
	image, _, err := spukit.Build([]spukit.File{{Name: "count.s", Data: []byte(source)}}, spukit.Options{Call: "count"})
	if err != nil {
		log.Fatal(err)
	}
	commands := bufio.NewReader(strings.NewReader("stepi 4\nprint $4:i32:1\n"))
	debugger := debug.New(func() (string, error) { return commands.ReadString('\n') }, os.Stdout)
	_, err = debugger.Run(emu.Config{}, func(config emu.Config) (*emu.Result, error) {
		machine, err := emu.New(config)
		if err != nil {
			return nil, err
		}
		return machine.Execute(context.Background(), emu.Job{Image: image, Call: "count"})
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// SPE 0, cycle 0: count (count.s:2)
	//     2 | count:	il	$4, 1000
	// SPE 0, cycle 23: again+0x4 (count.s:4)
	//     4 | 	brnz	$4, again
	// $4 = 998
}
