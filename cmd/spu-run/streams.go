package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spukit/spukit/emu"
)

// errOutputLost ends a run whose output cannot be written. Few kernels look at what printf returns.
var errOutputLost = errors.New("the output of the run is lost")

// tieStreams returns a context that ends when a write of the run fails, and
// lets the end of that context wake a program that waits for input.
func tieStreams(ctx context.Context, config *emu.Config) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	config.Stdin = input{os.Stdin, ctx.Done()}
	config.Stdout, config.Stderr = output{config.Stdout, cancel}, output{config.Stderr, cancel}
	return ctx
}

type output struct {
	io.Writer
	cancel context.CancelCauseFunc
}

func (o output) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if err != nil {
		o.cancel(fmt.Errorf("%w: %w", errOutputLost, err))
	}
	return n, err
}

// An input has its file's Stat, by which the emulator knows a terminal.
type input struct {
	*os.File
	done <-chan struct{}
}

func (in input) Read(p []byte) (int, error) {
	type result struct {
		data []byte
		err  error
	}
	read := make(chan result, 1)
	go func() {
		data := make([]byte, len(p)) // this read may outlive the caller's use of p
		n, err := in.File.Read(data)
		read <- result{data[:n], err}
	}()
	select {
	case r := <-read:
		return copy(p, r.data), r.err
	case <-in.done:
		return 0, context.Canceled
	}
}
