package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/spukit/spukit/emu"
)

const viewCategory = "Views"

func viewFlags() []cli.Flag { return nil }

// views are the reports on a run that the flags ask for.
type views struct{}

func newViews(*cli.Context, io.Writer) (*views, error) { return &views{}, nil }

func (*views) attach(*emu.SPE) {}

// finish writes the views, however the run ended.
func (*views) finish(*emu.Machine) error { return nil }
