// Package emu runs SPU programs on a simulated Cell, exact to the bit and the cycle.
//
// [Machine.Execute] runs an image with no host program, as spu-run does. For
// anything more, [Machine.Run] runs Go code as the host, with an API shaped
// like libspe2: an [SPE] is a context to load, run and talk to, and a [Thread]
// is a host thread. SPEs, DMA and threads share one simulated clock and never
// run in parallel, so the same input always gives the same result.
//
// A Machine is not for concurrent use, but any number of machines may run at once.
package emu

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"sync/atomic"
	"time"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/emu/check"
	"github.com/spukit/spukit/emu/hostcall"
	"github.com/spukit/spukit/emu/internal/clock"
	"github.com/spukit/spukit/emu/jit"
	"github.com/spukit/spukit/emu/memory"
	"github.com/spukit/spukit/emu/mfc"
	"github.com/spukit/spukit/internal/diag"
)

// A Diagnostic is a warning or an error, with its source line.
type Diagnostic = diag.Diagnostic

// A Model names a machine.
type Model string

// The models.
const (
	PS3  Model = "ps3"  // 6 SPEs; the default
	QS20 Model = "qs20" // 16 SPEs
	QS22 Model = "qs22" // 16 SPEs of the PowerXCell 8i
)

// An Engine is a way to execute SPU code. All give the same results and cycles.
type Engine string

// The engines.
const (
	Auto        Engine = "auto" // the fastest that the host allows; the default
	Interpreter Engine = "interp"
	JIT         Engine = "jit"
)

// Checks says what happens when a program makes a mistake that the hardware
// would let pass. What the hardware refuses is a fault at every level.
type Checks uint8

// The levels of checking.
const (
	Warn     Checks = iota // report each place once, and go on
	Strict                 // stop, and also check registers and the calling convention
	NoChecks               // do not look
)

// A Config describes a machine. The zero value is a PS3 with timing and
// warnings, whose programs have no input, output or files.
type Config struct {
	Model  Model
	Engine Engine
	Checks Checks
	Fast   bool // an instruction takes one cycle; DMA keeps its timing
	JIT    jit.Options

	// MaxCycles ends a run that takes longer. Zero is no limit.
	MaxCycles uint64
	// LaunchCycles is the host's cost of starting a freshly loaded SPE.
	// Launches are made one at a time, whichever threads ask for them.
	LaunchCycles uint64

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Dir is the only folder whose files programs can reach.
	Dir string

	// OnWarning is given each warning as it arises. The Result has them too.
	OnWarning func(Diagnostic)
	// OnLoad is called whenever an SPE has been loaded, to attach views to it.
	OnLoad func(*SPE)
}

// A Machine is a Cell system: SPEs, main memory, host threads and their clock.
type Machine struct {
	config  Config
	model   mfc.Model
	clock   clock.Queue
	memory  memory.Space
	chip    *mfc.Chip
	root    *os.Root
	host    *hostcall.Host
	heap    heap
	buffers map[string]*memory.Buffer
	images  map[*elf.Image]*memory.Buffer // the copies in main memory

	translations *jit.Cache // nil for the interpreter

	spes []*SPE // all that were ever made
	open [maxSPEs]*SPE
	turns
	launchedAt uint64 // when the last launch is over

	threads  []*Thread // those that have not returned
	watchers []*Thread // those in WaitUntil
	current  *Thread

	warnings []Diagnostic
	warned   check.Seen

	limit    uint64 // the first cycle beyond MaxCycles
	started  bool
	ended    bool
	err      error // why it ended, unless all went well
	status   int
	canceled atomic.Bool
}

var errStarted = errors.New("a machine runs only once")

