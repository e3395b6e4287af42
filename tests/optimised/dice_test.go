package optimised

import "math/rand/v2"

// dice make the choices of a random program.
type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }
