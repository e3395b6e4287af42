package optimised

import (
	"context"
	"strings"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
)

var library = spukit.MemoryCache()

// run builds a program and returns how it ran, and what it printed. Only a timed run counts cycles as the hardware would.
func run(ctx context.Context, options spukit.Options, timed bool, files ...spukit.File) (*emu.Result, string, error) {
	options.Cache = library
	image, warnings, err := spukit.Build(files, options)
	if err != nil {
		return nil, "", err
	} else if len(warnings) > 0 {
		return nil, "", warnings
	}
	var printed strings.Builder
	machine, err := emu.New(emu.Config{Fast: !timed, Stdout: &printed, MaxCycles: 2e9})
	if err != nil {
		return nil, "", err
	}
	result, err := machine.Execute(ctx, emu.Job{Image: image})
	return result, printed.String(), err
}
