package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spukit/spukit/internal/command"
)

// A progress bar appears on a terminal once the work has taken a second, and erases itself at the end.
type progress struct {
	stop func()

	mu          sync.Mutex
	steps, done int
	label       string
	part        float64 // of the step that is under way
}

func startProgress(w io.Writer, steps int) *progress {
	const delay, interval, erase = time.Second, 200 * time.Millisecond, "\r\x1b[K"
	p := &progress{steps: steps, stop: func() {}}
	if !command.IsTerminal(w) {
		return p
	}
	quit, start := make(chan struct{}), time.Now()
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := delay; ; wait = interval {
			select {
			case <-quit:
				fmt.Fprint(w, erase)
				return
			case <-time.After(wait):
				fmt.Fprint(w, erase, p.line(time.Since(start)))
			}
		}
	})
	p.stop = func() {
		close(quit)
		drawing.Wait()
	}
	return p
}

func (p *progress) update(label string, part float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label, p.part = label, part
}

func (p *progress) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.part = p.done+1, 0
}

func (p *progress) line(elapsed time.Duration) string {
	const width = 24
	p.mu.Lock()
	defer p.mu.Unlock()
	fraction := (float64(p.done) + p.part) / float64(p.steps)
	return fmt.Sprintf("[%-*s] %3.0f%%  %v  %.32s", width, strings.Repeat("#", int(fraction*width)), 100*fraction, elapsed.Round(time.Second), p.label)
}
