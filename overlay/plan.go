package overlay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A Unit is code that moves as one: an input section, perhaps with its constants.
type Unit struct {
	Name  string
	Size  uint32 // with any padding that its alignment may need
	Fixed bool   // it stays resident, and its size is already in [Space.Used]
	Uses  []Use  // in the order of the code
}

// A Use is a reference that needs a stub if it leads into another overlay.
type Use struct {
	Unit    int  // the one that it leads to
	Target  int  // tells the places that are referred to apart, over all units
	Pointer bool // an address is taken, so the stub must be resident
}

// Space is the local store that a plan may fill.
type Space struct {
	Total    uint32 // all but stack and heap
	Used     uint32 // by what cannot move, and the manager
	StubSize uint32

	Regions    int    // at least 1
	RegionSize uint32 // or 0 for all that is left
	Resident   uint32 // if not 0, the size of all but the regions; spare room there keeps units resident
}

// Plan packs units into overlays, callers next to their callees, starting from
// the first unit. It returns the units of each overlay; the nth belongs in
// region n modulo the number of regions. Units in no overlay stay resident.
func Plan(units []Unit, space Space) ([][]int, error) {
	if space.Regions < 1 {
		return nil, fmt.Errorf("overlays need at least one region, not %d", space.Regions)
	}
	p := planner{units: slices.Clone(units), Space: space, stubbed: map[int]int{}}
	for _, u := range units {
		for _, use := range u.Uses {
			if use.Unit < 0 || use.Unit >= len(units) {
				return nil, fmt.Errorf("%s uses unit %d, but there are only %d", u.Name, use.Unit, len(units))
			}
			if (u.Fixed || use.Pointer) && !units[use.Unit].Fixed {
				p.stubbed[use.Target] = use.Unit
			}
		}
	}
	order := p.callOrder()
	// The table grows with the overlays, and they with the table.
	for count := space.Regions; ; {
		trial := p.clone()
		trial.tableSize = quadword*uint32(count+2) + 4*uint32(space.Regions)
		size, err := trial.divideSpace()
		if err != nil {
			return nil, err
		}
		overlays, err := trial.pack(order, size)
		if err != nil || len(overlays) <= count {
			return overlays, err
		}
		count = len(overlays)
	}
}

type planner struct {
	Space
	units     []Unit
	stubbed   map[int]int // the targets with a resident stub, and their units
	tableSize uint32
}

func (p planner) clone() *planner {
	p.units, p.stubbed = slices.Clone(p.units), maps.Clone(p.stubbed)
	return &p
}

func (p *planner) residentSize() int64 {
	return int64(p.Used) + int64(p.tableSize) + int64(len(p.stubbed))*int64(p.StubSize)
}

func (p *planner) regionSize() (uint32, error) {
	resident := p.residentSize()
	if p.Resident != 0 && resident > int64(p.Resident) {
		return 0, fmt.Errorf("what cannot go in an overlay takes %d bytes, more than the %d of --fixed-space", resident, p.Resident)
	}
	left := int64(p.Total) - max(resident, int64(p.Resident))
	switch {
	case left <= 0:
		return 0, fmt.Errorf("the resident part takes %d bytes, but only %d are left beside the stack", int64(p.Total)-left, p.Total)
	case int64(p.RegionSize)*int64(p.Regions) > left:
		return 0, fmt.Errorf("%d regions of %d bytes do not fit in the %d that the resident part and the stack leave", p.Regions, p.RegionSize, left)
	default:
		return cmp.Or(p.RegionSize, uint32(left)/uint32(p.Regions)) &^ (quadword - 1), nil
	}
}

// divideSpace settles which units stay resident, and returns the size of a region.
func (p *planner) divideSpace() (uint32, error) {
	size, err := p.regionSize()
	if err != nil {
		return 0, err
	}
	if p.RegionSize != 0 || p.Resident != 0 {
		p.keepPopular(size, 0)
		return size, nil
	}
	// A unit that is too large for a region may still fit once, beside smaller regions.
	unit, largest := p.largestUnit()
	for ; largest > size && p.keep(unit, int64(p.Total)-int64(p.Regions)); unit, largest = p.largestUnit() {
		size, _ = p.regionSize() // keep has left room
	}
	// A function that many call would evict each of its callers, so such ones get up to an eighth.
	p.keepPopular(min(size, max(size-size/8, largest+quadword)), 2)
	return p.regionSize()
}

