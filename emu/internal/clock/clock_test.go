package clock

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTimersFireByCycleRankAndOrderOfSetting(t *testing.T) {
	type setting struct {
		id, serial int
		at         uint64
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var q Queue
		var fired []int
		timers := make([]*Timer, 20)
		for id := range timers {
			timers[id] = q.NewTimer(Rank(id%2), func() { fired = append(fired, id) })
		}
		live := map[int]setting{}
		for serial := range 60 {
			id := random.IntN(len(timers))
			if random.IntN(4) == 0 {
				timers[id].Stop()
				delete(live, id)
				continue
			}
			live[id] = setting{id, serial, random.Uint64N(8)}
			timers[id].Set(live[id].at)
		}
		var want []int
		for _, s := range slices.SortedFunc(maps.Values(live), func(a, b setting) int {
			return cmp.Or(cmp.Compare(a.at, b.at), a.id%2-b.id%2, a.serial-b.serial)
		}) {
			want = append(want, s.id)
		}
		for q.Next() != Never {
			q.Step()
		}
		if !slices.Equal(fired, want) {
			t.Fatalf("fired %v, want %v", fired, want)
		}
	}
}

func TestAdvanceStopsShortOfATimer(t *testing.T) {
	var q Queue
	q.NewTimer(Transfer, func() {}).Set(10)
	if !q.Advance(9) || q.Advance(10) || q.Now() != 9 {
		t.Errorf("the clock is at %d, want 9", q.Now())
	}
}
