package emu

import (
	"github.com/spukit/spukit/emu/mfc"
	"github.com/spukit/spukit/emu/pipeline"
	"github.com/spukit/spukit/isa"
)

// wiring is an SPE as its MFC sees it. It keeps these methods out of the API.
type wiring SPE

func (w *wiring) Wrote(lsa, size uint32, by *mfc.Command) {
	if by != nil && by.Unit == w.unit && !by.Proxy {
		w.core.Overwritten(lsa, size, by.Site.PC)
	} else {
		w.core.Invalidate(lsa, size)
	}
	for _, o := range w.observers {
		if o.OnWrite != nil {
			o.OnWrite(lsa, size, by)
		}
	}
}

func (w *wiring) Changed() {
	(*SPE)(w).nudge()
	w.machine.changed()
}

func (w *wiring) Fail(err *mfc.Error) {
	s := (*SPE)(w)
	switch {
	case s.runner == nil: // no Run is left to return it
		s.machine.end(s.refusal(err))
	case s.failure == nil:
		s.failure = s.refusal(err)
		s.nudge()
	}
}

func (w *wiring) MailboxOverrun(lost, word uint32, by *mfc.Command) {
	sender := w
	if by != nil {
		if other, ok := by.Unit.SPU().(*wiring); ok {
			sender = other
		}
	}
	if sender.checker != nil {
		sender.checker.MailboxOverrun(w.program.Name, lost, word, by)
	}
}

func (w *wiring) Control() (status, nextPC uint32) {
	status = w.stop.Status()
	if w.blocked {
		status |= statusWaiting
	}
	return status, w.core.PC | (*SPE)(w).interruptBit()
}

func (w *wiring) SetNextPC(value uint32) {
	if w.runner == nil {
		w.core.PC, w.core.Interrupts = value&isa.AddressMask, value&1 != 0
	}
}

func (w *wiring) SetRunning(running bool) {
	s := (*SPE)(w)
	s.pausing = !running
	if running && !s.active {
		s.fresh = false
		s.start(s.machine)
	}
	s.nudge()
}

// An Observer follows an SPE, for a view or a debugger. Each field may be nil.
// Observing changes no result and no cycle count. DMA commands are observed
// through [SPE.MFC].
type Observer struct {
	// Instructions hears of each instruction. Its cycles are those of the core's
	// clock: see [SPE.MachineCycle].
	Instructions pipeline.Listener
	// OnRun is called at the end of each stretch, on the machine's clock, for which
	// the context has held a physical SPE. The end of the run ends it too.
	OnRun func(from, to uint64)
	// OnWait is called at the end of each wait on a channel, or of the run.
	OnWait func(Wait)
	// OnWrite is called after a range of local store has been written from
	// outside the SPU: by a command of any SPE or, if that is nil, by the host.
	OnWrite func(lsa, size uint32, by *mfc.Command)
	// OnBreak is called when the core's Break hook asks for it. The whole machine
	// stands still until it returns. An error ends the run.
	OnBreak func() error
}

// A Wait is a time for which a channel blocked an SPU, on the machine's clock.
type Wait struct {
	Channel  uint8
	PC       uint32
	From, To uint64
}

// Observe adds an observer, which stays until Close.
func (s *SPE) Observe(o Observer) {
	s.observers = append(s.observers, o)
	switch {
	case o.Instructions == nil || s.core == nil:
	case s.core.Listener == nil:
		s.core.Listener = o.Instructions
	default:
		s.core.Listener = listeners{s.core.Listener, o.Instructions}
	}
}

type listeners [2]pipeline.Listener

func (l listeners) Listen(e *pipeline.Event) {
	l[0].Listen(e)
	l[1].Listen(e)
}

// Blocked returns the channel that the SPU is waiting on, if it is.
func (s *SPE) Blocked() (channel uint8, ok bool) { return s.exit.Inst.RA(), s.blocked }

// atBreakpoint lets the observers look, and reports whether the run goes on.
func (s *SPE) atBreakpoint() bool {
	s.passParameters()
	for _, o := range s.observers {
		if o.OnBreak != nil && !s.machine.ended {
			if err := o.OnBreak(); err != nil {
				s.machine.end(err)
			}
		}
	}
	return s.machine.goesOn()
}