// largestUnit returns the unit that needs the largest region, and its size with its stubs.
func (p *planner) largestUnit() (unit int, size uint32) {
	for i, u := range p.units {
		if u.Fixed || u.Size+uint32(len(u.Uses))*p.StubSize <= size {
			continue
		}
		if need := u.Size + uint32(len(p.stubsFor(i, nil)))*p.StubSize; need > size {
			unit, size = i, need
		}
	}
	return unit, size
}

// keep makes a unit resident if the resident part then stays within a limit.
func (p *planner) keep(unit int, limit int64) bool {
	u, stubs := &p.units[unit], p.stubsFor(unit, nil)
	if p.residentSize()+int64(u.Size)+int64(len(stubs))*int64(p.StubSize) > limit {
		return false
	}
	u.Fixed, p.Used = true, p.Used+u.Size
	maps.Copy(p.stubbed, stubs)
	return true
}

// keepPopular fills the room that the regions leave with the units that have the most callers for their size.
func (p *planner) keepPopular(regionSize uint32, minCallers uint64) {
	limit := int64(cmp.Or(p.Resident, p.Total-regionSize*uint32(p.Regions)))
	callers := make([]uint64, len(p.units))
	var candidates []int
	for i, u := range p.units {
		for _, use := range u.Uses {
			if use.Unit != i {
				callers[use.Unit]++
			}
		}
	}
	for i, u := range p.units {
		if !u.Fixed && callers[i] >= minCallers {
			candidates = append(candidates, i)
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int {
		ua, ub := &p.units[a], &p.units[b]
		if tooBig := ua.Size > regionSize; tooBig != (ub.Size > regionSize) { // it can go nowhere else
			return cmp.Compare(ub.Size, ua.Size)
		}
		return cmp.Compare(callers[b]*uint64(ua.Size), callers[a]*uint64(ub.Size))
	})
	for _, i := range candidates {
		p.keep(i, limit)
	}
}

// stubsFor returns the targets, with their units, for which a unit needs stubs that do not exist yet.
// It needs none for the units that near, if not nil, accepts.
func (p *planner) stubsFor(unit int, near func(unit int) bool) map[int]int {
	stubs := map[int]int{}
	for _, use := range p.units[unit].Uses {
		if _, exists := p.stubbed[use.Target]; !exists && use.Unit != unit && !p.units[use.Unit].Fixed && (near == nil || !near(use.Unit)) {
			stubs[use.Target] = use.Unit
		}
	}
	return stubs
}

// callOrder lists the units depth first, so that a function is followed by what it calls.
func (p *planner) callOrder() (order []int) {
	seen := make([]bool, len(p.units))
	var visit func(int)
	visit = func(i int) {
		if !seen[i] {
			seen[i], order = true, append(order, i)
			for _, use := range p.units[i].Uses {
				visit(use.Unit)
			}
		}
	}
	for i := range p.units {
		visit(i)
	}
	return order
}

// pack fills one overlay after another. An overlay also holds the stubs for its calls to others.
func (p *planner) pack(order []int, regionSize uint32) (overlays [][]int, err error) {
	home := make([]int, len(p.units)) // the number of each unit's overlay
	var size uint32
	var stubs map[int]bool
	var stubsInto map[int]uint32 // how many of them lead to each unit, and go if it joins
	growth := func(i int) (bytes int64, added map[int]int) {
		added = p.stubsFor(i, func(unit int) bool { return home[unit] == len(overlays) })
		maps.DeleteFunc(added, func(target, _ int) bool { return stubs[target] })
		return int64(p.units[i].Size) + (int64(len(added))-int64(stubsInto[i]))*int64(p.StubSize), added
	}
	for _, i := range order {
		if p.units[i].Fixed {
			continue
		}
		bytes, added := growth(i)
		if overlays == nil || int64(size)+bytes > int64(regionSize) {
			overlays, size, stubs, stubsInto = append(overlays, nil), 0, map[int]bool{}, map[int]uint32{}
			if bytes, added = growth(i); bytes > int64(regionSize) {
				return nil, fmt.Errorf("%s takes %d bytes with its stubs, but a region has only %d; "+
					"give each function a section of its own (GCC's -ffunction-sections)", p.units[i].Name, bytes, regionSize)
			}
		}
		for target, unit := range added {
			stubs[target] = true
			stubsInto[unit]++
		}
		last := len(overlays) - 1
		overlays[last], home[i], size = append(overlays[last], i), last+1, uint32(int64(size)+bytes)
	}
	return overlays, nil
}
