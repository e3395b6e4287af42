// Command spu-run assembles, links and runs an SPU program on a simulated Cell.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/command"
	"github.com/spukit/spukit/internal/runspec"
)

// statusCannotRun is the exit status when the program cannot be built or loaded, or a result not written.
const statusCannotRun = 125

const description = `Takes .s, .S, .o and .a files and linker scripts, or one executable. It links in
memory, taking from the runtime whatever is still undefined, and starts at _start
or calls main. Standard output is the program's and --print's alone.

Exit status: the program's own; 124 at --max-cycles; 125 if it cannot be built or
loaded; 126 for a fault or a deadlock.

Examples:
  spu-run --stats hello.s
  spu-run scale.s --call scale --set '$3=f32:1,2,3,4' --set '$4=f32:0.5' --print '$3:f32'
  spu-run filter.s --spes 6 --buffer in=@in.raw --buffer out=1M --save out=out.raw
  spu-run --test exercises/*.s
  spu-run --write-kernels kernels`

func main() {
	c := &command.Command{FailureStatus: statusCannotRun, Interruptible: true, App: cli.App{
		Name:        "spu-run",
		Usage:       "assemble, link and run an SPU program, exact to the bit and the cycle",
		UsageText:   "spu-run [flags] FILE... [-- program arguments]",
		Description: description,
		Flags: slices.Concat(runspec.Flags(), viewFlags(), testFlags(), []cli.Flag{
			&cli.StringFlag{Category: viewCategory, Name: "json", Usage: "write the result for scripts to `FILE`, also after a fault"},
			&cli.StringFlag{Name: "write-kernels", Usage: "copy the runtime, lessons, examples and case studies into `DIR`"},
		}),
	}}
	c.Action = func(ctx *cli.Context) error { return run(c, ctx) }
	os.Exit(c.Main(os.Args))
}

func run(c *command.Command, ctx *cli.Context) error {
	if dir := ctx.String("write-kernels"); dir != "" {
		return os.CopyFS(dir, spukit.Kernels())
	}
	paths := ctx.Args().Slice()[:ctx.NArg()-len(c.Rest)]
	if len(paths) == 0 {
		return errors.New("no input files; see spu-run --help")
	}
	if ctx.Bool("test") || ctx.Bool("update") {
		return test(c, ctx, paths)
	}
	spec, err := runspec.FromFlags(ctx)
	if err != nil {
		return err
	}
	spec.Args = append([]string{paths[0]}, c.Rest...)
	spec.Config.Stdin, spec.Config.Stdout, spec.Config.Stderr = os.Stdin, c.Writer, c.ErrWriter
	spec.Config.OnWarning = func(warning emu.Diagnostic) { c.Report(warning) }

	views, err := newViews(ctx, c.ErrWriter)
	if err != nil {
		return err
	}
	files, err := spukit.ReadFiles(paths...)
	if err != nil {
		return err
	}
	image, warnings, err := spukit.Build(files, spec.Build)
	if err != nil {
		return err
	}
	c.Report(warnings)

	spec.Config.OnLoad = views.attach
	r, err := spec.NewRun()
	if err != nil {
		return err
	}
	result, failure := r.Execute(ctx.Context, image)
	if result == nil {
		return failure
	}
	return conclude(c, ctx, r, views, result)
}

// conclude gives all that was asked for about a run, and returns its exit status.
func conclude(c *command.Command, ctx *cli.Context, r *runspec.Run, views *views, result *emu.Result) error {
	problems := []error{r.Print(c.Writer)}
	if result.Error != nil {
		c.Report(*result.Error)
	} else {
		problems = append(problems, r.Save()) // a run that failed must not replace good files
	}
	problems = append(problems, views.finish(r.Machine))
	if path := ctx.String("json"); path != "" {
		problems = append(problems, command.WriteOutput(path, 0o666, func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(result)
		}))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("after the run: %w", err)
	}
	if result.Status != 0 {
		return &command.ExitError{Status: result.Status}
	}
	return nil
}
