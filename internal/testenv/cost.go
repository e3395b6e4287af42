package testenv

import (
	"os"
	"slices"
	"time"
)

// CPUTime returns the processor time of a process that has ended. Unlike wall time, it means something on a busy machine.
func CPUTime(state *os.ProcessState) time.Duration { return state.UserTime() + state.SystemTime() }

// A Cost is what some runs of a command took, for benchmarks. The zero value has no runs.
type Cost struct{ seconds, mebibytes []float64 }

// Add counts a run.
func (c *Cost) Add(state *os.ProcessState) {
	c.seconds, c.mebibytes = append(c.seconds, CPUTime(state).Seconds()), append(c.mebibytes, peakMiB(state))
}

// LeastSeconds returns the processor time of the quickest run: noise only adds.
func (c *Cost) LeastSeconds() float64 { return slices.Min(c.seconds) }

// MedianSeconds returns the median processor time.
func (c *Cost) MedianSeconds() float64 { return median(c.seconds) }

// MedianMiB returns the median of the runs' peak memory. It is measured only on Linux.
func (c *Cost) MedianMiB() float64 { return median(c.mebibytes) }

// MostMiB returns the greatest of the runs' peak memory.
func (c *Cost) MostMiB() float64 { return slices.Max(c.mebibytes) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
