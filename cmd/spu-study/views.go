package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/report"
	"github.com/spukit/spukit/internal/study"
)

func viewFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "stats", Usage: "print each stage's cycles by cause, as spu-run does", DisableDefaultText: true},
		&cli.BoolFlag{Name: "explain", Usage: "say where each stage's cycles went and what to change, as spu-run does", DisableDefaultText: true},
	}
}

// views holds what the view flags need of each stage.
type views []stageView

type stageView struct {
	stage string
	*report.Report
}

// follow returns the settings with which a stage's run is recorded, if any view is wanted.
func (v *views) follow(ctx *cli.Context, stage string, settings study.Settings) study.Settings {
	if !ctx.Bool("stats") && !ctx.Bool("explain") {
		return settings
	}
	var recorder report.Recorder
	settings.Config.OnLoad = recorder.Attach
	settings.Inspect = func(m *emu.Machine) { *v = append(*v, stageView{stage, recorder.Report(m)}) }
	return settings
}

func (v views) write(ctx *cli.Context, w io.Writer) error {
	for _, view := range v {
		fmt.Fprintf(w, "\n=== Stage %s\n\n", view.stage)
		if ctx.Bool("stats") {
			if err := view.WriteStats(w); err != nil {
				return err
			}
		}
		if ctx.Bool("explain") {
			if err := view.WriteExplanation(w); err != nil {
				return err
			}
		}
	}
	return nil
}
