package main

import (
	"fmt"
	"slices"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/asm/sched"
	"github.com/spukit/spukit/internal/english"
)

// rescheduler returns what tells --explain the saving that spu-sched would find in a loop of the program's own sources.
func (p *program) rescheduler() func(file string, line int, iterations uint64) string {
	type request struct {
		file    string
		noAlias bool
	}
	options := sched.Options{Assembler: p.spec.Assembler(), Chip: p.spec.Config.Model.Chip()}
	known := map[request][]sched.Loop{}
	find := func(r request, line int) (loop sched.Loop) {
		i := slices.IndexFunc(p.files, func(f spukit.File) bool { return f.Name == r.file })
		if _, tried := known[r]; i >= 0 && !tried {
			known[r], options.NoAlias = nil, r.noAlias
			if result, err := sched.Schedule(r.file, p.files[i].Data, options); err == nil {
				known[r] = result.Loops
			}
		}
		if i := slices.IndexFunc(known[r], func(l sched.Loop) bool { return l.Line <= line && line <= l.LastLine }); i >= 0 {
			loop = known[r][i]
		}
		return loop
	}
	return func(file string, line int, iterations uint64) string {
		saving := func(l sched.Loop) string {
			return fmt.Sprintf("%s an iteration, saving up to %s", english.Decimal(l.After), english.Count(uint64((l.Before-l.After)*float64(iterations)), "cycle"))
		}
		safe, text := find(request{file, false}, line), ""
		if safe.After < safe.Before {
			text = saving(safe)
		}
		if !safe.NeedsNoAlias {
			return text
		}
		if bold := find(request{file, true}, line); bold.After < safe.After {
			if text != "" {
				text += "; "
			}
			text += "with --no-alias " + saving(bold)
		}
		return text
	}
}
