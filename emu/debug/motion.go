package debug

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spukit/spukit/elf"
)

// errResume is how a command lets the program go on.
var errResume = errors.New("the program goes on")

func (d *Debugger) resume(goal func(*thread) bool) error {
	if d.ended {
		return errors.New("the program has ended; go backwards, or run it again")
	}
	d.goal = goal
	return errResume
}

func parseCount(text string) (int, error) {
	if text == "" {
		return 1, nil
	}
	count, err := strconv.ParseUint(text, 0, 24)
	if err != nil || count == 0 {
		return 0, fmt.Errorf("%q is not a count", text)
	}
	return int(count), nil
}

// A stride is the unit of a stepping command.
type stride struct{ byLine, overCalls bool }

// matcher returns a test for the moments at which the current SPE begins a stride.
func (s stride) matcher(from *thread, forwards bool) func(*thread) bool {
	index, deepest := from.index, math.MaxInt
	if s.overCalls {
		deepest = len(from.calls)
	}
	// Steps through source pass over code that has none, such as an overlay's stub and manager.
	inSource := from.location().Line != 0
	var line elf.Location // where the line that it is in began
	if forwards {
		line = from.location()
	}
	return func(t *thread) bool {
		if t.index != index || len(t.calls) > deepest {
			return false
		}
		if s.overCalls && forwards {
			deepest = len(t.calls)
		}
		if !s.byLine {
			return true
		}
		here := t.location()
		if here.Line == 0 && inSource || here.Line != 0 && here.Line == line.Line && here.File == line.File && here.Addr != line.Addr {
			return false
		}
		line = here
		return true
	}
}

func (s stride) forwards(d *Debugger, text string) error {
	count, err := parseCount(text)
	if err != nil {
		return err
	}
	matches := s.matcher(d.current, true)
	return d.resume(func(t *thread) bool {
		if matches(t) {
			count--
		}
		return count == 0
	})
}

func (s stride) backwards(d *Debugger, text string) error {
	count, err := parseCount(text)
	if err != nil {
		return err
	}
	return d.goBack(count, s.matcher(d.current, false))
}

// inCaller returns a test for the moments at which the current SPE is outside its present call.
func (d *Debugger) inCaller() func(*thread) bool {
	index, depth := d.current.index, len(d.current.calls)
	return func(t *thread) bool { return t.index == index && len(t.calls) < depth }
}

func (d *Debugger) finish(string) error {
	returned := d.inCaller()
	return d.resume(func(t *thread) bool {
		if !returned(t) {
			return false
		}
		if result, err := t.scope().Get("$3"); err == nil {
			d.reasons = append(d.reasons, fmt.Sprint("Returned with ", result))
		}
		return true
	})
}

func (d *Debugger) reverseFinish(string) error   { return d.goBack(1, d.inCaller()) }
func (d *Debugger) reverseContinue(string) error { return d.goBack(1, nil) }
func (d *Debugger) proceed(string) error         { return d.resume(nil) }

func (d *Debugger) until(text string) error {
	if text == "" { // the end of a loop: on to a later address
		start := *d.current
		return d.resume(func(t *thread) bool {
			return t.index == start.index && (len(t.calls) < len(start.calls) || len(t.calls) == len(start.calls) && t.pc > start.pc)
		})
	}
	index := d.current.index
	sites, err := findSites(d.current.spe.Image(), d.current.qualify(text))
	if err != nil {
		return err
	}
	return d.resume(func(t *thread) bool { return t.index == index && slices.ContainsFunc(sites, t.isAt) })
}

// rerun is gdb's run: a program at its start goes on, and any other starts again.
func (d *Debugger) rerun(string) error {
	if d.now == firstMoment {
		return d.resume(nil)
	}
	d.edits, d.pending = nil, "continue"
	return d.startReplay(&replay{until: firstMoment})
}

func (d *Debugger) restart(string) error {
	d.edits = nil
	return d.startReplay(&replay{until: firstMoment})
}
