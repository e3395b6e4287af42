// Package clock orders everything that happens in a simulated machine.
//
// Each actor (an SPU, a DMA engine, a host thread) owns a Timer and sets it to
// the cycle at which it next acts. Timers fire by cycle, then by rank, then in
// the order in which they were set, so a run never depends on the host.
package clock

import "math"

// Never is later than any cycle.
const Never = math.MaxUint64

// Rank orders timers that are due in the same cycle.
type Rank uint8

// Transfers come first, so that a program sees what completes in its cycle.
const (
	Transfer Rank = iota
	Program
)

// A Timer calls a function at a cycle. It is in its queue at most once.
type Timer struct {
	queue *Queue
	fire  func()
	at    uint64
	order uint64 // the rank, then a serial number
	index int    // place in the heap, or -1
	rank  Rank
}

// A Queue is a clock and the timers set on it. The zero value is at cycle 0.
type Queue struct {
	now    uint64
	serial uint64
	heap   []*Timer
}

// NewTimer returns a timer that is not set.
func (q *Queue) NewTimer(rank Rank, fire func()) *Timer {
	return &Timer{queue: q, fire: fire, rank: rank, index: -1}
}

// Now returns the current cycle.
func (q *Queue) Now() uint64 { return q.now }

// Next returns the cycle of the earliest timer, or Never.
func (q *Queue) Next() uint64 {
	if len(q.heap) == 0 {
		return Never
	}
	return q.heap[0].at
}

// Len returns the number of timers that are set.
func (q *Queue) Len() int { return len(q.heap) }

// Advance moves the clock forward to a cycle if no timer is due by then, and
// reports whether the cycle has been reached. It saves the running actor a
// trip through the queue when it would be the next to fire anyway.
func (q *Queue) Advance(cycle uint64) bool {
	if cycle <= q.now {
		return true
	}
	if cycle >= q.Next() {
		return false
	}
	q.now = cycle
	return true
}

// Step fires the earliest timer. There must be one.
func (q *Queue) Step() {
	t := q.heap[0]
	t.Stop()
	q.now = t.at
	t.fire()
}

// Set makes the timer fire at a cycle, or now if that has passed, instead of
// when it was due. Setting it to Never stops it.
func (t *Timer) Set(cycle uint64) {
	if cycle == Never {
		t.Stop()
		return
	}
	q := t.queue
	q.serial++
	t.at, t.order = max(cycle, q.now), uint64(t.rank)<<63|q.serial
	if t.index < 0 {
		t.index = len(q.heap)
		q.heap = append(q.heap, t)
	}
	q.settle(t)
}

// Stop takes the timer out of the queue, if it is there.
func (t *Timer) Stop() {
	if t.index < 0 {
		return
	}
	q := t.queue
	last := q.heap[len(q.heap)-1]
	q.heap = q.heap[:len(q.heap)-1]
	if last != t {
		last.index = t.index
		q.settle(last)
	}
	t.index = -1
}

// Due returns the cycle at which the timer will fire, or Never.
func (t *Timer) Due() uint64 {
	if t.index < 0 {
		return Never
	}
	return t.at
}

func (t *Timer) before(u *Timer) bool {
	return t.at < u.at || t.at == u.at && t.order < u.order
}

// settle moves t from t.index to its place in the heap. Every channel
// operation of a busy chip comes through here, which is why the comparisons
// are not behind container/heap's interface.
func (q *Queue) settle(t *Timer) {
	heap, i := q.heap, t.index
	for parent := (i - 1) / 2; i > 0 && t.before(heap[parent]); parent = (i - 1) / 2 {
		heap[i], heap[parent].index = heap[parent], i
		i = parent
	}
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(t) {
			break
		}
		heap[i], heap[child].index = heap[child], i
		i = child
	}
	heap[i], t.index = t, i
}
