package debug

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A point is a breakpoint or a watchpoint.
type point struct {
	number    int
	text      string // the place or the value, as the user wrote it
	condition *condition
	temporary bool
	disabled  bool
	hits      int
	watch     *watch // nil for a breakpoint
}

func (p *point) String() string {
	if p.watch != nil {
		return fmt.Sprintf("Watchpoint %d, %s", p.number, p.text)
	}
	return fmt.Sprintf("Breakpoint %d, %s", p.number, p.text)
}

func (d *Debugger) addPoint(p *point) {
	d.pointsMade++
	p.number, d.points = d.pointsMade, append(d.points, p)
	d.pointsChanged()
}

func (d *Debugger) pointsChanged() {
	for _, t := range d.threads {
		t.sites = nil
	}
}

func (d *Debugger) addBreakpoint(text string, temporary bool) error {
	place, test, conditional := strings.Cut(" "+text, " if ")
	p := &point{temporary: temporary}
	var err error
	if conditional {
		if p.condition, err = parseCondition(d.current, test); err != nil {
			return err
		}
	}
	p.text = d.current.qualify(strings.TrimSpace(place))
	sites, err := findSites(d.current.spe.Image(), p.text)
	if err != nil {
		return err
	}
	d.addPoint(p)
	more := ""
	if len(sites) > 1 {
		more = fmt.Sprintf(", and at %d more addresses", len(sites)-1)
	}
	d.say("Breakpoint %d at %v%s", p.number, d.current.spe.Image().Describe(sites[0].addr, sites[0].overlay), more)
	return nil
}

// breakpointAt returns the breakpoint that stops a thread at its instruction, or nil.
func (d *Debugger) breakpointAt(t *thread) *point {
	if len(d.points) == 0 {
		return nil
	}
	if t.sites == nil {
		d.placeBreakpoints(t)
	}
	for _, s := range t.sites[t.pc] {
		if t.isAt(s) && (s.point.condition == nil || s.point.condition.holds(t)) {
			return s.point
		}
	}
	return nil
}

func (d *Debugger) placeBreakpoints(t *thread) {
	t.sites = map[uint32][]site{}
	for _, p := range d.points {
		if p.watch != nil || p.disabled {
			continue
		}
		sites, _ := findSites(t.spe.Image(), p.text) // another SPE's image may have no such place
		for _, s := range sites {
			s.point = p
			t.sites[s.addr] = append(t.sites[s.addr], s)
		}
	}
}

// count records that a breakpoint has stopped the program, and returns what to say.
func (d *Debugger) count(p *point) string {
	if p.hits++; p.temporary {
		d.remove([]*point{p})
	}
	return p.String()
}

func (d *Debugger) remove(points []*point) {
	d.points = slices.DeleteFunc(d.points, func(p *point) bool { return slices.Contains(points, p) })
	d.pointsChanged()
}

// numbered returns the points with the given numbers, or all if none is given.
func (d *Debugger) numbered(text string) (points []*point, err error) {
	if text == "" {
		return slices.Clone(d.points), nil
	}
	for field := range strings.FieldsSeq(text) {
		i := slices.IndexFunc(d.points, func(p *point) bool { return strconv.Itoa(p.number) == field })
		if i < 0 {
			return nil, fmt.Errorf("there is no breakpoint or watchpoint %s", field)
		}
		points = append(points, d.points[i])
	}
	return points, nil
}

func (d *Debugger) deletePoints(text string) error {
	points, err := d.numbered(text)
	d.remove(points)
	return err
}

func (d *Debugger) setDisabled(text string, disabled bool) error {
	points, err := d.numbered(text)
	for _, p := range points {
		p.disabled = disabled
	}
	d.pointsChanged()
	return err
}

func (d *Debugger) showPoints() error {
	if len(d.points) == 0 {
		return errors.New("there are no breakpoints or watchpoints")
	}
	for _, p := range d.points {
		line := p.String()
		if p.condition != nil {
			line += " if " + p.condition.text
		}
		if p.disabled {
			line += " (disabled)"
		}
		d.say("%s; hits: %d", line, p.hits)
	}
	return nil
}
