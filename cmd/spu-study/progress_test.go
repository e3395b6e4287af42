package main

import (
	"io"
	"testing"
	"time"
)

func TestProgressLine(t *testing.T) {
	bar := startProgress(io.Discard, 4)
	defer bar.stop()
	bar.advance()
	bar.update("ackley fastcos", 0.5)
	const want = "[#########               ]  38%  1m5s  ackley fastcos"
	if got := bar.line(65200 * time.Millisecond); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
