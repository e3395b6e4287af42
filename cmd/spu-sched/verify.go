package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/internal/english"
	"github.com/spukit/spukit/internal/runspec"
	"github.com/spukit/spukit/internal/verify"
	"github.com/spukit/spukit/isa"
)

// check runs the program with its first file as it was and as scheduled. It returns what to tell the user if the results are equal.
func check(ctx *cli.Context, spec *runspec.Spec, files []spukit.File, scheduled []byte) (string, error) {
	before, _, err := spukit.Build(files, spec.Build)
	if err != nil {
		return "", err
	}
	after, _, err := spukit.Build(slices.Concat([]spukit.File{{Name: files[0].Name, Data: scheduled}}, files[1:]), spec.Build)
	if err != nil {
		return "", fmt.Errorf("the scheduled program cannot be built: %w", err)
	}
	spec.Config.Stdin = os.Stdin
	runs, err := verify.Both(ctx.Context, *spec, before, after)
	if err != nil {
		return "", err
	}
	if differences := verify.Differences(runs[0], runs[1], compared(ctx, spec)); len(differences) > 0 {
		message := "the results differ, so nothing is written:\n  " + strings.Join(differences, "\n  ")
		if ctx.Bool("no-alias") || strings.Contains(string(files[0].Data), "no-alias") {
			message += "\nCheck that accesses through different base registers really never overlap."
		}
		return "", errors.New(message)
	}
	var verdict strings.Builder
	if err := errors.Join(runs[1].Print(&verdict), runs[1].Save()); err != nil {
		return "", err
	}
	old, now := runs[0].Result.Cycles, runs[1].Result.Cycles
	fmt.Fprintf(&verdict, "The results are equal. Cycles: %s before, %s after, ", english.Number(old), english.Number(now))
	if now <= old {
		fmt.Fprintf(&verdict, "%s saved (%s).\n", english.Number(old-now), english.Percent(old-now, old))
	} else {
		fmt.Fprintf(&verdict, "%s lost (%s).\n", english.Number(now-old), english.Percent(now-old, old))
	}
	return verdict.String(), nil
}

// compared returns the registers that must be equal: those of --print and, after --call, the results and all that a function preserves.
func compared(ctx *cli.Context, spec *runspec.Spec) (registers []int) {
	for r := range isa.NumRegs {
		returned := r >= isa.FirstPreserved || r >= isa.FirstArgument && r < isa.FirstArgument+max(ctx.Int("results"), 1)
		printed := slices.ContainsFunc(spec.Prints, func(query string) bool {
			target, _, _ := strings.Cut(query, ":")
			return target == fmt.Sprintf("$%d", r)
		})
		if printed || returned && spec.Build.Call != "" {
			registers = append(registers, r)
		}
	}
	return registers
}