// New returns a machine with empty memory and no SPE contexts.
func New(config Config) (*Machine, error) {
	m := &Machine{
		config:  config,
		limit:   Forever,
		buffers: map[string]*memory.Buffer{},
		images:  map[*elf.Image]*memory.Buffer{},
	}
	switch config.Model {
	case PS3, "":
		m.model = mfc.PS3()
	case QS20:
		m.model = mfc.QS20()
	case QS22:
		m.model = mfc.QS22()
	default:
		return nil, fmt.Errorf("unknown machine %q: the machines are %s, %s and %s", config.Model, PS3, QS20, QS22)
	}
	switch config.Engine {
	case Interpreter:
	case Auto, JIT, "":
		var err error
		if m.translations, err = jit.New(config.JIT); err != nil && config.Engine == JIT {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("unknown engine %q: the engines are %s, %s and %s", config.Engine, Auto, Interpreter, JIT)
	}
	if config.Dir != "" {
		var err error
		if m.root, err = os.OpenRoot(config.Dir); err != nil {
			return nil, err
		}
	}
	m.host = hostcall.New(hostcall.Config{Stdin: config.Stdin, Stdout: config.Stdout, Stderr: config.Stderr, Root: m.root})
	m.heap = heap{&m.memory, map[uint64]*memory.Buffer{}}
	m.memory.Avoid(speBase, maxSPEs*speSpacing)
	m.chip = mfc.NewChip(&m.model, &m.clock, &m.memory)
	m.seats = make([]*SPE, m.model.SPEs)
	return m, nil
}

// Config returns what the machine was made from.
func (m *Machine) Config() Config { return m.config }

// Parameters returns the machine's table: its SPEs, clock rates and DMA timing.
func (m *Machine) Parameters() mfc.Model { return m.model }

// Memory returns the effective-address space.
func (m *Machine) Memory() *memory.Space { return &m.memory }

// Host returns the files and streams that the machine's programs share.
func (m *Machine) Host() *hostcall.Host { return m.host }

// SPEs returns every context, closed ones too, in the order of their making.
func (m *Machine) SPEs() []*SPE { return m.spes }

// Now returns the current cycle.
func (m *Machine) Now() uint64 { return m.clock.Now() }

// Duration returns the simulated time that some cycles take.
func (m *Machine) Duration(cycles uint64) time.Duration {
	return time.Duration(scale(cycles, uint64(time.Second), m.model.ClockHz.Value))
}

// Cycles is the reverse of Duration.
func (m *Machine) Cycles(d time.Duration) uint64 {
	return scale(uint64(max(d, 0)), m.model.ClockHz.Value, uint64(time.Second))
}

// scale returns n × by / over, for rates whose product fits in 64 bits, and at most endOfTime.
func scale(n, by, over uint64) uint64 {
	if n/over >= endOfTime/by {
		return endOfTime
	}
	return n/over*by + n%over*by/over
}

// endOfTime, over forty simulated years, keeps sums of cycles from overflowing.
const endOfTime = 1 << 62

// Alloc returns zeroed main memory, aligned to at least 128 bytes. Images
// loaded afterwards find the buffer's address in their slot _EAR_name.
func (m *Machine) Alloc(name string, size uint64) (*memory.Buffer, error) {
	if old := m.buffers[name]; old != nil && old.Addr() != 0 {
		return nil, fmt.Errorf("there is already a buffer named %s", name)
	}
	buffer, err := m.memory.Alloc(name, size)
	if err != nil {
		return nil, err
	}
	m.buffers[name] = buffer
	return buffer, nil
}

// Buffers returns what Alloc has made, by name.
func (m *Machine) Buffers() map[string]*memory.Buffer { return maps.Clone(m.buffers) }

// Run runs main as the first host thread, until every thread has returned.
// A machine runs once.
//
// The run ends early when a thread returns an error, which Run then returns,
// and with an *Error at a deadlock, at Config.MaxCycles, at a mistake under
// Strict, or when ctx is done. Threads that are still waiting then never go
// on, though their deferred calls run.
func (m *Machine) Run(ctx context.Context, main func(*Thread) error) (err error) {
	if m.started {
		return errStarted
	}
	m.started = true
	defer func() { err = m.shutDown() }()
	m.canceled.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { m.canceled.Store(true) })()

	idle := 0
	if limit := m.config.MaxCycles; limit != 0 && limit < endOfTime {
		m.limit = limit + 1
		m.clock.NewTimer(clock.Transfer, m.reachLimit).Set(m.limit)
		idle = 1
	}
	m.spawn(main)
	for !m.ended && (len(m.threads) > 0 || m.transferring()) {
		switch {
		case m.canceled.Load():
			m.cancel(context.Cause(ctx))
		case m.clock.Len() == idle:
			m.deadlock()
		default:
			m.clock.Step()
		}
	}
	return nil
}

// transferring reports whether DMA that outlives its program is still under way.
func (m *Machine) transferring() bool {
	for _, s := range m.open {
		if s != nil && s.unit.Busy() {
			return true
		}
	}
	return false
}

// end ends the run, unless it has ended already.
func (m *Machine) end(err error) {
	if !m.ended {
		m.ended, m.err = true, err
	}
}

// goesOn reports whether the actor that is running may keep the clock.
func (m *Machine) goesOn() bool { return !m.ended && !m.canceled.Load() }

func (m *Machine) shutDown() error {
	m.ended = true
	m.abandon(Running)
	for len(m.threads) > 0 {
		m.threads[len(m.threads)-1].unwind()
	}
	err := m.host.Close()
	if m.root != nil {
		err = errors.Join(err, m.root.Close())
	}
	if m.err == nil {
		m.err = err
	}
	return m.err
}
